import type { CircuitHeader } from '../../formats/types.js';
import type { Kzg } from '../plonkish/kzg/index.js';
import { PlonkishProver } from '../plonkish/prover.js';
import type { Protocol } from '../plonkish/types.js';
import type { Run } from '../run.js';
import type { Machine, Prover } from '../types.js';
import { EXTRA_POINTS } from './blinding/bases.js';
import { Planner } from './plan.js';
import { prove } from './prove.js';
import { cacheFixed } from './rounds/quotient.js';
import { makeKey } from './setup.js';
import { warmUp } from './warm-up.js';

export const protocol: Protocol = {
  srsPoints: ({ logN }, blinded) => 2 ** logN + (blinded ? EXTRA_POINTS : 0),
  planner: (library, circuit, shards, extras) => new Planner(library, circuit, shards, extras),
  loadBases: (scope, space, srs) => srs.hold(scope, space),
  setup: makeKey,
  cacheFixed,
  prove,
};

export function startProver(machine: Machine, kzg: Kzg): Prover<CircuitHeader> {
  const prover = new PlonkishProver(protocol, machine, kzg);
  return Object.assign(prover, { warmUp: (run: Run) => warmUp(prover, run) });
}

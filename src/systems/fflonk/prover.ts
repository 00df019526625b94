import type { CircuitHeader } from '../../formats/types.js';
import type { Kzg } from '../plonkish/kzg/index.js';
import { PlonkishProver } from '../plonkish/prover.js';
import type { Protocol } from '../plonkish/types.js';
import type { Machine, Prover } from '../types.js';
import { holdBases } from './combined.js';
import { extraPoints } from './masks.js';
import { planner } from './plan.js';
import { COMBINED_CHUNKS } from './protocol.js';
import { prove } from './prove.js';
import { cacheFixed } from './quotients.js';
import { makeKey } from './setup.js';

export const protocol: Protocol = {
  srsPoints: (header, blinded) => COMBINED_CHUNKS * 2 ** header.logN + (blinded ? extraPoints(header) : 0),
  planner,
  loadBases: holdBases,
  setup: makeKey,
  cacheFixed,
  prove,
};

export const startProver = (machine: Machine, kzg: Kzg): Prover<CircuitHeader> =>
  new PlonkishProver(protocol, machine, kzg);

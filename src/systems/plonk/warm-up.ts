// Before the first request: has the driver load every kernel, and loads the bases that will likely be needed.
import { Readable } from 'node:stream';
import { CircuitBuilder } from '../../formats/plka/builder.js';
import { BLOCK_BYTES } from '../../formats/plka/layout.js';
import { MIN_LOG_N } from '../../formats/plka/limits.js';
import type { CircuitHeader } from '../../formats/types.js';
import { Scope } from '../../util/scope.js';
import { Witness } from '../../witness/witness.js';
import { Kzg } from '../plonkish/kzg/index.js';
import { leastSize, PlonkishProver, type Placements } from '../plonkish/prover.js';
import type { Run } from '../run.js';
import type { Proved } from '../types.js';

/** The largest size whose bases are loaded for no circuit in particular. */
const LIKELY_LOG_N = 24;
const OWNER = 'warm-up';
const HEADER: CircuitHeader = {
  logN: 3,
  rows: 4,
  inputs: 1,
  auxVariables: 3,
  mainGate: 'selector-optimized',
  rescue: true,
};

/** A circuit that reaches every kernel. */
export function warmUpCircuit(): CircuitBuilder {
  const builder = new CircuitBuilder();
  const [x, square, fourth] = [2, 4, 16].map((value) => builder.variable(value));
  const fifth = builder.input(32);
  builder.rescue({ a: x, b: square, c: fourth, d: fifth });
  builder.gate({ a: x, b: fourth, c: fifth }, { ab: 1, c: -1 });
  builder.lookup(builder.table(1, [[2, 4, 16]]), { a: x, b: square, c: fourth });
  return builder;
}

export async function warmUp(prover: PlonkishProver, run: Run): Promise<Proved[]> {
  const { protocol, machine, kzg } = prover;
  const builder = warmUpCircuit();
  const manifest = { id: OWNER, system: 'plonk', header: HEADER, files: {} };
  const circuit = { manifest, open: async () => Readable.from([builder.circuit()]) };
  // Lagrange bases are kept by size alone, so none may be made from a stand-in for the SRS.
  const standIn = new Kzg(machine, kzg.srs.forWarmUp, { ...kzg.extras, lagrange: false });
  using scope = new Scope();
  const witness = new Witness(machine.pages);
  scope.defer(() => witness.free());
  await witness.append(builder.witness().subarray(2 * BLOCK_BYTES));
  const loaded = await new PlonkishProver(protocol, machine, standIn).load(circuit, OWNER, 'prove', run);
  scope.defer(() => {
    for (const memory of machine.devices.memories) memory.dropCached(OWNER);
    loaded.free();
  });
  const proofs = [];
  for (const placement of loaded.placements('prove'))
    proofs.push(await loaded.prove(circuit, witness, run, [placement]));
  // On a shared card, a guess is not worth the neighbour's memory and the host's.
  if (machine.pages.library.backend === 'cuda' && !machine.devices.shared)
    await kzg.srs.withPointsOnDisk((points) => loadLikelyBases(prover, points, run));
  return proofs;
}

/** An SRS on disk is most likely as long as its circuits need, so every device gets that size's bases. */
async function loadLikelyBases(prover: PlonkishProver, points: number, run: Run): Promise<void> {
  const logN = Math.max(MIN_LOG_N, Math.min(LIKELY_LOG_N, Math.floor(Math.log2(points))));
  let placements: Placements;
  try {
    placements = prover.placements({ ...leastSize({ ...HEADER, logN }), tables: 1 });
  } catch {
    return;
  }
  await Promise.all(placements.map((placement) => prover.loadBases(logN, [placement], run, { idle: true })));
}

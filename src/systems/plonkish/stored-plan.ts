import { SCALAR_BYTES } from '../../formats/plka/layout.js';
import { HostBuffer } from '../../gpu/host-buffer.js';
import type { ByteSource } from '../../util/types.js';
import type { HostCircuit } from './rows/host-circuit.js';
import { SOLVER_VERSION, SolverPlan } from '../../witness/solver/plan.js';
import { loadArtifact, saveArtifact, type ArtifactId, type ArtifactStore } from '../../formats/artifact.js';

/** A circuit's own store holds the plan, so the header is enough to tie the plan to the circuit. */
const idOf = ({ header }: HostCircuit): ArtifactId => ({
  name: 'solver-plan',
  version: SOLVER_VERSION,
  origin: JSON.stringify(header),
});

/** Undefined unless a plan is stored, whole and current. Only the circuit's header is read. */
export async function loadPlan(
  store: ArtifactStore,
  circuit: HostCircuit,
  warn: (message: string) => void,
): Promise<SolverPlan | undefined> {
  const read = async (payload: ByteSource, length: number): Promise<SolverPlan> => {
    // This leaves the pool a witness's pages. If the solver pinned them, it would hold up the device's setup beside it.
    using witness = new HostBuffer(circuit.permutation.pool, circuit.variables * SCALAR_BYTES);
    const pinning = witness.pin().catch(() => {});
    return await SolverPlan.read(circuit, payload, length).finally(() => pinning);
  };
  try {
    return await loadArtifact(store, idOf(circuit), read);
  } catch (error) {
    warn(`A solver's plan is made again. ${(error as Error).message}`);
    return undefined;
  }
}

/** A failure only means that the next process plans again. */
export function storePlan(
  store: ArtifactStore,
  circuit: HostCircuit,
  plan: SolverPlan,
  warn: (message: string) => void,
): Promise<void> {
  return saveArtifact(store, idOf(circuit), plan).catch((error: Error) =>
    warn(`A solver's plan was not stored. ${error.message}`),
  );
}

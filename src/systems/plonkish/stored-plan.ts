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
  try {
    return await loadArtifact(store, idOf(circuit), (payload, length) => SolverPlan.read(circuit, payload, length));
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

import type { HostCircuit } from '../circuit/host-circuit.js';
import { SOLVER_VERSION, SolverPlan } from '../solver/index.js';
import { loadArtifact, saveArtifact, type ArtifactId } from './artifacts.js';
import type { ArtifactStore } from './types.js';

/** A circuit's own store holds it, so the header is enough to tie it to the circuit. */
const idOf = ({ header }: HostCircuit): ArtifactId => ({
  name: 'solver-plan',
  version: SOLVER_VERSION,
  origin: JSON.stringify(header),
});

/** The stored plan if it is whole and current, or else a new one, which is stored if the store allows. */
export async function loadOrMakePlan(
  circuit: HostCircuit,
  store: ArtifactStore | undefined,
  signal: AbortSignal | undefined,
  warn: (message: string) => void,
): Promise<SolverPlan> {
  const stored =
    store &&
    (await loadArtifact(store, idOf(circuit), (payload) => SolverPlan.read(circuit, payload)).catch((error: Error) =>
      warn(`A solver's plan is made again. ${error.message}`),
    ));
  if (stored) return stored;
  const plan = await SolverPlan.make(circuit, signal);
  if (store) {
    await saveArtifact(store, idOf(circuit), plan).catch((error: Error) =>
      warn(`A solver's plan was not stored. ${error.message}`),
    );
  }
  return plan;
}

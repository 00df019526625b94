import type { CircuitHeader } from '../../formats/types.js';
import type { HostBuffer } from '../../gpu/host-buffer.js';
import type { NativeLibrary } from '../../gpu/library.js';
import type { Scope } from '../../util/scope.js';
import type { AnyKey, AnyProof } from '../any.js';
import type { Run } from '../run.js';
import type { MemoryPlanner } from '../types.js';
import type { Extras } from './kzg/index.js';
import type { Srs } from './kzg/srs.js';
import type { KzgWorkspace, MemoryPlan } from './kzg/workspace.js';
import type { DeviceCircuit } from './rows/device-circuit.js';
import type { CircuitSize } from './rows/host-circuit.js';
import type { PublicInputs } from './rows/public-inputs.js';

export interface ProofRequest extends PublicInputs {
  readonly key: AnyKey;
  readonly witness: HostBuffer;
  /** Gives a fresh mask at each call. Without it the proof is not blinded. */
  readonly drawMask?: () => bigint;
}

/** What differs between the systems that prove a `.plka` circuit with KZG commitments. */
export interface Protocol {
  /** How many points of the SRS a circuit needs. */
  srsPoints(header: CircuitHeader, blinded: boolean): number;
  planner(library: NativeLibrary, circuit: CircuitSize, shards: number, extras: Extras): MemoryPlanner<MemoryPlan>;
  /** Holds the bases that a proof will need, so that they can load while the circuit does. */
  loadBases(scope: Scope, space: KzgWorkspace, srs: Srs): Promise<unknown>;
  /** For a circuit that has been validated and has its permutation. */
  setup(circuit: DeviceCircuit, srs: Srs): Promise<AnyKey>;
  /** Queues the forms of the circuit's polynomials that a proof will read. The plan must have room for them all. */
  cacheFixed(circuit: DeviceCircuit): void;
  /** Loads what it needs of the SRS before its first round, which checks every row and may throw `unsatisfied`. */
  prove(circuit: DeviceCircuit, srs: Srs, request: ProofRequest, run: Run): Promise<AnyProof>;
}

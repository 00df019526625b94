import type { G2Point } from '../bn254/types.js';
import type { DeviceCircuit } from '../circuit/device-circuit.js';
import type { CircuitSize } from '../circuit/host-circuit.js';
import type { CircuitHeader } from '../formats/types.js';
import type { HostBuffer } from '../gpu/host-buffer.js';
import type { NativeLibrary } from '../gpu/library.js';
import type { Bases } from '../kzg/commitments.js';
import type { MemoryPlan } from '../kzg/workspace.js';
import type { Proof, VerificationKey } from './plonk/types.js';
import type { Round } from './rounds.js';

/** Of any proof system. */
export type AnyKey = VerificationKey;
export type AnyProof = Proof;

/** What spare memory may hold. */
export interface Extras {
  readonly precompute: boolean;
  readonly lagrange: boolean;
}

/** Knows a proof's peak memory before it starts. Sizes are in bytes of one device's pool. */
export interface MemoryPlanner {
  /** The least pool that can prove the circuit. */
  readonly least: number;
  /** The pool past which it gets no faster. */
  readonly best: number;
  /** For a pool of at least `least` bytes. */
  plan(pool: number): MemoryPlan;
}

export interface RoundReporter {
  readonly signal?: AbortSignal;
  /** Throws to cancel the proof. */
  enter(round: Round): void;
}

/** All that the engine knows of a proof system. Codecs and verifiers are apart from it, and load no native code. */
export interface ProofSystem {
  /** How many points of the SRS a circuit needs. */
  srsPoints(header: CircuitHeader): number;
  planner(library: NativeLibrary, circuit: CircuitSize, shards: number, extras: Extras): MemoryPlanner;
  /** For a circuit that has been validated and has its permutation. */
  setup(circuit: DeviceCircuit, bases: Bases, g2: readonly [G2Point, G2Point]): Promise<AnyKey>;
  /** Checks every row first, and throws `unsatisfied` if one fails. */
  prove(circuit: DeviceCircuit, bases: Bases, witness: HostBuffer, progress: RoundReporter): Promise<AnyProof>;
}

import type { Program, CircomOrigin } from '../circom/program.js';
import type { Witness } from '../engine/types.js';
import type { CircuitHeader } from '../formats/types.js';
import type { ByteSource } from '../util/types.js';

/** The `.plka` file among a circuit's files. */
export const CIRCUIT_FILE = 'circuit.plka';
/** Beside it for a circom circuit: how to derive the added variables, and each row's constraint. */
export const PROGRAM_FILE = 'circom.program';

/** What is known of a circuit once it has been read. It is stored as JSON. */
export interface CircuitManifest {
  readonly id: string;
  readonly header: CircuitHeader;
  /** The size of each file that makes it up, by name. */
  readonly files: Readonly<Record<string, number>>;
  /** Only for a circuit that was compiled from an `.r1cs` file. */
  readonly circom?: CircomOrigin;
}

/** A circuit whose files can be read, from the store or from temporary files. */
export interface Circuit {
  readonly manifest: CircuitManifest;
  open(file: string): Promise<ByteSource>;
}

/** A circuit in temporary files. Its owner calls `discard`, also after moving them away. */
export interface StagedCircuit extends Circuit {
  path(file: string): string;
  discard(): Promise<void>;
}

/** A `Witness` and whatever was reserved for it. */
export interface WitnessLease {
  readonly witness: Witness;
  free(): void;
}

/** A witness that has been read, perhaps before its circuit. Its owner calls `free`. */
export interface ReceivedWitness {
  /** Throws `witness-mismatch` if it is another circuit's. */
  assertMatches(circuit: CircuitManifest): void | Promise<void>;
  /** The values of all the circuit's variables. They last until `free`. */
  valuesFor(circuit: Circuit): Promise<Witness>;
  free(): void;
}

/** How uploads are read, and where they go. */
export interface InputOptions {
  /** A fresh path for a temporary file. */
  readonly tempPath: () => string;
  /** May throw to refuse a circuit before its rows arrive. */
  readonly checkHeader?: (header: CircuitHeader) => void;
  /** Memory for a witness. Without it uploads are only checked: neither values nor a circuit's files are kept. */
  readonly allocate?: (byteLength: number) => Promise<WitnessLease>;
  /** A stored circuit, which an `.r1cs` file with its id is not compiled again for. */
  readonly findStored?: (id: string) => Promise<Circuit | undefined>;
  /** Gives a circom circuit's program from a cache. Without it the program is read for each witness. */
  readonly programOf?: (circuit: Circuit) => Promise<Program>;
  /** Stops a compilation. */
  readonly signal?: AbortSignal;
}

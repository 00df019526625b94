import type { Engine } from '../engine/engine.js';
import type { RunOptions } from '../systems/run.js';
import type { Circuit, CircuitManifest } from '../systems/types.js';
import type { ByteSource } from '../util/types.js';
import type { ModuleFile } from '../witness/generator/sandbox.js';
import type { Upload } from './upload.js';

/** A circuit in temporary files. Its owner calls `discard`, also after moving them away. */
export interface StagedCircuit extends Circuit {
  path(file: string): string;
  discard(): Promise<void>;
}

/** circom's witness generator in a temporary file. */
export interface StagedWasm extends ModuleFile, Disposable {
  readonly path: string;
}

/** The disk that one request may use for temporary files. */
export interface Scratch {
  /** A fresh path. */
  tempPath(): string;
  /** Throws if no file may be so large. */
  assertFits(bytes: number): void;
  /** For bytes that have been written already. */
  charge(bytes: number): Promise<void> | undefined;
  /** A file's bytes, each charged before it goes on. */
  metered(file: ByteSource): ByteSource;
}

export function unlimitedScratch(tempPath: () => string): Scratch {
  return { tempPath, assertFits() {}, charge: () => undefined, metered: (file) => file };
}

/** Where a witness's values go as they are parsed. */
export interface ValueSink {
  /** Copies the pieces, one call at a time. If the file is refused, a call may be under way at `free`, or follow it. */
  append(...pieces: Uint8Array[]): Promise<void>;
  free(): void;
}

/** A witness that has been read, perhaps before its circuit. Its owner calls `free`. */
export interface ReceivedWitness<Sink> {
  /** Gives the filled sink, or throws `witness-mismatch` if the witness is another circuit's. */
  match(circuit: CircuitManifest): Promise<Sink>;
  free(): void;
}

export interface WitnessMemory<Sink extends ValueSink> {
  /**
   * `byteLength` counts all the circuit's variables, also those that are left to be computed. A partial witness may
   * come before its circuit, and then only its own bytes are known.
   */
  open(byteLength: number, partial?: boolean): Sink;
  /** Reads circom's input.json, where that is a witness. `wasm` is the generator that came with it, if any. */
  fromInput?(input: Upload, circuit: CircuitManifest, wasm?: StagedWasm): Promise<ReceivedWitness<Sink>>;
}

/** What reading a request's circuit takes. */
export interface Intake {
  readonly scratch: Scratch;
  /** What an `.r1cs` file is compiled for, and what any other circuit must be. */
  readonly system?: string;
  /** Refuses by its header a circuit that it cannot prove, before the rest arrives. */
  readonly engine?: Pick<Engine, 'assertFits'>;
  readonly run: RunOptions;
  /** Stored circuits, which spare compiling their `.r1cs` files again. */
  readonly compiled?: { find(id: string): Promise<Circuit | undefined> };
}

/** What reading a request's circuit and witness takes. */
export interface WitnessIntake<Sink extends ValueSink> extends Intake {
  readonly witnesses: WitnessMemory<Sink>;
}

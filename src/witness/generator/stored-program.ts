// What tracing a module led to, among its circuit's artifacts: a small verdict, and the program if there is one.
import { json } from 'node:stream/consumers';
import { loadArtifact, saveArtifact, type ArtifactId, type ArtifactStore } from '../../formats/artifact.js';
import type { NativeLibrary } from '../../gpu/library.js';
import { PROGRAM_VERSION, WitnessProgram } from '../tracer/program.js';

/** Either why the module runs as WebAssembly, or which program stands in for it. */
export type TraceVerdict =
  | { readonly reason: string }
  | {
      /** Tracing is deterministic, so these name the program. */
      readonly calls: readonly number[];
      /** Whether the program has given the module's witness for an input. */
      readonly isTrusted: boolean;
    };

export class StoredProgram {
  /** `hash` is the module's. */
  constructor(
    private readonly store: ArtifactStore,
    private readonly hash: string,
  ) {}

  /** Undefined unless one is stored, whole and current. */
  readVerdict(): Promise<TraceVerdict | undefined> {
    return loadArtifact(
      this.store,
      this.#idOf('witness-verdict'),
      (payload) => json(payload) as Promise<TraceVerdict>,
    ).catch(() => undefined);
  }

  writeVerdict(verdict: TraceVerdict): Promise<void> {
    const bytes = Buffer.from(JSON.stringify(verdict));
    return saveArtifact(this.store, this.#idOf('witness-verdict'), {
      byteLength: bytes.length,
      async *chunks() {
        yield bytes;
      },
    });
  }

  readProgram(library: NativeLibrary, calls: readonly number[]): Promise<WitnessProgram | undefined> {
    const id = this.#idOf('witness-program', calls);
    return loadArtifact(this.store, id, (payload, length) => WitnessProgram.read(library, payload, length));
  }

  writeProgram(program: WitnessProgram): Promise<void> {
    return saveArtifact(this.store, this.#idOf('witness-program', program.calls), program);
  }

  #idOf(name: string, calls: readonly number[] = []): ArtifactId {
    return { name, version: PROGRAM_VERSION, origin: [this.hash, ...calls].join() };
  }
}

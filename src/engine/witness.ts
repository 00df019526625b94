import { deriveVariables, type Derivation } from '../solver/derive.js';
import { HostBuffer } from '../gpu/host-buffer.js';
import { PAGE_BYTES, type PagePool } from '../gpu/page-pool.js';
import type { Witness } from './types.js';

export class PinnedWitness implements Witness {
  readonly values: HostBuffer;
  #writing: Promise<void> | undefined;
  #freed = false;

  constructor(pages: PagePool) {
    this.values = new HostBuffer(pages);
  }

  get byteLength(): number {
    return this.values.byteLength;
  }

  append(bytes: Uint8Array): Promise<void> {
    return this.#write(() => this.values.append(bytes));
  }

  derive(program: Derivation): Promise<void> {
    return this.#write(() => deriveVariables(this.values, program));
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    for (let start = 0; start < this.byteLength; start += PAGE_BYTES) {
      yield await this.values.toBytes(start, Math.min(PAGE_BYTES, this.byteLength - start));
    }
  }

  /** An upload can be abandoned in the middle of a write, whose pages must not be reused before it ends. */
  free(): void {
    this.#freed = true;
    if (!this.#writing) this.values.free();
  }

  async #write(start: () => Promise<void>): Promise<void> {
    if (this.#freed || this.#writing) throw new Error('A witness takes one write at a time, and none once it is freed');
    try {
      await (this.#writing = start());
    } finally {
      this.#writing = undefined;
      if (this.#freed) this.values.free();
    }
  }
}

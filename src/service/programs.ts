import { programBytes, type Program } from '../circom/program.js';
import { programOf } from '../inputs/circom-witness.js';
import type { Circuit } from '../inputs/types.js';

/** Enough for about ten million constraints. The program used last stays whatever its size. */
const CACHE_BYTES = 2 ** 29;

/** The programs of the circom circuits used last, which every proof needs. */
export class Programs {
  /** From the least recently used on. */
  readonly #entries = new Map<string, { readonly program: Promise<Program>; bytes: number }>();

  async get(key: string, circuit: Circuit): Promise<Program> {
    const entry = this.#entries.get(key) ?? { program: programOf(circuit), bytes: 0 };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    try {
      entry.bytes = programBytes(await entry.program);
    } catch (error) {
      this.forget(key);
      throw error;
    }
    this.#trim();
    return entry.program;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }

  #trim(): void {
    let total = 0;
    for (const { bytes } of this.#entries.values()) total += bytes;
    for (const [key, { bytes }] of this.#entries) {
      if (total <= CACHE_BYTES || this.#entries.size === 1) return;
      this.#entries.delete(key);
      total -= bytes;
    }
  }
}

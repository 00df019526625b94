import { WORD_BYTES } from '../bn254/bytes.js';
import type { HostBuffer } from '../gpu/host-buffer.js';
import { PAGE_BYTES } from '../gpu/page-pool.js';
import { native } from './native.js';

/** Computes more variables of a witness, each a sum of terms coefficient·x·y over earlier variables. */
export interface Derivation {
  /** Canonical little-endian scalars. */
  readonly coefficients: Uint8Array;
  /** For each added variable, where its run of terms ends. */
  readonly ends: Uint32Array;
  /** Triples of a coefficient's index, x and y. Variable 0 stands for the constant 1 here. */
  readonly terms: Uint32Array;
}

export async function deriveVariables(values: HostBuffer, { coefficients, ends, terms }: Derivation): Promise<void> {
  const known = Math.floor(values.byteLength / WORD_BYTES);
  await values.grow(ends.length * WORD_BYTES);
  const pages = BigUint64Array.from(values.pages, (page) => page.handle);
  const program = [ends, ends.length, terms, Math.floor(terms.length / 3)] as const;
  const constants = [coefficients, Math.floor(coefficients.length / WORD_BYTES)] as const;
  await native.deriveVariables(values.pool.library, pages, PAGE_BYTES, known, ...program, ...constants);
}

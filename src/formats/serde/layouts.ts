// Binary keys and proofs have no magic, so they are told apart by the counts that stand at known places in them.
import type { SystemName } from '../types.js';

export interface Layout {
  /** `other` starts as these files do, but goes on as none of them. */
  readonly content: 'key' | 'proof' | 'other';
  /** `older` is bellman's PLONK from before custom gates. */
  readonly system: SystemName | 'older';
}

const [COUNT, SCALAR] = [8, 32];

/** What a file is in one of the two encodings. One that ends early is given the benefit of the doubt. */
export function layoutOf(bytes: Uint8Array, encoding: 'bellman' | 'bincode'): Layout | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const point = encoding === 'bincode' ? 65 : 64;
  const at = (offset: number): number | undefined =>
    offset + COUNT > bytes.length ? undefined : Number(view.getBigUint64(offset, encoding === 'bincode'));
  const has = (offset: number, ...counts: number[]): boolean =>
    counts.every((count, i) => at(offset + COUNT * i) === count);

  const [n = -1, inputs = 0] = [at(0), at(COUNT)];
  if (n < 0 || n >= 2 ** 32 || (n & (n + 1)) !== 0) return undefined;
  if (n > 0 && has(2 * COUNT + point, 3, 0, 0, 2)) return { content: 'key', system: 'fflonk' };

  const afterInputs = 2 * COUNT + SCALAR * inputs;
  const afterFourPoints = afterInputs + COUNT + 4 * point;
  // ZKsync's GPU prover leaves a FFLONK proof's n at 0.
  if (has(afterInputs, 4) && (n === 0 || has(afterFourPoints, 15))) return { content: 'proof', system: 'fflonk' };
  if (n === 0 || inputs > n) return undefined;

  const gates = at(4 * COUNT) ?? 0;
  if ((has(2 * COUNT, 4, 0) || has(2 * COUNT, 3, 0)) && gates > 0 && gates < 64)
    return { content: 'key', system: 'plonk' };
  if (has(2 * COUNT, 6) && has(3 * COUNT + 6 * point, 1)) return { content: 'key', system: 'older' };
  if ((at(afterInputs) ?? 4) !== 4) return { content: 'other', system: 'plonk' };
  const older = has(afterFourPoints + point, 4);
  return { content: 'proof', system: older ? 'older' : 'plonk' };
}

import { coordinatesOf, memoized } from '../bn254/prepared-points.js';
import type { Arithmetic, G2Point } from '../bn254/types.js';
import type { NativeLibrary } from '../gpu/library.js';
import { wordBytes } from '../gpu/signatures.js';
import { hostMsm } from '../msm/msm.js';
import { native } from './native.js';

/** Sums and pairings in the native library, which is several times as fast as WebAssembly and ready at once. */
export function nativeArithmetic(library: NativeLibrary): Arithmetic {
  const isInG2 = (point: NonNullable<G2Point>): boolean =>
    native.isInG2(library, wordBytes(coordinatesOf(point))) === 1;
  const ifInG2 = memoized((point) => (isInG2(point) ? point : undefined));
  return {
    isInG2: (point) => ifInG2(point) !== undefined,
    sum: (terms) => hostMsm(library, terms),
    productIsOne({ constant, prepared, fresh }) {
      if (fresh && !isInG2(fresh[1])) return undefined;
      const pairs = [constant, ...prepared, fresh].filter((pair) => pair !== undefined);
      const left = pairs.flatMap(([{ x, y }]) => [x, y]);
      const right = pairs.flatMap(([, point]) => coordinatesOf(point));
      return native.pairsToOne(library, wordBytes(left), wordBytes(right), pairs.length) === 1;
    },
  };
}

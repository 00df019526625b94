import { LRUCache } from 'lru-cache';
import { Bytes } from '../gpu/device-buffer.js';
import type { NativeLibrary } from '../gpu/library.js';
import { footprint } from '../gpu/memory-manager.js';
import { bucketSets, msmScratchBytes, PASS_LIMITS, sumCount, windowCount, type MsmShape } from './msm.js';

export interface MsmOption {
  readonly shape: MsmShape;
  readonly bases: number;
  readonly scratch: number;
}

/** The most commitments that are under way at once: a key's 20, and a copy of one. */
const MOST_COMMITMENTS = 21;

// Costs in field multiplications. A digit is sorted and added; a bucket is added twice.
const DIGIT_COST = { cuda: 7.5, cpu: 7 };
/** A zero digit is only written and read. */
const ZERO_COST = 0.4;
const BUCKET_COST = { cuda: 34, cpu: 30 };
/** A pass ends in a few dozen launches that are too small to fill a GPU. */
const PASS_COST = { cuda: 20e6, cpu: 1e3 };
/** A short last window crowds its digits into a few buckets, whose sums take further launches of a few threads. */
const CROWDED_COST = { cuda: 12e6, cpu: 0 };
const CROWDED_BUCKET = 500;

/** log₂(r/2). An MSM takes the smaller of a scalar and its opposite, which is at most r/2. */
const HALF_MODULUS_BITS = 252.6;

const known = new LRUCache<string, MsmOption[]>({ max: 256 });

/** The ways to do an MSM of `count` points, fastest first, when at most `nonzero` of the scalars are not zero. */
export function msmOptions(library: NativeLibrary, count: number, precompute: boolean, nonzero = count): MsmOption[] {
  const rounded = Math.min(count, 2 ** Math.ceil(Math.log2(nonzero)));
  const key = `${library.backend} ${count} ${precompute} ${rounded}`;
  const options = known.get(key) ?? rank(library, count, rounded, [...shapes(count, precompute)]);
  known.set(key, options);
  return options;
}

function* shapes(count: number, precompute: boolean): Generator<MsmShape> {
  for (let windowBits = 2; 2 ** (windowBits - 1) <= Math.min(PASS_LIMITS.buckets, 2 * count); windowBits++) {
    for (const copies of precompute ? [1, 2, 3, 4, 6, windowCount(windowBits)] : [1]) {
      const sets = bucketSets({ windowBits, copies, setsPerPass: 1 });
      for (const setsPerPass of new Set([1, 2, 3, 4, 7, sets].map((passes) => Math.ceil(sets / passes)).concat(1))) {
        const fits =
          setsPerPass * 2 ** (windowBits - 1) <= PASS_LIMITS.buckets &&
          setsPerPass * copies * count <= PASS_LIMITS.digits;
        if (fits) yield { windowBits, copies, setsPerPass };
      }
    }
  }
}

/** In field multiplications, when at most `nonzero` of the `count` scalars are not zero. */
export function msmCost({ backend }: NativeLibrary, shape: MsmShape, count: number, nonzero = count): number {
  const windows = windowCount(shape.windowBits);
  const lastBits = HALF_MODULUS_BITS - shape.windowBits * (windows - 1);
  // The last digit is zero for a scalar below half the range of the other windows. This is the share of such scalars.
  const digits = nonzero * (windows - Math.min(1, 2 ** (-lastBits - 1)));
  return (
    DIGIT_COST[backend] * digits +
    ZERO_COST * (count * windows - digits) +
    BUCKET_COST[backend] * bucketSets(shape) * 2 ** (shape.windowBits - 1) +
    (nonzero / 2 ** lastBits > CROWDED_BUCKET ? CROWDED_COST[backend] : 0) +
    PASS_COST[backend] * Math.ceil(bucketSets(shape) / shape.setsPerPass)
  );
}

/** What an MSM takes of the pool beside its bases and scalars. */
export const scratchOf = (library: NativeLibrary, count: number, shape: MsmShape): number =>
  footprint(msmScratchBytes(library, count, shape)) + footprint(MOST_COMMITMENTS * sumCount(shape) * Bytes.sum);

function rank(library: NativeLibrary, count: number, nonzero: number, candidates: MsmShape[]): MsmOption[] {
  return candidates
    .map((shape) => ({ shape, cost: msmCost(library, shape, count, nonzero) }))
    .sort((one, other) => one.cost - other.cost)
    .map(({ shape }) => ({
      shape,
      bases: footprint(shape.copies * count * Bytes.point),
      scratch: scratchOf(library, count, shape),
    }));
}

// PLONK's own operations. cuda/include/plonk.h says what each computes, and in what order it takes lists.
import type { DeviceBuffer } from '../../gpu/device-buffer.js';
import type { Optional } from '../../gpu/signatures.js';
import type { Factors } from '../plonkish/rows/kernels.js';
import { native } from './native.js';

type Buffers = readonly DeviceBuffer[];

export const { mostInputWeights, sortedStarts } = native;

export function lookupFactors(
  { numerators, denominators }: Factors,
  columns: readonly Optional[],
  { lookups, tableIds }: { lookups: DeviceBuffer; tableIds: DeviceBuffer },
  challenges: readonly [eta: bigint, beta: bigint, gamma: bigint],
): void {
  native.lookupFactors(numerators, denominators, columns, lookups, tableIds, challenges);
}

/** The points shift·ω^(stride·i), of which point i + next holds what a ′ column has for point i. */
export interface CosetPoints {
  readonly shift: bigint;
  readonly stride: number;
  readonly next: number;
  readonly roots: DeviceBuffer;
}

export function quotientGates(
  out: DeviceBuffer,
  columns: readonly Optional[],
  { next }: Pick<CosetPoints, 'next'>,
  { alpha, inputWeights, keep }: { alpha: bigint; inputWeights: readonly bigint[]; keep: boolean },
): void {
  native.quotientGates(out, columns, next, [alpha], inputWeights, inputWeights.length, keep);
}

export function quotientLookup(
  out: DeviceBuffer,
  columns: Buffers,
  { next, roots, stride, shift }: CosetPoints,
  constants: { eta: bigint; beta: bigint; gamma: bigint; weight: bigint; lastRoot: bigint },
): void {
  const { eta, beta, gamma, weight, lastRoot } = constants;
  native.quotientLookup(out, columns, next, roots, stride, [eta, beta, gamma, weight, shift, lastRoot]);
}

export function quotientCopy(
  out: DeviceBuffer,
  columns: Buffers,
  { next, roots, stride, shift }: CosetPoints,
  { beta, gamma }: { beta: bigint; gamma: bigint },
): void {
  native.quotientCopy(out, columns, next, roots, stride, [beta, gamma, shift]);
}

// Operations on columns of scalars. cuda/include/plonkd.h says what each computes.
import { readLE, WORD_BYTES, writeLE } from '../bn254/bytes.js';
import { inv, mul, R } from '../bn254/fr.js';
import type { DeviceBuffer } from '../gpu/device-buffer.js';
import { launch, scalars, written, type Optional } from '../gpu/launch.js';
import type { NativeLibrary } from '../gpu/library.js';

/** The most columns that `combine` and `evaluate` take. */
export const MOST_COLUMNS = 32;

const RADIX = 2n ** 256n % R;
const RADIX_INVERSE = inv(RADIX);

/** Scalars as the device stores them. */
export function toDeviceForm(values: readonly bigint[]): Uint8Array {
  const bytes = new Uint8Array(WORD_BYTES * values.length);
  values.forEach((value, i) => writeLE(mul(value, RADIX), bytes, WORD_BYTES * i));
  return bytes;
}

export async function readScalars(buffer: DeviceBuffer): Promise<bigint[]> {
  const bytes = await buffer.read();
  return Array.from({ length: buffer.length }, (_, i) => mul(readLE(bytes, WORD_BYTES * i), RADIX_INVERSE));
}

export const readWords = async (buffer: DeviceBuffer): Promise<Uint32Array> =>
  new Uint32Array((await buffer.read()).buffer);

/** In a word that operations lower to the first fault's index: no fault. */
export const NO_FAULT = 0xffffffff;

export const scanScratch = (library: NativeLibrary, count: number): number => library.number('scan_scratch', count);

export function toMontgomery(values: DeviceBuffer, firstInvalid: DeviceBuffer, firstIndex = 0): void {
  launch('to_montgomery', written(values), written(firstInvalid), firstIndex);
}

export function powers(out: DeviceBuffer, base: bigint, first = 1n): void {
  launch('powers', written(out), scalars(first), scalars(base));
}

export function gather(
  out: DeviceBuffer,
  indexes: DeviceBuffer,
  source: DeviceBuffer,
  firstIndex = 0,
  keep = false,
): void {
  launch('gather', written(out), indexes, indexes.elementBytes, source, firstIndex, keep);
}

export function reverseOrder(out: DeviceBuffer, source: DeviceBuffer, firstRow = 0, stride = 1, phase = 0): void {
  launch('reverse_order', written(out), source, firstRow, stride, phase);
}

export function combine(out: DeviceBuffer, columns: readonly DeviceBuffer[], weights: readonly bigint[]): void {
  launch('combine', written(out), columns, columns.length, scalars(...weights));
}

export function mix(columns: readonly DeviceBuffer[], matrix: readonly (readonly bigint[])[]): void {
  launch('mix', written(columns), scalars(...matrix.flat()));
}

export function batchDivide(values: DeviceBuffer, numerators: Optional, scratch: DeviceBuffer): void {
  launch('batch_divide', written(values), numerators, written(scratch));
}

export function prefixProduct(values: DeviceBuffer, carry: DeviceBuffer, scratch: DeviceBuffer): void {
  launch('prefix_product', written(values), written(carry), written(scratch));
}

export function divide(coefficients: DeviceBuffer, point: bigint, carry: DeviceBuffer, scratch: DeviceBuffer): void {
  launch('divide', written(coefficients), scalars(point), written(carry), written(scratch));
}

export function evaluate(
  out: DeviceBuffer,
  columns: readonly DeviceBuffer[],
  point: bigint,
  scratch: DeviceBuffer,
): void {
  launch('evaluate', written(out), columns, columns.length, scalars(point), written(scratch));
}

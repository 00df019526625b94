import { inv, rootOfUnity } from '../bn254/fr.js';
import type { DeviceBuffer } from '../gpu/device-buffer.js';
import { launch, scalars, written } from '../gpu/launch.js';
import type { NativeLibrary } from '../gpu/library.js';

/** A transform between coefficients in natural order and the values at shift·ω^i in bit-reversed order. */
export interface Transform {
  readonly logSize: number;
  readonly shift: bigint;
  readonly inverse: boolean;
}

export const nttTableBytes = (library: NativeLibrary, logSize: number): number =>
  library.number('ntt_table_bytes', logSize);

export function makeNttTables(tables: DeviceBuffer, { logSize, shift, inverse }: Transform): void {
  const root = rootOfUnity(logSize);
  const constants = inverse ? [root, shift, 1n << BigInt(logSize)].map(inv) : [root, shift, 1n];
  launch('ntt_tables', written(tables), logSize, ...constants.map((constant) => scalars(constant)));
}

/** `out` may be `source`. */
export function ntt(out: DeviceBuffer, source: DeviceBuffer, tables: DeviceBuffer, inverse: boolean): void {
  launch('ntt', written(out), source, tables, inverse);
}

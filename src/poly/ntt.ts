import { inv, rootOfUnity } from '../bn254/fr.js';
import type { DeviceBuffer } from '../gpu/device-buffer.js';
import { native } from './native.js';

/** A transform between coefficients in natural order and the values at shift·ω^i in bit-reversed order. */
export interface Transform {
  readonly logSize: number;
  /** ω, if not plonkd's own. */
  readonly root?: bigint;
  readonly shift: bigint;
  readonly inverse: boolean;
}

export const { interpolate: interpolateRows, ntt, nttTableBytes } = native;

export function makeNttTables(
  tables: DeviceBuffer,
  { logSize, root = rootOfUnity(logSize), shift, inverse }: Transform,
): void {
  if (inverse) native.nttTables(tables, logSize, [inv(root)], [inv(shift)], [inv(1n << BigInt(logSize))]);
  else native.nttTables(tables, logSize, [root], [shift], [1n]);
}

// Moves a polynomial between its forms: values by row, coefficients, and values on a coset.
//
// On two devices, p = low + X^m·high with m = n/2. A coset's even points have X^m = c and its odd points X^m = −c,
// so after one exchange each device transforms low ± c·high alone, at half the size.
import { inv, mul, neg, pow } from '../bn254/fr.js';
import { Bytes, type DeviceBuffer } from '../gpu/device-buffer.js';
import { Scope } from '../util/scope.js';
import { combine, reverseOrder } from './kernels.js';
import { interpolateRows, makeNttTables, ntt, nttTableBytes } from './ntt.js';
import type { Column, Shard, Workspace } from './workspace.js';

/** The first of the points shift·ω^i that a shard has. */
export const firstPoint = ({ domain }: Workspace, { index }: Shard, shift: bigint): bigint =>
  mul(shift, pow(domain.root, index));

export function interpolate(space: Workspace, coefficients: Column, values: Column): void {
  if (space.shards.length === 1) {
    using scope = new Scope();
    return interpolateRows(coefficients[0], values[0], tablesOf(space, scope, space.shards[0], 1n, true));
  }
  for (const shard of space.shards) {
    for (const { index, firstRow } of space.shards) {
      using scope = new Scope();
      const rows = space.bring(scope, shard, values[index]);
      reverseOrder(coefficients[shard.index], rows, firstRow, space.shards.length, shard.index);
    }
  }
  fromCoset(space, coefficients, 1n);
}

export function toCoset(space: Workspace, values: Column, coefficients: Column, shift: bigint): void {
  if (space.shards.length === 1) return transform(space, values, coefficients, shift, false);
  const c = pow(shift, space.length);
  exchange(space, values, coefficients, [
    [1n, c],
    [1n, neg(c)],
  ]);
  transform(space, values, values, shift, false);
}

/** Turns a column's values on a coset into coefficients, in place. */
export function fromCoset(space: Workspace, column: Column, shift: bigint): void {
  transform(space, column, column, shift, true);
  if (space.shards.length === 1) return;
  const [half, high] = [inv(2n), inv(mul(2n, pow(shift, space.length)))];
  exchange(space, column, column, [
    [half, half],
    [high, neg(high)],
  ]);
}

function transform(space: Workspace, out: Column, source: Column, shift: bigint, inverse: boolean): void {
  for (const shard of space.shards) {
    using scope = new Scope();
    ntt(out[shard.index], source[shard.index], tablesOf(space, scope, shard, shift, inverse), inverse);
  }
}

function tablesOf(space: Workspace, scope: Scope, shard: Shard, shift: bigint, inverse: boolean): DeviceBuffer {
  const logSize = Math.log2(space.length);
  const id = { owner: space.sharedOwner, name: `ntt ${shift} ${inverse}`, form: 'table' } as const;
  return space.cachedOn(scope, shard, id, nttTableBytes(space.library, logSize), Bytes.u8, (into) =>
    makeNttTables(into, { logSize, shift: firstPoint(space, shard, shift), inverse }),
  );
}

/** out[i] = Σ matrix[i][j]·source[j], over the two devices' shares. */
function exchange(space: Workspace, out: Column, source: Column, matrix: readonly (readonly bigint[])[]): void {
  using scope = new Scope();
  const other = space.rotated(scope, source);
  combine(out[0], [source[0], other[0]], matrix[0]);
  combine(out[1], [other[1], source[1]], matrix[1]);
}

import type { G1Point } from '../bn254/types.js';
import { Bytes } from '../gpu/device-buffer.js';
import { finishMsm, msm, msmScratchBytes, sumCount } from '../gpu/msm.js';
import { Scope } from '../gpu/scope.js';
import type { Column, Source, Workspace } from './workspace.js';

/** The commitments to polynomials in coefficient form. The host waits once, for all of them. */
export async function commit(space: Workspace, bases: Column, polynomials: readonly Source[]): Promise<G1Point[]> {
  const sums = await Promise.all(queueSums(space, bases, polynomials));
  const bytes = sumCount(space.plan.msm) * Bytes.sum;
  return polynomials.map((_, i) => {
    const parts = sums.map((ofShard) => ofShard.subarray(i * bytes, (i + 1) * bytes));
    return finishMsm(space.library, parts, space.plan.msm);
  });
}

function queueSums(space: Workspace, bases: Column, polynomials: readonly Source[]): Promise<Uint8Array>[] {
  const shape = space.plan.msm;
  const count = sumCount(shape);
  using whole = new Scope();
  const sums = space.temporary(whole, polynomials.length * count, Bytes.sum);
  for (const [i, polynomial] of polynomials.entries()) {
    using scope = new Scope();
    const scalars = polynomial(scope);
    const scratch = space.temporary(scope, msmScratchBytes(space.library, space.length, shape), Bytes.u8);
    for (const { index } of space.shards) {
      msm(sums[index].range(i * count, count), scalars[index], bases[index], shape, scratch[index]);
    }
  }
  return sums.map((buffer) => buffer.read());
}

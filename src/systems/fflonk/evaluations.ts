import { add, mul, sub } from '../../bn254/fr.js';
import { Bytes } from '../../gpu/device-buffer.js';
import { readScalars } from '../../poly/kernels.js';
import { chunksOf, divideLong, type Chunks } from '../../poly/long-polynomials.js';
import { sumOf } from '../../poly/polynomials.js';
import type { Workspace } from '../../poly/workspace.js';
import { Scope } from '../../util/scope.js';

type Groups = readonly (readonly Chunks[])[];

/** One for each member of C0 and C1, and two for each of C2's. */
const REMAINDERS = 18;

/**
 * Divides C0's and C1's members by X − x, and C2's by (X − x)(X − xω). The quotients, which W is woven from, live as
 * long as `owner`. The remainders give the proof's evaluations, so those cost no pass of their own.
 */
export async function divideMembers(
  space: Workspace,
  owner: Scope,
  groups: Groups,
  x: bigint,
): Promise<{ quotients: Groups; evaluations: bigint[] }> {
  using whole = new Scope();
  const next = mul(x, space.domain.root);
  const remainders = space.shards[0].memory.temporary(whole, REMAINDERS, Bytes.scalar);
  let count = 0;
  const quotients = groups.map((members, group) =>
    members.map((member) => {
      using scope = new Scope();
      const quotient = member.map((chunk) => sumOf(space, owner, [[1n, chunk]]));
      const pieces = quotient.map((chunk) => chunk.write(scope)[0]);
      for (const point of group < 2 ? [x] : [x, next]) divideLong(space, pieces, point, remainders.range(count++, 1));
      return chunksOf(quotient);
    }),
  );

  const values = await readScalars(remainders);
  // p(xω) = p(x) + (xω − x)·q(xω), for q = p ÷ (X − x).
  const atNext = [12, 14, 16].map((i) => add(values[i], mul(sub(next, x), values[i + 1])));
  // T0(x), which follows the wires, is left for the verifier to compute.
  return { quotients, evaluations: [...values.slice(0, 11), values[12], ...atNext] };
}

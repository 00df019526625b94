import type { CosetPoints } from '../../gpu/circuit-kernels.js';
import { Scope } from '../../gpu/scope.js';
import type { Polynomial } from '../fixed-polynomials.js';
import { firstPoint, toCoset } from '../transforms.js';
import type { LiveColumn, Shard, Workspace } from '../workspace.js';

/** A witness's polynomial, whose values on a coset last only as long as the scope that asks for them. */
export function transientCosets(space: Workspace, coefficients: LiveColumn): Polynomial {
  return {
    coefficients: coefficients.read,
    onCoset: (coset) => (scope) => {
      using inner = new Scope();
      const values = space.temporary(scope);
      toCoset(space, values, coefficients.read(inner), space.domain.cosets[coset].shift);
      return values;
    },
  };
}

/** A shard's points of a coset. `Workspace.rotated` gives the ′ columns that go with them. */
export function pointsOf(space: Workspace, scope: Scope, shard: Shard, coset: number): CosetPoints {
  return {
    shift: firstPoint(space, shard, space.domain.cosets[coset].shift),
    stride: space.shards.length,
    next: shard.index === space.shards.length - 1 ? 1 : 0,
    roots: space.roots(scope, shard),
  };
}

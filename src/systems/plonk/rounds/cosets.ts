import type { CosetPoints } from '../kernels.js';
import { Scope } from '../../../util/scope.js';
import type { Polynomial } from '../../../circuit/fixed-polynomials.js';
import { firstPoint } from '../../../poly/transforms.js';
import type { Column, LiveColumn, Shard, Workspace } from '../../../poly/workspace.js';
import type { ProofState } from './state.js';

/** A witness's polynomial, whose values on a coset last only as long as the scope that asks for them. */
export function transientCosets({ space, masks }: ProofState, coefficients: LiveColumn): Polynomial {
  return {
    coefficients: coefficients.read,
    onCoset: (coset) => (scope) => {
      const values = space.temporary(scope);
      masks.toCoset(values, coefficients, coset);
      return values;
    },
  };
}

/** The wires on the cosets. These need no challenge, so they can fill the waits of the rounds before the quotient. */
export class WireCosets {
  readonly #ready = new Map<number, LiveColumn[]>();
  #needed = false;

  constructor(
    private readonly state: ProofState,
    private readonly wires: readonly LiveColumn[],
  ) {}

  /** Queues one more coset, if the plan has room for them all. */
  workAhead(): void {
    const { space, lifetime, masks } = this.state;
    const coset = this.#ready.size;
    if (!space.plan.overlaps || this.#needed || coset === space.domain.cosets.length) return;
    const columns = this.wires.map((wire) => {
      using scope = new Scope();
      const values = space.live(lifetime);
      masks.toCoset(values.write(scope), wire, coset);
      return values;
    });
    this.#ready.set(coset, columns);
  }

  /** Each coset is taken once, and ends with the scope. */
  take(scope: Scope, coset: number): Column[] {
    this.#needed = true;
    const ready = this.#ready.get(coset);
    if (!ready) return this.wires.map((wire) => transientCosets(this.state, wire).onCoset(coset)(scope));
    scope.defer(() => ready.forEach((values) => values.free()));
    return ready.map((values) => values.read(scope));
  }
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

import { mul, pow } from '../../../bn254/fr.js';
import type { LiveColumn, LazyColumn } from '../../../poly/workspace.js';
import type { Scope } from '../../../util/scope.js';
import type { Opened } from './evaluations.js';
import type { ProofState } from './state.js';

/** W = (F − F(z)) / (X − z) and W′ = (G − G(zω)) / (X − zω). The powers of v run on from F into G. */
export function openings(
  { space, masks }: ProofState,
  owner: Scope,
  { here, next }: Opened,
  z: bigint,
  v: bigint,
): LiveColumn[] {
  const open = (polynomials: readonly LazyColumn[], firstPower: number, point: bigint): LiveColumn => {
    const sum = masks.sumOf(
      owner,
      polynomials.map((polynomial, i) => [pow(v, firstPower + i), polynomial]),
    );
    masks.divideByLinear(sum, point);
    return sum;
  };
  return [open(here, 0, z), open(next, here.length, mul(z, space.domain.root))];
}

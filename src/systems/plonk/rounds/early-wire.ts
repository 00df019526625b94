// A large witness keeps the bus busy, and the device idle, for as long as one wire's MSM takes. Commitments are linear,
// so the cells of wire a that have arrived first are committed to meanwhile, and the others later.
import { g1Combine } from '../../../bn254/curve.js';
import { neg } from '../../../bn254/fr.js';
import type { G1Point } from '../../../bn254/types.js';
import { sumOf } from '../../../poly/polynomials.js';
import type { LazyColumn, LiveColumn } from '../../../poly/workspace.js';
import { commit, type Bases } from '../../plonkish/kzg/commitments.js';
import type { ProofState } from './state.js';

/** Below this many variables, one more MSM costs more than it hides. The CPU has no bus, and does this for its tests. */
const LEAST_VARIABLES = { cuda: 2 ** 22, cpu: 2 };

/** For commitments to the wires by their rows. */
export class EarlyWire {
  #early?: { readonly cells: LiveColumn; readonly points: Promise<G1Point[]> };

  private constructor(
    private readonly state: ProofState,
    private readonly bases: Bases,
  ) {}

  static ifWorthwhile(state: ProofState, byRow: Bases): EarlyWire | undefined {
    const { space, circuit } = state;
    const isLarge = circuit.host.variables >= LEAST_VARIABLES[space.library.backend];
    return space.plan.overlaps && isLarge ? new EarlyWire(state, byRow) : undefined;
  }

  /** The wires are zero where their variables have yet to arrive. */
  readonly begin = ([a]: readonly LiveColumn[]): void => {
    const { space, lifetime } = this.state;
    const cells = sumOf(space, lifetime, [[1n, a.read]]);
    this.#early = { cells, points: commit(space, this.bases, [cells.read]) };
    // A witness that fails its check ends the proof before this is awaited.
    this.#early.points.catch(() => {});
  };

  /** The commitments to the whole wires. */
  async commit([a, ...others]: readonly LiveColumn[]): Promise<G1Point[]> {
    const { cells, points } = this.#early!;
    const { space } = this.state;
    const rest: LazyColumn = (scope) =>
      sumOf(space, scope, [
        [1n, a.read],
        [neg(1n), cells.read],
      ]).read(scope);
    const later = commit(space, this.bases, [rest, ...others.map((wire) => wire.read)]);
    cells.free();
    const [[early], [late, ...ofOthers]] = await Promise.all([points, later]);
    return [g1Combine([early, late].map((part) => [1n, part])), ...ofOthers];
  }
}

import { createHash } from 'node:crypto';
import { readBE, readLE, WORD_BYTES } from '../../../bn254/bytes.js';
import { fromMontgomery, isOnCurve, G1_GENERATOR, G2_GENERATOR, g1Combine, g2Multiply } from '../../../bn254/curve.js';
import { pow } from '../../../bn254/fr.js';
import { isInsecure } from '../../../bn254/known-tau.js';
import { coordinatesOf } from '../../../bn254/prepared-points.js';
import { randomScalar } from '../../../bn254/random.js';
import type { G1Point, G2Point } from '../../../bn254/types.js';
import { MAX_THREE_WIRE_LOG_N } from '../../../formats/plka/limits.js';
import { openSrsFile } from '../../../formats/srs.js';
import type { SrsFile } from '../../../formats/types.js';
import { Bytes, type DeviceBuffer } from '../../../gpu/device-buffer.js';
import { HostBuffer } from '../../../gpu/host-buffer.js';
import { PAGE_BYTES } from '../../../gpu/page-pool.js';
import { decodePoints, generatorTableBytes, multiplyGenerator, precomputeCopies, readPoint } from '../../../msm/msm.js';
import { NO_FAULT, powers, readWords } from '../../../poly/kernels.js';
import type { Column, Shard } from '../../../poly/workspace.js';
import { PlonkdError } from '../../../util/errors.js';
import { Scope } from '../../../util/scope.js';
import { commit, type Bases } from './commitments.js';
import { Ignition, KeptPointsDamaged, type FetchOptions, type IgnitionOptions } from './ignition/index.js';
import { isWorthDrafting, MultiplesDraft, pointScratchOn, withoutMultiples } from './multiples.js';
import { arePowers, isGenerator, isSumOfPowers, type G2Pair } from './powers.js';
import { basesName, type KzgWorkspace } from './workspace.js';

/** The development SRS's secret, used only to make its points. */
const DEVELOPMENT_TAU = 42n;

/** Enough for the largest circuit of either system, blinded or not. */
const DEVELOPMENT_POINTS = 9 * 2 ** MAX_THREE_WIRE_LOG_N + 5;

/** How many pages of a file are read side by side. */
const READERS = 3;

const nameOf = (point: G2Point): string => (point ? coordinatesOf(point).join() : '');

/** Bases that are not a domain's own powers of τ. */
export interface Basis {
  /** The owner of the bases' slot in the memory manager. */
  readonly owner: string;
  /** How many points of the SRS each device holds. Any number will do. */
  readonly count: number;
  /** Turns those points, once they have been checked, into the bases. */
  readonly change?: (points: DeviceBuffer) => void;
}

/** How many points some work needs, and how many would do if its proof were not blinded. */
export interface SrsNeed {
  readonly points: number;
  readonly plainPoints: number;
}

const PLAIN_REMEDY = 'ask for a plain proof, which does not hide the witness, with zk=false';

/** The powers of τ, fetched, from a file or generated, as the bases of each size's MSMs. */
export class Srs {
  readonly points: number;
  readonly g2: G2Pair;
  readonly fingerprint: string;
  /** Whether anyone can forge proofs: true of the development SRS, and of a file whose τ is as easy to find. */
  readonly insecure: boolean;
  #checkedPoints = 0;

  /** With no source, this is the development SRS. */
  constructor(private readonly source?: SrsFile | Ignition) {
    this.points = source?.points ?? DEVELOPMENT_POINTS;
    this.g2 = source?.g2 ?? [G2_GENERATOR, g2Multiply(G2_GENERATOR, DEVELOPMENT_TAU)];
    this.fingerprint = createHash('sha256').update(this.g2.map(nameOf).join()).digest('hex');
    this.insecure = !source || (!(source instanceof Ignition) && isInsecure(source));
  }

  /** `name` is `ignition`, `dev` or a file's path. Opening fetches nothing. */
  static async open(name: string, options: IgnitionOptions = {}): Promise<Srs> {
    if (name === 'ignition') return new Srs(new Ignition(options));
    return new Srs(name === 'dev' ? undefined : await openSrsFile(name));
  }

  async close(): Promise<void> {
    if (!(this.source instanceof Ignition)) await this.source?.close();
  }

  /** For a proof that nobody is given, and that should wait for no download. */
  get forWarmUp(): Srs {
    return this.source instanceof Ignition ? new Srs() : this;
  }

  /** Tells `load` how many points are on disk, if any. Damage to fetched ones is left for `withPoints` to repair. */
  async withPointsOnDisk(load: (count: number) => Promise<void>): Promise<void> {
    const { source } = this;
    if (!(source instanceof Ignition)) return source && load(source.points);
    try {
      const count = await source.kept.count();
      if (count > 0) await load(count);
    } catch (error) {
      if (!isUnavailable(error)) throw error;
    }
  }

  assertEnough({ points: needed, plainPoints }: SrsNeed): void {
    const available = this.points;
    if (needed <= available) return;
    const onlyToBlind = plainPoints <= available;
    const message =
      `The circuit needs ${needed} SRS points${onlyToBlind ? ' for zero knowledge' : ''}, but the SRS has ${available}. ` +
      `Set PLONKD_SRS to a longer SRS of the same ceremony, which gives the same keys${onlyToBlind ? `, or ${PLAIN_REMEDY}` : ''}.`;
    throw new PlonkdError('unprocessable', 'srs-too-small', message, { needed, available });
  }

  /**
   * Fetches what is lacking, then runs `work`, which may call `hold` and `pointsAt`. If those find kept points damaged,
   * the points are fetched again and `work` runs once more. Call it with no device held.
   */
  async withPoints<T>(need: SrsNeed, options: FetchOptions, work: () => Promise<T>): Promise<T> {
    const { source } = this;
    if (!(source instanceof Ignition)) return work();
    const fetchAndWork = async (): Promise<T> => {
      await source.fetch(need.points, options).catch(async (error: unknown) => {
        if (!isUnavailable(error) || (await source.kept.count()) < need.plainPoints) throw error;
        const message = `${error.message} Only blinding needs more points, so you can also ${PLAIN_REMEDY}.`;
        throw new PlonkdError(error.kind, error.code, message, error.facts, { cause: error.cause });
      });
      return work();
    };
    try {
      return await fetchAndWork();
    } catch (error) {
      if (!(error instanceof KeptPointsDamaged)) throw error;
      await source.repair(need.points, options);
      return fetchAndWork();
    }
  }

  /**
   * Holds the bases for the workspace's size and plan, loading them if they are not resident. Their multiples may be
   * left for `BasesMaker`, and the shape then does without.
   */
  async hold(
    scope: Scope,
    space: KzgWorkspace,
    { owner, count, change }: Basis = { owner: space.sharedOwner, count: space.length },
  ): Promise<Bases> {
    const shape = space.plan.msm;
    const id = { owner, name: `${basesName(shape)} of ${this.fingerprint}`, form: 'bases' } as const;
    const usable = (points: Column): Bases => {
      const unfinished = space.slotsOf(id)!.some((slot) => MultiplesDraft.of(slot));
      return { points, shape: unfinished ? withoutMultiples(space.library, count, shape) : shape };
    };
    const resident = space.find(scope, id);
    if (resident) return usable(resident);

    const { column: bases, keep } = space.reserve(scope, id, shape.copies * count, Bytes.point);
    const points = bases.map((share) => share.range(0, count));
    for (const shard of space.shards) {
      const [share, first] = [points[shard.index], shard.index * count];
      if (this.source) await this.#read(this.source, shard, share, first);
      else generate(shard, share, first);
    }
    if (this.source && this.#checkedPoints < count * points.length) await this.#checkPowers(space, points);
    const drafts = isWorthDrafting(space.library, count, shape);
    for (const { index, memory } of space.shards) {
      change?.(points[index]);
      using inner = new Scope();
      if (shape.copies > 1 && !drafts) precomputeCopies(bases[index], shape, pointScratchOn(inner, memory, count));
    }
    // Waiting here keeps this work out of the proving time.
    await Promise.all(bases.map(({ context }) => context.synchronize()));
    keep();
    if (drafts) space.slotsOf(id)!.forEach((slot, i) => MultiplesDraft.open(space.shards[i].memory, slot, shape));
    return usable(bases);
  }

  /** A few points for the host's own sums, checked to follow from the point before, which `hold` checks. */
  async pointsAt(first: number, count: number): Promise<G1Point[]> {
    const { source } = this;
    if (!source) {
      return Array.from({ length: count }, (_, i) => g1Combine([[pow(DEVELOPMENT_TAU, first + i), G1_GENERATOR]]));
    }
    const [from, end] = [Math.max(0, first - 1), first + count];
    const bytes = new Uint8Array((end - from) * Bytes.point);
    await source.readPoints(from, bytes);
    const montgomery = source.encoding === 'montgomery';
    const coordinate = (at: number): bigint => (montgomery ? fromMontgomery(readLE(bytes, at)) : readBE(bytes, at));
    const points = Array.from({ length: end - from }, (_, i) => {
      const point = { x: coordinate(i * Bytes.point), y: coordinate(i * Bytes.point + WORD_BYTES) };
      if (!isOnCurve(point)) throw this.#invalid(`its G1 point ${from + i} is not on the curve`);
      return point;
    });
    if (from === 0 && !isGenerator(points[0])) throw this.#invalid('its first point is not the generator');
    if (!arePowers(points, this.g2)) {
      throw this.#invalid(`its points ${from} to ${end - 1} are not consecutive powers of the τ in its G2 points`);
    }
    return points.slice(first - from);
  }

  async #read(file: SrsFile | Ignition, { memory }: Shard, points: DeviceBuffer, first: number): Promise<void> {
    const perPage = Math.min(points.length, PAGE_BYTES / Bytes.point);
    let unread = 0;
    const readPages = async (): Promise<void> => {
      using staging = new HostBuffer(memory.context.pages, perPage * Bytes.point);
      for (let start; (start = perPage * unread++) < points.length;) {
        const page = points.range(start, Math.min(perPage, points.length - start));
        await staging.visit('write', 0, page.byteLength, (run) => file.readPoints(first + start, run));
        page.uploadFrom(staging);
      }
    };
    for (const outcome of await Promise.allSettled(Array.from({ length: READERS }, readPages))) {
      if (outcome.status === 'rejected') throw outcome.reason;
    }

    using scope = new Scope();
    const fault = memory.temporary(scope, 1, Bytes.u32).fill(0xff);
    decodePoints(points, file.encoding === 'montgomery', fault, first);
    const [invalid] = await readWords(fault);
    if (invalid !== NO_FAULT) throw this.#invalid(`its G1 point ${invalid} is not on the curve`);
  }

  async #checkPowers(space: KzgWorkspace, points: Column): Promise<void> {
    const count = points[0].length;
    const size = count * points.length;
    const rho = randomScalar();
    const weights = (scope: Scope): Column => {
      const column = space.temporary(scope, count);
      column.forEach((share, index) => powers(share, rho, pow(rho, index * count)));
      return column;
    };
    const shape = withoutMultiples(space.library, count, space.plan.msm);
    const [sum] = await commit(space, { points, shape }, [weights]);
    const [first, last] = [await readPoint(points[0], 0), await readPoint(points[points.length - 1], count - 1)];
    if (!isGenerator(first)) throw this.#invalid('its first point is not the generator');
    if (!isSumOfPowers({ rho, sum, count: size, first, last }, this.g2)) {
      throw this.#invalid(`its first ${size} points are not consecutive powers of the τ in its G2 points`);
    }
    // Other processes write to Ignition's folder, so what is read from there is checked every time.
    if (!(this.source instanceof Ignition)) this.#checkedPoints = Math.max(this.#checkedPoints, size);
  }

  #invalid(reason: string): PlonkdError {
    if (this.source instanceof Ignition) return new KeptPointsDamaged(reason);
    const message = `The SRS ${this.source?.path} is damaged or not in monomial form: ${reason}. Fetch it again.`;
    return new PlonkdError('internal', 'srs-invalid', message);
  }
}

const isUnavailable = (error: unknown): error is PlonkdError =>
  error instanceof PlonkdError && error.code === 'srs-unavailable';

/** The development SRS's points from `first` on. */
function generate(shard: Shard, points: DeviceBuffer, first: number): void {
  using scope = new Scope();
  const scratch = pointScratchOn(scope, shard.memory, points.length);
  const exponents = scratch.range(0, points.length);
  powers(exponents, DEVELOPMENT_TAU, pow(DEVELOPMENT_TAU, first));
  const table = shard.memory.temporary(scope, generatorTableBytes(points.context.library), Bytes.u8);
  multiplyGenerator(points, exponents, table, scratch);
}

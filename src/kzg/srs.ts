import { createHash, randomBytes } from 'node:crypto';
import { readBE, readLE, WORD_BYTES } from '../bn254/bytes.js';
import {
  fromMontgomery,
  isOnCurve,
  G1_GENERATOR,
  G2_GENERATOR,
  g1Combine,
  g2Multiply,
  pairingsEqual,
} from '../bn254/curve.js';
import { neg, pow, reduce } from '../bn254/fr.js';
import type { G1Point, G2Point } from '../bn254/types.js';
import { PlonkdError } from '../util/errors.js';
import { MAX_THREE_WIRE_LOG_N } from '../formats/plka/limits.js';
import { openSrsFile } from '../formats/srs.js';
import type { SrsFile } from '../formats/types.js';
import { NO_FAULT, powers, readWords } from '../poly/kernels.js';
import { Bytes, type DeviceBuffer } from '../gpu/device-buffer.js';
import { HostBuffer } from '../gpu/host-buffer.js';
import {
  decodePoints,
  generatorTableBytes,
  multiplyGenerator,
  pointScratch,
  precomputeCopies,
  readPoint,
} from './msm.js';
import { PAGE_BYTES } from '../gpu/page-pool.js';
import { Scope } from '../util/scope.js';
import { commit, type Bases } from './commitments.js';
import type { Column, Shard } from '../poly/workspace.js';
import { basesName, type KzgWorkspace } from './workspace.js';
import { coordinatesOf } from '../bn254/prepared-points.js';

/** The development SRS's secret. It makes the points and nothing else. */
const DEVELOPMENT_TAU = 42n;

/** Enough for the largest circuit of either system, blinded or not. */
const DEVELOPMENT_POINTS = 9 * 2 ** MAX_THREE_WIRE_LOG_N;

/** How many pages of a file are read side by side. */
const READERS = 3;

const nameOf = (point: G2Point): string => (point ? coordinatesOf(point).join() : '');

/** Bases that are not a domain's own powers of τ. */
export interface Basis {
  /** Of their slot in the memory manager. */
  readonly owner: string;
  /** How many points of the SRS each device holds. Any number will do. */
  readonly count: number;
  /** Turns those points, once they have been checked, into the bases. */
  readonly change?: (points: DeviceBuffer) => void;
}

/** The powers of τ, from a file or generated, as the bases of each size's MSMs. */
export class Srs {
  readonly points: number;
  readonly g2: readonly [G2Point, G2Point];
  readonly fingerprint: string;
  /** True of the development SRS, also when it comes as a file. */
  readonly insecure: boolean;
  #checkedPoints = 0;

  private constructor(readonly file?: SrsFile) {
    const development = [G2_GENERATOR, g2Multiply(G2_GENERATOR, DEVELOPMENT_TAU)] as const;
    this.points = file?.points ?? DEVELOPMENT_POINTS;
    this.g2 = file?.g2 ?? development;
    this.fingerprint = createHash('sha256').update(this.g2.map(nameOf).join()).digest('hex');
    this.insecure = nameOf(this.g2[1]) === nameOf(development[1]);
  }

  static async open(path: string): Promise<Srs> {
    return new Srs(path === 'dev' ? undefined : await openSrsFile(path));
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  /** Holds the bases for the workspace's size and plan, loading them if they are not resident. */
  async hold(
    scope: Scope,
    space: KzgWorkspace,
    { owner, count, change }: Basis = { owner: space.sharedOwner, count: space.length },
  ): Promise<Bases> {
    const shape = space.plan.msm;
    const id = { owner, name: basesName(shape), form: 'bases' } as const;
    const resident = space.find(scope, id);
    if (resident) return { points: resident, shape };

    const { column: bases, keep } = space.reserve(scope, id, shape.copies * count, Bytes.point);
    const points = bases.map((share) => share.range(0, count));
    for (const shard of space.shards) {
      const [share, first] = [points[shard.index], shard.index * count];
      if (this.file) await this.#read(this.file, shard, share, first);
      else generate(shard, share, first);
    }
    if (this.file && this.#checkedPoints < count * points.length) await this.#checkPowers(space, points);
    for (const shard of space.shards) {
      change?.(points[shard.index]);
      using inner = new Scope();
      if (shape.copies > 1) precomputeCopies(bases[shard.index], shape, scratchFor(inner, shard, count));
    }
    // Waiting here keeps this work out of the proving time.
    await Promise.all(bases.map(({ context }) => context.synchronize()));
    keep();
    return { points: bases, shape };
  }

  /** A few points for the host's own sums. They are only known to be on the curve: verifying a proof does the rest. */
  async pointsAt(first: number, count: number): Promise<G1Point[]> {
    const indexes = Array.from({ length: count }, (_, i) => i);
    if (!this.file) return indexes.map((i) => g1Combine([[pow(DEVELOPMENT_TAU, first + i), G1_GENERATOR]]));
    const bytes = new Uint8Array(count * Bytes.point);
    await this.file.readPoints(first, bytes);
    const montgomery = this.file.encoding === 'montgomery';
    const coordinate = (at: number): bigint => (montgomery ? fromMontgomery(readLE(bytes, at)) : readBE(bytes, at));
    return indexes.map((i) => {
      const point = { x: coordinate(i * Bytes.point), y: coordinate(i * Bytes.point + WORD_BYTES) };
      if (!isOnCurve(point)) throw this.#invalid(`its G1 point ${first + i} is not on the curve`);
      return point;
    });
  }

  async #read(file: SrsFile, { memory }: Shard, points: DeviceBuffer, first: number): Promise<void> {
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

  /**
   * With M = Σ ρ^i·P_i for a random ρ, M − P_0 = τ·ρ·(M − ρ^(n−1)·P_(n−1)) holds only if each point is τ times the one
   * before. So one MSM and one pairing check them all.
   */
  async #checkPowers(space: KzgWorkspace, points: Column): Promise<void> {
    const count = points[0].length;
    const size = count * points.length;
    const rho = reduce(readLE(randomBytes(32)));
    const weights = (scope: Scope): Column => {
      const column = space.temporary(scope, count);
      column.forEach((share, index) => powers(share, rho, pow(rho, index * count)));
      return column;
    };
    // Without multiples, one set of buckets at a time takes no more scratch than the plan's MSM.
    const { msm } = space.plan;
    const shape = msm.copies > 1 ? { ...msm, copies: 1, setsPerPass: 1 } : msm;
    const [sum] = await commit(space, { points, shape }, [weights]);
    const [first, last] = [await readPoint(points[0], 0), await readPoint(points[points.length - 1], count - 1)];
    if (first?.x !== G1_GENERATOR.x || first.y !== G1_GENERATOR.y)
      throw this.#invalid('its first point is not the generator');
    const later = g1Combine([
      [1n, sum],
      [neg(1n), first],
    ]);
    const earlier = g1Combine([
      [rho, sum],
      [neg(pow(rho, size)), last],
    ]);
    if (!pairingsEqual(later, this.g2[0], earlier, this.g2[1])) {
      throw this.#invalid(`its first ${size} points are not consecutive powers of the τ in its G2 points`);
    }
    this.#checkedPoints = Math.max(this.#checkedPoints, size);
  }

  #invalid(reason: string): PlonkdError {
    const message = `The SRS ${this.file?.path} is damaged or not in monomial form: ${reason}. Fetch it again.`;
    return new PlonkdError('internal', 'srs-invalid', message);
  }
}

const scratchFor = (scope: Scope, { memory }: Shard, count: number): DeviceBuffer =>
  memory.temporary(scope, pointScratch(memory.context.library, count), Bytes.scalar);

/** The development SRS's points from `first` on. */
function generate(shard: Shard, points: DeviceBuffer, first: number): void {
  using scope = new Scope();
  const scratch = scratchFor(scope, shard, points.length);
  const exponents = scratch.range(0, points.length);
  powers(exponents, DEVELOPMENT_TAU, pow(DEVELOPMENT_TAU, first));
  const table = shard.memory.temporary(scope, generatorTableBytes(points.context.library), Bytes.u8);
  multiplyGenerator(points, exponents, table, scratch);
}

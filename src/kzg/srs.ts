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
import { MAX_LOG_N } from '../formats/plka/limits.js';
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

/** The development SRS's secret. It makes the points and nothing else. */
const DEVELOPMENT_TAU = 42n;

/** How many pages of a file are read side by side. */
const READERS = 3;

const nameOf = (point: G2Point): string => (point ? [point.x.c0, point.x.c1, point.y.c0, point.y.c1].join() : '');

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
    this.points = file?.points ?? 2 ** MAX_LOG_N;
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
  async hold(scope: Scope, space: KzgWorkspace): Promise<Bases> {
    const shape = space.plan.msm;
    const id = { owner: space.sharedOwner, name: basesName(shape), form: 'bases' } as const;
    const resident = space.find(scope, id);
    if (resident) return { points: resident, shape };

    const { column: bases, keep } = space.reserve(scope, id, shape.copies * space.length, Bytes.point);
    for (const shard of space.shards) await this.#fill(space, shard, bases[shard.index]);
    if (this.file && this.#checkedPoints < space.domain.size) await this.#checkPowers(space, bases);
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

  async #fill(space: KzgWorkspace, shard: Shard, bases: DeviceBuffer): Promise<void> {
    using scope = new Scope();
    const points = bases.range(0, space.length);
    const scratch = shard.memory.temporary(scope, pointScratch(space.library, space.length), Bytes.scalar);
    if (this.file) {
      await this.#read(this.file, shard, points);
    } else {
      const exponents = scratch.range(0, space.length);
      powers(exponents, DEVELOPMENT_TAU, pow(DEVELOPMENT_TAU, shard.firstRow));
      const table = shard.memory.temporary(scope, generatorTableBytes(space.library), Bytes.u8);
      multiplyGenerator(points, exponents, table, scratch);
    }
    precomputeCopies(bases, space.plan.msm, scratch);
  }

  async #read(file: SrsFile, { memory, firstRow }: Shard, points: DeviceBuffer): Promise<void> {
    const perPage = Math.min(points.length, PAGE_BYTES / Bytes.point);
    let unread = 0;
    const readPages = async (): Promise<void> => {
      using staging = new HostBuffer(memory.context.pages, perPage * Bytes.point);
      for (let start; (start = perPage * unread++) < points.length;) {
        const first = firstRow + start;
        await staging.visit('write', 0, staging.byteLength, (run) => file.readPoints(first, run));
        points.range(start, perPage).uploadFrom(staging);
      }
    };
    for (const outcome of await Promise.allSettled(Array.from({ length: READERS }, readPages))) {
      if (outcome.status === 'rejected') throw outcome.reason;
    }

    using scope = new Scope();
    const fault = memory.temporary(scope, 1, Bytes.u32).fill(0xff);
    decodePoints(points, file.encoding === 'montgomery', fault, firstRow);
    const [invalid] = await readWords(fault);
    if (invalid !== NO_FAULT) throw this.#invalid(`its G1 point ${invalid} is not on the curve`);
  }

  /**
   * With M = Σ ρ^i·P_i for a random ρ, M − P_0 = τ·ρ·(M − ρ^(n−1)·P_(n−1)) holds only if each point is τ times the one
   * before. So one MSM and one pairing check them all.
   */
  async #checkPowers(space: KzgWorkspace, bases: Column): Promise<void> {
    const { size } = space.domain;
    const rho = reduce(readLE(randomBytes(32)));
    const weights = (scope: Scope): Column => {
      const column = space.temporary(scope);
      for (const { index, firstRow } of space.shards) powers(column[index], rho, pow(rho, firstRow));
      return column;
    };
    const [sum] = await commit(space, { points: bases, shape: space.plan.msm }, [weights]);
    const [first, last] = [await readPoint(bases[0], 0), await readPoint(bases[bases.length - 1], space.length - 1)];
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

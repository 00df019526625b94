import { setTimeout as sleep } from 'node:timers/promises';
import { G2_GENERATOR } from '../../../../bn254/curve.js';
import type { G2Point } from '../../../../bn254/types.js';
import { IGNITION_TAU_G2 } from '../../../../formats/srs-compact.js';
import { Bytes } from '../../../../gpu/device-buffer.js';
import { PlonkdError } from '../../../../util/errors.js';
import { formatBytes } from '../../../../util/format-bytes.js';
import type { G2Pair } from '../powers.js';
import { checkOnHost } from './check.js';
import { BATCH_POINTS, download } from './download.js';
import { KeptPoints } from './kept-points.js';
import { Mirror } from './mirror.js';

const MIRRORS = ['https://crs.aztec-cdn.foundation/g1.dat', 'https://crs.aztec-labs.com/g1.dat'];
const STALL_MS = 30_000;
const LOG_EVERY_MS = 5000;
const POLL_MS = 100;

export interface IgnitionOptions {
  /** Mirrors of `g1.dat`, tried in turn. The default is Aztec's two. */
  readonly srsUrls?: readonly string[];
  /** Where the points are kept. The default is in the user's cache folder. */
  readonly srsDir?: string;
  /** How long a mirror may send next to nothing. */
  readonly srsStallMs?: number;
  readonly log?: { info(message: string): void; warn(message: string): void };
}

export interface FetchOptions {
  readonly signal?: AbortSignal;
  onDownload?(bytes: number, totalBytes: number): void;
}

/** Kept points have failed a check, or are gone. `repair` cures that. */
export class KeptPointsDamaged extends PlonkdError {
  constructor(reason: string) {
    const message = `The SRS in PLONKD_SRS_DIR is damaged: ${reason}. Check that disk, empty the folder and try again.`;
    super('unavailable', 'srs-unavailable', message);
  }
}

/** Aztec's Ignition ceremony, whose points are fetched as they are needed, and kept. */
export class Ignition {
  /** All that `g1.dat` has. */
  readonly points = 10 ** 8;
  readonly encoding = 'big-endian';
  readonly g2: G2Pair;
  readonly kept: KeptPoints;
  readonly #mirrors: readonly Mirror[];
  readonly #log: IgnitionOptions['log'];
  /** Spares each proof a look at the disk. */
  #knownCount = 0;
  #lastFailure: PlonkdError | undefined;

  constructor({ srsUrls = MIRRORS, srsDir, srsStallMs = STALL_MS, log }: IgnitionOptions, tauG2?: G2Point) {
    this.g2 = [G2_GENERATOR, tauG2 ?? IGNITION_TAU_G2];
    this.kept = new KeptPoints(srsDir);
    this.#mirrors = srsUrls.map((url) => new Mirror(url, srsStallMs));
    this.#log = log;
  }

  /** Never fetches. The disk is not trusted either, so the reader checks the points. */
  async readPoints(first: number, target: Uint8Array): Promise<void> {
    if (!(await this.kept.read(first, target))) throw new KeptPointsDamaged('some of its points are gone');
  }

  /** Resolves once the first `count` points are kept. One caller downloads at a time, among all processes. */
  async fetch(count: number, options: FetchOptions = {}): Promise<void> {
    if (count <= this.#knownCount) return;
    const earlierFailure = this.#lastFailure;
    const start = await this.kept.count();
    const report = (end: number): void =>
      options.onDownload?.(Math.max(0, end - start * Bytes.point), (count - start) * Bytes.point);
    // Otherwise each waiting request would go through all the tries in its turn.
    const shareFailure = (): void => {
      if (this.#lastFailure && this.#lastFailure !== earlierFailure) throw this.#lastFailure;
    };
    const isLacking = async (): Promise<boolean> => {
      const have = (this.#knownCount = await this.kept.count());
      if (have >= count) return false;
      shareFailure();
      report(have * Bytes.point);
      return true;
    };
    await this.#locked(isLacking, options, async () => {
      // The lock's holder may have failed since `isLacking`.
      shareFailure();
      await this.#download(count, report, options);
    });
  }

  /** Checks the first `count` points that are kept, and drops them from the first false batch on. */
  async repair(count: number, options: FetchOptions = {}): Promise<void> {
    this.#knownCount = 0;
    // The check takes no lock, so that a sound folder may be read-only.
    const sound = await this.#countSound(count, options);
    const isDamaged = async (): Promise<boolean> => sound < Math.min(count, await this.kept.count());
    await this.#locked(isDamaged, options, () => this.#dropDamaged(count, options, sound));
  }

  /** Runs `work` under the folder's lock, unless the need ends first. */
  async #locked(isNeeded: () => Promise<boolean>, { signal }: FetchOptions, work: () => Promise<void>): Promise<void> {
    try {
      while (await isNeeded()) {
        const lock = await this.kept.tryLock();
        if (lock) return await work().finally(() => lock.release());
        await sleep(POLL_MS * (1 + 2 * Math.random()), undefined, { signal });
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    }
  }

  async #download(count: number, report: (end: number) => void, options: FetchOptions): Promise<void> {
    const { kept, g2 } = this;
    let have = await kept.count();
    if (have >= count) return;
    // New points are checked against the last kept one. Were that damaged, a sound mirror would get the blame.
    if (have > 0 && !(await this.#isSound(have - 1, have))) await this.#dropDamaged(have, options);
    have = await kept.count();

    const total = formatBytes((count - have) * Bytes.point);
    this.#log?.info(`Fetching points ${have} to ${count - 1} of the Ignition SRS (${total}) into ${kept.path}`);
    let loggedAt = performance.now();
    const onArrival = (end: number): void => {
      report(end);
      if (performance.now() - loggedAt < LOG_EVERY_MS) return;
      loggedAt = performance.now();
      this.#log?.info(`Fetching the Ignition SRS: ${formatBytes(end - have * Bytes.point)} of ${total}`);
    };
    const warn = (message: string): void => this.#log?.warn(message);
    try {
      await download({ kept, g2, mirrors: this.#mirrors, count, signal: options.signal, onArrival, warn });
    } catch (error) {
      if (error instanceof PlonkdError && error.code === 'srs-unavailable') this.#lastFailure = error;
      throw error;
    }
    this.#log?.info(`The first ${count} points of the Ignition SRS are checked and kept`);
  }

  async #dropDamaged(count: number, options: FetchOptions, from = 0): Promise<void> {
    const sound = await this.#countSound(count, options, from);
    if (sound >= Math.min(count, await this.kept.count())) return;
    this.#log?.warn(`${this.kept.path} is damaged, so its points from ${sound} on are fetched again.`);
    await this.kept.dropFrom(sound);
    this.#knownCount = 0;
  }

  /** How many of the first `count` points are kept and sound, in whole batches. Those before `from` are known to be. */
  async #countSound(count: number, { signal }: FetchOptions, from = 0): Promise<number> {
    const end = Math.min(count, await this.kept.count());
    for (let first = from; first < end; first += BATCH_POINTS) {
      signal?.throwIfAborted();
      if (!(await this.#isSound(first, Math.min(end, first + BATCH_POINTS)))) return first;
    }
    return end;
  }

  /** Whether these kept points follow from the one before them. */
  async #isSound(first: number, end: number): Promise<boolean> {
    const from = Math.max(0, first - 1);
    const bytes = new Uint8Array((end - from) * Bytes.point);
    return (await this.kept.read(from, bytes)) && checkOnHost(bytes, from === 0, this.g2);
  }
}

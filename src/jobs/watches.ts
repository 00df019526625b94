import { isUnavailable } from './failures.js';
import type { JobRef } from './records.js';
import type { JobStatus } from './types.js';

/** News can be lost while Redis is away, so a watched job is also looked at this often. */
const POLL_MS = 2000;

/** Reads a job. Without `progress` only its end matters, and the queue is not asked. */
export type Look = (job: JobRef, progress: boolean) => Promise<JobStatus>;

type Sighting = { readonly status: JobStatus; readonly text: string } | { readonly error: unknown };

interface Watcher {
  readonly progress: boolean;
  see(sighting: Sighting): void;
  stop(): void;
}

/** One job's reader. Each look goes to the watchers that were there when it began, so none sees the past. */
class Poll {
  readonly watchers = new Set<Watcher>();
  readonly #look: (progress: boolean) => Promise<JobStatus>;
  readonly #timer = setInterval(() => this.lookSoon(), POLL_MS);
  #looking = false;
  #due = false;

  constructor(look: (progress: boolean) => Promise<JobStatus>) {
    this.#look = look;
  }

  get wantsProgress(): boolean {
    for (const { progress } of this.watchers) if (progress) return true;
    return false;
  }

  lookSoon(): void {
    this.#due = true;
    if (!this.#looking) void this.#lookWhileDue();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #lookWhileDue(): Promise<void> {
    this.#looking = true;
    while (this.#due && this.watchers.size > 0) {
      this.#due = false;
      const watchers = [...this.watchers];
      const sighting = await this.#look(this.wantsProgress).then(
        (status) => ({ status, text: JSON.stringify(status) }),
        (error: unknown) => ({ error }),
      );
      for (const watcher of watchers) watcher.see(sighting);
    }
    this.#looking = false;
  }
}

/** Reads each watched job once for all who watch it. */
export class Watches {
  readonly #look: Look;
  readonly #polls = new Map<string, Poll>();
  #closed = false;

  constructor(look: Look) {
    this.#look = look;
  }

  /** A hint that the job has changed. */
  announce(id: string, ended: boolean): void {
    const poll = this.#polls.get(id);
    if (poll && (ended || poll.wantsProgress)) poll.lookSoon();
  }

  /**
   * The latest status, whenever it differs from the last one given, until the job ends, `signal` aborts or these
   * close. An outage is ridden out. The caller has made sure that the job is this tenant's.
   */
  async *follow(job: JobRef, progress: boolean, signal?: AbortSignal): AsyncGenerator<JobStatus> {
    let unseen: Sighting | undefined;
    let lastText: string | undefined;
    let stopped = this.#closed || signal?.aborted === true;
    let wake: (() => void) | undefined;
    const watcher: Watcher = {
      progress,
      see(sighting) {
        if ('error' in sighting ? isUnavailable(sighting.error) : sighting.text === lastText) return;
        if ('text' in sighting) lastText = sighting.text;
        unseen = sighting;
        wake?.();
      },
      stop() {
        stopped = true;
        wake?.();
      },
    };
    const stop = (): void => watcher.stop();
    const poll = this.#polls.get(job.id) ?? new Poll((detailed) => this.#look(job, detailed));
    this.#polls.set(job.id, poll);
    poll.watchers.add(watcher);
    signal?.addEventListener('abort', stop);
    try {
      if (!stopped) poll.lookSoon();
      for (;;) {
        if (!unseen && !stopped) await new Promise<void>((resolve) => (wake = resolve));
        const sighting = unseen;
        unseen = undefined;
        if (stopped || !sighting) return;
        if ('error' in sighting) throw sighting.error;
        yield sighting.status;
        if (sighting.status.endedAt !== undefined) return;
      }
    } finally {
      signal?.removeEventListener('abort', stop);
      poll.watchers.delete(watcher);
      if (poll.watchers.size === 0) {
        poll.close();
        this.#polls.delete(job.id);
      }
    }
  }

  /** Nothing, if `signal` aborts or these close first. */
  async end(job: JobRef, signal?: AbortSignal): Promise<JobStatus | undefined> {
    for await (const status of this.follow(job, false, signal)) if (status.endedAt !== undefined) return status;
    return undefined;
  }

  close(): void {
    this.#closed = true;
    for (const poll of this.#polls.values()) {
      poll.close();
      for (const watcher of poll.watchers) watcher.stop();
    }
  }
}

import { ROUNDS } from '../plonk/prove.js';
import type { RunOptions, Stage, Timings } from './types.js';

/** Times a run's stages and reports them. A cancelled run stops at the start of its next stage. */
export class Stopwatch {
  readonly #timings: Timings = {};
  #stage: Stage | undefined;
  #since = 0;

  constructor(readonly options: RunOptions) {}

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  enter(stage: Stage): void {
    this.signal?.throwIfAborted();
    this.#lap();
    this.#stage = stage;
    this.options.onStage?.(stage);
  }

  stop(): Timings {
    this.#lap();
    const rounds = ROUNDS.reduce((sum, round) => sum + (this.#timings[round] ?? 0), 0);
    return this.#timings.openings === undefined ? this.#timings : { ...this.#timings, prove: rounds };
  }

  #lap(): void {
    const now = performance.now();
    if (this.#stage) this.#timings[this.#stage] = (this.#timings[this.#stage] ?? 0) + now - this.#since;
    this.#since = now;
  }
}

import { ROUNDS } from '../systems/plonk/prove.js';
import { Stopwatch } from '../util/stopwatch.js';
import { STAGES, type RunOptions, type Stage, type Timings } from './types.js';

/** One call of the engine: times its stages and reports them. A cancelled run stops at the start of its next stage. */
export class Run {
  readonly #watch = new Stopwatch<Stage>();
  #done = 0;

  constructor(readonly options: RunOptions) {}

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  enter(stage: Stage): void {
    this.signal?.throwIfAborted();
    this.#watch.enter(stage);
    // The first stages come round again after a setup.
    this.#done = Math.max(this.#done, STAGES.indexOf(stage) / STAGES.length);
    this.options.onStage?.(stage, this.#done);
  }

  stop(): Timings {
    this.#watch.stop();
    const { timings } = this.#watch;
    const rounds = ROUNDS.reduce((sum, round) => sum + (timings[round] ?? 0), 0);
    return timings.openings === undefined ? timings : { ...timings, prove: rounds };
  }
}

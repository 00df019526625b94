import { STAGES, type Stage, type Timings } from '../engine/types.js';
import type { Progress } from './queue/protocol.js';

/** Follows a run through the engine's stages. */
export class StageClock {
  stage?: Stage;
  readonly timings: Timings = {};
  #enteredAt = 0;
  #percent = 0;

  enter(stage: Stage): void {
    const now = performance.now();
    if (this.stage) this.timings[this.stage] = (this.timings[this.stage] ?? 0) + now - this.#enteredAt;
    this.stage = stage;
    this.#enteredAt = now;
    // A job that sets its circuit up first passes some stages twice, and progress must not go back.
    this.#percent = Math.max(this.#percent, Math.round((100 * STAGES.indexOf(stage)) / STAGES.length));
  }

  get progress(): Progress {
    return { stage: this.stage, progress: this.#percent, timings: this.timings };
  }
}

/** Adds up the milliseconds that a run spends in each of its stages. */
export class Stopwatch<Stage extends string = string> {
  /** Without the stage that is under way. */
  readonly timings: Partial<Record<Stage, number>> = {};
  stage: Stage | undefined;
  #since = 0;

  enter(stage: Stage | undefined): void {
    const now = performance.now();
    if (this.stage) this.timings[this.stage] = (this.timings[this.stage] ?? 0) + now - this.#since;
    this.stage = stage;
    this.#since = now;
  }

  stop(): void {
    this.enter(undefined);
  }
}

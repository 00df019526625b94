import { setTimeout } from 'node:timers/promises';

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const medianStages = (runs: readonly Readonly<Record<string, number>>[]): Record<string, number> =>
  Object.fromEntries(Object.keys(runs[0]).map((stage) => [stage, median(runs.map((run) => run[stage] ?? 0))]));

export const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MiB`;

export const stageLine = (timings: Readonly<Record<string, number>>): string =>
  Object.entries(timings)
    .map(([stage, ms]) => `${stage} ${ms.toFixed(ms < 100 ? 1 : 0)}`)
    .join(', ');

/** Samples until the function that it returns is called, which gives the largest sample. */
export function watchPeak(sample: () => Promise<number>, everyMs: number): () => Promise<number> {
  let watching = true;
  const peak = (async () => {
    let largest = await sample();
    while (watching) {
      await setTimeout(everyMs);
      largest = Math.max(largest, await sample());
    }
    return largest;
  })().catch(() => NaN);
  return () => ((watching = false), peak);
}

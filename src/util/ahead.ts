/**
 * Gives `task`'s result for each item, in order, with up to `depth` tasks under way. A reader that stops early does
 * not wait for the tasks that have begun.
 */
export async function* mapAhead<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  depth: number,
  task: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for await (const item of items) {
    const result = task(item);
    result.catch(() => {});
    if (underWay.push(result) >= depth) yield await underWay.shift()!;
  }
  while (underWay.length > 0) yield await underWay.shift()!;
}

export interface Span {
  readonly start: number;
  readonly length: number;
}

/** Cuts `size` bytes into spans of `length`. The last may be shorter. */
export function* spans(size: number, length: number): Generator<Span> {
  for (let start = 0; start < size; start += length) yield { start, length: Math.min(length, size - start) };
}

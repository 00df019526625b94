const BYTE_UNITS: ReadonlyMap<string, number> = new Map([
  ['', 1],
  ['b', 1],
  ['kb', 1e3],
  ['mb', 1e6],
  ['gb', 1e9],
  ['tb', 1e12],
  ['kib', 2 ** 10],
  ['mib', 2 ** 20],
  ['gib', 2 ** 30],
  ['tib', 2 ** 40],
  // As Kubernetes writes them.
  ['ki', 2 ** 10],
  ['mi', 2 ** 20],
  ['gi', 2 ** 30],
  ['ti', 2 ** 40],
]);

const TIME_UNITS: ReadonlyMap<string, number> = new Map([
  ['ms', 1],
  ['', 1000],
  ['s', 1000],
  ['m', 60_000],
  ['h', 3_600_000],
  ['d', 86_400_000],
]);

function parseQuantity(text: string, units: ReadonlyMap<string, number>): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?([a-z]*)$/i.exec(text);
  const unit = match && units.get(match[2].toLowerCase());
  const value = unit ? Math.floor(Number(match[1]) * unit) : undefined;
  return Number.isSafeInteger(value) ? value : undefined;
}

/** `12GiB`, `500MB` or a bare number of bytes. */
export const parseBytes = (text: string): number | undefined => parseQuantity(text, BYTE_UNITS);

/** `250ms`, `30s`, `10m`, `24h`, `7d` or a bare number of seconds, in milliseconds. */
export const parseDuration = (text: string): number | undefined => parseQuantity(text, TIME_UNITS);

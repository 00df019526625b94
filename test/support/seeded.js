import { createHash } from 'node:crypto';

/** A repeatable source of random values for property tests. */
export function seeded(seed) {
  let counter = 0;
  const bytes = (length) => createHash('shake256', { outputLength: length }).update(`${seed}/${counter++}`).digest();
  const below = (bound) => bytes(6).readUIntLE(0, 6) % bound;
  return {
    bytes,
    below,
    pick: (items) => items[below(items.length)],
    bigint: (bound) => BigInt(`0x${bytes(48).toString('hex')}`) % bound,
  };
}

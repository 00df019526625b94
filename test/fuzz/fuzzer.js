// A mutation fuzzer. An input that draws a new kind of answer joins the corpus, so that mutations reach deeper checks.
import { PlonkdError } from '../../dist/util/errors.js';
import { seeded } from '../support/seeded.js';

const EDGES = [0, 1, 2, 3, 4, 7, 8, 31, 32, 33, 36, 255, 256, 2 ** 16, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const TOKENS = [
  '[',
  ']',
  '{',
  '}',
  '"',
  ',',
  ':',
  '-',
  '\\u',
  '1e9',
  '0x',
  '.5',
  'null',
  '"__proto__":',
  '\ufeff',
  '9'.repeat(80),
];
const MOST_CORPUS = 2000;

function mutate(random, input, other) {
  const bytes = Buffer.from(input);
  // Headers and trailers hold most of the structure.
  const span = Math.min(bytes.length, 128) + 1;
  const at = random.pick([random.below(bytes.length + 1), random.below(span), bytes.length - random.below(span)]);
  const length = 1 + random.below(random.pick([4, 64, 1024]));
  const replace = (count, piece, from = at) =>
    Buffer.concat([bytes.subarray(0, from), piece, bytes.subarray(from + count)]);
  const word = Buffer.from(Uint32Array.of(random.pick([random.pick(EDGES), random.below(64)])).buffer);
  const start = random.below(other.length + 1);
  return random.pick([
    () => replace(1, Buffer.of(bytes[at] ^ (1 << random.below(8)))),
    () => replace(1, Buffer.of(bytes[at] + random.pick([1, -1]))),
    () => replace(4, word, at & ~3),
    () => replace(4, word.reverse()),
    () => replace(length, Buffer.alloc(length, random.pick([0, 0xff]))),
    () => replace(length, random.bytes(length)),
    () => replace(length, Buffer.alloc(0)),
    () => replace(0, bytes.subarray(at, at + length)),
    () => replace(random.pick([0, length]), other.subarray(start, start + length)),
    () => replace(random.below(2), Buffer.from(random.pick(TOKENS))),
    () => bytes.subarray(0, at),
  ])();
}

/**
 * Runs `parse` on mutated seeds while `more(runs)` holds. It may succeed, or refuse the input with a `PlonkdError`
 * that blames the input. Anything else is a finding.
 */
export async function fuzz({ seeds, parse }, seed, more) {
  const [random, corpus, answers, findings] = [seeded(seed), [...seeds], new Set(), new Map()];
  let runs = 0;
  for (; more(runs); runs++) {
    let input = random.pick(random.pick([seeds, corpus]));
    for (let count = 1 + random.below(3); count > 0; count--) input = mutate(random, input, random.pick(seeds));
    let answer = 'accepted';
    try {
      await parse(input, random);
    } catch (error) {
      answer = String(error?.message)
        .replace(/"[^"]*"|\d+/g, '#')
        .slice(0, 200);
      const blamesInput = error instanceof PlonkdError && error.kind !== 'internal' && error.code !== 'device-failed';
      if (!blamesInput && !findings.has(answer))
        findings.set(answer, { stack: error?.stack, input: input.toString('base64') });
    }
    if (!answers.has(answer) && corpus.length < MOST_CORPUS) corpus.push(input);
    answers.add(answer);
  }
  return { runs, answers: answers.size, findings: [...findings.values()] };
}

// A verifier contract's two arguments, as JSON or as the hex of a call.
import { WORD_BYTES } from '../../bn254/bytes.js';
import { malformed } from '../../util/errors.js';
import { toWord } from '../public-inputs.js';
import { identify } from '../sniff.js';
import { decodeText } from '../text.js';
import { parseJson } from './documents.js';
import { isObject } from './json.js';

export interface CalldataWords {
  readonly inputs: bigint[];
  readonly words: bigint[];
}

const [SELECTOR_DIGITS, WORD_DIGITS] = [8, 2 * WORD_BYTES];

/** Undefined for a file that is not calldata. Nothing is yet checked against a modulus. */
export function readCalldata(bytes: Uint8Array): CalldataWords | undefined {
  if (identify(bytes).kind !== 'calldata') return undefined;
  const text = decodeText(bytes).trim();
  return text.startsWith('0') ? fromCall(text) : fromJson(parseJson('The calldata', bytes));
}

function fromJson(json: unknown): CalldataWords {
  const list = (field: string): bigint[] => {
    const items = isObject(json) && json[field];
    if (!Array.isArray(items)) throw malformed(`The calldata has a wrong ${field}: expected a list of words.`);
    return items.map((item, i) => toWord(item, `The calldata's ${field}[${i}]`));
  };
  return { inputs: list('inputs'), words: list('proof') };
}

/** The call of `verify(uint256[] inputs, uint256[] proof)`. ZKsync's older contracts take a third list, always empty. */
function fromCall(text: string): CalldataWords {
  const digits = text.slice('0x'.length + SELECTOR_DIGITS);
  if (/[^\da-f]/i.test(digits) || digits.length % WORD_DIGITS !== 0) {
    throw malformed('The calldata is not a selector and whole words in hex. Check that it was copied whole.');
  }
  const count = digits.length / WORD_DIGITS;
  const word = (i: number): bigint => BigInt(`0x${digits.slice(i * WORD_DIGITS, (i + 1) * WORD_DIGITS)}`);
  const notVerify = malformed(
    'The calldata is cut short, or is not of a call to verify(uint256[] inputs, uint256[] proof). ' +
      'Give that call, or the two lists as JSON: {"inputs": […], "proof": […]}.',
  );
  const lists = Number(word(0)) / WORD_BYTES;
  if (lists !== 2 && lists !== 3) throw notVerify;
  let next = lists;
  const [inputs, words, third = []] = Array.from({ length: lists }, (_, i) => {
    if (next >= count || word(i) !== BigInt(next * WORD_BYTES)) throw notVerify;
    const [first, length] = [next + 1, Number(word(next))];
    if ((next = first + length) > count) throw notVerify;
    return Array.from({ length }, (_, j) => word(first + j));
  });
  if (next < count || third.length > 0) throw notVerify;
  return { inputs, words };
}

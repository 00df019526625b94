// circom's witness generator is the user's code, so it runs here and never on a server.
import { describeBytes, sniff } from '../formats/sniff.js';
import { decodeText } from '../formats/text.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { readWhole } from './input-file.js';
import type { Input, Signal, Signals } from './types.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Runs circom's `.wasm` on the input signals, or on an `input.json` file. Gives the bytes of a `.wtns` file. */
export async function calculateWitness(input: Signals | Input, wasm: Input): Promise<Uint8Array> {
  const signals = isFile(input) ? parseSignals(await readWhole(input, 'input')) : input;
  if (typeof signals !== 'object' || signals === null || Array.isArray(signals)) {
    throw malformed('The input must be an object with a value for each input signal, such as {"a": 3, "b": [1, 2]}.');
  }
  for (const [name, value] of Object.entries(signals)) assertExact(name, value);

  const generator = await loadGenerator(await readWhole(wasm, 'witness generator'));
  try {
    return await generator.calculateWTNSBin(signals, true);
  } catch (cause) {
    const reason = (cause as Error).message
      .replace(/^Error: /, '')
      // The runtime says this of a name that the circuit lacks, too.
      .replace(/^Too many values for input signal (.*)/, 'The circuit has no input $1, or one with fewer values')
      .replaceAll(/\s+/g, ' ')
      .replace(/[. ]*$/, '');
    const message = `The circuit's witness generator refused the input. ${reason}.`;
    throw new PlonkdError('unprocessable', 'input-refused', message, {}, { cause });
  }
}

const isFile = (input: unknown): input is Input =>
  typeof input === 'string' || input instanceof URL || input instanceof Uint8Array || input instanceof Blob;

function parseSignals(bytes: Uint8Array): Signals {
  const text = decodeText(bytes);
  try {
    JSON.parse(text);
  } catch (error) {
    const what = /^\s*\{/.test(text) ? `is not JSON (${(error as Error).message})` : `is ${describeBytes(bytes)}`;
    throw malformed(`Expected circom's input.json, but the file ${what}.`);
  }
  // JSON.parse would round a whole number above 2^53, and so prove another input.
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (/^-?\d+$/.test(token) ? `"${token}"` : token)));
}

function assertExact(name: string, value: Signal): void {
  if (Array.isArray(value)) return value.forEach((item: Signal, i) => assertExact(`${name}[${i}]`, item));
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw malformed(`The input ${name} is not a whole number below 2^53. Give a larger one as a string or a bigint.`);
  }
}

async function loadGenerator(code: Uint8Array): Promise<import('circom_runtime').WitnessCalculator> {
  const expected = 'Expected the .wasm file that "circom --wasm" writes';
  if (sniff(code) !== 'wasm') throw malformed(`${expected}, but this seems to be ${describeBytes(code)}.`);
  const { WitnessCalculatorBuilder } = await import('circom_runtime');
  try {
    // The default reserves 2 GiB, which only circom 1 used.
    return await WitnessCalculatorBuilder(code, { memorySize: 1 });
  } catch (error) {
    throw malformed(`${expected}, from circom 2. This module does not load as one: ${(error as Error).message}`);
  }
}

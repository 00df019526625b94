import { PlonkdError } from '../../util/errors.js';
import { BATCH_PREFIX_BYTES, describeBytes, sniff, type FileKind } from '../sniff.js';
import { decodeText } from '../text.js';
import { readStruct, type Encoding } from './binary.js';
import { isObject, parseExactly, structFromJson } from './json.js';
import { unreadable, type Format, type Schema, type Struct } from './schema.js';

type Form = Encoding | 'batch' | 'json';

/** The forms that each file comes in, and what `sniff` calls them. */
const FORMS: Record<Format<Schema>['noun'], readonly (readonly [Form, ...FileKind[]])[]> = {
  'verification key': [
    ['bellman', 'key'],
    ['bincode', 'key-bincode'],
    ['json', 'key-json', 'proof-json', 'json'],
  ],
  proof: [
    ['bellman', 'proof'],
    ['bincode', 'proof-bincode'],
    ['batch', 'batch-proof'],
    ['json', 'key-json', 'proof-json', 'json'],
  ],
};

/**
 * Reads a struct in whichever form it has. Each form is tried, since none has a magic and a batch proof starts with
 * arbitrary bytes. If none fits, the error is that of the form which the file resembles.
 */
export function parseStruct<S extends Schema>(format: Format<S>, bytes: Uint8Array): Struct<S> {
  const kind = sniff(bytes);
  let likeliest: PlonkdError | undefined;
  for (const [form, ...kinds] of FORMS[format.noun]) {
    try {
      return form === 'json' ? readJson(format, bytes) : readWhole(format, form, bytes);
    } catch (error) {
      // Anything else is a bug or a lack of memory, and must not pass for a bad file.
      if (!(error instanceof PlonkdError && error.kind === 'malformed')) throw error;
      if (kinds.includes(kind)) likeliest = error;
    }
  }
  throw likeliest ?? wrongFile(format, describeBytes(bytes));
}

/** Reads a struct that must fill the file. */
export function readWhole<S extends Schema>(format: Format<S>, form: Encoding | 'batch', bytes: Uint8Array): Struct<S> {
  const { struct, rest } =
    form === 'batch'
      ? readStruct(format, 'bincode', bytes.subarray(BATCH_PREFIX_BYTES))
      : readStruct(format, form, bytes);
  if (rest.length > 0 && !(form === 'batch' && isProtocolVersion(rest))) {
    throw unreadable(format, `has ${rest.length} trailing bytes. Check that the file holds nothing else`);
  }
  return struct;
}

/** Newer batch proof files end with a bincode string such as "0.24.2". */
function isProtocolVersion(rest: Uint8Array): boolean {
  if (rest.length < 8 || rest.length > 64) return false;
  const bytes = Buffer.from(rest);
  return bytes.readBigUInt64LE() === BigInt(bytes.length - 8) && /^\d+\.\d+\.\d+$/.test(bytes.toString('latin1', 8));
}

function readJson<S extends Schema>(format: Format<S>, bytes: Uint8Array): Struct<S> {
  const json = parseExactly(format, decodeText(bytes));
  if (!isObject(json)) throw wrongFile(format, 'JSON that is not an object');
  const seems = identify(json);
  if (seems && seems !== `a ${format.noun}`) throw wrongFile(format, `${seems} in JSON`);
  return structFromJson(format, json);
}

function identify(json: Record<string, unknown>): string | undefined {
  if ('gate_setup_commitments' in json && !('state_polys_commitments' in json)) return 'a verification key';
  if ('state_polys_commitments' in json && !('gate_setup_commitments' in json)) return 'a proof';
  if ('n' in json) return undefined;
  if ('protocol' in json && 'curve' in json) return 'a snarkjs file';
  return 'inputs' in json && 'proof' in json ? 'Ethereum calldata' : undefined;
}

function wrongFile(format: Format<Schema>, seems: string): Error {
  return unreadable(
    format,
    `seems to be ${seems}. Expected a ${format.noun} in bellman's binary, JSON or bincode form`,
  );
}

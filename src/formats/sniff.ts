// Tells what a file is from its first bytes, so that an error can say what was given in place of what was wanted.
import { decodeText } from './text.js';

/** Enough for every test here. Fewer bytes give a vaguer answer, never an error. */
export const SNIFF_BYTES = 512;

const DESCRIPTIONS = {
  empty: 'an empty file',
  'plka-circuit': 'a .plka circuit or assembly',
  'plka-witness': 'a .plka witness',
  plka: 'a .plka file',
  key: 'a verification key',
  proof: 'a proof',
  'key-json': 'a verification key in JSON',
  'proof-json': 'a proof in JSON',
  'key-bincode': 'a verification key in bincode',
  'proof-bincode': 'a proof in bincode',
  'batch-proof': 'a ZKsync L1 batch proof',
  srs: "an SRS in bellman's .key form",
  ptau: 'a .ptau SRS',
  r1cs: 'a circom .r1cs circuit',
  wtns: 'a circom .wtns witness',
  zkey: 'a snarkjs .zkey proving key',
  wasm: 'a WebAssembly module',
  gzip: 'gzip-compressed data',
  zstd: 'zstd-compressed data',
  zip: 'a zip archive',
  'git-lfs': 'a Git LFS pointer (run `git lfs pull` to get the file)',
  html: 'an HTML or XML page (perhaps the error page of a failed download)',
  multipart: 'a multipart form without its Content-Type',
  json: 'JSON',
  text: 'text',
  unknown: 'data of an unknown kind',
} as const;

export type FileKind = keyof typeof DESCRIPTIONS;

const MAGICS: readonly (readonly [string, FileKind])[] = [
  ['ptau', 'ptau'],
  ['r1cs', 'r1cs'],
  ['wtns', 'wtns'],
  ['zkey', 'zkey'],
  ['\0asm', 'wasm'],
  ['\x1f\x8b\x08', 'gzip'],
  ['\x28\xb5\x2f\xfd', 'zstd'],
  ['PK\x03\x04', 'zip'],
  ['version https://git-lfs', 'git-lfs'],
];

/** An L1 batch proof file has four words of aggregation results before its proof. */
export const BATCH_PREFIX_BYTES = 128;

export function sniff(head: Uint8Array): FileKind {
  if (head.length === 0) return 'empty';
  const bytes = Buffer.from(head.subarray(0, SNIFF_BYTES));
  const start = bytes.toString('latin1', 0, 32);
  if (start.startsWith('PLKA')) {
    const tag = start.slice(16, 20);
    return tag === 'HEAD' ? 'plka-circuit' : tag === 'VALS' ? 'plka-witness' : 'plka';
  }
  return MAGICS.find(([magic]) => start.startsWith(magic))?.[1] ?? sniffBellman(bytes) ?? sniffText(bytes) ?? 'unknown';
}

/** A phrase that completes "this seems to be …". */
export function describeBytes(head: Uint8Array): string {
  return DESCRIPTIONS[sniff(head)];
}

/** These files have no magic. An SRS starts with a count and the generator (1, 2); keys and proofs with 2^k − 1. */
function sniffBellman(bytes: Buffer): FileKind | undefined {
  const words = (offset: number, read: 'readBigUInt64BE' | 'readBigUInt64LE'): bigint[] =>
    Array.from({ length: Math.max(0, Math.min(9, (bytes.length - offset) >> 3)) }, (_, i) =>
      bytes[read](offset + 8 * i),
    );
  const isKeyOrProof = ([n = 0n, inputs = 0n]: bigint[]): boolean =>
    n > 0n && n < 2n ** 32n && (n & (n + 1n)) === 0n && inputs <= n;
  const isKey = ([, , width, witnessPolys, gates]: bigint[]): boolean =>
    width === 4n && witnessPolys === 0n && gates > 0n && gates < 64n;

  const big = words(0, 'readBigUInt64BE');
  const little = words(0, 'readBigUInt64LE');
  if (big.slice(1).join() === '0,0,0,1,0,0,0,2') return 'srs';
  if (isKeyOrProof(big)) return isKey(big) ? 'key' : 'proof';
  if (isKeyOrProof(little)) return isKey(little) ? 'key-bincode' : 'proof-bincode';
  if (isKeyOrProof(words(BATCH_PREFIX_BYTES, 'readBigUInt64LE'))) return 'batch-proof';
  return undefined;
}

function sniffText(bytes: Buffer): FileKind | undefined {
  const text = decodeText(bytes).trimStart();
  // The last character may be half of one.
  if (/[^\P{Cc}\t\r\n]|\ufffd./u.test(text)) return undefined;
  if (text.startsWith('<')) return 'html';
  if (/^--.*\r\ncontent-disposition:/i.test(text)) return 'multipart';
  if (/"(num_inputs|gate_setup_commitments|g2_elements)"/.test(text)) return 'key-json';
  if (/"(state_polys_commitments|copy_permutation_grand_product_commitment)"|"n":\s*\d+,\s*"inputs"/.test(text))
    return 'proof-json';
  return /^[{[]/.test(text) ? 'json' : 'text';
}

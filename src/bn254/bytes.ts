// Unsigned 32-byte words, in either byte order. Nothing here reduces a value or checks it against a modulus.

export const WORD_BYTES = 32;

function wordAt(bytes: Uint8Array, offset: number): DataView {
  if (offset < 0 || offset + WORD_BYTES > bytes.length) {
    throw new RangeError(`No ${WORD_BYTES}-byte word at offset ${offset} of ${bytes.length} bytes`);
  }
  return new DataView(bytes.buffer, bytes.byteOffset + offset, WORD_BYTES);
}

function read(word: DataView, littleEndian: boolean): bigint {
  let value = 0n;
  for (let limb = 3; limb >= 0; limb--) {
    value = (value << 64n) | word.getBigUint64(8 * (littleEndian ? limb : 3 - limb), littleEndian);
  }
  return value;
}

function write(value: bigint, word: DataView, littleEndian: boolean): void {
  if (value >> 256n !== 0n) throw new RangeError(`Expected an unsigned 256-bit integer, got ${value}`);
  for (let limb = 0; limb < 4; limb++, value >>= 64n) {
    word.setBigUint64(8 * (littleEndian ? limb : 3 - limb), value, littleEndian);
  }
}

export const readLE = (bytes: Uint8Array, offset = 0): bigint => read(wordAt(bytes, offset), true);
export const readBE = (bytes: Uint8Array, offset = 0): bigint => read(wordAt(bytes, offset), false);

export const writeLE = (value: bigint, bytes: Uint8Array, offset = 0): void =>
  write(value, wordAt(bytes, offset), true);
export const writeBE = (value: bigint, bytes: Uint8Array, offset = 0): void =>
  write(value, wordAt(bytes, offset), false);

/** `0x` and 64 digits, as Ethereum's tools write a word. */
export const hexWord = (value: bigint): string => `0x${value.toString(16).padStart(2 * WORD_BYTES, '0')}`;

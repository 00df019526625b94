// ZKsync's forms of a key or a proof, written with no help from the code under test.

/** Limbs need all 64 bits, so they must be strings before `JSON.parse` sees them. */
export const quoteNumbers = (text) => text.replace(/(?<=[\s[,:])\d+/g, '"$&"');

/** bincode from serde's JSON, which has the same fields in the same order. */
export function toBincode(json) {
  const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
  const isTuple = (value) => typeof value[0] === 'string';
  const write = (value) => {
    if (typeof value === 'string') return [u64(value)];
    if (typeof value === 'boolean') return [Buffer.of(Number(value))];
    return Object.values(value).flatMap(write);
  };
  const fields = Object.entries(json).flatMap(([name, value]) => {
    if (value === null) return [Buffer.of(0)];
    if (/^lookup_(?!tables)/.test(name)) return [Buffer.of(1), ...write(value)];
    const isList = Array.isArray(value) && !isTuple(value) && name !== 'g2_elements';
    return isList ? [u64(value.length), ...write(value)] : write(value);
  });
  return Buffer.concat(fields);
}

/** An L1 batch proof file, from a proof in serde's JSON. */
export const toBatchProof = (text) => Buffer.concat([Buffer.alloc(128, 7), toBincode(JSON.parse(quoteNumbers(text)))]);

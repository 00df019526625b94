// Takes .plka files apart and puts them together again, with no help from the code under test.

/** `[tag, payload]` for each section. The payloads are copies, free to change. */
export function sectionsOf(file) {
  const sections = [];
  for (let at = 16; at < file.length;) {
    const length = Number(file.readBigUInt64LE(at + 8));
    sections.push([file.toString('latin1', at, at + 4), Buffer.from(file.subarray(at + 16, at + 16 + length))]);
    at += 16 + Math.ceil(length / 16) * 16;
  }
  return sections;
}

/** A section is `[tag, payload]`, or `[tag, payload, statedLength]` to lie about its length. */
export function fileOf(sections) {
  const header = Buffer.alloc(16, 'PLKA\x01\0\0\0\0\0\0\0\0\0\0\0');
  header.writeUInt32LE(sections.length, 8);
  const parts = sections.flatMap(([tag, payload, length = payload.length]) => {
    const start = Buffer.alloc(16);
    start.write(tag);
    start.writeBigUInt64LE(BigInt(length), 8);
    return [start, payload, Buffer.alloc(-payload.length & 15)];
  });
  return Buffer.concat([header, ...parts]);
}

/** A copy of the file, after `change` has written to the payload of its first section with this tag. */
export function edited(file, tag, change) {
  const sections = sectionsOf(file);
  change(sections.find(([name]) => name === tag)[1]);
  return fileOf(sections);
}

export const assemblyOf = (circuit, witness) => fileOf([...sectionsOf(circuit), ...sectionsOf(witness)]);

/** The same gates in a domain of 2^logN rows, and so a slower proof. */
export const enlarged = (file, logN) => edited(file, 'HEAD', (head) => head.writeUInt32LE(logN, 0));

/** The bytes as a stream, in pieces of the sizes that `size` gives. */
export async function* inPieces(bytes, size = () => bytes.length) {
  for (let at = 0; at < bytes.length;) yield bytes.subarray(at, (at += size()));
}

export async function collect(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(chunk);
  return Buffer.concat(chunks);
}

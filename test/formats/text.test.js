import t from 'tap';
import { decodeText, decodeTextStream } from '#dist/formats/text.js';
import { inPieces } from '../support/plka.js';

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

for (const [name, encode] of Object.entries(ENCODINGS)) {
  t.test(`${name} decodes the same whole and in pieces of any size`, async (t) => {
    for (const text of ['', '[1]', '[ \u00a0€😀"1",\u00a0\u00a0😀😀€ "23"]\r\n']) {
      t.equal(decodeText(encode(text)), text);
      for (let size = 1; size < 12; size++) {
        let streamed = '';
        for await (const piece of decodeTextStream(inPieces(encode(text), () => size))) streamed += piece;
        t.equal(streamed, text);
      }
    }
  });
}

// Clients use this too, so it imports nothing of the server.
import { createHash } from 'node:crypto';
import { readPlka } from '../formats/plka/reader.js';
import { padding, sectionHeader } from '../formats/plka/writer.js';
import type { PlkaEvent } from '../formats/types.js';
import type { ByteSource } from '../util/types.js';

/**
 * Turns the events of a circuit or assembly into the sections of its plain circuit file, and hashes them. The file
 * header stays out of the hash: it counts the sections, which an assembly reveals only at its end.
 */
export class CanonicalCircuit {
  sections = 0;
  readonly #hash = createHash('sha256');
  #length = 0;
  #missing = 0;

  /** The bytes that the event adds. */
  add(event: PlkaEvent): Uint8Array[] {
    if (event.type === 'header' || event.tag === 'VALS' || event.tag === 'GIVN') return [];
    const pieces: Uint8Array[] = [];
    if (event.type === 'section') {
      this.sections++;
      this.#length = this.#missing = event.length;
      pieces.push(sectionHeader(event.tag, event.length));
    } else {
      this.#missing -= event.bytes.length;
      pieces.push(event.bytes);
      if (this.#missing === 0) pieces.push(padding(this.#length));
    }
    for (const piece of pieces) this.#hash.update(piece);
    return pieces;
  }

  id(): string {
    return this.#hash.digest('hex');
  }
}

/** The id that every server gives to a `.plka` circuit or assembly. */
export async function circuitId(source: ByteSource): Promise<string> {
  const canonical = new CanonicalCircuit();
  for await (const event of readPlka(source, { expect: ['circuit', 'assembly'] })) canonical.add(event);
  return canonical.id();
}

export const isCircuitId = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { malformed } from '../util/errors.js';
import { readPlka } from '../formats/plka/reader.js';
import type { ByteSource } from '../util/types.js';
import type { CircuitSource, Engine, Witness } from './types.js';

const sourceOf = (bytes: Uint8Array): ByteSource => Readable.from([bytes]);

/** A circuit or assembly file that is already in memory. */
export async function circuitFromBytes(bytes: Uint8Array): Promise<CircuitSource> {
  const id = `bytes ${createHash('sha256').update(bytes).digest('hex')}`;
  for await (const event of readPlka(sourceOf(bytes), { expect: ['circuit', 'assembly'] })) {
    if (event.type === 'header') return { id, header: event.header, open: () => sourceOf(bytes) };
  }
  throw malformed('The file has no HEAD section.');
}

/** A witness or assembly file that is already in memory. */
export async function witnessFromBytes(engine: Engine, bytes: Uint8Array): Promise<Witness> {
  let witness: Witness | undefined;
  try {
    for await (const event of readPlka(sourceOf(bytes), { expect: ['witness', 'assembly'] })) {
      if (event.type === 'data') await witness?.append(event.bytes);
      else if (event.type === 'section' && (event.tag === 'VALS' || event.tag === 'GIVN')) {
        witness = engine.createWitness({ partial: event.tag === 'GIVN' });
      }
    }
    return witness!;
  } catch (error) {
    witness?.free();
    throw error;
  }
}

// test/fixtures/release-0.1.0 was written by the release itself, so never regenerate it. Later versions must pass these
// tests as they stand: add to them, and change no expectation.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/fixtures.js';

export const releasePath = (name) => join(root, 'test/fixtures/release-0.1.0', name);

/** A circom circuit with a good and a bad witness, its key and proof, and what the release said of its `data`. */
export const releaseFile = (name) => readFileSync(releasePath(name));

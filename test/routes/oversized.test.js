// A few bytes that stand for far more are refused by their cause, before that much is read.
import t from 'tap';
import * as large from '#dist/bench/oversized.js';
import { startServer } from '../support/server.js';
import { tempFiles } from './support.js';

const server = await startServer(t, { PLONKD_DEVICE_MEMORY: '1GiB', PLONKD_KEY_MAX_STORED: '32MiB' });

for (const [name, { path, body, headers }, code, detail] of [
  ['a COEF of 1 GiB', large.coefficients(2 ** 30), 'too-large', /COEF .* can use 7\b/],
  ['an .r1cs of 2^24 outputs', large.r1csOutputs(2 ** 24), 'circuit-too-large', /2\^25 rows/],
  ['nested JSON', large.toVerify('['.repeat(16e6)), 'malformed', /deeper than the limit of 64/],
  ['400 MiB gzipped twice', large.gzippedTwice(400 * 2 ** 20), 'quota-exceeded', /PLONKD_KEY_MAX_STORED|store/],
]) {
  t.test(name, async (t) => {
    t.match((await server.post(path, body, headers)).json, { code, detail });
    t.same(tempFiles(server), []);
  });
}

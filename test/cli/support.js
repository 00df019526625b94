import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, run } from '../support/commands.js';
import { vectorFile, vectorPath } from '../support/fixtures.js';
import { edited } from '../support/plka.js';
import { smallCircom } from '../support/r1cs.js';
import { tempDir } from '../support/server.js';

export const full = (name) => vectorFile('full', name);
export const circom = smallCircom();

/** A folder with the files of the vector `full`, and the command to run there. */
export function workplace(files = {}, env = {}) {
  const [cwd, temp] = [tempDir(), tempDir()];
  for (const name of ['circuit', 'witness', 'assembly'])
    copyFileSync(vectorPath('full', `${name}.plka`), join(cwd, name));
  const broken = edited(full('witness.plka'), 'VALS', (values) => (values[values.length - 32] ^= 1));
  const { r1cs, wtns, badWtns, json } = circom;
  const all = { broken, r1cs, wtns, badWtns, json, ...files };
  for (const [name, bytes] of Object.entries(all)) writeFileSync(join(cwd, name), bytes);
  const options = { cwd, env: { TMPDIR: temp, ...env } };
  const plonkd = (line) => run(process.execPath, [BIN, ...line.split(' ')], options);
  return {
    cwd,
    temp,
    options,
    plonkd,
    read: (name) => readFileSync(join(cwd, name)),
    json: async (line) => {
      const { code, stdout } = await plonkd(`${line} --json`);
      return { code, ...JSON.parse(stdout) };
    },
  };
}

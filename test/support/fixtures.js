import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const vectorPath = (name, file = '') => join(root, 'test/fixtures/vectors', name, file);
export const vectorFile = (name, file) => readFileSync(vectorPath(name, file));

/** The vectors on the development SRS. `ignition` needs `realPath('ignition/ignition-15.key')`. */
export const devVectors = readdirSync(vectorPath('')).filter(
  (name) => !['bench', 'dishonest', 'fflonk', 'ignition'].includes(name),
);

/** Each has a proof in `dishonest/` of an unsatisfied witness. Its openings are honest, so the pairing check holds. */
export const dishonestVectors = ['full', 'main-only'];

/** Public data is read in place, beside the checkout. */
export const realPath = (file) => join(root, '../shared/real', file);
export const needsRealData = { skip: existsSync(realPath('')) ? false : 'needs the public data in ../shared/real' };

/** Where the scripts in .ci/install.d put what they install. */
export const inToolsFolder = (path) => join(process.env.PLONKD_TOOLS ?? join(homedir(), '.cache/plonkd'), path);

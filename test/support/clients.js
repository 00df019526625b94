// Where `.ci/install.d` puts what the Rust and Python clients need.
import { join } from 'node:path';
import { inToolsFolder } from './fixtures.js';

export const python = inToolsFolder('python/venv/bin/python');
export const rustTarget = inToolsFolder('rust-target');
export const rustExample = (name) => join(rustTarget, 'ci/examples', name);

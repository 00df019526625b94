import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import koffi from 'koffi';
import t from 'tap';
import { buildLibrary } from '../../dist/gpu/build.js';
import { root } from '../support/fixtures.js';

const RESULTS = { void: 'void', uint64_t: 'u64', int: 'status' };

function typeOf(parameter) {
  if (/^plonkd_span\b/.test(parameter)) return 'span';
  if (/^const plonkd_span\b/.test(parameter)) return 'spans';
  if (/^plonkd_(?!scalars)\w+\*( \w+)?$/.test(parameter)) return 'handle';
  if (/[*[]|^plonkd_scalars\b/.test(parameter)) return 'pointer';
  return /^uint64_t\b/.test(parameter) ? 'u64' : `unknown: ${parameter}`;
}

function signaturesIn(header) {
  const text = readFileSync(header, 'utf8').replace(/\/\*.*?\*\//gs, '');
  return Array.from(text.matchAll(/^(\w+\*?) plonkd_(\w+)\(([^)]*)\);/gm), ([, result, name, list]) => ({
    name,
    parameters: list === 'void' ? [] : list.split(',').map((parameter) => typeOf(parameter.trim())),
    result: result.endsWith('*') ? 'handle' : RESULTS[result],
  }));
}

const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name));
const byName = (signatures) => Object.fromEntries(signatures.map((signature) => [signature.name, signature]));
const inHeaders = filesIn('cuda/include').flatMap(signaturesIn);

t.test('the declared functions are those of the headers', async (t) => {
  const modules = filesIn('dist').filter((path) => basename(path) === 'native.js');
  const declared = (await Promise.all(modules.map((path) => import(path)))).flatMap(({ native }) =>
    Object.values(native).map(({ signature }) => signature),
  );
  t.ok(inHeaders.length > 50);
  t.equal(declared.length, inHeaders.length, 'each is declared once');
  t.strictSame(byName(declared), byName(inHeaders));
});

t.test('the library exports each of them', async (t) => {
  const library = koffi.load(await buildLibrary('cpu'));
  for (const { name } of inHeaders) t.doesNotThrow(() => library.func(`plonkd_${name}`, 'void', []), name);
});

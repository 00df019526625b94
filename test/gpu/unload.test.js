import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import koffi from 'koffi';
import t from 'tap';
import { buildLibrary } from '../../dist/gpu/build.js';

t.test('the library stays mapped once it is closed, since its threads may still run its code', async (t) => {
  const path = await buildLibrary('cpu');
  koffi.load(path).unload();
  t.ok(readFileSync('/proc/self/maps', 'utf8').includes(basename(path)));
});

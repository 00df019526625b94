import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { openStore } from '../../dist/storage/index.js';
import { keysUnder } from '../support/jobs.js';
import { temporaryDirectory } from '../support/services.js';

export const MiB = 1 << 20;

export async function open(t, options) {
  const store = await openStore({ dataDir: temporaryDirectory(), ...options });
  t.teardown(() => store.close());
  return store;
}

export async function* pieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export async function digest(source) {
  const hash = createHash('sha256');
  for await (const chunk of source) hash.update(chunk);
  return hash.digest('hex');
}

/** What holds for every store. */
export async function contract(t, store) {
  for (const [size, piece] of [
    [0, 1],
    [3000, 1],
    [4 * MiB, 65_536],
    [32 * MiB, 5 * MiB],
    [33 * MiB + 7, 65_521],
  ]) {
    const bytes = randomBytes(size);
    t.equal(await store.put('sizes/blob', pieces(bytes, piece)), size);
    t.equal((await store.stat('sizes/blob')).size, size);
    t.equal(await digest(await store.read('sizes/blob')), await digest([bytes]), `${size} bytes come back`);
  }
  for await (const chunk of await store.read('sizes/blob')) if (chunk.length > 0) break;

  const cut = new Error('the upload was cut short');
  for (const size of [10, 40 * MiB]) {
    await store.put('kept', Buffer.from('old'));
    const failing = async function* () {
      yield* pieces(Buffer.alloc(size), MiB);
      throw cut;
    };
    t.equal(await store.put('kept', failing()).catch((error) => error), cut, "the source's error is unchanged");
    t.equal(String(await store.readAll('kept')), 'old', 'and the old blob stays');
  }

  const won = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => store.create('once/only', Buffer.from([n]))));
  t.equal(won.filter(Boolean).length, 1, 'one create wins');
  t.same([...(await store.readAll('once/only'))], [won.indexOf(true)]);

  const path = store.tempPath();
  writeFileSync(path, 'adopted');
  await store.prepare(path);
  t.equal(await store.adopt('from/file', path), 7);
  t.equal(String(await store.readAll('from/file')), 'adopted');
  t.same(readdirSync(dirname(path)), [], 'no temporary file is left');

  await store.delete('from/file');
  await store.delete('from/file');
  t.equal(await store.stat('from/file'), undefined);
  t.equal(await store.readAll('from/file'), undefined);
  t.equal(await store.stat('once'), undefined, 'a directory is no blob');
  await t.rejects(store.read('from/file'), { kind: 'not-found', code: 'blob-not-found' });

  const names = ['list/a/1', 'list/a/2', 'list/ab/1', 'list/b/c/1', 'list/b/c/2', 'list/b/d', 'list/z'];
  for (const name of [...names, 'listed'].reverse()) await store.put(name, Buffer.from(name));
  for (const limit of [1, 2, 3, 7]) {
    const seen = [];
    let after;
    do {
      const page = await store.list('list/', { limit, after });
      seen.push(...page.blobs.map(({ key, size }) => [key, size]));
      after = page.next;
    } while (after);
    const expected = names.map((name) => [name, name.length]);
    t.same(seen, expected, `pages of ${limit}`);
  }
  t.same(await keysUnder(store, 'list/a/'), names.slice(0, 2));
  t.same(await keysUnder(store, 'list/a'), names.slice(0, 3));
  t.same(await keysUnder(store, 'none/'), []);

  for (const key of ['', '../up', 'a/../b', '/a', 'a//b', 'a/', '.hidden', 'a b', 'a\\b']) {
    await t.rejects(store.put(key, Buffer.alloc(1)), TypeError, `refuses the key ${JSON.stringify(key)}`);
  }
}

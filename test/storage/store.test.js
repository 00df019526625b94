import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import t from 'tap';
import { listAll, openStore, storageError } from '../../dist/storage/index.js';
import { download } from '../../dist/storage/s3-download.js';
import { parseS3Url } from '../../dist/storage/s3-url.js';
import { launch, needs, s3Environment, startS3, temporaryDirectory } from '../support/services.js';

t.setTimeout(600_000);

const MiB = 1 << 20;
const storageModule = JSON.stringify(new URL('../../dist/storage/index.js', import.meta.url));

async function open(t, options) {
  const store = await openStore({ dataDir: temporaryDirectory(), ...options });
  t.teardown(() => store.close());
  return store;
}

async function* pieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function digest(source) {
  const hash = createHash('sha256');
  for await (const chunk of source) hash.update(chunk);
  return hash.digest('hex');
}

async function keys(store, prefix) {
  const found = [];
  for await (const { key } of listAll(store, prefix)) found.push(key);
  return found;
}

const filesUnder = (directory) =>
  readdirSync(directory, { recursive: true }).filter((name) => statSync(join(directory, name)).isFile());

/** What holds for every store. */
async function contract(t, store) {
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
  t.same(await keys(store, 'list/a/'), names.slice(0, 2));
  t.same(await keys(store, 'list/a'), names.slice(0, 3));
  t.same(await keys(store, 'none/'), []);

  for (const key of ['', '../up', 'a/../b', '/a', 'a//b', 'a/', '.hidden', 'a b', 'a\\b']) {
    await t.rejects(store.put(key, Buffer.alloc(1)), TypeError, `refuses the key ${JSON.stringify(key)}`);
  }
}

t.test('on disk', async (t) => {
  const dataDir = join(temporaryDirectory(), 'data');
  const store = await open(t, { dataDir });
  await contract(t, store);

  const path = store.tempPath();
  writeFileSync(path, 'x', { mode: 0o644 });
  const { ino } = statSync(path);
  await store.adopt('moved', path);
  t.equal(statSync(join(dataDir, 'blobs/moved')).ino, ino, 'adopting copies nothing');

  const shared = ['', ...readdirSync(dataDir, { recursive: true })].filter(
    (n) => statSync(join(dataDir, n)).mode & 0o77,
  );
  t.same(shared, [], 'only the owner can read anything');

  const churn = async (name) => {
    for (let round = 0; round < 40; round++) {
      await store.put(`churn/deep/${name}`, Buffer.alloc(1));
      await store.delete(`churn/deep/${name}`);
    }
  };
  await Promise.all(['a', 'b', 'c'].map(churn));
  t.notOk(existsSync(join(dataDir, 'blobs/churn')), 'empty directories go, and never under a writer');
});

t.test("a crash's temporary files are deleted, and a living process's are not", async (t) => {
  const dataDir = temporaryDirectory();
  const script = `const store = await (await import(${storageModule})).openStore({ dataDir: process.argv[1] });
    setInterval(() => {}, 1000);
    await store.put('half', (async function* () { yield Buffer.alloc(5 << 20); console.log('writing'); await new Promise(() => {}); })());`;
  const writer = launch(process.execPath, ['--input-type=module', '-e', script, dataDir]);
  await writer.until('it writes', (output) => output.includes('writing'));
  await open(t, { dataDir });
  t.equal(filesUnder(dataDir).length, 1);

  const [silent, beating] = ['0a-1-1-01', '0b-1-1-02'].map((name) => join(dataDir, 'tmp', name));
  for (const otherContainer of [silent, beating]) mkdirSync(otherContainer);
  utimesSync(silent, 1, 1);
  await writer.kill();
  await open(t, { dataDir });
  t.same(filesUnder(dataDir), []);
  t.same([existsSync(silent), existsSync(beating)], [false, true]);
});

t.test('a write that the system cuts off is storage-full, and leaves nothing', async (t) => {
  const dataDir = temporaryDirectory();
  const script = `process.on('SIGXFSZ', () => {});
    const store = await (await import(${storageModule})).openStore({ dataDir: process.argv[1] });
    await store.put('blob', Buffer.from('old'));
    const { kind } = await store.put('blob', Buffer.alloc(3 << 20)).catch((error) => error);
    console.log(kind, String(await store.readAll('blob')));`;
  const limited = ['-c', 'ulimit -f 1024; exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', script];
  t.equal(execFileSync('sh', [...limited, dataDir], { encoding: 'utf8' }), 'storage-full old\n');
  t.same(filesUnder(dataDir), ['blobs/blob']);
  t.match(storageError(Object.assign(new Error(), { code: 'ENOSPC' })), { kind: 'storage-full' });
  const other = new Error('other');
  t.equal(storageError(other), other);
});

t.test('PLONKD_S3_URL', async (t) => {
  t.has(parseS3Url('s3://bucket'), { endpoint: undefined, bucket: 'bucket', prefix: '' });
  t.has(parseS3Url('s3://bucket/a/b/?region=eu-west-1'), { prefix: 'a/b/', region: 'eu-west-1' });
  t.has(parseS3Url('https://id:se%2Fcret@store.example:9000/bucket/a'), {
    endpoint: 'https://store.example:9000',
    bucket: 'bucket',
    prefix: 'a/',
    credentials: { accessKeyId: 'id', secretAccessKey: 'se/cret' },
  });
  for (const url of ['bucket', 'https://store.example', 'ftp://store.example/bucket', 's3://', 's3://b/%']) {
    t.throws(() => parseS3Url(url), /PLONKD_S3_URL must be/, url);
  }
});

t.test('a download resumes after a cut or a silence, and gives up without progress', async (t) => {
  const bytes = randomBytes(300_000);
  let script;
  const asked = [];
  const server = createServer(({ headers }, response) => {
    const from = Number(/\d+/.exec(headers.range ?? '0'));
    asked.push([from, headers['if-match']]);
    const [length, then] = script.shift();
    response.writeHead(from ? 206 : 200, { 'content-length': bytes.length - from, etag: '"v1"' }).flushHeaders();
    if (!then) response.end(bytes.subarray(from));
    else response.write(bytes.subarray(from, from + length), () => then === 'cut' && response.socket.end());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  Object.assign(process.env, s3Environment);
  const client = new S3({ endpoint: `http://127.0.0.1:${server.address().port}`, forcePathStyle: true });
  t.teardown(() => (client.destroy(), server.closeAllConnections(), server.close()));
  const fetched = () => digest(download(client, { Bucket: 'bucket', Key: 'key' }, 300));

  script = [[100_000, 'cut'], [50_000, 'silence'], ...Array(5).fill([bytes.length])];
  t.equal(await fetched(), await digest([bytes]));
  t.ok(asked.length >= 3 && asked.at(-1)[0] > 0, 'from where it broke');
  t.equal(asked.at(-1)[1], '"v1"', 'and of the same version');

  script = [
    [0, 'silence'],
    [0, 'cut'],
  ];
  await t.rejects(fetched(), { code: 'storage-unavailable' });
});

t.test('on S3', { ...needs('weed'), timeout: 300_000 }, async (t) => {
  const s3 = await startS3(t);
  const store = await open(t, { s3Url: s3.url });
  await contract(t, store);

  const Bucket = s3.bucket;
  const uploads = async () => ((await s3.client.listMultipartUploads({ Bucket })).Uploads ?? []).map(({ Key }) => Key);
  t.same(await uploads(), [], 'the failed multipart upload was aborted');
  for (const Key of ['data/abandoned', 'not-ours']) await s3.client.createMultipartUpload({ Bucket, Key });
  await store.abortUploads(3_600_000);
  t.equal((await uploads()).length, 2, 'a recent upload may still be under way');
  await store.abortUploads(0);
  t.same(await uploads(), ['not-ours'], "a crash's upload is aborted");

  const unavailable = { kind: 'unavailable', code: 'storage-unavailable' };
  const noBucket = await open(t, { s3Url: `${s3.endpoint}/absent` });
  await t.rejects(noBucket.readAll('kept'), { ...unavailable, message: /NoSuchBucket/ });
  const wrongKey = await open(t, { s3Url: s3.url.replace('//', '//plonkd-test:wrong@') });
  await t.rejects(wrongKey.readAll('kept'), { ...unavailable, message: /SignatureDoesNotMatch/ });

  const partRead = (await store.read('sizes/blob'))[Symbol.asyncIterator]();
  await partRead.next();
  await s3.kill();
  await t.rejects(digest(partRead), unavailable, 'a download that is cut off does not pass for a short blob');
  await t.rejects(store.put('late', Buffer.alloc(1)), { ...unavailable, message: /ECONNREFUSED/ });
  await t.rejects(store.put('late', pieces(Buffer.alloc(40 * MiB), MiB)), unavailable);
  await t.rejects(store.stat('kept'), unavailable);
  await t.rejects(store.list(''), unavailable);
});

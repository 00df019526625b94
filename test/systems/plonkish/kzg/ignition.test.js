// The fetching of an SRS, on a ceremony of the test's own making, so that it needs no public data.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { useMcl } from '../../../../dist/bn254/mcl.js';
import { circuitFromBytes, witnessFromBytes } from '../../../support/in-memory.js';
import { Engine } from '../../../../dist/engine/engine.js';
import { Bytes } from '../../../../dist/gpu/device-buffer.js';
import { BATCH_POINTS } from '../../../../dist/systems/plonkish/kzg/ignition/download.js';
import { Ignition } from '../../../../dist/systems/plonkish/kzg/ignition/index.js';
import { encodePoints, generatorTableBytes, multiplyGenerator, pointScratch } from '../../../../dist/msm/msm.js';
import { Srs } from '../../../../dist/systems/plonkish/kzg/srs.js';
import { powers } from '../../../../dist/poly/kernels.js';
import { PROTOCOLS } from '../../../../dist/cli/runners/diagnose.js';
import { systemNameOf } from '../../../../dist/formats/plka/layout.js';
import { warmUpCircuit } from '../../../../dist/systems/plonk/warm-up.js';
import { memoryArtifacts, testEngine } from '../../../support/engine.js';
import { vectorFile } from '../../../support/fixtures.js';
import { cutAfter, pointsOfKey, startMirror } from '../../../support/mirror.js';
import { ownSrs, TAU } from '../../../support/own-srs.js';
import { filesUnder, tempDir, until } from '../../../support/server.js';
import { slow } from '../../../support/slow.js';
import { randomAssembly } from '../../fflonk/support.js';

await useMcl();
const own = ownSrs(300);
const points = pointsOfKey(own.bytes);
const prefix = (count) => points.subarray(0, 64 * count);
/** A circuit of 32 rows. */
const assembly = vectorFile('full', 'assembly.plka');

/** Each of the two points stays on the curve. */
function swapped(bytes, index) {
  const point = (i) => bytes.subarray(64 * i, 64 * i + 64);
  return Buffer.concat([
    bytes.subarray(0, 64 * index),
    point(index + 1),
    point(index),
    bytes.subarray(64 * index + 128),
  ]);
}
const flipped = (bytes, index) => Buffer.from(bytes.map((byte, at) => byte ^ Number(at === 64 * index + 40)));

const mirrorOf = (t, options) => startMirror(t, { points, ...options });
const ceremony = (mirrors, options) =>
  new Ignition({ srsUrls: [mirrors].flat().map(({ url }) => url), srsDir: tempDir(), ...options }, own.g2[1]);
const keptBy = ({ kept }) => (existsSync(kept.path) ? readFileSync(kept.path) : Buffer.alloc(0));
const unavailable = (message) => ({ kind: 'unavailable', code: 'srs-unavailable', message });

async function engineOn(t, source, more) {
  const options = { backend: 'cpu', srs: 'ignition', ...more };
  const engine = await Engine.open({ ...options, openSrs: new Srs(source) });
  t.teardown(() => engine.close());
  const circuit = await circuitFromBytes(assembly);
  const withWitness = (method) => async (runOptions) => {
    const witness = await witnessFromBytes(engine, assembly);
    return engine[method](circuit, witness, runOptions).finally(() => witness.free());
  };
  return { engine, circuit, prove: withWitness('prove'), check: withWitness('check') };
}

const fileKey = await (async () => {
  const path = join(tempDir(), 'own.key');
  writeFileSync(path, own.bytes);
  return (await (await testEngine(t, { srs: path })).setup(assembly)).key;
})();

await t.test('points are fetched when they are first needed, and once', async (t) => {
  const mirror = await mirrorOf(t);
  const srsDir = tempDir();
  const artifacts = memoryArtifacts();
  const { engine, circuit, prove, check } = await engineOn(t, ceremony(mirror, { srsDir }), {
    lagrange: true,
    artifacts,
  });
  await engine.warmUp();
  await engine.provers.kzg.maker.settled();
  await engine.describe(circuit);
  await check();
  t.same([mirror.ranges, filesUnder(srsDir), artifacts.writes], [[], [], 0], 'warming up and checking need none');

  const progress = [];
  const { key } = await engine.setup(circuit, { onDownload: (...bytes) => progress.push(bytes) });
  t.same(key, fileKey, "the key is that of the same ceremony's file");
  t.same(
    [progress[0], progress.at(-1)],
    [
      [0, 2048],
      [2048, 2048],
    ],
  );
  await prove();
  t.same(mirror.ranges, [[0, 32]]);
  await Promise.all([prove({ zk: true }), prove({ zk: true })]);
  t.same(mirror.ranges.slice(1), [[32, 41]], 'blinding adds its own');
  t.same(filesUnder(srsDir), ['ignition-v1/g1.dat']);

  // No lock can be taken now, as in a read-only folder. Permissions would not stop root.
  rmSync(join(srsDir, 'ignition-v1/locks'), { recursive: true });
  writeFileSync(join(srsDir, 'ignition-v1/locks'), '');
  const readOnly = ceremony(mirror, { srsDir });
  await (await engineOn(t, readOnly)).prove({ zk: true });
  await readOnly.repair(41);
  await t.rejects(readOnly.fetch(42), unavailable(/cannot be kept in PLONKD_SRS_DIR \(EEXIST\)/));
  t.equal(mirror.ranges.length, 2, 'a later engine finds them');
});

await t.test("the warm-up's bases serve no other proof of its size", async (t) => {
  const { engine } = await engineOn(t, ceremony(await mirrorOf(t)), { lagrange: true });
  await engine.warmUp();
  await engine.provers.kzg.maker.settled();
  const witness = await witnessFromBytes(engine, warmUpCircuit().assembly());
  const { key } = await engine
    .prove(await circuitFromBytes(warmUpCircuit().assembly()), witness)
    .finally(() => witness.free());
  t.same(key.g2, own.g2, 'the proof has been verified under this key');
});

await t.test('FFLONK fetches 9n points, and more only to blind a circuit with few free cells', async (t) => {
  const mirror = await mirrorOf(t);
  const { engine } = await engineOn(t, ceremony(mirror));
  for (const [gates, ranges] of [
    [3, [[0, 72]]],
    [
      7,
      [
        [0, 72],
        [72, 77],
      ],
    ],
  ]) {
    const file = randomAssembly(1, { inputs: 0, gates });
    const witness = await witnessFromBytes(engine, file);
    await engine.prove(await circuitFromBytes(file), witness, { zk: true }).finally(() => witness.free());
    t.same(mirror.ranges, ranges);
  }
});

await t.test('a download holds no device, and can be cancelled', async (t) => {
  const mirror = await mirrorOf(t, { send: (response) => response.flushHeaders() });
  const source = ceremony(mirror);
  const { engine, prove, check } = await engineOn(t, source);
  const cancel = new AbortController();
  const proving = prove({ signal: cancel.signal });
  await until(() => mirror.ranges.length);
  t.notOk(engine.status().devices[0].busy);
  t.match(await check(), { satisfied: true });
  const next = prove();
  mirror.send = (response, body) => response.end(body);
  cancel.abort(new Error('enough'));
  await t.rejects(proving, /enough/);
  t.same((await next).key, fileKey, 'another request takes the download over');
});

await t.test('false points are refused, and none is kept', async (t) => {
  const page = Buffer.alloc(points.length, '<p>Sign in</p>');
  const lies = { swapped: swapped(points, 20), flipped: flipped(points, 39), shifted: points.subarray(64), page };
  for (const [name, lie] of Object.entries({ ...lies, zeros: Buffer.alloc(points.length) })) {
    for (const had of [0, 10]) {
      const mirror = await mirrorOf(t);
      const source = ceremony(mirror);
      await source.fetch(had);
      mirror.points = lie;
      await t.rejects(source.fetch(40), unavailable(/sent false points.*PLONKD_SRS_URL/), `${name}, after ${had}`);
      t.same(keptBy(source), prefix(had));
    }
  }
  const pinned = new Ignition({ srsUrls: [(await mirrorOf(t)).url], srsDir: tempDir() });
  await t.rejects(pinned.fetch(40), unavailable(/false points/), "another ceremony's are not Ignition's");
});

await t.test('a short mirror gives what it has', async (t) => {
  for (const ignoresRange of [false, true]) {
    const mirror = await mirrorOf(t, { points: points.subarray(0, 64 * 35 + 7), ignoresRange });
    const source = ceremony(mirror);
    const { prove } = await engineOn(t, source);
    const bothRemedies = /41 points.* 35 are here.*too short \(it has 35 points\).*PLONKD_SRS_URL.*zk=false/;
    await t.rejects(prove({ zk: true }), unavailable(bothRemedies));
    t.same((await prove()).key, fileKey);
    t.same(keptBy(source), prefix(35));
    mirror.points = prefix(35);
    await t.rejects(source.fetch(36), unavailable(/too short \(it has 35 points\)/));
    mirror.points = points;
    await source.fetch(200);
    t.same(keptBy(source), prefix(200), 'and no more than was asked for');
  }
});

await t.test('a download that is cut off goes on from there', async (t) => {
  const mirror = await mirrorOf(t, { send: cutAfter(64 * 50 + 13) });
  const source = ceremony(mirror);
  await source.fetch(300);
  t.same(
    mirror.ranges.map(([first]) => first),
    [0, 50, 100, 150, 200, 250],
  );
  t.same(keptBy(source), points);
});

await t.test('a mirror that keeps failing is given up', async (t) => {
  const trickle = (response, body) => {
    let at = 0;
    const timer = setInterval(() => response.write(body.subarray(at, ++at)), 20);
    response.on('close', () => clearInterval(timer));
  };
  const cases = [
    [() => {}, /too slow/, 3, 500],
    [trickle, /too slow/, 3, 500],
    [cutAfter(70), /cut the download off/, 3],
    [(response) => response.destroy(), /cannot be reached/, 3],
    [(response) => response.writeHead(503).end(), /HTTP 503/, 3],
    [(response) => response.writeHead(404).end(), /HTTP 404/, 1],
    [(response, body) => response.setHeader('content-range', 'bytes 64-99/100').end(body), /another range/, 1],
  ];
  const attempt = async ([send, message, tries, srsStallMs]) => {
    const mirror = await mirrorOf(t, { send });
    const source = ceremony(mirror, { srsStallMs });
    await Promise.all([300, 299].map((count) => t.rejects(source.fetch(count), unavailable(message))));
    t.ok(mirror.ranges.length <= tries, `${message}: two callers share ${tries} tries`);
    t.same(keptBy(source), prefix(await source.kept.count()));
    mirror.send = (response, body) => response.end(body);
    await source.fetch(300);
    t.same(keptBy(source), points, 'a failure is not remembered');
  };
  await Promise.all(cases.map(attempt));
});

await t.test('a failure is shared with a caller that gets the lock just after it', async (t) => {
  const mirror = await mirrorOf(t, { send: (response) => response.writeHead(404).end() });
  const source = ceremony(mirror);
  const tryLock = source.kept.tryLock.bind(source.kept);
  let triesOfFirst;
  source.kept.tryLock = async () => {
    source.kept.tryLock = tryLock;
    await t.rejects(source.fetch(300), unavailable(/404/));
    triesOfFirst = mirror.ranges.length;
    return tryLock();
  };
  await t.rejects(source.fetch(300), unavailable(/404/));
  t.equal(mirror.ranges.length, triesOfFirst);
});

await t.test('mirrors are tried in turn, and their secrets are not shown', async (t) => {
  const send = (response, body, number) => (number === 1 ? response.writeHead(500).end() : response.end(body));
  const mirrors = [{ points: swapped(points, 3) }, { points: prefix(100) }, { send }];
  const [lying, short, flaky] = await Promise.all(mirrors.map((options) => mirrorOf(t, options)));
  const withPassword = { url: short.url.replace('//', '//me:hunter%402@').replace('g1.dat', '') };
  const source = ceremony([lying, withPassword, flaky]);
  await source.fetch(300);
  t.same(keptBy(source), points);
  t.same(flaky.ranges, [
    [100, 300],
    [100, 300],
  ]);
  t.match(short.requests[0], { url: '/g1.dat', headers: { authorization: `Basic ${btoa('me:hunter@2')}` } });
  await t.rejects(ceremony(withPassword).fetch(101), unavailable(/^(?!.*hunter)/));
});

await t.test('kept points that were damaged are fetched again', async (t) => {
  const damages = {
    'a bit': flipped(prefix(41), 5),
    'two points': swapped(prefix(41), 5),
    'a bit for blinding': flipped(prefix(41), 40),
    'two points for blinding': swapped(prefix(41), 35),
    'all points for blinding': Buffer.concat([prefix(32), points.subarray(64 * 33, 64 * 42)]),
    'the last point': flipped(prefix(20), 19),
    'half a point': points.subarray(0, 64 * 20 + 32),
  };
  const mirror = await mirrorOf(t);
  for (const [name, damaged] of Object.entries(damages)) {
    const source = ceremony(mirror);
    mkdirSync(dirname(source.kept.path));
    writeFileSync(source.kept.path, damaged);
    t.same((await (await engineOn(t, source)).prove({ zk: true })).key, fileKey, name);
    t.same(keptBy(source), prefix(41));
  }

  const source = ceremony(mirror);
  const { engine, prove } = await engineOn(t, source);
  await prove();
  for (const spoil of [
    (path) => writeFileSync(path, swapped(prefix(32), 9)),
    (path) => rmSync(dirname(path), { recursive: true }),
  ]) {
    spoil(source.kept.path);
    engine.devices[0].memory.dropCached();
    await prove();
    t.same(keptBy(source), prefix(32), 'also under a running engine');
  }
});

await t.test('batches are tied to each other, and those before a false one stay', slow, async (t) => {
  const count = BATCH_POINTS + 100;
  const { engine } = await testEngine(t);
  const [{ context }] = engine.devices;
  // The native library makes this many points far faster than mcl does.
  const [many, exponents] = [context.allocate(count, Bytes.point), context.allocate(count, Bytes.scalar)];
  powers(exponents, TAU, 1n);
  const table = context.allocate(generatorTableBytes(context.library), Bytes.u8);
  multiplyGenerator(many, exponents, table, context.allocate(pointScratch(context.library, count), Bytes.scalar));
  encodePoints(many);
  const sound = Buffer.from(await many.read());

  const firstBatch = sound.subarray(0, 64 * BATCH_POINTS);
  const mirror = await mirrorOf(t, { points: Buffer.concat([firstBatch, points]) });
  const source = ceremony(mirror);
  await t.rejects(source.fetch(count), unavailable(`those from ${BATCH_POINTS} to`));
  t.ok(keptBy(source).equals(firstBatch));
  Object.assign(mirror, { points: sound, ignoresRange: true });
  await source.fetch(count);
  t.ok(keptBy(source).equals(sound));

  writeFileSync(source.kept.path, swapped(sound, BATCH_POINTS + 7));
  await source.repair(count);
  t.ok(keptBy(source).equals(firstBatch), 'a repair keeps the sound batches');
});

await t.test('Ignition and the development SRS can blind the largest circuits', async (t) => {
  for (const [logN, mainGate] of [
    [26, 'plain'],
    [23, 'three-wire'],
  ]) {
    const header = { logN, rows: 2 ** logN - 1, inputs: 0, auxVariables: 0, mainGate, rescue: false };
    const needed = PROTOCOLS[systemNameOf(mainGate)].srsPoints(header, true);
    for (const name of ['ignition', 'dev']) t.ok((await Srs.open(name)).points >= needed, `${name}, ${mainGate}`);
  }
});

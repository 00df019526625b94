import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { CircuitBuilder } from '../../dist/formats/plka/builder.js';
import { filesUnder, spawnServer, startServer, until } from '../support/server.js';
import { slow } from '../support/slow.js';
import {
  encodedForm,
  full,
  holdDevice,
  isProblem,
  openRequest,
  register,
  startUpload,
  tempFiles,
  withSpareVariables,
} from './support.js';

const MIB = 2 ** 20;
const linux = { skip: process.platform !== 'linux' && 'reads /proc' };

t.test(
  'a burst of ten times the admission limit gets proofs and 503s, in flat memory',
  { skip: linux.skip || slow.skip },
  async (t) => {
    const limit = 4;
    const server = await spawnServer(t, { PLONKD_MAX_REQUESTS: String(limit) });
    const { circuit, witness } = withSpareVariables((8 * MIB) / 32);
    const route = `${await register(server, circuit)}/proofs`;
    const peak = () => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1];

    // Each client writes its whole witness before it reads, as blocking clients do.
    async function burst(size) {
      const uploads = await Promise.all(
        Array.from({ length: size }, () => startUpload(server.url, route, witness, 1000)),
      );
      const answers = await Promise.all(uploads.map((upload) => upload.finish()));
      for (const { socket } of uploads) socket.destroy();
      const proofs = answers.filter(({ bytes }) => bytes.equals(full.proof));
      const refusals = answers.filter(
        ({ status, json, headers }) => status === 503 && json.code === 'busy' && headers['retry-after'],
      );
      t.equal(proofs.length + refusals.length, size, `${proofs.length} proofs and ${refusals.length} refusals`);
      t.ok(proofs.length >= limit);
      return refusals.length;
    }

    t.equal(await burst(limit), 0);
    const before = peak();
    for (let round = 0; round < 3; round++) t.ok((await burst(10 * limit)) > 0);
    const growth = (peak() - before) / MIB;
    t.ok(growth < 160, `peak memory grew by ${growth.toFixed(0)} MiB, where one burst sends 320`);
    t.equal(await server.metric('plonkd_witness_bytes'), 0);
  },
);

t.test("keys, and one key's rate and share of requests", async (t) => {
  const server = await startServer(t, {
    PLONKD_API_KEYS: 'ann, ben,cy',
    PLONKD_KEY_RATE: '4',
    PLONKD_KEY_MAX_REQUESTS: '1',
  });
  for (const api of [server, server.as('an'), server.as('anne'), server.as('ann,ben')]) {
    const answer = await api.post('/v1/prove?format=wrong', full.assembly);
    isProblem(t, answer, 401, 'unauthorized');
    t.equal(answer.headers['www-authenticate'], 'Bearer');
  }
  for (const open of ['/healthz', '/readyz', '/metrics', '/openapi.yaml'])
    t.equal((await server.get(open)).status, 200);

  const first = await startUpload(server.url, '/v1/prove', full.assembly, 100, { authorization: 'bearer ann' });
  await until(() => server.metric('plonkd_requests_in_flight'));
  isProblem(t, await server.as('ann').post('/v1/prove', full.assembly), 429, 'too-many-requests');
  t.same((await server.as('ben').post('/v1/prove', full.assembly)).bytes, full.proof);
  t.same((await first.finish()).bytes, full.proof);

  const answers = await Promise.all(Array.from({ length: 6 }, () => server.as('cy').get('/v1/info')));
  const refused = answers.filter(({ status }) => status !== 200);
  t.equal(refused.length, 2);
  isProblem(t, refused[0], 429, 'rate-limited');
  t.equal((await server.as('ben').get('/v1/info')).status, 200);
  t.notMatch(JSON.stringify(server.logs), /\b(ann|ben)\b/, 'no key is logged');
});

t.test('the waits for witness memory and for the device are bounded', async (t) => {
  const { circuit, witness } = withSpareVariables(1000);
  const server = await startServer(t, { PLONKD_WITNESS_MEMORY: '40KiB', PLONKD_DEVICE_WAIT: '50ms' });
  const [large, small] = [await register(server, circuit), await register(server, full.circuit)];
  const holder = await startUpload(server.url, `${large}/proofs`, witness, 20_000);
  await until(async () => (await server.metric('plonkd_witness_bytes')) > 19_000);
  isProblem(t, await server.post(`${large}/proofs`, witness), 503, 'busy', { detail: /witnesses/ });
  t.same((await server.post(`${small}/proofs`, full.witness)).bytes, full.proof, 'an upload does not hold the device');
  t.same((await holder.finish()).bytes, full.proof);

  const release = await holdDevice(server);
  isProblem(t, await server.post(`${small}/proofs`, full.witness), 503, 'busy', { detail: /device/ });
  release();
});

t.test('an upload that stalls, and one that drips', async (t) => {
  const server = await startServer(t, { PLONKD_STALL_TIMEOUT: '1s', PLONKD_UPLOAD_TIMEOUT: '2500ms' });
  const stalled = await startUpload(server.url, '/v1/prove', full.assembly, full.assembly.length - 1);
  const { bytes, headers } = await encodedForm({ circuit: full.circuit, witness: full.witness });
  const stalledForm = await startUpload(server.url, '/v1/prove', bytes, bytes.length - 200, headers);
  const dripping = await openRequest(server.url, '/v1/prove', { 'content-length': full.assembly.length });
  let sent = 0;
  const drip = setInterval(() => dripping.socket.write(full.assembly.subarray(sent, ++sent)), 20);
  t.teardown(() => clearInterval(drip));
  for (const { answer } of [stalled, stalledForm]) isProblem(t, await answer, 408, 'upload-stalled');
  isProblem(t, await dripping.answer, 408, 'upload-timeout');
  for (const { socket } of [stalled, stalledForm, dripping]) socket.destroy();
  t.equal(await server.metric('plonkd_witness_bytes'), 0);
  t.same(tempFiles(server), []);
});

t.test('stored bytes are limited for each key, also when uploads race', async (t) => {
  const server = await startServer(t, {
    PLONKD_API_KEYS: 'ann,ben',
    PLONKD_KEY_MAX_STORED: String(2 * full.circuit.length),
  });
  const ann = server.as('ann');
  const circuits = [1, 2, 3, 4].map((count) => withSpareVariables(count).circuit);
  const answers = await Promise.all(circuits.map((circuit) => ann.post('/v1/circuits', circuit)));
  const statuses = answers.map(({ status }) => status);
  t.same(
    statuses.toSorted((a, b) => a - b),
    [201, 201, 413, 413],
  );
  const [kept, refused] = [statuses.indexOf(201), statuses.indexOf(413)];
  isProblem(t, answers[refused], 413, 'quota-exceeded');
  t.equal((await ann.post('/v1/circuits', circuits[kept])).status, 200, 'a known circuit adds nothing');
  t.equal((await server.as('ben').post('/v1/circuits', circuits[refused])).status, 201);
  await ann.delete(answers[kept].headers.location);
  t.equal((await ann.post('/v1/circuits', circuits[refused])).status, 201);
});

t.test('a full disk is a 507 and damages nothing', async (t) => {
  // A limit on the size of a file fails writes as a full disk does.
  const server = await spawnServer(t, {}, { wrapper: ['sh', '-c', 'ulimit -f 128 && exec "$0" "$@"'] });
  const path = await register(server, full.circuit);
  const stored = filesUnder(join(server.dataDir, 'blobs'));
  const builder = new CircuitBuilder();
  for (let row = 0; row < 4000; row++) builder.gate({}, { a: 1 });
  for (const route of ['/v1/circuits', '/v1/prove'])
    isProblem(t, await server.post(route, builder.assembly()), 507, 'storage-full');
  t.same(filesUnder(join(server.dataDir, 'blobs')), stored);
  t.same(tempFiles(server), []);
  t.same((await server.post(`${path}/proofs`, full.witness)).bytes, full.proof);

  const { circuit, witness } = withSpareVariables(MIB / 32);
  const answer = await server.post(`${await register(server, circuit)}/proofs`, witness);
  t.same(answer.bytes, full.proof, 'a synchronous witness is never written');
});

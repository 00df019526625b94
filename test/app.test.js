import { join } from 'node:path';
import t from 'tap';
import { full, isProblem, startUpload } from './routes/support.js';
import { vectorPath } from './support/fixtures.js';
import { client, launchServer, spawnServer, startServer, tempDir, until } from './support/server.js';

t.test('a start that cannot work ends with one line that says why', async (t) => {
  const taken = new URL((await startServer(t)).url).port;
  const missing = join(tempDir(), 'missing.key');
  const cases = [
    [{ PLONKD_DEVICE_MEMORY: 'lots' }, /PLONKD_DEVICE_MEMORY/],
    [{ PLONKD_SRS: missing }, RegExp(missing)],
    [{ PLONKD_SRS: vectorPath('full', 'vk.bin') }, /vk\.bin.*verification key/],
    [{ PLONKD_BACKEND: 'cuda', CUDA_VISIBLE_DEVICES: '' }, /cuda|driver|GPU/i],
    [{ PLONKD_PORT: taken }, /PLONKD_PORT/],
    [{ PLONKD_PRELOAD: vectorPath('full', 'witness.plka') }, /PLONKD_PRELOAD.*is a witness/],
  ];
  for (const [env, reason] of cases) {
    const server = launchServer(t, env);
    const { code, stderr } = await server.exited;
    t.equal(code, 1);
    t.match(stderr.trim().split('\n').at(-1), reason, stderr);
    t.notOk(server.logs.some(({ msg }) => msg === 'ready'));
  }
});

t.test('preloading, and a request that arrives before the server is ready', async (t) => {
  const keys = { PLONKD_API_KEYS: 'ann,ben' };
  const first = launchServer(t, { ...keys, PLONKD_PRELOAD: vectorPath('full', 'circuit.plka') });
  const api = client((await first.logged('listening')).url);
  const { circuits } = (await api.as('ann').get('/v1/circuits')).json;
  t.equal((await api.get('/readyz')).status, 200, 'the request waited for the warm-up');
  const path = `/v1/circuits/${circuits[0].id}`;
  t.same((await api.as('ben').post(`${path}/proofs`, full.witness)).bytes, full.proof);

  const second = await startServer(t, { ...keys, PLONKD_DATA_DIR: first.dataDir, PLONKD_PRELOAD: circuits[0].id });
  const hits = await second.metric('plonkd_cache_hits_total{tier="device"}');
  t.same((await second.as('ann').post(`${path}/proofs`, full.witness)).bytes, full.proof);
  t.equal(await second.metric('plonkd_cache_hits_total{tier="device"}'), hits + 1);
});

t.test('SIGTERM stops taking requests, finishes what is open, and exits', async (t) => {
  const server = await spawnServer(t);
  const open = await startUpload(server.url, '/v1/prove', full.assembly, 100);
  await until(() => server.metric('plonkd_requests_in_flight'));
  server.child.kill('SIGTERM');
  await server.logged('stopping');
  isProblem(t, await server.get('/readyz'), 503, 'shutting-down');
  isProblem(t, await server.post('/v1/prove', full.assembly), 503, 'shutting-down');
  t.equal((await server.get('/healthz')).status, 200);
  t.same((await open.finish()).bytes, full.proof);
  t.match(await server.exited, { code: 0 });
});

t.test('what outlasts the grace period gets a 503', async (t) => {
  const server = await startServer(t, { PLONKD_SHUTDOWN_GRACE: '50ms' });
  const open = await startUpload(server.url, '/v1/prove', full.assembly, full.assembly.length - 1);
  await until(() => server.metric('plonkd_witness_bytes'));
  const closing = server.close();
  isProblem(t, await open.answer, 503, 'shutting-down');
  open.socket.destroy();
  await closing;
  t.equal(await server.stopped, undefined);
});

import { createHash } from 'node:crypto';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { ASYNC, isProblem } from '../routes/support.js';
import { run } from '../support/commands.js';
import { root } from '../support/fixtures.js';
import { dataDirWithQueue, form, spawnServer, tempDir } from '../support/server.js';

const circuitOf = (count) => Buffer.concat([Buffer.from('TOY!'), Buffer.from(Uint32Array.of(count).buffer)]);
const witnessOf = (...values) => JSON.stringify([1, ...values].map(String));

t.test('a system with no rows and no SRS proves over HTTP and as a job', async (t) => {
  const server = await spawnServer(t, {
    NODE_OPTIONS: `--conditions=unbundled --import=${join(root, 'test/support/toy-system.js')}`,
    PLONKD_QUEUE: 'on',
    PLONKD_DATA_DIR: await dataDirWithQueue(),
  });
  const [circuit, witness] = [circuitOf(3), witnessOf(9, 2, 3, 4)];
  const id = createHash('sha256').update(circuit).digest('hex');
  const { status, json } = await server.post('/v1/circuits', circuit);
  t.match({ status, ...json }, { status: 201, id, system: 'toy', insecure: false, stale: false });
  t.same([json.rows, json.srs], [undefined, undefined]);

  const path = `/v1/circuits/${id}`;
  const asJob = async (route, body) =>
    server.get(`/v1/jobs/${(await server.post(route, body, ASYNC)).json.id}/proof?wait=120`);
  const vk = (await server.get(`${path}/vk`)).bytes;
  for (const answer of [
    await server.post(`${path}/proofs`, witness),
    await server.post('/v1/prove', form({ witness, circuit })),
    await asJob(`${path}/proofs`, witness),
    await asJob('/v1/prove', form({ circuit, witness })),
  ]) {
    t.equal(answer.headers['plonkd-key-hash'], json.keyHash);
    t.match((await server.post('/v1/verify', form({ vk, proof: answer.bytes }))).json, { valid: true, inputs: ['9'] });
  }

  isProblem(t, await server.post(`${path}/proofs`, witnessOf(10, 2, 3, 4)), 422, 'unsatisfied');
  isProblem(t, await server.post(`${path}/proofs`, witnessOf(13, 2, 3, 4)), 500, 'proof-invalid');
  isProblem(t, await server.post(`${path}/proofs`, witnessOf(5, 2, 3)), 422, 'witness-mismatch');
  isProblem(t, await server.get(`${path}/given`), 422, 'solver-unsupported');
  isProblem(t, await server.post('/v1/circuits', circuitOf(2 ** 32 - 1)), 422, 'circuit-too-large');
  isProblem(t, await server.post('/v1/circuits?system=plonk', circuit), 422, 'system-mismatch');
});

t.test('the linter refuses a particular proof system in the engine, the service and the queue', async (t) => {
  const cwd = tempDir();
  for (const name of ['.dependency-cruiser.cjs', 'package.json']) cpSync(join(root, name), join(cwd, name));
  symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'));
  const layers = ['engine', 'service', 'jobs'];
  for (const folder of [...layers, 'systems/plonk'])
    cpSync(join(root, 'src/util/scope.ts'), join(cwd, `src/${folder}/a.ts`));
  for (const layer of layers) writeFileSync(join(cwd, `src/${layer}/a.ts`), "import '../systems/plonk/a.js';\n");
  const { code, stdout } = await run(join(root, 'node_modules/.bin/depcruise'), ['src'], { cwd });
  t.not(code, 0);
  for (const layer of layers) t.match(stdout, `no-particular-proof-system: src/${layer}/a.ts`);
});

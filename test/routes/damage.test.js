// Each file of a data directory in turn gets a flipped bit or is cut short, under a server that has nothing warm.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { CircuitBuilder } from '#dist/formats/plka/builder.js';
import { root } from '../support/fixtures.js';
import { r1csFile, wtnsFile } from '../support/r1cs.js';
import { seeded } from '../support/seeded.js';
import { filesUnder, startServer, tempDir } from '../support/server.js';
import { slow } from '../support/slow.js';
import { ASYNC, full, isProblem, register, tusUpload } from './support.js';

const ROUNDS = Number(process.env.PLONKD_TEST_DAMAGE_ROUNDS ?? 1);
const random = seeded('damage');

const DAMAGES = {
  'a flipped bit'(bytes) {
    const copy = Buffer.from(bytes);
    copy[random.below(copy.length)] ^= 1 << random.below(8);
    return copy;
  },
  'a cut': (bytes) => bytes.subarray(0, random.below(bytes.length)),
};

t.test('damage gives the right bytes or an error that names it, and an upload mends a circuit', slow, async (t) => {
  const server = await startServer(t, { PLONKD_QUEUE: 'on' });
  const builder = new CircuitBuilder();
  const x = builder.variable(3n);
  builder.gate({ a: x, b: x, c: builder.input(9n) }, { ab: 1, c: -1 });
  const circuit = builder.circuit();
  const r1cs = r1csFile({ wires: 3, outputs: 1, constraints: [[[[2, 1n]], [[2, 1n]], [[1, 1n]]]] });
  const [plka, circom] = [await register(server, circuit), await register(server, r1cs)];
  const partial = builder.partialWitness((await server.get(`${plka}/given`)).json.variables);
  const job = (await server.post(`${plka}/proofs`, builder.witness(), ASYNC)).headers.location;
  const upload = await tusUpload(server, builder.witness());
  await server.get(`${job}?wait=120`);
  await server.close();

  const { dataDir } = server;
  const blobs = join(dataDir, 'blobs');
  const intact = new Map(filesUnder(blobs).map((file) => [file, readFileSync(join(blobs, file))]));
  const restore = () => intact.forEach((bytes, file) => writeFileSync(join(blobs, file), bytes));
  const jobs = await startServer(t, { PLONKD_QUEUE: 'on', PLONKD_DATA_DIR: dataDir });
  const requests = (api) => ({
    key: () => api.get(`${plka}/vk`),
    proof: () => api.post(`${plka}/proofs`, partial),
    uploaded: () => api.post(`${plka}/proofs?witness=${upload}`),
    circom: () => api.post(`${circom}/proofs`, wtnsFile([1n, 49n, 7n])),
    job: () => jobs.get(`${job}/proof`),
  });
  const right = {};
  for (const [name, send] of Object.entries(requests(jobs))) right[name] = await send();
  t.same(new Set(Object.values(right).map(({ status }) => status)), new Set([200]));

  const harmed = new Set();
  async function probe(what, file) {
    const cold = await startServer(t, { PLONKD_DATA_DIR: dataDir });
    const mayFail = { key: plka, proof: plka, uploaded: `${plka} ${upload}`, circom, job };
    for (const [name, send] of Object.entries(requests(cold))) {
      const answer = await send();
      if (answer.bytes.equals(right[name].bytes)) continue;
      harmed.add(name);
      isProblem(t, answer, 409, 'stored-damaged');
      t.ok(
        mayFail[name].match(/[0-9a-f]{32,}/g).some((id) => file.includes(id)),
        `${what} harms only its own: ${name}`,
      );
    }
    for (const list of ['/v1/circuits', '/v1/jobs', '/admin/tenants'])
      t.equal((await jobs.get(list)).status, 200, `${what}: ${list}`);
    if (file.startsWith('circuits/')) {
      for (const each of [circuit, r1cs]) await register(cold, each);
      for (const name of ['key', 'proof', 'circom'])
        t.same((await requests(cold)[name]()).bytes, right[name].bytes, `${what} is mended`);
    }
    await cold.close();
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (const [file, bytes] of intact) {
      for (const [kind, damage] of bytes.length > 0 ? Object.entries(DAMAGES) : []) {
        writeFileSync(join(blobs, file), damage(bytes));
        await probe(`${kind} in ${file}`, file);
        restore();
      }
    }
  }
  t.same(harmed, new Set(Object.keys(right)), 'each kind of answer met damage');
});

t.test('a circuit that was stored without checksums is still told damaged by its id, and then shows it', async (t) => {
  const dataDir = tempDir();
  cpSync(join(root, 'test/fixtures/data-v1'), dataDir, { recursive: true });
  const api = (await startServer(t, { PLONKD_API_KEYS: 'ann', PLONKD_DATA_DIR: dataDir })).as('ann');
  const [{ id }] = (await api.get('/v1/circuits')).json.circuits;
  const file = join(
    dataDir,
    filesUnder(dataDir).find((path) => path.endsWith(`${id}/circuit.plka`)),
  );
  const bytes = readFileSync(file);
  bytes[bytes.indexOf('COEF') + 16 + 32] ^= 2;
  writeFileSync(file, bytes);

  const path = `/v1/circuits/${id}`;
  isProblem(t, await api.post(`${path}/proofs`, full.witness), 409, 'stored-damaged', {
    detail: /circuit\.plka.*again/,
  });
  isProblem(t, await api.get(path), 409, 'stored-damaged');
  t.same((await api.get('/v1/circuits')).json, { circuits: [], damaged: [id] });
  await register(api, full.circuit);
  t.same((await api.post(`${path}/proofs`, full.witness)).bytes, full.proof);
});

// The release was killed with five jobs open. Its `queue/` is too large to keep, and is rebuilt from the records.
import { cpSync } from 'node:fs';
import t from 'tap';
import { ASYNC, full, isProblem, vector } from '../routes/support.js';
import { dataDirWithQueue, startServer } from '../support/server.js';
import { releaseFile, releasePath } from './support.js';

const { circuits, ended, open } = JSON.parse(releaseFile('answers.json'));
const dataDir = await dataDirWithQueue();
cpSync(releasePath('data'), dataDir, { recursive: true });
const settings = { PLONKD_QUEUE: 'on', PLONKD_API_KEYS: 'ann,ben', PLONKD_JOB_RETENTION: '36500d' };
const server = await startServer(t, { ...settings, PLONKD_DATA_DIR: dataDir });
const ann = server.as('ann');
const proofOf = (id) => ann.get(`/v1/jobs/${id}/proof?wait=300`);
const endOf = async (id) => (await ann.get(`/v1/jobs/${id}?wait=300`)).json;
const circom = {
  circuit: releaseFile('circuit.r1cs'),
  witness: releaseFile('witness.wtns'),
  vk: releaseFile('vk.bin'),
  proof: releaseFile('proof.bin'),
};

/** A later planner may need other amounts, and a warning may be worded anew. */
const lasting = (answer) =>
  JSON.parse(JSON.stringify(answer, (name, value) => (['memory', 'warning'].includes(name) ? undefined : value)));

t.test('each circuit keeps its owner, description, id, key and proofs', async (t) => {
  const stored = [
    ['ann', 'ben', full, circuits.ann.find((each) => !each.circom)],
    ['ann', 'ben', circom, circuits.ann.find((each) => each.circom)],
    ['ben', 'ann', vector('plain-main-only'), circuits.ben[0]],
  ];
  for (const [owner, other, files, description] of stored) {
    const [api, path] = [server.as(owner), `/v1/circuits/${description.id}`];
    t.hasStrict((await api.get(path)).json, lasting(description));
    t.same((await api.get(`${path}/vk`)).bytes, files.vk);
    t.same((await api.post(`${path}/proofs`, files.witness)).bytes, files.proof);
    t.hasStrict(await api.post('/v1/circuits', files.circuit), { status: 200, json: lasting(description) });
    isProblem(t, await server.as(other).get(path), 404, 'circuit-not-found');
  }
});

t.test('ended jobs read as they did', async (t) => {
  for (const [name, job] of Object.entries(ended)) t.hasStrict(await endOf(job.id), lasting(job), name);
  t.same((await proofOf(ended.proved.id)).bytes, full.proof);
  t.same((await proofOf(ended.provedCircom.id)).bytes, circom.proof);
  isProblem(t, await proofOf(ended.failedCircom.id), 422, 'unsatisfied');
  isProblem(t, await proofOf(ended.cancelled.id), 409, 'job-cancelled');
});

t.test('open jobs run', async (t) => {
  t.same((await proofOf(open.prove)).bytes, full.proof2);
  t.same((await proofOf(open.proveCircom)).bytes, circom.proof);
  t.same((await proofOf(open.proveUnstored)).bytes, vector('main-only').proof);
  t.has(await endOf(open.checkCircom), {
    state: 'succeeded',
    check: { satisfied: false, failures: [{ constraint: 5 }] },
  });
  const { circuitId } = await endOf(open.registerCircom);
  t.match((await ann.get(`/v1/circuits/${circuitId}`)).json, { stale: false, circom: { wires: 13 } });
  const listed = (await ann.get('/v1/jobs')).json.jobs.map(({ id }) => id);
  const ids = [...Object.values(ended).map(({ id }) => id), ...Object.values(open)];
  t.strictSame(listed.sort(), ids.map(String).sort());
});

t.test('an idempotency key still names its job', async (t) => {
  const path = `/v1/circuits/${ended.proved.circuitId}/proofs`;
  const repeat = (key, query, witness) => ann.post(path + query, witness, { ...ASYNC, 'idempotency-key': key });
  t.equal((await repeat('ended', '?priority=2', full.witness)).json.id, ended.proved.id);
  t.equal((await repeat('open', '', full.witness2)).json.id, open.prove);
  isProblem(t, await repeat('open', '', full.witness), 409, 'idempotency-conflict');
});

// test/fixtures/data-v1 is what version 0.1.0 left on disk. Every later version must open it: never regenerate it.
// It has no `queue/`, which is rebuilt from the records.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { ASYNC, full, isProblem, vector } from './routes/support.js';
import { root } from './support/fixtures.js';
import { startServer, tempDir } from './support/server.js';

t.test('a data directory of format 1 opens', async (t) => {
  const dataDir = tempDir();
  cpSync(join(root, 'test/fixtures/data-v1'), dataDir, { recursive: true });
  const settings = { PLONKD_QUEUE: 'on', PLONKD_API_KEYS: 'ann,ben', PLONKD_JOB_RETENTION: '36500d' };
  const server = await startServer(t, { ...settings, PLONKD_DATA_DIR: dataDir });

  for (const [key, name] of Object.entries({ ann: 'full', ben: 'plain-main-only' })) {
    const { circuit, vk, witness, proof } = vector(name);
    const api = server.as(key);
    const { circuits } = (await api.get('/v1/circuits')).json;
    t.match(circuits, { length: 1, 0: { bytes: circuit.length, stale: false } }, name);
    t.same((await api.get(`/v1/circuits/${circuits[0].id}/vk`)).bytes, vk);
    t.same((await api.post(`/v1/circuits/${circuits[0].id}/proofs`, witness)).bytes, proof);
    t.strictSame((await api.post('/v1/circuits', circuit)).json, circuits[0], 'its id is still the same');
  }

  const ann = server.as('ann');
  const [open, failed, succeeded, registered] = (await ann.get('/v1/jobs')).json.jobs;
  t.match(registered, { kind: 'register', state: 'succeeded', circuit: { id: registered.circuitId } });
  t.same((await ann.get(`/v1/jobs/${succeeded.id}/proof`)).bytes, full.proof);
  isProblem(t, await ann.get(`/v1/jobs/${failed.id}/proof`), 422, 'unsatisfied');
  t.same((await ann.get(`/v1/jobs/${open.id}/proof?wait=120`)).bytes, full.proof2, 'the job that was queued runs');
  const headers = { ...ASYNC, 'idempotency-key': 'first' };
  t.equal((await ann.post(`/v1/circuits/${registered.circuitId}/proofs`, full.witness, headers)).json.id, succeeded.id);
});

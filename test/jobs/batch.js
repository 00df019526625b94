// A hundred different jobs, and what must be true of them however the servers were treated.
import { vectorFile } from '../support/fixtures.js';
import { form } from '../support/server.js';
import { until } from '../support/services.js';

export const ASYNC = { prefer: 'respond-async' };
export const BATCH_SIZE = 100;

const VECTORS = ['full', 'main-only', 'lookup', 'rescue', 'plain-full'];

function order(index) {
  const vector = VECTORS[index % VECTORS.length];
  const suffix = index % 2 ? '-2' : '';
  const [circuit, witness, proof] = ['circuit.plka', `witness${suffix}.plka`, `proof${suffix}.bin`].map((file) =>
    vectorFile(vector, file),
  );
  return { circuit, witness, proof };
}

/** As a careful client does: with an idempotency key, and again while the server is away. `api` gives the server. */
export async function submit(api, index) {
  const { circuit, witness } = order(index);
  const headers = { ...ASYNC, 'idempotency-key': `job-${index}` };
  const answer = await until(`job ${index} is accepted`, async () => {
    const attempt = await api()
      .post('/v1/prove', form({ circuit, witness }), headers)
      .catch(() => undefined);
    return attempt?.status !== 503 && attempt;
  });
  if (answer.status !== 202) throw new Error(`job ${index} was refused: ${answer.text}`);
  return answer.json.id;
}

export async function submitRange(api, from, to) {
  const ids = [];
  for (let index = from; index < to; index++) ids.push(await submit(api, index));
  return ids;
}

export const logged = (server, msg) => server.logs.filter((line) => line.msg === msg);

/** Kills a server that has ended a few jobs and is at another. */
export async function killAtWork(server) {
  await until('the server is at work', () => {
    const ended = logged(server, 'job ended').length;
    return ended >= 4 && logged(server, 'job started').length > ended;
  });
  server.child.kill('SIGKILL');
  await server.exited;
}

/** `provers` is every process that has run jobs, dead or alive. */
export async function checkBatch(t, api, ids, provers) {
  const jobs = [];
  const wrong = [];
  for (const [index, id] of ids.entries()) {
    const job = (await api.get(`/v1/jobs/${id}?wait=120`)).json;
    const { bytes } = await api.get(`/v1/jobs/${id}/proof`);
    jobs.push(job);
    if (job.state !== 'succeeded' || !bytes.equals(order(index).proof)) wrong.push(job);
  }
  t.equal(new Set(ids).size, BATCH_SIZE);
  t.same(wrong, [], 'every job has the reference bytes');
  const interrupted = jobs.filter(({ attempts }) => attempts > 1).length;
  t.ok(interrupted > 0, `the kills interrupted ${interrupted} jobs`);

  await until('the queue is empty', async () => (await api.metric('plonkd_queue_open_jobs')) === 0);
  const endings = provers.flatMap((prover) => logged(prover, 'job ended')).map(({ jobId }) => jobId);
  t.equal(endings.length, new Set(endings).size, 'no job ended twice');
  // A kill can fall between a job's end and the line that says so.
  t.ok(endings.length >= BATCH_SIZE - 2 * provers.length);

  const listed = [];
  for (let after = ''; after !== undefined;) {
    const { json } = await api.get(`/v1/jobs?limit=40${after && `&after=${after}`}`);
    listed.push(...json.jobs);
    after = json.next;
  }
  const byId = (a, b) => a.id.localeCompare(b.id);
  t.same(listed.sort(byId), jobs.sort(byId), 'there is no other job, and no end has changed');
}

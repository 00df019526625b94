// Several processes' RoundRobin over one queue, with their calls interleaved at random.
import t from 'tap';
import { RoundRobin, waitingPriority } from '../../dist/jobs/queue/round-robin.js';
import { MemoryTenantQueues } from '../../dist/jobs/queue/tenant-queues.js';
import { seeded } from '../support/seeded.js';

const FRONT = 1;
const JOBS = 6;

function clusterOf(random) {
  const pause = async (most) => {
    for (let ticks = random.below(most); ticks > 0; ticks--) await Promise.resolve();
  };
  /** Each call is atomic, and takes a while each way. Now and then its process is held up for long. */
  const remote =
    (call) =>
    async (...args) => {
      await pause(random.below(6) ? 4 : 200);
      const result = call(...args);
      await pause(4);
      return result;
    };
  const jobs = new Map();
  const entryOf = (id) =>
    jobs.get(id) && {
      ...jobs.get(id),
      changePriority: remote(({ priority }) => void (jobs.get(id).priority = priority)),
    };
  const waiting = () => [...jobs.values()].filter(({ state }) => state === 'prioritized');
  const queue = {
    getJob: remote(entryOf),
    getJobState: remote((id) => jobs.get(id).state),
    getRanges: remote(() => waiting().map(({ id }) => id)),
  };
  const memory = new MemoryTenantQueues();
  const methods = ['add', 'remove', 'first', 'all'].map((name) => [name, remote((...args) => memory[name](...args))]);
  const processes = [0, 1, 2].map(() => new RoundRobin(queue, Object.fromEntries(methods)));
  const later = (work) => pause(400).then(() => work(random.pick(processes)));
  return {
    waiting,
    submit: (id, priority) =>
      later((roundRobin) => {
        const data = { tenant: 'a', priority };
        jobs.set(id, { id, data, opts: {}, priority: waitingPriority(priority), state: 'prioritized' });
        return roundRobin.join(entryOf(id));
      }),
    start: () =>
      later((roundRobin) => {
        const [job] = waiting().sort((a, b) => a.priority - b.priority);
        if (job) job.state = 'active';
        return job && roundRobin.leave(entryOf(job.id));
      }),
    sweep: () => later((roundRobin) => roundRobin.reconcile()),
  };
}

t.test("whatever the processes' timing, a tenant's most urgent job alone ends up in front", async (t) => {
  const wrong = [];
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const { submit, start, sweep, waiting } = clusterOf(random);
    // Ids count down.
    const submits = Array.from({ length: JOBS }, (_, index) => submit((15 - index).toString(16), 1 + random.below(9)));
    await Promise.all([...submits, start(), start(), sweep(), sweep()]);

    const jobs = waiting().sort((a, b) => a.data.priority - b.data.priority || b.id.localeCompare(a.id));
    const isRight = ({ priority, data }, index) => priority === (index === 0 ? FRONT : waitingPriority(data.priority));
    if (!jobs.every(isRight)) wrong.push(seed);
  }
  t.same(wrong, []);
});

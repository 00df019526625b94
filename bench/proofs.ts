import { mebibytes, median, medianStages, stageLine, watchPeak } from './measure.js';
import { Registered, withClients, type ProofRequest } from './registered.js';
import { addResult } from './results.js';
import { BenchServer, THIS_BUILD, type Answer } from './server.js';
import { isWhole, type Workload } from './workloads.js';

const RESTARTS = 3;

export interface ProofOptions {
  readonly runs: number;
  /** Also measures the time for each proof with this many clients at once. */
  readonly clients?: number;
  /** The same, with jobs of whole witnesses. */
  readonly jobs?: number;
  /** Which witnesses to send. By default whole ones, where the workload has them. */
  readonly partial?: boolean;
  /** Also times plain proofs. */
  readonly plain?: boolean;
  /** Also times a new process's first proof. */
  readonly restart?: boolean;
  /** Goes on at once after the first proof, while the server makes its Lagrange bases. */
  readonly cold?: boolean;
  /** The results file that the medians are added to. */
  readonly json?: string;
  /** The folder that gets the key and a blinded proof. */
  readonly save?: string;
  /** The server's data directory, which is kept. */
  readonly data?: string;
}

export async function benchProofs(workload: Workload, options: ProofOptions): Promise<void> {
  const { runs, clients, jobs, plain, restart, cold = false, json, save } = options;
  const partial = options.partial ?? !isWhole(workload.witnesses[0]);
  await using server = await BenchServer.start({}, THIS_BUILD, options.data);
  const references = workload.witnesses.filter(({ proof }) => proof).length;
  console.log(`\n${workload.name} on ${await server.describe()}; times in ms`);
  const peakDevice = watchPeak(async () => server.deviceMemory(), 100);
  const registered = await Registered.on(server, workload);
  const { least, best } = registered.circuit.memory;
  console.log(
    `  registration of ${registered.circuit.rows} rows in 2^${registered.circuit.logN}: ${stageLine(registered.timings)}`,
  );
  if (partial) {
    const { variables, ms } = await registered.given();
    console.log(`  planning: ${ms.toFixed(0)}; ${variables.length} given variables, the last ${variables.at(-1)}`);
  }
  console.log(`  first proof: ${stageLine(await registered.prove(0, { partial }))}`);
  const idleMs = cold ? 0 : await server.awaitLagrangeBases();
  if (idleMs) console.log(`  idle until the Lagrange bases were made: ${idleMs.toFixed(0)}`);
  // The embedded queue starts in the background, and is no part of a synchronous proof.
  await server.get('/v1/jobs').catch(() => {});

  const printMedians = async (label: string, request: ProofRequest): Promise<Answer['timings']> => {
    const all: Answer['timings'][] = [];
    for (let turn = 1; turn <= runs; turn++) all.push(await registered.prove(turn, request));
    const medians = medianStages(all);
    console.log(`  ${label} of ${runs}: ${stageLine(medians)}`);
    return medians;
  };
  const printPace = async (what: string, count: number, request: ProofRequest): Promise<void> => {
    await registered.uploads(Boolean(request.partial));
    const all: Answer['timings'][] = [];
    const prove = async (turn: number): Promise<unknown> => all.push(await registered.prove(turn, request));
    const ends = await withClients(count, count * (runs + 1), prove);
    const rounds = Array.from({ length: runs }, (_, i) => (ends[(i + 1) * count] - ends[i * count]) / count);
    console.log(`  each ${what} with ${count} clients: ${median(rounds).toFixed(0)} (${stageLine(medianStages(all))})`);
  };
  const medians = await printMedians('median', { partial });
  if (save) await registered.save(save);
  if (plain) await printMedians('plain, median', { partial, zk: false });
  // The probes begin only now, since they take time from the event loops that the medians measure.
  const slowestProbe = watchPeak(async () => {
    const started = performance.now();
    await server.get('/healthz');
    return performance.now() - started;
  }, 10);
  const peakHeap = watchPeak(() => server.metric('nodejs_heap_size_used_bytes'), 500);
  for (const turn of workload.witnesses.keys()) await registered.prove(turn, { partial, zk: false });
  if (clients) await printPace('proof', clients, { partial });
  if (jobs) {
    await printPace('job', jobs, { partial: false, job: true });
    const [witness] = await registered.uploads(false);
    console.log(`  the disk alone, to write and flush one witness: ${(await server.timeDisk(witness)).toFixed(0)}`);
  }
  if (cold) console.log(`  steps left of the Lagrange bases: ${await server.lagrangeStepsLeft()}`);
  console.log(
    `  slowest /healthz: ${(await slowestProbe()).toFixed(1)}; largest JavaScript heap: ${mebibytes(await peakHeap())}`,
  );
  const device = await peakDevice();
  console.log(
    `  memory: least budget ${mebibytes(least)}, best ${mebibytes(best)}; host peak ${mebibytes(server.hostMemory('VmHWM'))}` +
      (device ? `; device peak by the driver ${mebibytes(device)}` : ''),
  );
  for (let turn = 0; restart && turn < RESTARTS; turn++) {
    // As a serverless platform does, the request goes out as soon as the port answers.
    await server.restart('/healthz');
    const stages = stageLine({ listening: server.readyMs, ...(await registered.prove(turn, { partial })) });
    console.log(`  process start to the first proof: ${(performance.now() - server.startedAt).toFixed(0)} (${stages})`);
  }
  console.log(
    `  bytes: ${workload.key ? `the key and ${references} plain proofs equal the reference` : 'no reference; verified by the server'}`,
  );
  // Last, so that a run whose bytes were wrong records nothing.
  if (json) {
    const card = await server.card();
    const memoryCap = process.env['PLONKD_DEVICE_MEMORY'] || null;
    addResult(json, { conditions: { workload: workload.name, card, memoryCap, partial, cold }, medians });
  }
}

/** Many proofs of several circuits at once, with the server's memory along the way. */
export async function soak(workloads: readonly Workload[], count: number, clients: number): Promise<void> {
  await using server = await BenchServer.start();
  console.log(
    `\n${count} proofs of ${workloads.map(({ name }) => name).join(', ')} by ${clients} clients on ${await server.describe()}`,
  );
  const circuits: Registered[] = [];
  for (const workload of workloads) circuits.push(await Registered.on(server, workload));
  console.log(`  best budgets: ${circuits.map(({ circuit }) => mebibytes(circuit.memory.best)).join(', ')}`);
  const started = performance.now();
  await withClients(clients, count, async (turn) => {
    await circuits[turn % circuits.length].prove(Math.floor(turn / circuits.length), { zk: false });
    if ((turn + 1) % Math.ceil(count / 10)) return;
    const memory = `host ${mebibytes(server.hostMemory('VmRSS'))}, device ${mebibytes(server.deviceMemory())}`;
    console.log(`  ${turn + 1} proofs, ${((performance.now() - started) / 1000).toFixed(1)} s: ${memory}`);
  });
  console.log('  every proof had the right bytes');
}

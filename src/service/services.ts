import { assertSrsAllowed, type Config } from '../config.js';
import type { Engine } from '../engine/types.js';
import { openJobs } from '../jobs/index.js';
import { VerifierPool } from '../systems/verifier-pool.js';
import { openStore } from '../storage/index.js';
import type { BlobStore } from '../storage/types.js';
import { Access } from './access.js';
import { Admission } from './admission.js';
import { artifactsUnder } from './artifacts.js';
import { CircuitStore } from './circuits.js';
import { Fleet } from './fleet.js';
import { JobService } from './job-service.js';
import { Lifecycle } from './lifecycle.js';
import { LocalProver } from './local-prover.js';
import type { Metrics } from './metrics.js';
import { QueuedProver } from './queued-prover.js';
import { Quota } from './quota.js';
import type { Log, Prover } from './types.js';
import { WitnessMemory } from './witness-memory.js';

/** Everything behind the routes. */
export interface Services {
  readonly config: Config;
  readonly metrics: Metrics;
  readonly lifecycle: Lifecycle;
  readonly access: Access;
  readonly admission: Admission;
  readonly circuits: CircuitStore;
  readonly fleet: Fleet;
  readonly verifier: VerifierPool;
  /** For synchronous requests. */
  readonly prover: Prover;
  /** Absent when the queue is off. */
  readonly jobService?: JobService;
  /** These three are absent in the `api` role. */
  readonly engine?: Engine;
  readonly local?: LocalProver;
  readonly witnessMemory?: WitnessMemory;
  close(): Promise<void>;
}

export interface ServiceHooks {
  readonly log: Log;
  readonly metrics: Metrics;
  readonly onBroken: (error: Error) => void;
}

async function openOwnEngine(config: Config, store: BlobStore, { log, onBroken }: ServiceHooks): Promise<Engine> {
  // Loaded here, so that the `api` role never touches native code.
  const { openEngine } = await import('../engine/index.js');
  const engineLog = { info: (line: string) => log.info({}, line), warn: (line: string) => log.warn({}, line) };
  return openEngine({ ...config.engine, artifacts: artifactsUnder(store, 'artifacts/'), log: engineLog, onBroken });
}

function assemble(config: Config, hooks: ServiceHooks, store: BlobStore, engine: Engine | undefined): Services {
  const { limits, dataDir, queue } = config;
  const { log, metrics } = hooks;
  const tempPath = (): string => store.tempPath();
  const jobs = queue && openJobs({ ...queue, store, dataDir, log });
  const circuits = new CircuitStore(store);
  const fleet = new Fleet(store, engine);
  const quota = new Quota(limits, circuits, jobs);
  const verifier = new VerifierPool();
  const jobService = jobs && new JobService({ jobs, circuits, quota, tempPath, engine });
  const witnessMemory = engine && new WitnessMemory(limits.witnessMemory, (kind) => engine.createWitness(kind));
  const onTimings = metrics.ran.bind(metrics);
  const local =
    engine &&
    witnessMemory &&
    new LocalProver({ engine, circuits, witnessMemory, quota, tempPath, onTimings, alwaysZk: config.zk === 'always' });
  return {
    config,
    metrics,
    lifecycle: new Lifecycle(),
    access: new Access(config.apiKeys, limits.keyRequestsPerMinute),
    admission: new Admission(limits),
    circuits,
    fleet,
    verifier,
    // The settings allow no `api` role without a queue.
    prover: local ?? new QueuedProver({ jobService: jobService!, circuits, fleet, waitMs: limits.jobWaitMs, log }),
    jobService,
    engine,
    local,
    witnessMemory,
    async close() {
      const results = await Promise.allSettled([jobs?.close(), verifier.close(), engine?.close()]);
      await store.close();
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    },
  };
}

export async function openServices(config: Config, hooks: ServiceHooks): Promise<Services> {
  const store = await openStore({ dataDir: config.dataDir, s3Url: config.s3Url });
  let engine: Engine | undefined;
  try {
    engine = config.role === 'api' ? undefined : await openOwnEngine(config, store, hooks);
    // A file may hold the development SRS too.
    assertSrsAllowed(config, engine?.status().srs.insecure ?? false);
    return assemble(config, hooks, store, engine);
  } catch (error) {
    await Promise.allSettled([engine?.close(), store.close()]);
    throw error;
  }
}

import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import type { Config } from './config.js';
import type { Engine } from './engine/engine.js';
import { PlonkdError } from './util/errors.js';
import type { QueueWorker } from './jobs/worker.js';
import { gate } from './routes/transport/gate.js';
import { createHttp } from './routes/transport/http.js';
import { routes } from './routes/index.js';
import { INSECURE } from './routes/v1/views.js';
import { jobRunner } from './service/proving/job-runner.js';
import { shuttingDown } from './service/lifecycle.js';
import { standardOutput, type LogStream } from './service/log-stream.js';
import { Metrics } from './service/metrics.js';
import { preload } from './service/proving/preload.js';
import { startOpening, type Opening } from './service/resources.js';
import { createServices, type Services } from './service/services.js';
import type { Log } from './util/types.js';
import { version } from './util/version.js';

/** How long the errors of aborted requests get to reach their clients. */
const LAST_ANSWERS_MS = 1000;
/** How long closing may take after the grace period. A hung device or queue must not keep the process alive. */
const CLOSING_MS = 15_000;
/** How soon a request that a platform has held for this process arrives, and how long that request may go first. */
const [FIRST_REQUEST_MS, HEAD_START_MS] = [100, 3000];
const SWEEP_MS = 600_000;
/** Linux lowers this to `net.core.somaxconn`. A full backlog drops everyone's new connections, for a second each time. */
const BACKLOG = 65_535;

export interface Server {
  readonly url: string;
  /** Absent in the `api` role. */
  readonly engine?: Engine;
  /** Resolves when `/readyz` turns green, and rejects if the server stops first. */
  readonly ready: Promise<void>;
  /** Resolves once the server has stopped, with the error if a failure stopped the server. */
  readonly stopped: Promise<Error | undefined>;
  /** Stops taking requests, lets work in progress finish or requeues it, and frees everything. */
  close(): Promise<void>;
}

async function openPort(app: FastifyInstance, { host, port }: Config): Promise<string> {
  await app.ready();
  try {
    // Not `app.listen`, which for `localhost` opens a second server that has none of our listeners.
    await once(app.server.listen({ host, port, backlog: BACKLOG }), 'listening');
  } catch (cause) {
    const message = `Can't listen (${(cause as Error).message}). Change PLONKD_HOST or PLONKD_PORT.`;
    throw new PlonkdError('malformed', 'bad-setting', message, {}, { cause });
  }
  const bound = app.server.address() as AddressInfo;
  return `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`;
}

/** Proves on each device, preloads, and only then takes jobs. */
async function warmUp(services: Services, log: Log, signal: AbortSignal): Promise<QueueWorker | undefined> {
  const { engine, local, config, access, fleet, jobService, lifecycle, metrics } = services;
  // Loading a circuit for a card keeps the event loop busy, as does the warm-up. With a preload, requests wait for both.
  if (engine?.status().backend === 'cuda' && config.preload.length === 0) {
    await sleep(FIRST_REQUEST_MS);
    await lifecycle.untilIdle(HEAD_START_MS);
    signal.throwIfAborted();
  }
  // The embedded queue is ready once no other server has the data directory.
  await Promise.all([engine?.warmUp(), jobService?.jobs.ready]);
  if (!engine || !local) return undefined;
  const callers = access.tenants.map((tenant) => ({ tenant, signal }));
  await preload(local, callers, config.preload, log);
  if (config.queue?.redisUrl) {
    await fleet.announce(engine.status()).catch((err: unknown) => log.warn({ err }, 'could not announce this worker'));
  }
  signal.throwIfAborted();
  const devices = engine.status().devices.length;
  return jobService?.jobs.work(jobRunner(local), { devices, onEnded: (job) => metrics.jobEnded(job) });
}

/** Deletes expired uploads periodically, until the signal fires: an upload may be a private witness. */
async function sweepUploads({ resumable, config }: Services, log: Log, signal: AbortSignal): Promise<void> {
  const pauseMs = Math.max(SWEEP_MS / 10, Math.min(SWEEP_MS, config.limits.uploadExpiryMs));
  while (!signal.aborted) {
    await resumable.deleteExpired().catch((err: unknown) => log.warn({ err }, 'could not delete expired uploads'));
    await sleep(pauseMs, undefined, { signal, ref: false }).catch(() => {});
  }
}

async function shutDown(
  app: FastifyInstance,
  services: Services,
  warming: Promise<QueueWorker | undefined>,
  failure: Error | undefined,
): Promise<Error | undefined> {
  const { lifecycle, accounts, config } = services;
  const graceMs = failure ? 0 : config.shutdownGraceMs;
  if (failure) app.log.error({ err: failure }, 'stopping after a failure');
  else app.log.info({ graceMs }, 'stopping');

  const closeAll = async (): Promise<undefined> => {
    const reason = failure instanceof PlonkdError && failure.kind === 'unavailable' ? failure : shuttingDown();
    const stopWorker = async (): Promise<void> => (await warming.catch(() => undefined))?.stop(graceMs);
    await Promise.all([lifecycle.stop(reason, graceMs), stopWorker()]);
    await accounts.settled();
    await lifecycle.untilIdle(LAST_ANSWERS_MS);
    await app.close();
    await services.close();
  };
  const hung = new Error('The server did not close in time, and is leaving what it holds.');
  const fault = await Promise.race([
    closeAll().catch((error: unknown) => error as Error),
    sleep(Math.min(graceMs + CLOSING_MS, 2 ** 31 - 1), hung, { ref: false }),
  ]);
  app.log.info({}, 'stopped');
  return failure ?? fault;
}

export interface StartOptions {
  /** Standard output by default. */
  readonly logStream?: LogStream;
  /** The result of `startOpening`, if the caller began to open the devices before this module loaded. */
  readonly opening?: Opening;
}

/** Resolves once the server listens. `ready` resolves later. */
export async function startServer(config: Config, options: StartOptions = {}): Promise<Server> {
  const { resources, broken, logTo } = options.opening ?? (await startOpening(config));
  const metrics = new Metrics();
  const app = createHttp(config, metrics, options.logStream ?? standardOutput(() => metrics.droppedLine()));
  const { log } = app;
  logTo(log);
  const starting = new AbortController();
  let requestStop!: (failure?: Error) => void;
  const stopRequested = new Promise<Error | undefined>((resolve) => (requestStop = resolve));
  void broken.then(requestStop);

  const services = createServices(config, await resources, log, metrics);
  services.jobService?.jobs.ready.catch(requestStop);
  services.store
    .check()
    .catch((err: PlonkdError) =>
      err.code === 'bad-setting' ? requestStop(err) : log.warn({ err }, 'the store fails its check'),
    );
  let url: string;
  try {
    await app.register(gate, { services }).register(routes, { services });
    url = await openPort(app, config);
  } catch (error) {
    await Promise.allSettled([app.close(), services.close()]);
    throw error;
  }
  const { backend, srs } = services.engine?.status() ?? {};
  log.info({ url, version, role: config.role, backend, srs }, 'listening');
  if (srs?.insecure) log.warn({}, `${INSECURE} Unset PLONKD_SRS, or name a ceremony's file.`);
  for (const name of config.unknownSettings) log.warn({}, `${name} is no setting of the server. Check its spelling.`);

  const warming = warmUp(services, log, starting.signal);
  const ready = warming.then(() => {
    starting.signal.throwIfAborted();
    services.lifecycle.markReady();
    log.info({}, 'ready');
  });
  ready
    .then(() => (config.role === 'worker' ? undefined : sweepUploads(services, log, starting.signal)))
    .catch(requestStop);
  const stopped = stopRequested.then((failure) => {
    starting.abort(failure ?? shuttingDown());
    return shutDown(app, services, warming, failure);
  });
  const close = async (): Promise<void> => {
    requestStop();
    await stopped;
  };
  return { url, engine: services.engine, ready, stopped, close };
}

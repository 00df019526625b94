import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Server } from './app.js';
import { loadConfig, type Environment } from './config.js';
import type { Opening } from './service/resources.js';

/** npm passes on a Ctrl-C that the terminal has sent too, and that repeat is no call to hurry. */
const REPEAT_MS = 1000;

/**
 * `require` loads ES modules in about half the time of `import`, which then finds them loaded. It must not meet a
 * module that an `import` is still loading.
 */
const loadAhead: (path: string) => void = createRequire(import.meta.url);

/** The HTTP server's code in parts. Between two, a device that has finished a step of its opening starts the next. */
const HTTP_PARTS = ['fastify', 'prom-client', 'typebox', './service/services.js', './routes/index.js', './app.js'];

/** What a first request would load. It is loaded sooner if the devices leave time. */
const REQUEST_PARTS = ['fast-json-stringify', '@fastify/ajv-compiler'];

async function loadWhileOpening({ resources }: Opening): Promise<void> {
  let waiting = true;
  void Promise.allSettled([resources]).then(() => (waiting = false));
  for (const part of [...HTTP_PARTS, ...REQUEST_PARTS]) {
    await nextTurn();
    if (waiting || HTTP_PARTS.includes(part)) loadAhead(part);
  }
}

/** Runs a server until a signal or a failure stops it, and gives the exit code. A second signal exits at once. */
export async function serve(env: Environment): Promise<number> {
  // An upload's spent chunks count against the heap's room to grow. V8 may leave a small heap so little that it runs a
  // full collection for every 32 MiB uploaded.
  setFlagsFromString('--heap-growing-percent=250');
  let server: Server | undefined;
  let signalledAt: number | undefined;
  const onSignal = (): void => {
    signalledAt ??= performance.now();
    if (!server) process.exit(0);
    if (performance.now() - signalledAt > REPEAT_MS) process.exit(1);
    void server.close();
  };
  process.on('SIGTERM', onSignal).on('SIGINT', onSignal);

  try {
    // A wrong setting is reported before the rest has loaded.
    const config = loadConfig(env);
    loadAhead('./service/resources.js');
    const opening = await (await import('./service/resources.js')).startOpening(config, loadAhead);
    await loadWhileOpening(opening);
    const { startServer } = await import('./app.js');
    server = await startServer(config, { opening });
    const failure = await server.stopped;
    if (failure) throw failure;
    return 0;
  } catch (error) {
    console.error(`plonkd: ${error instanceof Error ? error.message : String(error)}`);
    return 1;
  }
}

import { createRequire } from 'node:module';
import { setImmediate as nextIteration } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Server } from './app.js';
import { loadConfig, type Environment } from './config.js';
import type { Opening } from './service/resources.js';

/** npm forwards a Ctrl-C that the terminal has sent too, so a signal repeated this soon counts as the same one. */
const REPEAT_MS = 1000;

/**
 * `require` loads ES modules in about half the time of `import`, and a later `import` finds them loaded.
 * `require` must not reach a module that an `import` is still loading.
 */
const loadAhead: (path: string) => void = createRequire(import.meta.url);

/** The HTTP server's modules. The event loop runs between two of them, so that the devices go on opening. */
const HTTP_MODULES = ['fastify', 'prom-client', './service/services.js', './routes/index.js', './app.js'];

/** Modules that the first request would load. They load at start-up while the devices are still opening. */
const REQUEST_MODULES = ['@fastify/ajv-compiler', 'fast-json-stringify'];

async function loadWhileOpening({ resources }: Opening): Promise<void> {
  let waiting = true;
  void Promise.allSettled([resources]).then(() => (waiting = false));
  for (const name of [...HTTP_MODULES, ...REQUEST_MODULES]) {
    await nextIteration();
    if (waiting || HTTP_MODULES.includes(name)) loadAhead(name);
  }
}

/** Runs a server until a signal or a failure stops it, and gives the exit code. A second signal exits at once. */
export async function serve(env: Environment): Promise<number> {
  // An upload's spent chunks count against the heap's room to grow. V8 may leave a small heap so little that it runs a
  // full collection for every 32 MiB uploaded.
  setFlagsFromString('--heap-growing-percent=250');
  // The package brings its own copy of the AWS SDK, so what later releases of that SDK need is nothing to warn of.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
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

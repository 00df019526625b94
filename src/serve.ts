import { setFlagsFromString } from 'node:v8';
import type { Server } from './app.js';
import { loadConfig, type Environment } from './config.js';

/** npm forwards a Ctrl-C that the terminal has sent too, so a signal repeated this soon counts as the same one. */
const REPEAT_MS = 1000;

/** Runs a server until a signal or a failure stops it, and gives the exit code. A second signal exits at once. */
export async function serve(env: Environment): Promise<number> {
  // An upload's spent chunks count against the heap's room to grow. V8 may leave a small heap so little that it runs a
  // full collection for every 32 MiB uploaded.
  setFlagsFromString('--heap-growing-percent=250');
  // The package brings its own copy of the AWS SDK, so what later releases of that SDK need is nothing to warn of.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  // A kernel that CUDA loads at its first launch holds up the pinning of memory, and so the first request.
  process.env.CUDA_MODULE_LOADING ??= 'EAGER';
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
    const opening = await (await import('./service/resources.js')).startOpening(config);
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

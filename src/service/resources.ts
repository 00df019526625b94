// The store and the engine. They are slow to open, so they start before the rest of the server has loaded.
import { assertSrsAllowed, type Config } from '../config.js';
import type { Device } from '../engine/devices/device.js';
import type { Engine } from '../engine/engine.js';
import type { EngineOptions } from '../engine/types.js';
import { openStore } from '../storage/index.js';
import type { BlobStore } from '../storage/types.js';
import { artifactsUnder } from './circuits/artifacts.js';
import { startSumThreads } from '../util/crc32.js';
import type { Log } from '../util/types.js';

export interface Resources {
  readonly store: BlobStore;
  /** Absent in the `api` role. */
  readonly engine?: Engine;
}

export interface Opening {
  readonly resources: Promise<Resources>;
  /** Resolves if a device fails in a way that only a restart of the process can fix. */
  readonly broken: Promise<Error>;
  /** Sets the log. Lines that were logged before this call are written then. */
  readonly logTo: (log: Log) => void;
}

/** Resolves once the engine's code has loaded, and what remains is mostly to wait for the devices. */
export async function startOpening(config: Config): Promise<Opening> {
  let onBroken!: (error: Error) => void;
  const broken = new Promise<Error>((resolve) => (onBroken = resolve));
  let logTo!: (log: Log) => void;
  const target = new Promise<Log>((resolve) => (logTo = resolve));
  const later = (level: keyof Log) => (fields: object, message: string) =>
    void target.then((log) => log[level](fields, message));
  const log: Log = { info: later('info'), warn: later('warn'), error: later('error') };
  const store = await openStore({ dataDir: config.dataDir, s3Url: config.s3Url, log });

  const options: EngineOptions = {
    ...config.engine,
    artifacts: artifactsUnder(store, 'artifacts/'),
    log: { info: (line) => log.info({}, line), warn: (line) => log.warn({}, line) },
    onBroken,
  };
  let onLoaded!: () => void;
  const loaded = new Promise<void>((resolve) => (onLoaded = resolve));

  /** The imports are here, so that the `api` role never touches native code. */
  async function startEngine(): Promise<Engine> {
    const { openDevices } = await import('../engine/devices/open.js');
    let devices!: Promise<Device[]>;
    // The driver starts first, and the rest of the engine's code loads meanwhile.
    const { backend } = await new Promise<{ backend: string }>((resolve, reject) =>
      (devices = openDevices(options, resolve)).catch(reject),
    );
    const { Engine } = await import('../engine/engine.js');
    await (await import('../systems/provers.js')).loadProvers();
    // A card is slow to open, and a stored circuit's read would otherwise wait for the checksum threads to start.
    if (backend === 'cuda') startSumThreads().catch(() => {});
    onLoaded();
    return Engine.open(options, devices);
  }

  async function open(): Promise<Resources> {
    let engine: Engine | undefined;
    try {
      if (config.role !== 'api') engine = await startEngine();
      // A file may hold the development SRS too.
      assertSrsAllowed(config, engine?.status().srs.insecure ?? false);
      return { store, engine };
    } catch (error) {
      await Promise.allSettled([engine?.close(), store.close()]);
      throw error;
    }
  }
  const resources = open();
  // A failure is reported to the caller that awaits `resources`.
  await Promise.race([loaded, resources.catch(() => {})]);
  return { resources, broken, logTo };
}

// The queue's own thread. Loading BullMQ and running PGlite never hold up a request here, and nothing that holds up
// the main thread can cost a job its lease.
import { parentPort, workerData } from 'node:worker_threads';
import type { QueueBackend } from './backend.js';
import { BullQueue } from './bull.js';
import { Channel, messageOf } from './channel.js';
import type { HostCalls, QueueSettings } from './protocol.js';

const settings = workerData as QueueSettings;
const host: Channel<HostCalls> = new Channel(parentPort!, () => queue);

/** An uncaught error ends this thread alone, and the main one starts another. */
function die(error: unknown): void {
  setImmediate(() => {
    throw new Error(messageOf(error));
  });
}

async function openBackend(): Promise<QueueBackend> {
  if (settings.redisUrl === undefined) return (await import('./embedded.js')).openEmbedded(settings.databaseDir, die);
  return (await import('./redis.js')).connectRedis(
    settings.redisUrl,
    settings.redisCa,
    () => void host.call('reconnected'),
  );
}

const queue = new BullQueue(await openBackend(), settings, host);
await host.call('started');

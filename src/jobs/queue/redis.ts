import { setTimeout as sleep } from 'node:timers/promises';
import { createRedisBackend } from 'bullmq';
import { Redis } from 'ioredis';
import { KEY_PREFIX, type QueueBackend } from './backend.js';

const RECONNECT_MS = 250;
const PATIENCE_MS = 1500;
const POLL_MS = 25;

/** BullMQ needs commands to outlast an outage, so `check` is what spares a request from waiting with them. */
export function connectRedis(url: string, onReconnected: () => void): QueueBackend {
  const client = new Redis(url, { maxRetriesPerRequest: null, keepAlive: 10_000, retryStrategy: () => RECONNECT_MS });
  let trouble: string | undefined;
  client.on('error', (error: NodeJS.ErrnoException) => (trouble = error.code ?? error.message));
  client.on('close', () => (trouble ??= 'the connection closed'));
  client.on('ready', () => {
    if (trouble !== undefined) onReconnected();
    trouble = undefined;
  });
  return {
    factory: createRedisBackend as QueueBackend['factory'],
    options: { connection: client, prefix: KEY_PREFIX },
    async check() {
      for (let waited = 0; client.status !== 'ready'; waited += POLL_MS) {
        if (waited >= PATIENCE_MS) throw new Error(trouble ?? 'no answer');
        await sleep(POLL_MS);
      }
    },
    async close() {
      client.disconnect();
    },
  };
}

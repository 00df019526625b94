import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectionOptions } from 'node:tls';
import { createRedisBackend } from 'bullmq';
import { Redis, type ChainableCommander, type RedisOptions } from 'ioredis';
import { KEY_PREFIX, type QueueBackend } from './backend.js';
import type { TenantQueues } from './tenant-queues.js';

const RECONNECT_MS = 250;
const PATIENCE_MS = 1500;
const POLL_MS = 25;
const TENANT_QUEUES_KEY = `${KEY_PREFIX}:lines`;
/** What a primary says once it has become a replica. */
const DEMOTED = /\b(READONLY|UNBLOCKED|MASTERDOWN)\b/;
const RESEND = 2;

type RedisFailure = NodeJS.ErrnoException & { command?: { name: string } };

const isWrongDatabase = (error: RedisFailure): boolean => error.command?.name === 'select';

type Options = Omit<RedisOptions, 'replyMapping'>;

/** Opens a connection, and keeps it in `open` while it lasts. BullMQ's duplicates of the connection do the same. */
function connect(url: string, options: Options, open: Set<Redis>): Redis {
  const connection = new Redis(url, options);
  connection.on('connecting', () => open.add(connection)).on('end', () => open.delete(connection));
  // ioredis would go on in database 0, among another deployment's jobs.
  connection.on('error', (error) => isWrongDatabase(error) && connection.disconnect(true));
  const duplicate = (override?: Options): Redis => connect(url, { ...options, ...override }, open);
  return Object.assign(connection, { duplicate });
}

/** Node.js sends no server name unless it is given one, and a proxy in front of many databases routes by it. */
function tlsOf(url: string, ca: string | undefined): ConnectionOptions | undefined {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'rediss:') return undefined;
  return { ca, servername: isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname };
}

function tenantQueuesIn(client: Redis): TenantQueues {
  const firstTwo = async (change: ChainableCommander, tenant: string): Promise<string[]> => {
    // "0" is the character after "/".
    const replies =
      (await change.zrangebylex(TENANT_QUEUES_KEY, `[${tenant}/`, `(${tenant}0`, 'LIMIT', 0, 2).exec()) ?? [];
    for (const [error] of replies) if (error) throw error;
    return replies.at(-1)![1] as string[];
  };
  return {
    add: (tenant, member) => firstTwo(client.multi().zadd(TENANT_QUEUES_KEY, 0, member), tenant),
    remove: (tenant, member) => firstTwo(client.multi().zrem(TENANT_QUEUES_KEY, member), tenant),
    first: async (tenant) => (await firstTwo(client.multi(), tenant))[0],
    all: () => client.zrangebylex(TENANT_QUEUES_KEY, '-', '+'),
  };
}

/** BullMQ needs its commands to wait out an outage. A request calls `check` first, and so fails promptly. */
export function connectRedis(url: string, ca: string | undefined, onReconnected: () => void): QueueBackend {
  const connections = new Set<Redis>();
  // A failover may leave connections open. One that only reads would never find out, so all reconnect.
  const reconnectOnError = ({ message }: Error): typeof RESEND | false => {
    if (!DEMOTED.test(message)) return false;
    lastFailure = 'it is a read-only replica';
    for (const connection of connections) if (connection.status === 'ready') connection.disconnect(true);
    return RESEND;
  };
  const options = { maxRetriesPerRequest: null, keepAlive: 10_000, retryStrategy: () => RECONNECT_MS };
  const client = connect(url, { ...options, tls: tlsOf(url, ca), reconnectOnError }, connections);
  let lastFailure: string | undefined;
  client.on('error', (error: RedisFailure) => {
    lastFailure = isWrongDatabase(error)
      ? `database ${client.options.db}: ${error.message}`
      : (error.code ?? error.message);
  });
  client.on('close', () => (lastFailure ??= 'the connection closed'));
  client.on('ready', () => {
    if (lastFailure !== undefined) onReconnected();
    lastFailure = undefined;
  });
  return {
    factory: createRedisBackend as QueueBackend['factory'],
    options: { connection: client, prefix: KEY_PREFIX },
    tenantQueues: tenantQueuesIn(client),
    async check() {
      for (let waited = 0; client.status !== 'ready'; waited += POLL_MS) {
        if (waited >= PATIENCE_MS) throw new Error(lastFailure ?? 'no answer');
        await sleep(POLL_MS);
      }
    },
    async close() {
      client.disconnect();
    },
  };
}

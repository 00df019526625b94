import { isIP } from 'node:net';
import { resolve } from 'node:path';
import type { EngineOptions } from './engine/types.js';
import { PlonkdError } from './util/errors.js';
import { LIMITS } from './formats/plka/limits.js';
import { hostMemory } from './util/host-memory.js';
import { parseBytes, parseDuration } from './util/units.js';
import { DEFAULT_MEMORY_BYTES, type GeneratorLimits } from './witness/generator/limits.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** docs/settings.md describes each. A limit whose name starts with `key` applies to each tenant separately. */
export interface Limits {
  readonly uploadBytes: number;
  readonly requests: number;
  readonly streams: number;
  readonly witnessMemory: number;
  readonly scratchBytes?: number;
  readonly keyRequests: number;
  readonly keyRequestsPerMinute?: number;
  readonly keyOpenJobs: number;
  readonly keyStoredBytes?: number;
  readonly deviceWaitMs: number;
  readonly jobWaitMs: number;
  readonly stallMs: number;
  readonly uploadMs: number;
  readonly uploadExpiryMs: number;
}

/** One key of a named tenant. */
export interface NamedKey {
  readonly name: string;
  /** The id under which the tenant's data is stored: the name, unless the setting gives another id. */
  readonly id: string;
  readonly key: string;
}

export interface Config {
  readonly host: string;
  readonly port: number;
  readonly http2: boolean;
  /** The names, beside its machine's own, to which a server with no keys answers. A leading `*` matches any text. */
  readonly allowedHosts: readonly string[];
  /** Absent when no other origin may call the API. */
  readonly corsOrigins?: readonly string[];
  /** Which proofs are blinded: `on`, unless the request says not to; `request`, only if it says so. */
  readonly zk: 'on' | 'always' | 'request';
  readonly role: 'all' | 'api' | 'worker';
  readonly engine: Pick<
    EngineOptions,
    | 'backend'
    | 'devices'
    | 'deviceMemory'
    | 'hostCache'
    | 'idleReleaseMs'
    | 'split'
    | 'lagrange'
    | 'srs'
    | 'srsUrls'
    | 'srsDir'
    | 'srsStallMs'
  >;
  /** Absent when the server runs none of circom's witness generators. */
  readonly generators?: GeneratorLimits;
  readonly dataDir: string;
  readonly s3Url?: string;
  /** Absent when the queue is off. */
  readonly queue?: {
    readonly redisUrl?: string;
    readonly redisCa?: string;
    readonly webhooks?: { readonly prefixes: string[]; readonly secrets: string[] };
    readonly retentionMs: number;
    readonly attempts: number;
    readonly leaseMs: number;
  };
  readonly apiKeys: readonly string[];
  readonly tenants: readonly NamedKey[];
  readonly adminKey?: string;
  readonly allowDevSrs: boolean;
  readonly preload: readonly string[];
  readonly limits: Limits;
  readonly shutdownGraceMs: number;
  readonly logLevel: string;
  /** `PLONKD_` variables that are not settings, and so are most likely mistyped. */
  readonly unknownSettings: readonly string[];
}

/** `parse` gives undefined for a wrong value; `expected` then tells the user what is right. */
interface Syntax<T> {
  readonly expected: string;
  readonly secret?: boolean;
  parse(text: string): T | undefined;
}

const within = (value: number | undefined, least: number, most: number): number | undefined =>
  value !== undefined && value >= least && value <= most ? value : undefined;

const oneOf = <const T extends string>(...choices: T[]): Syntax<T> => ({
  expected: `one of ${choices.join(', ')}`,
  parse: (text) => choices.find((choice) => choice === text.toLowerCase()),
});

const integer = (least: number, most = 1e9): Syntax<number> => ({
  expected: `a whole number from ${least} to ${most}`,
  parse: (text) => (/^\d+$/.test(text) ? within(Number(text), least, most) : undefined),
});

const size = (least: number): Syntax<number> => ({
  expected: `a size${least ? ' above zero' : ''}, such as 512MiB or 12GiB`,
  parse: (text) => within(parseBytes(text), least, Infinity),
});

// Timers overflow past 2^31 ms, a little under 25 days.
const duration = (leastMs: number, mostDays = 24): Syntax<number> => ({
  expected: `a time from ${leastMs}ms to ${mostDays}d, such as 30s, 10m or 24h`,
  parse: (text) => within(parseDuration(text), leastMs, mostDays * 86_400_000),
});

const listOf = <T>(item: Syntax<T>): Syntax<T[]> => ({
  expected: `a comma list, each item ${item.expected}`,
  secret: item.secret,
  parse(text) {
    const items = text.split(',').map((entry) => item.parse(entry.trim()));
    return items.every((entry) => entry !== undefined) ? items : undefined;
  },
});

const url = (expected: string, ...protocols: string[]): Syntax<string> => ({
  expected,
  secret: true,
  parse(text) {
    const parsed = URL.parse(text);
    return parsed?.hostname && protocols.includes(parsed.protocol) ? text : undefined;
  },
});

const httpUrl = url('an http:// or https:// URL', 'http:', 'https:');

const flag: Syntax<boolean> = {
  expected: 'true or false',
  parse: (text) => (/^(true|1|yes|on)$/i.test(text) ? true : /^(false|0|no|off)$/i.test(text) ? false : undefined),
};
const onOrOff: Syntax<boolean> = { ...flag, expected: 'on or off' };
const deviceList: Syntax<number[] | 'all'> = {
  expected: 'all, or a comma list of device numbers',
  parse: (text) => oneOf('all').parse(text) ?? listOf(integer(0, 255)).parse(text),
};
const path: Syntax<string> = { expected: 'a path', parse: (text) => text || undefined };
const hostName: Syntax<string> = {
  expected: 'an IP address or a host name, with no port',
  parse: (text) => (isIP(text) || /^[\w.-]+$/.test(text) ? text : undefined),
};
const hostPattern: Syntax<string> = {
  expected: 'a host with no port, such as plonkd.example.com or *.example.com, or *',
  parse: (text) => (text === '*' || hostName.parse(text.replace(/^\*\./, '')) ? text.toLowerCase() : undefined),
};
const origin: Syntax<string> = {
  expected: 'an origin such as https://app.example.com, or *',
  parse: (text) => (text === '*' || URL.parse(text)?.origin === text ? text : undefined),
};
const key: Syntax<string> = {
  expected: 'a key of printable ASCII with no space',
  secret: true,
  parse: (text) => (/^[!-~]+$/.test(text) ? text : undefined),
};
const namedKey: Syntax<NamedKey> = {
  expected: 'NAME:KEY or NAME=ID:KEY, where a name or an id is up to 64 letters, digits, dashes and underscores',
  secret: true,
  parse(text) {
    const [, name, id = name, secret] = /^([\w-]{1,64})(?:=([\w-]{1,64}))?:([!-~]+)$/.exec(text) ?? [];
    return name ? { name, id, key: secret } : undefined;
  },
};
const webhookSecret: Syntax<string> = {
  expected: 'whsec_ and then 24 or more random bytes in base64',
  secret: true,
  parse: (text) => (/^whsec_[A-Za-z0-9+/]{32,}={0,2}$/.test(text) ? text : undefined),
};

/** `PLONKD_` variables that belong to the clients, the build, or a Kubernetes Service, and not to the server. */
const FOREIGN_VARIABLES =
  /^PLONKD_(URL|HEADERS|TOOLS|CUDA_ARCH|PORTABLE_KERNELS|SEPARATE_ALLOCATIONS|TEST_\w+)$|_(SERVICE_HOST|SERVICE_PORT|PORT)(_|$)/;

const badSetting = (message: string): PlonkdError => new PlonkdError('malformed', 'bad-setting', message);

export const isLoopback = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));

export function assertSrsAllowed(config: Config, insecure: boolean): void {
  if (!insecure || config.allowDevSrs || isLoopback(config.host)) return;
  throw badSetting(
    `PLONKD_SRS names an SRS on which anyone can forge proofs, such as the development one, and PLONKD_HOST (${config.host}) is not ` +
      'loopback. Unset PLONKD_SRS to use Ignition, or set PLONKD_ALLOW_DEV_SRS=true.',
  );
}

/** Reads and checks every setting. The error for a wrong setting names the variable. */
export function loadConfig(env: Environment): Config {
  const unread = new Set(
    Object.keys(env).filter((name) => name.startsWith('PLONKD_') && !FOREIGN_VARIABLES.test(name)),
  );
  function read<T>(name: string, syntax: Syntax<T>): T | undefined {
    unread.delete(name);
    const text = env[name]?.trim();
    if (!text) return undefined;
    const value = syntax.parse(text);
    if (value !== undefined) return value;
    throw badSetting(`${name} must be ${syntax.expected}${syntax.secret ? '' : `, not ${JSON.stringify(text)}`}.`);
  }

  // Kubernetes sets PLONKD_PORT to a tcp:// address in every pod beside a Service named plonkd.
  const ownPort = env.PLONKD_PORT?.startsWith('tcp://') ? undefined : read('PLONKD_PORT', integer(0, 65535));
  const prefixes = read('PLONKD_WEBHOOK_PREFIXES', listOf(httpUrl));
  const secrets = read('PLONKD_WEBHOOK_SECRET', listOf(webhookSecret));
  if (prefixes && !secrets)
    throw badSetting('PLONKD_WEBHOOK_PREFIXES needs PLONKD_WEBHOOK_SECRET, which signs each call.');
  const queue = {
    redisUrl: read('PLONKD_REDIS_URL', url('a redis:// or rediss:// URL', 'redis:', 'rediss:')),
    redisCa: read('PLONKD_REDIS_CA', path),
    webhooks: prefixes && secrets && { prefixes, secrets },
    retentionMs: read('PLONKD_JOB_RETENTION', duration(1000, 36_500)) ?? 86_400_000,
    attempts: read('PLONKD_JOB_ATTEMPTS', integer(1, 100)) ?? 5,
    leaseMs: read('PLONKD_JOB_LEASE', duration(100)) ?? 30_000,
  };
  const generators = {
    memoryBytes: read('PLONKD_GENERATOR_MEMORY', size(1)) ?? DEFAULT_MEMORY_BYTES,
    timeoutMs: read('PLONKD_GENERATOR_TIMEOUT', duration(1)),
  };
  const requests = read('PLONKD_MAX_REQUESTS', integer(1)) ?? 64;
  const stallMs = read('PLONKD_STALL_TIMEOUT', duration(1)) ?? 30_000;
  const devices = read('PLONKD_DEVICES', deviceList);
  const allowNoKeys = read('PLONKD_ALLOW_NO_KEYS', flag) ?? false;
  const config: Config = {
    host: read('PLONKD_HOST', hostName) ?? '127.0.0.1',
    port: ownPort ?? read('PORT', integer(0, 65535)) ?? 8080,
    http2: read('PLONKD_HTTP2', flag) ?? false,
    allowedHosts: read('PLONKD_ALLOWED_HOSTS', listOf(hostPattern)) ?? [],
    corsOrigins: read('PLONKD_CORS_ORIGINS', listOf(origin)),
    zk: read('PLONKD_ZK', oneOf('on', 'always', 'request')) ?? 'on',
    role: read('PLONKD_ROLE', oneOf('all', 'api', 'worker')) ?? 'all',
    engine: {
      backend: read('PLONKD_BACKEND', oneOf('auto', 'cuda', 'cpu')) ?? 'auto',
      devices: devices === 'all' ? undefined : devices,
      deviceMemory: read('PLONKD_DEVICE_MEMORY', size(1)),
      hostCache: read('PLONKD_HOST_CACHE', size(0)),
      idleReleaseMs: read('PLONKD_IDLE_RELEASE', duration(0)),
      split: read('PLONKD_SPLIT', oneOf('auto', 'always', 'never')) ?? 'auto',
      lagrange: read('PLONKD_LAGRANGE', onOrOff),
      srs: read('PLONKD_SRS', path) ?? 'ignition',
      srsUrls: read('PLONKD_SRS_URL', listOf(httpUrl)),
      srsDir: read('PLONKD_SRS_DIR', path),
      srsStallMs: stallMs,
    },
    generators: (read('PLONKD_GENERATORS', onOrOff) ?? true) ? generators : undefined,
    dataDir: resolve(read('PLONKD_DATA_DIR', path) ?? '.plonkd'),
    s3Url: read('PLONKD_S3_URL', url('s3://BUCKET/PREFIX or http(s)://HOST/BUCKET/PREFIX', 's3:', 'http:', 'https:')),
    queue: (read('PLONKD_QUEUE', onOrOff) ?? true) ? queue : undefined,
    apiKeys: read('PLONKD_API_KEYS', listOf(key)) ?? [],
    tenants: read('PLONKD_TENANTS', listOf(namedKey)) ?? [],
    adminKey: read('PLONKD_ADMIN_KEY', key),
    allowDevSrs: read('PLONKD_ALLOW_DEV_SRS', flag) ?? false,
    preload: read('PLONKD_PRELOAD', listOf(path)) ?? [],
    limits: {
      uploadBytes: read('PLONKD_MAX_UPLOAD', size(1)) ?? LIMITS.uploadBytes,
      requests,
      streams: read('PLONKD_MAX_STREAMS', integer(1)) ?? 1024,
      scratchBytes: read('PLONKD_SCRATCH', size(1)),
      witnessMemory: read('PLONKD_WITNESS_MEMORY', size(1)) ?? Math.floor(hostMemory() / 2),
      keyRequests: read('PLONKD_KEY_MAX_REQUESTS', integer(1)) ?? requests,
      keyRequestsPerMinute: read('PLONKD_KEY_RATE', integer(1)),
      keyOpenJobs: read('PLONKD_KEY_MAX_JOBS', integer(1)) ?? 1000,
      keyStoredBytes: read('PLONKD_KEY_MAX_STORED', size(1)),
      deviceWaitMs: read('PLONKD_DEVICE_WAIT', duration(0)) ?? 120_000,
      jobWaitMs: read('PLONKD_JOB_WAIT', duration(1)) ?? 600_000,
      stallMs,
      uploadMs: read('PLONKD_UPLOAD_TIMEOUT', duration(1)) ?? 3_600_000,
      uploadExpiryMs: read('PLONKD_UPLOAD_EXPIRY', duration(1)) ?? 21_600_000,
    },
    shutdownGraceMs: read('PLONKD_SHUTDOWN_GRACE', duration(0)) ?? 25_000,
    logLevel: read('PLONKD_LOG_LEVEL', oneOf('debug', 'info', 'warn', 'error', 'silent')) ?? 'info',
    unknownSettings: [...unread],
  };
  assertConsistent(config, allowNoKeys);
  return config;
}

/** A repeated key or id would give one tenant another's data, and a name with two ids would split a tenant's. */
function assertDistinct(tenants: readonly NamedKey[], unnamedKeys: readonly string[]): void {
  for (const [index, { name, id, key }] of tenants.entries()) {
    const earlier = tenants.slice(0, index);
    if (unnamedKeys.includes(key) || earlier.some((other) => other.key === key)) {
      throw badSetting(`PLONKD_TENANTS gives ${name} a key that is listed twice, there or in PLONKD_API_KEYS.`);
    }
    const clash = earlier.find((other) => (other.name === name) !== (other.id === id));
    if (clash) {
      throw badSetting(
        `PLONKD_TENANTS has ${clash.name}=${clash.id} and ${name}=${id}. Give each name one id of its own.`,
      );
    }
  }
}

function assertConsistent(config: Config, allowNoKeys: boolean): void {
  const { role, host, queue, tenants, adminKey } = config;
  const apiKeys = [...config.apiKeys, ...tenants.map(({ key }) => key)];
  assertDistinct(tenants, config.apiKeys);
  if (role !== 'all' && !queue) {
    throw badSetting(`PLONKD_ROLE=${role} works through the queue. Unset PLONKD_QUEUE, or set PLONKD_ROLE=all.`);
  }
  if (role !== 'all' && !queue?.redisUrl) {
    throw badSetting(`PLONKD_ROLE=${role} needs a queue that other processes share. Set PLONKD_REDIS_URL.`);
  }
  if (adminKey && apiKeys.includes(adminKey)) {
    throw badSetting("PLONKD_ADMIN_KEY is also a tenant's key. It shows every job, so give it a value of its own.");
  }
  if (role !== 'worker' && apiKeys.length === 0 && !allowNoKeys && !isLoopback(host)) {
    throw badSetting(
      `PLONKD_HOST (${host}) is not loopback and there is no API key, so anyone could use the server. ` +
        'Set PLONKD_API_KEYS or PLONKD_TENANTS, or PLONKD_ALLOW_NO_KEYS=true.',
    );
  }
  assertSrsAllowed(config, role !== 'api' && config.engine.srs === 'dev');
}

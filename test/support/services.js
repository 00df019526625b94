// A real Valkey and a real S3 server (SeaweedFS), on loopback, for as long as a test runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inToolsFolder } from './fixtures.js';

const LOOPBACK = '127.0.0.1';
const installed = inToolsFolder('services/bin');

export const findProgram = (name) =>
  [...process.env.PATH.split(delimiter), installed].map((directory) => join(directory, name)).find(existsSync);

/** Options for a test that is skipped, with the reason, unless these programs are installed. */
export function needs(...programs) {
  const missing = programs.filter((name) => !findProgram(name));
  return { skip: missing.length > 0 && `needs ${missing.join(' and ')}, which the scripts in .ci/install.d install` };
}

/** Static credentials, and no look-up of any others. */
export const s3Environment = {
  AWS_ACCESS_KEY_ID: 'plonkd-test',
  AWS_SECRET_ACCESS_KEY: 'plonkd-test-secret',
  AWS_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
};

// For every test that starts a service or a server, and for their children.
process.env.AWS_EC2_METADATA_DISABLED = 'true';

const leftovers = { children: new Set(), paths: new Set() };
process.on('exit', () => {
  for (const child of leftovers.children) child.kill('SIGKILL');
  for (const path of leftovers.paths) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
});

/** Deleted when the process exits, which is after everything that writes to it has stopped. */
export function temporaryDirectory() {
  const path = mkdtempSync(join(tmpdir(), 'plonkd-test-'));
  leftovers.paths.add(path);
  return path;
}

/** Polls until `probe` gives something true, and gives that. */
export async function until(what, probe, timeoutMs = 90_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** Below the range that the kernel gives to outgoing connections, so that a port stays free across a restart. */
export async function freePorts(count) {
  const holders = [];
  while (holders.length < count) {
    const holder = createServer().listen(20_000 + Math.floor(Math.random() * 10_000), LOOPBACK);
    await once(holder, 'listening').then(
      () => holders.push(holder),
      () => {},
    );
  }
  const ports = holders.map((holder) => holder.address().port);
  await Promise.all(holders.map((holder) => once(holder.close(), 'close')));
  return ports;
}

export function launch(program, args, options) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  leftovers.children.add(child);
  const exited = once(child, 'close').finally(() => leftovers.children.delete(child));
  return {
    child,
    exited,
    output: () => output,
    until: (what, probe) =>
      until(what, () => {
        if (child.exitCode !== null) throw new Error(`${program} exited:\n${output.slice(-4000)}`);
        return probe(output);
      }),
    kill: (signal = 'SIGKILL') => (child.kill(signal), exited),
  };
}

/** With its append-only file, so `kill` and then `start` is a crash and a recovery. `wipe` loses the file. */
export async function startValkey(t) {
  const [port] = await freePorts(1);
  let directory = temporaryDirectory();
  let server;
  const valkey = {
    url: `redis://${LOOPBACK}:${port}`,
    async start() {
      const settings = { bind: LOOPBACK, port, dir: directory, appendonly: 'yes', save: '' };
      const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
      server = launch(findProgram('valkey-server'), args);
      await server.until('Valkey is ready', (output) => output.includes('Ready to accept connections'));
    },
    kill: () => server.kill(),
    directory: () => directory,
    wipe: () => void (directory = temporaryDirectory()),
  };
  t.teardown(valkey.kill);
  await valkey.start();
  return valkey;
}

const accepts = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, LOOPBACK, () => resolve(socket.destroy())).on('error', () => resolve(false));
  });

/** `url` is a value for PLONKD_S3_URL, and `client` the SDK's view of the same bucket. */
export async function startS3(t) {
  Object.assign(process.env, s3Environment);
  const directory = temporaryDirectory();
  const credentials = [{ accessKey: s3Environment.AWS_ACCESS_KEY_ID, secretKey: s3Environment.AWS_SECRET_ACCESS_KEY }];
  const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(join(directory, 's3.json'), JSON.stringify({ identities }));

  const ports = await freePorts(8);
  const parts = ['s3', 'master', 'volume', 'filer'];
  const settings = {
    dir: directory,
    ip: LOOPBACK,
    'ip.bind': LOOPBACK,
    ...Object.fromEntries(parts.map((part, index) => [`${part}.port`, ports[index]])),
    ...Object.fromEntries(parts.map((part, index) => [`${part}.port.grpc`, ports[index + 4]])),
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 2048,
    'volume.max': 32,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': join(directory, 'filer.sock'),
    s3: true,
    's3.config': join(directory, 's3.json'),
    's3.localSocket': join(directory, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const args = Object.entries(settings).map(([name, value]) => `-${name}=${value}`);
  const server = launch(findProgram('weed'), [`-logdir=${directory}`, 'server', ...args], { cwd: directory });
  parts.forEach((part, index) => leftovers.paths.add(`/tmp/seaweedfs-${part}-grpc-${ports[index + 4]}.sock`));
  t.teardown(() => server.kill());

  const { S3 } = await import('@aws-sdk/client-s3');
  const endpoint = `http://${LOOPBACK}:${ports[0]}`;
  const client = new S3({
    endpoint,
    forcePathStyle: true,
    maxAttempts: 1,
    requestChecksumCalculation: 'WHEN_REQUIRED',
  });
  t.teardown(() => client.destroy());
  const bucket = 'plonkd';
  const probe = () => client.putObject({ Bucket: bucket, Key: 'probe', Body: Buffer.alloc(4096) });
  await server.until('SeaweedFS listens', () => accepts(ports[0]));
  await server.until('SeaweedFS stores an object', async () => {
    await client.createBucket({ Bucket: bucket }).catch(() => {});
    return probe().catch(() => false);
  });
  // After its first write it holds up the others until it is 15 seconds old, and that must not fall inside a test.
  await sleep(200);
  await probe();
  return { url: `${endpoint}/${bucket}/data`, endpoint, bucket, client, pid: server.child.pid, kill: server.kill };
}

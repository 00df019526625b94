// The real server as a child process, for the circom benchmarks. Its memory and CPU time come from Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export interface Answer {
  readonly body: string;
  readonly headers: IncomingHttpHeaders;
  /** From the first byte sent to the last received. */
  readonly seconds: number;
}

export interface BenchServer {
  readonly url: string;
  post(path: string, file: string): Promise<Answer>;
  cpuSeconds(): number;
  peakRssBytes(): number;
  stop(): Promise<void>;
}

const TICKS_PER_SECOND = 100;

/** User and system time of a process's own threads, or of the children that it has waited for. */
export function cpuSecondsOf(pid: number, whose: 'own' | 'children' = 'own'): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
  const first = whose === 'own' ? 11 : 13;
  return (Number(fields[first]) + Number(fields[first + 1])) / TICKS_PER_SECOND;
}

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function post(url: string, file: string): Promise<Answer> {
  const started = performance.now();
  const headers = { 'content-type': 'application/octet-stream', 'content-length': statSync(file).size };
  const outgoing = createReadStream(file, { highWaterMark: 2 ** 20 }).pipe(request(url, { method: 'POST', headers }));
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode! >= 300) throw new Error(`${url} answered ${response.statusCode}: ${body}`);
  return { body, headers: response.headers, seconds: (performance.now() - started) / 1000 };
}

/** Starts a server on loopback with this process's environment and `settings`, and waits until it is ready. */
export async function startServer(dataDir: string, settings: Record<string, string> = {}): Promise<BenchServer> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    PLONKD_LOG_LEVEL: 'warn',
    PLONKD_QUEUE: 'off',
    ...process.env,
    ...settings,
    PLONKD_HOST: '127.0.0.1',
    PLONKD_PORT: String(port),
    PLONKD_API_KEYS: '',
    PLONKD_DATA_DIR: dataDir,
  };
  const script = fileURLToPath(new URL('../start.cjs', import.meta.url));
  const child = spawn(process.execPath, [script], { env, stdio: ['ignore', 2, 2] });
  const exited = once(child, 'exit');
  while (!(await fetch(`${url}/readyz`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error('The server ended before it was ready.');
    await setTimeout(100);
  }
  return {
    url,
    post: (path, file) => post(url + path, file),
    cpuSeconds: () => cpuSecondsOf(child.pid!),
    peakRssBytes: () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]),
    async stop() {
      child.kill();
      await exited;
    },
  };
}

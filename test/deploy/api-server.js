// A real kube-apiserver and its etcd on loopback, with no node behind them.
import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { until } from '../support/server.js';

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function startApiServer(t, toolPath) {
  const folder = mkdtempSync(join(tmpdir(), 'plonkd-kube-'));
  const children = [];
  let log = '';
  t.teardown(async () => {
    await Promise.all(children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  });
  function launch(name, flags) {
    const options = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(toolPath(name), options, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
    children.push(child);
  }

  const [clientPort, peerPort, port] = await freePorts(3);
  const [etcd, peer] = [clientPort, peerPort].map((number) => `http://127.0.0.1:${number}`);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, 'signing.pem'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},test,1,system:masters\n`);
  launch('etcd', {
    'data-dir': 'etcd',
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
    'unsafe-no-fsync': true,
    'log-level': 'error',
  });
  launch('kube-apiserver', {
    'etcd-servers': etcd,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.0.0.0/24',
    'cert-dir': 'certificates',
    'token-auth-file': 'tokens.csv',
    'service-account-issuer': `https://127.0.0.1:${port}`,
    'service-account-key-file': 'signing.pem',
    'service-account-signing-key-file': 'signing.pem',
  });

  async function call(path, body) {
    const outgoing = request(`https://127.0.0.1:${port}${path}`, {
      method: body ? 'POST' : 'GET',
      ca: readFileSync(join(folder, 'certificates/apiserver.crt')),
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      agent: false,
    });
    const [answer] = await once(outgoing.end(body && JSON.stringify(body)), 'response');
    return { status: answer.statusCode, warning: answer.headers.warning, body: await text(answer) };
  }

  await until(async () => {
    if (children.some((child) => child.exitCode !== null)) throw new Error(`The API server stopped:\n${log}`);
    return (await call('/readyz').catch(() => undefined))?.status === 200;
  });

  /** Where to post `object`, or undefined if the server doesn't know its kind. */
  async function collection({ apiVersion, kind, metadata }) {
    const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { status, body } = await call(group);
    const resources = status === 200 ? JSON.parse(body).resources : [];
    const resource = resources.find((entry) => entry.kind === kind && !entry.name.includes('/'));
    return resource && `${group}${resource.namespaced ? `/namespaces/${metadata.namespace}` : ''}/${resource.name}`;
  }

  return {
    knows: async (object) => Boolean(await collection(object)),
    create: async (object) => call(await collection(object), object),
    dryRun: async (object) => call(`${await collection(object)}?dryRun=All&fieldValidation=Strict`, object),
  };
}

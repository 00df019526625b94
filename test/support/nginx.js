// A real nginx on loopback with a serverless platform's limits, and a way to cut a connection to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { inToolsFolder } from './fixtures.js';
import { tempDir, until } from './server.js';

export const BODY_LIMIT = 30_000_000;

const nginx = inToolsFolder('nginx/sbin/nginx');
export const needsNginx = {
  skip: process.env.CI || existsSync(nginx) ? false : 'needs nginx: run .ci/install.d/nginx.sh',
};

const configuration = (folder, upstream, bodyLimit) => `
  daemon off;
  master_process off;
  user ${userInfo().username};
  pid ${folder}/pid;
  events {}
  http {
    log_format plain '$request_method $uri $status';
    access_log ${folder}/requests plain;
    ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder}/${name};`).join('\n')}
    client_max_body_size ${bodyLimit};
    client_body_timeout 60s;
    proxy_send_timeout 60s;
    proxy_read_timeout 60s;
    proxy_http_version 1.1;
    proxy_request_buffering off;
    server {
      listen unix:${folder}/socket;
      location / { proxy_pass ${upstream}; }
    }
  }`;

/**
 * Gives the proxy's `url`, and:
 * - `cutAfter(bytes, method)`, which breaks the connection once, when that much of such requests has passed;
 * - `cuts`, how often that has happened;
 * - `requests()`, nginx's log as lines such as `POST /v1/circuits 413`.
 */
export async function startNginx(t, upstream, { bodyLimit = BODY_LIMIT } = {}) {
  const folder = tempDir();
  writeFileSync(join(folder, 'nginx.conf'), configuration(folder, upstream, bodyLimit));
  const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'errors'], { stdio: 'inherit' });
  const exited = once(child, 'close');
  t.teardown(() => (child.kill('SIGKILL'), exited));
  await until(() => {
    if (child.exitCode !== null) throw new Error(readFileSync(join(folder, 'errors'), 'utf8'));
    return existsSync(join(folder, 'socket'));
  });

  let cut;
  const proxy = {
    cuts: 0,
    cutAfter: (bytes, method = 'PATCH') => void (cut = { bytes, method }),
    requests: () => readFileSync(join(folder, 'requests'), 'utf8').trim().split('\n'),
  };
  const relay = createServer((outer) => {
    const inner = connect(join(folder, 'socket'));
    const drop = () => [outer, inner].forEach((socket) => socket.destroy());
    let method;
    outer.on('error', drop).on('close', drop).pipe(inner);
    inner.on('error', drop).pipe(outer);
    outer.on('data', (chunk) => {
      method = /^([A-Z]+) \/v1\//.exec(chunk.toString('latin1', 0, 16))?.[1] ?? method;
      if (!cut || method !== cut.method || (cut.bytes -= chunk.length) > 0) return;
      cut = undefined;
      proxy.cuts++;
      drop();
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void relay.close());
  return Object.assign(proxy, { url: `http://127.0.0.1:${relay.address().port}` });
}

/** The same `.plka` file with a section that readers skip: too large for the proxy, and as cheap to prove. */
export function oversized(plka, fillerBytes = 2 ** 25) {
  const filler = Buffer.alloc(16 + fillerBytes, 'filler');
  filler.write('fill\0\0\0\0', 'latin1');
  filler.writeBigUInt64LE(BigInt(fillerBytes), 8);
  const file = Buffer.concat([plka, filler]);
  file.writeUInt32LE(file.readUInt32LE(8) + 1, 8);
  return file;
}

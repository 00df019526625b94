import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { G1_GENERATOR, G2_GENERATOR, g1Combine, g2Multiply } from '../../dist/bn254/curve.js';
import { vectorFile } from '../support/fixtures.js';
import { edited, fileOf, sectionsOf } from '../support/plka.js';
import { filesUnder, form, tempDir } from '../support/server.js';

export const ASYNC = { prefer: 'respond-async' };
export const TUS = { 'tus-resumable': '1.0.0' };
export const PART = { ...TUS, 'content-type': 'application/offset+octet-stream' };

export function vector(name) {
  const file = (base) => vectorFile(name, base);
  return {
    circuit: file('circuit.plka'),
    witness: file('witness.plka'),
    witness2: file('witness-2.plka'),
    vk: file('vk.bin'),
    proof: file('proof.bin'),
    proof2: file('proof-2.bin'),
  };
}

export const full = { ...vector('full'), assembly: vectorFile('full', 'assembly.plka') };

/** `full` with its public input changed. */
export const wrongWitness = edited(full.witness, 'VALS', (values) => (values[0] ^= 1));

/** `full` with more variables, which no row uses: a larger upload, and the same key and proof. */
export function withSpareVariables(count) {
  const [[, values]] = sectionsOf(full.witness);
  return {
    circuit: edited(full.circuit, 'HEAD', (head) => head.writeUInt32LE(head.readUInt32LE(12) + count, 12)),
    witness: fileOf([['VALS', Buffer.concat([values, Buffer.alloc(32 * count)])]]),
  };
}

/** A form as the bytes and the headers that would be sent. */
export async function encodedForm(parts) {
  const encoded = new Response(form(parts));
  return {
    bytes: Buffer.from(await encoded.arrayBuffer()),
    headers: { 'content-type': encoded.headers.get('content-type') },
  };
}

/** Registers a circuit, and gives its path. */
export async function register(api, circuit) {
  const answer = await api.post('/v1/circuits', circuit);
  if (!answer.json.id) throw new Error(answer.text);
  return answer.headers.location;
}

export const createUpload = (api, length, headers) =>
  api.post('/v1/uploads', undefined, { ...TUS, 'upload-length': length, ...headers });

export const patchUpload = (api, location, offset, bytes, headers) =>
  api.request('PATCH', location, bytes, { ...PART, 'upload-offset': offset, ...headers });

export const offsetOf = async (api, location) =>
  Number((await api.request('HEAD', location, undefined, TUS)).headers['upload-offset']);

/** Sends a file as a resumable upload of one part, and gives its id. */
export async function tusUpload(api, bytes) {
  const headers = { ...PART, 'upload-length': bytes.length };
  return (await api.post('/v1/uploads', bytes, headers)).headers.location.split('/').at(-1);
}

/** Takes the device of a server in this process, so that its proofs wait. Gives the function that lets go. */
export const holdDevice = ({ engine }) => engine.devices[0].acquire();

/** Asserts a whole problem+json answer. */
export function isProblem(t, answer, status, code, more = {}) {
  const { headers, json } = answer;
  t.match(
    { status: answer.status, type: headers['content-type'], id: headers['x-request-id'], json },
    {
      status,
      type: /^application\/problem\+json$/,
      id: /./,
      json: { status, code: RegExp(`^${code}$`), title: /./, detail: /./, ...more },
    },
    `${status} ${code}: ${json?.detail}`,
  );
  if (status === 429 || status === 503) t.match(headers['retry-after'], /^[1-9]\d*$/);
}

/** Temporary uploads: the numbered files of `tmp/`. The store's drafts, which come and go at any time, have a suffix. */
export const tempFiles = ({ dataDir }) => filesUnder(join(dataDir, 'tmp')).filter((path) => /\/\d+$/.test(path));

/** A request on a socket of its own, whose body the test writes. `answer` is the first that is not a 100. */
export async function openRequest(url, path, headers, method = 'POST') {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port, allowHalfOpen: true });
  await once(socket, 'connect');
  let received = Buffer.alloc(0);
  const request = { socket, continued: false };
  request.answer = new Promise((resolve, reject) => {
    socket.on('error', reject).on('end', () => reject(new Error('The server closed with no answer')));
    socket.on('data', (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.toString('latin1', 0, 12) === 'HTTP/1.1 100') {
        request.continued = true;
        received = received.subarray(received.indexOf('\r\n\r\n') + 4);
      }
      const split = received.indexOf('\r\n\r\n');
      if (split < 0) return;
      const [first, ...lines] = received.toString('latin1', 0, split).split('\r\n');
      const fields = Object.fromEntries(
        lines.map((line) => line.split(/: (.*)/, 2)).map(([k, v]) => [k.toLowerCase(), v]),
      );
      const bytes = received.subarray(split + 4);
      if (bytes.length < Number(fields['content-length'])) return;
      const json = /json/.test(fields['content-type']) ? JSON.parse(bytes) : undefined;
      resolve({ status: Number(first.split(' ')[1]), headers: fields, bytes, json });
    });
  });
  request.answer.catch(() => {});
  /** Resolves once the bytes have left. */
  request.write = (bytes) =>
    new Promise((resolve, reject) => socket.write(bytes, (error) => (error ? reject(error) : resolve())));
  const lines = Object.entries({ host: hostname, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  await request.write(`${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`);
  return request;
}

/** The answer on a stream of HTTP/2, in the form of `openRequest`'s. */
export async function http2Answer(stream) {
  const [headers] = await once(stream, 'response');
  const bytes = await buffer(stream);
  return {
    status: headers[':status'],
    headers,
    bytes,
    json: /json/.test(headers['content-type']) && JSON.parse(bytes),
  };
}

/** An upload that has sent its first bytes; `finish` sends the rest and gives the answer. */
export async function startUpload(url, path, body, sent, headers = {}) {
  const request = await openRequest(url, path, { 'content-length': body.length, ...headers });
  await request.write(body.subarray(0, sent));
  const finish = () => request.write(body.subarray(sent)).then(() => request.answer);
  return { ...request, finish };
}

/** Writes a bellman `.key` file for this τ, and gives its path. */
export function srsFile(tau, points) {
  const words = (...values) => values.map((value) => Buffer.from(value.toString(16).padStart(64, '0'), 'hex'));
  const count = (value) => words(value)[0].subarray(24);
  const powers = [G1_GENERATOR];
  while (powers.length < points) powers.push(g1Combine([[tau, powers.at(-1)]]));
  const g1 = powers.flatMap(({ x, y }) => words(x, y));
  const g2 = [G2_GENERATOR, g2Multiply(G2_GENERATOR, tau)].flatMap(({ x, y }) => words(x.c1, x.c0, y.c1, y.c0));
  const path = join(tempDir(), 'srs.key');
  writeFileSync(path, Buffer.concat([count(points), ...g1, count(2), ...g2]));
  return path;
}

import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { inToolsFolder, root, vectorFile, vectorPath } from '../support/fixtures.js';
import { startServer } from '../support/server.js';

const target = inToolsFolder('rust-target');
const example = (name) => join(target, 'ci/examples', name);

if (!process.env.CI && (spawnSync('cargo', ['--version']).status !== 0 || !existsSync(example('sha256')))) {
  t.plan(0, 'needs cargo and the built examples: run .ci/install.d/rust.sh');
  process.exit(0);
}

t.setTimeout(600_000);
const KEY = 'k'.repeat(32);
const folder = t.testdir();

function run(program, args, env) {
  const options = { cwd: join(root, 'clients/rust'), env: { ...process.env, PLONKD_API_KEY: KEY, ...env } };
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })),
  );
}

let proofs = 0;
/** Runs the `prove` example on a vector's files, or on others in their place. */
async function prove(url, vector, { circuit, witness, flags = [], env } = {}) {
  const output = join(folder, `proof-${proofs++}.bin`);
  const files = [circuit ?? vectorPath(vector, 'circuit.plka'), witness ?? vectorPath(vector, 'witness.plka')];
  const result = await run(example('prove'), [url, ...files, output, ...flags], env);
  return { ...result, proof: existsSync(output) ? readFileSync(output) : undefined };
}

/** Stands between the client and the server. `interfere` returns true when it has dealt with a request itself. */
async function startProxy(t, url, interfere) {
  const proxy = createServer((incoming, answer) => {
    const forward = (onAnswer) =>
      incoming.pipe(request(url + incoming.url, { method: incoming.method, headers: incoming.headers }, onAnswer));
    if (interfere(incoming, answer, forward)) return;
    forward((upstream) => upstream.pipe(answer.writeHead(upstream.statusCode, upstream.headers)));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

function refuse(answer, status, retryAfter) {
  answer.writeHead(status, { 'content-type': 'application/problem+json', 'retry-after': retryAfter });
  return answer.end(JSON.stringify({ status, code: 'busy', detail: 'No room.' }));
}

// This also brings the examples up to date.
const build = await run(join(root, '.ci/install.d/rust.sh'), []);
if (build.code !== 0) throw new Error(build.stderr);

const { url } = await startServer(t, { PLONKD_QUEUE: 'on', PLONKD_API_KEYS: KEY });

await t.test("the exporter's own tests pass", async (t) => {
  const flags = ['--locked', '--profile', 'ci', '--no-default-features', '--test', 'export'];
  const { code, stdout, stderr } = await run('cargo', ['test', ...flags], { CARGO_TARGET_DIR: target });
  t.equal(code, 0, 'cargo test', { stdout, stderr });
  t.match(stdout, /test result: ok\. [1-9]\d* passed/);
});

await t.test("SHA-256 from Rust gets bellman's key and proof", async (t) => {
  const message = 'from Rust, through the server';
  const args = [folder, '--message', message, '--bellman', '--server', url];
  const { code, stdout, stderr } = await run(example('sha256'), args);
  t.equal(code, 0, 'the example runs', { stderr });
  t.match(stdout, "bellman's verifier accepts the server's proof");

  const read = (name) => readFileSync(join(folder, name));
  t.same(read('server-vk.bin'), read('vk.bin'), 'the key');
  t.same(read('server-proof.bin'), read('proof.bin'), 'the proof');
  const inputs = Array.from({ length: 8 }, (_, word) =>
    read('server-proof.bin')
      .subarray(44 + 32 * word)
      .subarray(0, 4),
  );
  t.same(Buffer.concat(inputs), createHash('sha256').update(message).digest(), 'its public inputs are the digest');
});

for (const { manner, vector, flags } of [
  { manner: 'synchronously', vector: 'full', flags: [] },
  { manner: 'as a job', vector: 'lookup', flags: ['--job'] },
]) {
  await t.test(`proves ${manner}`, async (t) => {
    const first = await prove(url, vector, { flags });
    t.same(first.proof, vectorFile(vector, 'proof.bin'), 'the reference bytes', { stderr: first.stderr });
    for (const name of ['circuit', 'witness']) {
      const size = vectorFile(vector, `${name}.plka`).length;
      t.match(first.stdout, `${name}: ${size} of ${size} bytes`, `the ${name}'s progress`);
    }
    t.equal(/job \S+: succeeded, 100%/.test(first.stdout), flags.includes('--job'), "a job's progress");

    const files = { circuit: vectorPath(vector, 'assembly.plka'), witness: vectorPath(vector, 'witness-2.plka') };
    const second = await prove(url, vector, { ...files, flags });
    t.same(second.proof, vectorFile(vector, 'proof-2.bin'), 'a second witness');
    t.notMatch(second.stdout, 'circuit:', 'a known circuit is not sent again, even inside an assembly');

    const broken = Buffer.from(vectorFile(vector, 'witness.plka'));
    broken[broken.length - 32] ^= 1;
    const witness = join(folder, `broken-${vector}.plka`);
    writeFileSync(witness, broken);
    const id = createHash('sha256').update(vectorFile(vector, 'circuit.plka').subarray(16)).digest('hex');
    const headers = { authorization: `Bearer ${KEY}` };
    const problem = await (
      await fetch(`${url}/v1/circuits/${id}/proofs`, { method: 'POST', headers, body: broken })
    ).json();
    const { stderr } = await prove(url, vector, { witness, flags });
    t.equal(stderr, `The witness breaks the ${problem.gate} gate of row ${problem.row}.\n`, 'a typed error');
  });
}

await t.test('429, 503 and a lost answer are retried, and make one job', async (t) => {
  const keys = [];
  let lostJob;
  const proxy = await startProxy(t, url, (incoming, answer, forward) => {
    if (!incoming.url.endsWith('/proofs')) return false;
    const attempt = keys.push(incoming.headers['idempotency-key']);
    if (attempt <= 2) return refuse(answer, [429, 503][attempt - 1], '0');
    if (attempt > 3) return false;
    return forward(async (upstream) => {
      lostJob = JSON.parse(await text(upstream)).id;
      answer.destroy();
    });
  });
  const { proof, stdout } = await prove(proxy, 'rescue', { flags: ['--job'] });
  t.same(proof, vectorFile('rescue', 'proof.bin'));
  t.same(keys, Array(4).fill(keys[0]), 'four attempts with one idempotency key');
  t.match(stdout, `job ${lostJob}: succeeded`, 'the job is the one whose answer was lost');
});

await t.test('failures name their cause', async (t) => {
  const failure = async (...args) => (await prove(...args)).stderr;
  const busy = await startProxy(t, url, (_, answer) => refuse(answer, 503, '3600'));
  t.match(await failure(busy, 'full'), /^Try again later\. No room\./, 'a Retry-After past the time for retries');
  const page = await startProxy(t, url, (_, answer) => answer.setHeader('content-type', 'text/html').end('<p>Hello'));
  t.match(await failure(page, 'full'), /text\/html, not JSON.*plonkd server/, 'another kind of server');
  const gone = await startProxy(t, url, (_, answer) => answer.destroy());
  t.match(await failure(gone, 'full', { flags: ['--retry-seconds', '0'] }), `No answer from ${gone}`);

  t.match(await failure('localhost:8080', 'full'), "not a server's URL");
  t.match(await failure(url, 'full', { env: { PLONKD_API_KEY: 'wrong' } }), 'HTTP 401');
  t.match(await failure(url, 'full', { witness: join(folder, 'absent.plka') }), /absent\.plka: No such file/);
  t.match(await failure(url, 'full', { witness: vectorPath('no-inputs', 'witness.plka') }), 'HTTP 422');

  // Far more than the socket's buffers, so the refusal comes while the client is still sending.
  const large = join(folder, 'large.plka');
  writeFileSync(large, Buffer.alloc(64 << 20, 1));
  t.match(await failure(url, 'full', { witness: large }), 'HTTP 400', 'a refusal in the middle of an upload');
});

import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { inToolsFolder, root } from '../support/fixtures.js';
import { startServer, tempDir } from '../support/server.js';
import { ASYNC, full, register, wrongWitness } from './support.js';

const program = inToolsFolder('schemathesis/bin/schemathesis');
const skip = !existsSync(program) && 'needs Schemathesis, which .ci/install.d/schemathesis.sh installs';

const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
  'unsupported_method',
];

/** Random ids and bytes never get past a 404 or a 400, so every other request gets real ones. */
const HOOKS = `
import itertools, json, os
import schemathesis

real = json.loads(os.environ["REAL_INPUT"])
turns = {}
schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")

@schemathesis.hook
def before_call(context, case, kwargs):
    label = case.operation.label
    turn = next(turns.setdefault(label, itertools.count()))
    if turn % 2:
        return
    pick = lambda choices: choices[turn // 2 % len(choices)]
    if case.path_parameters and label != "DELETE /v1/circuits/{id}":
        case.path_parameters["id"] = pick(real["jobs"] if "/jobs/" in label else real["circuits"])
    if "/uploads" in label:
        case.headers = {**(case.headers or {}), "Tus-Resumable": "1.0.0"}
    if label in real["bodies"]:
        case.query = {name: value for name, value in (case.query or {}).items() if name in ("format", "priority", "zk")}
        case.media_type = "application/octet-stream"
        case.body = bytes.fromhex(pick(real["bodies"][label]))
        if turn % 3 == 0:
            case.headers = {"Prefer": "respond-async"}
`;

t.test('Schemathesis finds no 5xx and no answer outside openapi.yaml', { skip }, async (t) => {
  const server = await startServer(t, { PLONKD_QUEUE: 'on', PLONKD_API_KEYS: 'key' });
  const api = server.as('key');
  const path = await register(api, full.circuit);
  const hex = (...files) => files.map((file) => file.toString('hex'));
  const orders = [
    [`${path}/proofs`, full.witness],
    [`${path}/proofs`, wrongWitness],
    [`${path}/check`, wrongWitness],
    ['/v1/circuits', full.circuit],
  ];
  const jobs = [];
  for (const [route, body] of orders) jobs.push((await api.post(route, body, ASYNC)).json.id);
  for (const id of jobs) await api.get(`/v1/jobs/${id}?wait=120`);
  const bodies = {
    'POST /v1/prove': hex(full.assembly),
    'POST /v1/circuits': hex(full.circuit),
    'POST /v1/circuits/{id}/proofs': hex(full.witness, wrongWitness),
    'POST /v1/circuits/{id}/check': hex(full.witness, wrongWitness),
  };

  const cwd = tempDir();
  writeFileSync(join(cwd, 'hooks.py'), HOOKS);
  const real = JSON.stringify({ circuits: [path.slice(-64)], jobs, bodies });
  const env = { ...process.env, SCHEMATHESIS_HOOKS: 'hooks', REAL_INPUT: real, NO_PROXY: '127.0.0.1' };
  const args = ['run', join(root, 'openapi.yaml'), '--url', server.url, '--header', 'Authorization: Bearer key'];
  args.push('--checks', CHECKS.join(), '--phases', 'examples,coverage,fuzzing', '--seed', '1', '--max-examples', '10');
  args.push(
    '--generation-database',
    'none',
    '--suppress-health-check',
    'all',
    '--request-timeout',
    '120',
    '--no-color',
  );
  const { error, stdout } = await new Promise((resolve) => {
    execFile(program, args, { cwd, env }, (error, stdout, stderr) => resolve({ error, stdout: stdout + stderr }));
  });
  t.equal(error, null, 'it passed', { stdout });
  t.comment(/\d+ generated.*/.exec(stdout)?.[0]);
  for (const status of [200, 202, 400, 404, 405, 422]) {
    t.ok(server.logs.filter((line) => line.status === status).length > orders.length, `it saw ${status}`);
  }
});

// The JSON that the API answers with. views.ts makes it, and Fastify writes it by these schemas.
import { STAGES } from '../../engine/types.js';
import type { Schema } from './types.js';

const described =
  (schema: Schema) =>
  (description?: string): Schema => ({ ...schema, description });
const text = described({ type: 'string' });
const flag = described({ type: 'boolean' });
const count = described({ type: 'integer', minimum: 0 });
const bytes = described({ type: 'integer', format: 'int64', minimum: 0 });
const amount = described({ type: 'number', minimum: 0 });
const time = described({ type: 'string', format: 'date-time' });
const choice = (values: readonly string[], description?: string): Schema => ({
  type: 'string',
  enum: values,
  description,
});
const list = (items: Schema, description?: string): Schema => ({ type: 'array', items, description });
export const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });

/** A field whose name ends in `?` is optional. */
function object(description: string, fields: Record<string, Schema>, example?: object): Schema {
  const required = Object.keys(fields).filter((name) => !name.endsWith('?'));
  const properties = Object.fromEntries(
    Object.entries(fields).map(([name, schema]) => [name.replace('?', ''), schema]),
  );
  return { type: 'object', description, required: required.length > 0 ? required : undefined, properties, example };
}

/** Any other object loses, on its way out, the fields that it does not list. */
const extensible = (schema: Schema): Schema => ({ ...schema, additionalProperties: true });

export const EXAMPLE_CIRCUIT_ID = '5f0c2a9d41e87b63c0d9a1f4e2b87c35d6a0941be7f3c8152d4e6a79b0c1f382';
export const EXAMPLE_JOB_ID = '0199c82e5b7a4f1d9e3c6a2b8d7f4e10';

const LIMBS = 'A field element is four u64 limbs, least significant first. A parser that reads doubles corrupts them.';
const words = (description: string): Schema => list({ type: 'string', pattern: '^0x[0-9a-f]{64}$' }, description);
const next = text('The `after` of the next page; absent on the last.');
const constraint = count('For a circom circuit, the number of the R1CS constraint, from 0.');
const srsFields = {
  fingerprint: text('The same for an SRS and any trimmed copy of it.'),
  insecure: flag('True for the development SRS, on which anyone can forge proofs.'),
};

export const SCHEMAS: Readonly<Record<string, Schema>> = {
  Problem: extensible(
    object(
      'An error, as in RFC 9457. Some codes add fields of their own.',
      {
        title: text('The name of the HTTP status.'),
        status: count(),
        code: text('Stable: the field to branch on.'),
        detail: text('The cause and the cure.'),
        'row?': count('With `unsatisfied`: the first failing row.'),
        'gate?': ref('Gate'),
        'constraint?': constraint,
        'section?': text('With `malformed`: the section of the file that is at fault.'),
        'limit?': bytes('The limit that the request passed.'),
      },
      {
        title: 'Unprocessable Entity',
        status: 422,
        code: 'unsatisfied',
        detail: 'The witness does not satisfy the main gate at row 7.',
        row: 7,
        gate: 'main',
      },
    ),
  ),
  Gate: choice(['main', 'rescue', 'lookup'], 'The gate that a row fails.'),
  Srs: object('The SRS that a key was made on.', srsFields),
  MemoryNeed: object('Bytes on one device.', {
    least: bytes('The least budget that can prove the circuit.'),
    best: bytes('The budget past which it gets no faster.'),
  }),
  CircomSource: object('The `.r1cs` file that a circuit was compiled from.', {
    compiler: count('The version of the compiler that made its rows. An upgrade leaves a stored circuit as it is.'),
    constraints: count(),
    wires: count('The values in a witness, with the constant 1.'),
    outputs: count('They come first among the public inputs of a proof.'),
    publicInputs: count(),
    warning: text('Says that its proofs are not zero-knowledge.'),
  }),
  Circuit: object(
    'A stored circuit.',
    {
      id: text('A hash of its content, the same on every server.'),
      logN: count('The domain has 2^logN rows.'),
      rows: count('The rows in use.'),
      inputs: count('Public inputs.'),
      auxVariables: count(),
      mainGate: choice(['selector-optimized', 'plain']),
      rescue: flag('Whether it has the Rescue gate.'),
      lookupRows: count(),
      tables: count(),
      tableRows: count(),
      bytes: bytes('What it takes in the store.'),
      memory: ref('MemoryNeed'),
      srs: ref('Srs'),
      stale: flag('True if the prover now has another SRS. Upload the circuit again to get a key on that one.'),
      zeroKnowledge: flag('False: a proof may reveal facts about its witness.'),
      'circom?': ref('CircomSource'),
      createdAt: time(),
    },
    {
      id: EXAMPLE_CIRCUIT_ID,
      logN: 5,
      rows: 24,
      inputs: 1,
      auxVariables: 44,
      mainGate: 'selector-optimized',
      rescue: true,
      lookupRows: 6,
      tables: 2,
      tableRows: 20,
      bytes: 4080,
      memory: { least: 1048576, best: 2097152 },
      srs: { fingerprint: '8c1d5e7a90b34f26', insecure: true },
      stale: false,
      zeroKnowledge: false,
      createdAt: '2026-01-15T09:30:00.000Z',
    },
  ),
  CircuitPage: object('Circuits in order of id.', { circuits: list(ref('Circuit')), 'next?': next }),
  RowFailure: object('A row that the witness fails.', { row: count(), gate: ref('Gate'), 'constraint?': constraint }),
  CheckResult: object(
    'Whether a witness satisfies a circuit.',
    {
      satisfied: flag(),
      failures: list(ref('RowFailure'), 'The first 100 at most.'),
      failingRows: count('How many in all.'),
    },
    { satisfied: false, failures: [{ row: 7, gate: 'main' }], failingRows: 1 },
  ),
  Verdict: object(
    'Whether a proof holds under a key.',
    { valid: flag(), 'reason?': text('Why it does not.') },
    { valid: true },
  ),
  ProofJson: object(`A proof in bellman's serde JSON, with all of its fields. ${LIMBS}`, {
    n: count('The size of the domain, less 1.'),
    inputs: list(list({ type: 'integer', minimum: 0 })),
  }),
  KeyJson: object(`A verification key in bellman's serde JSON, with all of its fields. ${LIMBS}`, {
    n: count('The size of the domain, less 1.'),
    num_inputs: count(),
  }),
  Calldata: object("The arguments of the Solidity verifier's `verify`.", {
    inputs: words('The public inputs.'),
    proof: words('44 words with the Rescue gate and lookups. Other circuits leave out what they lack.'),
  }),
  Stage: choice(STAGES, 'What a running job is doing.'),
  Timings: object('Milliseconds by stage.', {
    'upload?': amount('Reading the input, with the compiling of an `.r1cs` file and the deriving of a circom witness.'),
    ...Object.fromEntries(STAGES.map((stage) => [`${stage}?`, amount()])),
    'prove?': amount('The proving time: the sum of `witness` to `openings`.'),
  }),
  Job: object(
    'Work that was asked for with `Prefer: respond-async`.',
    {
      id: text(),
      kind: choice(['prove', 'register', 'check']),
      circuitId: text(),
      state: choice(['queued', 'running', 'succeeded', 'failed', 'cancelled']),
      'stage?': ref('Stage'),
      progress: { type: 'number', minimum: 0, maximum: 1 },
      timings: ref('Timings'),
      priority: count(),
      attempts: count('How many times a worker has started it.'),
      createdAt: time(),
      'startedAt?': time(),
      'endedAt?': time(),
      'expiresAt?': time('When the job and its proof are deleted.'),
      'circuit?': ref('Circuit'),
      'check?': ref('CheckResult'),
      'error?': ref('Problem'),
    },
    {
      id: EXAMPLE_JOB_ID,
      kind: 'prove',
      circuitId: EXAMPLE_CIRCUIT_ID,
      state: 'queued',
      progress: 0,
      timings: {},
      priority: 5,
      attempts: 0,
      createdAt: '2026-01-15T09:30:00.000Z',
    },
  ),
  JobPage: object('Jobs, newest first.', { jobs: list(ref('Job')), 'next?': next }),
  Device: object('One context on a device. Memory is in bytes.', {
    index: count(),
    name: text(),
    totalMemory: bytes(),
    budget: bytes('What the context may use.'),
    usedMemory: bytes(),
    peakMemory: bytes(),
    busy: flag(),
  }),
  ServerSrs: object("The prover's SRS.", {
    points: count('It serves circuits of up to this many rows.'),
    ...srsFields,
  }),
  Limits: object('Those that start with `key` apply to each API key, and are absent where there is none.', {
    maxLogN: count(),
    uploadBytes: bytes('One request, after inflating.'),
    witnessBytes: bytes(),
    verifyFileBytes: bytes('A key or a proof sent to be verified.'),
    sections: count(),
    tables: count(),
    tableRows: count(),
    variables: count(),
    coefficients: count(),
    requests: count('In progress at once.'),
    keyRequests: count(),
    'keyRequestsPerMinute?': count(),
    keyOpenJobs: count(),
    'keyStoredBytes?': bytes(),
  }),
  Info: object('In the `api` role, `backend`, `devices` and `srs` are those of the worker that started last, if any.', {
    version: text(),
    role: choice(['all', 'api']),
    queue: choice(['embedded', 'redis', 'off']),
    'backend?': choice(['cuda', 'cpu']),
    devices: list(ref('Device')),
    'srs?': ref('ServerSrs'),
    limits: ref('Limits'),
    warnings: list(text()),
  }),
  Health: object('A probe that passed.', { status: choice(['ok']) }, { status: 'ok' }),
};

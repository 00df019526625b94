// ZKsync OS's SNARK wrapper, from its circuit and its first values to the witness that its synthesis makes.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import t from 'tap';
import { HostCircuit } from '../../dist/circuit/host-circuit.js';
import { fileHeader, sectionHeader } from '../../dist/formats/plka/writer.js';
import { HostBuffer } from '../../dist/gpu/host-buffer.js';
import { SolverPlan } from '../../dist/solver/index.js';
import { needsRealData, realPath } from '../support/fixtures.js';
import { collect } from '../support/plka.js';
import { slow } from '../support/slow.js';
import { entriesOf, pool } from '../support/solver.js';

const unpacked = (name) => spawn('xz', ['-dc', realPath(`wrapper/${name}.xz`)]).stdout;

t.setTimeout(300_000);
t.test('the real wrapper', { skip: needsRealData.skip || slow.skip }, async (t) => {
  const circuit = await HostCircuit.read('wrapper', unpacked('circuit.plka'), pool);
  const plan = await SolverPlan.make(circuit);
  circuit.free();
  t.ok(plan.given.length <= 40_000, `${plan.given.length} variables are given`);
  t.ok(plan.given.at(-1) <= 1_000_000, `the last is ${plan.given.at(-1)}`);

  const whole = new HostBuffer(pool);
  await plan.solve(
    await HostBuffer.from(pool, entriesOf(await collect(unpacked('first-values.bin')), plan.given)),
    whole,
  );
  const hash = createHash('sha256').update(fileHeader(1)).update(sectionHeader('VALS', whole.byteLength));
  await whole.visit('read', 0, whole.byteLength, (run) => void hash.update(run));
  t.equal(hash.digest('hex'), '02d209424848084920da5d68cbf8f21bf102bb4e3944d4ba96e3c4880f2333d9');
});

// Registers and proves synthetic circom circuits through the server: node dist/bench/circom.js CONSTRAINTS...
// Each size gets a new server, with Node's default heap and the PLONKD_ settings of the environment.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeSyntheticCircuit } from './circom-circuit.js';
import { benchProofs } from './proofs.js';

const sizes = process.argv.slice(2).map(Number);
if (sizes.length === 0 || !sizes.every(Number.isInteger)) {
  console.error('Usage: node dist/bench/circom.js CONSTRAINTS...');
  process.exit(2);
}
for (const constraints of sizes) {
  const folder = await mkdtemp(join(tmpdir(), 'plonkd-circom-'));
  try {
    const files = { r1cs: join(folder, 'circuit.r1cs'), wtns: join(folder, 'witness.wtns') };
    writeSyntheticCircuit(constraints, files);
    const workload = { name: `${constraints} constraints`, circuit: files.r1cs, witnesses: [{ path: files.wtns }] };
    await benchProofs(workload, { runs: 5 });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

// Proves circomlib's EdDSA verifier with `snarkjs plonk prove` and with the CPU back end, one after the other.
// Usage: node bench/circom-eddsa.js [PREPARED.ptau], where the ceremony has power 15 or more.
import { deepStrictEqual } from 'node:assert';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { curves } from 'snarkjs';
import { median } from '../dist/bench/measure.js';
import { BenchServer, cpuSecondsOf, loadUpload } from '../dist/bench/server.js';
import { cached } from '../test/support/cache.js';
import { buildCircuit, eddsaInput, snarkjs } from '../test/support/circom.js';
import { container, littleEndian, u32 } from '../test/support/r1cs.js';

const POWER = 15;
const RUNS = 3;

/**
 * Preparing a ceremony of this size takes snarkjs tens of minutes. Knowing τ, the points that the two provers read can
 * be written down directly, and neither's work depends on where they came from.
 */
async function writeThrowawayPtau(path) {
  const { Fr, G1, G2, q } = await curves.getCurveFromName('bn128', { singleThread: true });
  const n = 2 ** POWER;
  const tau = Fr.random();
  const put = (group, bytes, index, scalar) =>
    bytes.set(group.toAffine(group.timesFr(group.g, scalar)), index * 2 * group.F.n8);
  const [powers, g2, lagrange] = [
    Buffer.alloc(64 * (2 * n - 1)),
    Buffer.alloc(128 * n),
    Buffer.alloc(64 * (4 * n - 1)),
  ];
  for (let i = 0, power = Fr.one; i < n + 6; i++, power = Fr.mul(power, tau)) put(G1, powers, i, power);
  [Fr.one, tau].forEach((power, i) => put(G2, g2, i, power));
  // Lᵢ(τ) = ωⁱ·(τⁿ − 1) / (n·(τ − ωⁱ))
  const scale = Fr.div(Fr.sub(Fr.exp(tau, n), Fr.one), Fr.e(n));
  for (let i = 0, root = Fr.one; i < n; i++, root = Fr.mul(root, Fr.w[POWER])) {
    put(G1, lagrange, n - 1 + i, Fr.div(Fr.mul(root, scale), Fr.sub(tau, root)));
  }
  const header = Buffer.concat([u32(32), littleEndian(q, 32), u32(POWER), u32(POWER)]);
  const sections = { 1: header, 2: powers, 3: g2, 12: lagrange };
  await writeFile(path, container('ptau', 1, Object.entries(sections)));
}

async function timed(cpuSeconds, work) {
  const [cpu, wall] = [cpuSeconds(), performance.now()];
  await work();
  return { wall: (performance.now() - wall) / 1000, cpu: cpuSeconds() - cpu };
}

const circuit = await buildCircuit('eddsa', eddsaInput);
const ptau =
  process.argv[2] ??
  join(await cached('bench-ptau', POWER, (folder) => writeThrowawayPtau(join(folder, 'tau.ptau'))), 'tau.ptau');
const keys = await cached('bench-zkey', [circuit.r1cs, ptau], async (folder) => {
  await snarkjs('plonk', 'setup', circuit.r1cs, ptau, join(folder, 'circuit.zkey'));
  await snarkjs('zkey', 'export', 'verificationkey', join(folder, 'circuit.zkey'), join(folder, 'vk.json'));
});

const folder = await mkdtemp(join(tmpdir(), 'plonkd-eddsa-'));
const [proof, signals] = [join(folder, 'proof.json'), join(folder, 'public.json')];
const server = await BenchServer.start({ PLONKD_QUEUE: 'off', PLONKD_BACKEND: 'cpu', PLONKD_SRS: ptau });
try {
  const { id } = JSON.parse((await server.post('/v1/circuits', await loadUpload(circuit.r1cs))).body);
  const runs = { snarkjs: [], plonkd: [] };
  for (let i = 0; i < RUNS; i++) {
    let ours;
    const theirProof = () => snarkjs('plonk', 'prove', join(keys, 'circuit.zkey'), circuit.wtns, proof, signals);
    const ourProof = async () =>
      (ours = await server.post(`/v1/circuits/${id}/proofs?format=calldata`, await loadUpload(circuit.wtns)));
    runs.snarkjs.push(await timed(() => cpuSecondsOf(process.pid, 'children'), theirProof));
    runs.plonkd.push(await timed(() => server.cpuSeconds(), ourProof));
    deepStrictEqual(JSON.parse(ours.body).inputs.map(BigInt), JSON.parse(await readFile(signals)).map(BigInt));
  }
  await snarkjs('plonk', 'verify', join(keys, 'vk.json'), signals, proof);

  const row = (figure) => ({ 'wall s': +figure('wall').toFixed(2), 'CPU s': +figure('cpu').toFixed(2) });
  const typical = (prover) => (clock) => median(runs[prover].map((run) => run[clock]));
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}; medians of ${RUNS}; the public signals are equal`,
  );
  console.table({
    'snarkjs plonk prove': row(typical('snarkjs')),
    'plonkd, whole request': row(typical('plonkd')),
    ratio: row((clock) => typical('snarkjs')(clock) / typical('plonkd')(clock)),
  });
} finally {
  await server[Symbol.asyncDispose]();
  await rm(folder, { recursive: true });
}

// Other provers' proving times, for the chart. docs/performance.md has the method.

export interface Comparison {
  readonly title: string;
  /** The workload's name in a results file. */
  readonly workload: string;
  /** What plonkd ran on, and the peers too unless `peersCard` is set. */
  readonly card: string;
  readonly peersCard?: string;
  /** Milliseconds by prover. */
  readonly peers: Readonly<Record<string, number>>;
}

export const COMPARISONS: readonly Comparison[] = [
  { title: 'PLONK, 2²⁰ rows', workload: '2^20', card: 'H200', peersCard: 'H100', peers: { 'zksync-gpu-prover': 188 } },
  { title: 'PLONK, 2²⁴ rows', workload: '2^24', card: 'H200', peersCard: 'H100', peers: { 'zksync-gpu-prover': 2445 } },
  {
    title: 'FFLONK, 2²³ rows',
    workload: 'fflonk-2^23',
    card: 'H200',
    peersCard: 'H100',
    peers: { 'fflonk-cuda': 1690 },
  },
  {
    title: 'Groth16, 2²⁰ rows',
    workload: 'groth16-2^20',
    card: 'H200',
    peers: { 'RISC Zero': 82, 'icicle-snark': 232 },
  },
  {
    title: 'Groth16, 2²⁴ rows',
    workload: 'groth16-2^24',
    card: 'H200',
    peers: { 'RISC Zero': 609, 'icicle-snark': 3166 },
  },
];

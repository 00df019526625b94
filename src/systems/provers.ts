import { Kzg, type KzgSettings, type KzgStatus } from './plonkish/kzg/index.js';
import { systemNamed, SYSTEMS } from './registry.js';
import type { Machine, ProofSystem, Prover } from './types.js';

export type ProverSettings = KzgSettings;
export type ProverStatus = KzgStatus;

/** Imports the code of every system's prover. */
export const loadProvers = (): Promise<Awaited<ReturnType<ProofSystem['loadProver']>>[]> =>
  Promise.all(SYSTEMS.map((system) => system.loadProver()));

/** A prover of each system on one machine, and what they share. */
export class Provers {
  private constructor(
    readonly all: readonly Prover[],
    readonly kzg: Kzg,
  ) {}

  static async open(machine: Machine, settings: ProverSettings): Promise<Provers> {
    const [starters, kzg] = [await loadProvers(), await Kzg.open(machine, settings)];
    const provers = starters.map((start) => start(machine, kzg));
    return new Provers(provers, kzg);
  }

  of(system: string): Prover {
    return this.all[SYSTEMS.indexOf(systemNamed(system))];
  }

  status(): ProverStatus {
    return this.kzg.status();
  }

  /** Whether bases are being made between requests. */
  get working(): boolean {
    return this.kzg.maker.working;
  }

  settled(): Promise<void> {
    return this.kzg.maker.settled();
  }

  /** The machine's `closing` must have aborted. */
  close(): Promise<void> {
    return this.kzg.close();
  }
}

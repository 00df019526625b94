import { randomScalar } from '../../../bn254/random.js';
import type { ArtifactStore } from '../../../formats/artifact.js';
import type { Machine, SrsIdentity } from '../../types.js';
import { BasesMaker } from './bases-maker.js';
import type { IgnitionOptions } from './ignition/index.js';
import { LagrangeStore } from './lagrange-store.js';
import { Srs } from './srs.js';

/** What spare memory may hold. */
export interface Extras {
  /** Multiples of the bases. The default is yes on CUDA alone. */
  readonly precompute: boolean;
  /** Bases in Lagrange form. The default is yes on CUDA, with `precompute`. */
  readonly lagrange: boolean;
}

export interface KzgSettings extends IgnitionOptions, Partial<Extras> {
  /** `ignition`, `dev`, or the path of an SRS file. */
  readonly srs: string;
  /** For tests alone: stands in for what `srs` names. */
  readonly openSrs?: Srs;
  /** Stores what is derived from the SRS alone. */
  readonly artifacts?: ArtifactStore;
  /** For tests alone: gives the masks of blinded proofs, in place of the system's random generator. */
  readonly drawMask?: () => bigint;
}

export interface KzgStatus {
  readonly srs: SrsIdentity & { readonly points: number };
  /** What remains to do of the Lagrange bases, and the multiples of the SRS points, that have been begun. */
  readonly lagrangeStepsLeft: number;
}

/** The SRS on one machine, and the bases that are made from it. The systems that commit with KZG share them. */
export class Kzg {
  readonly extras: Extras;
  readonly maker: BasesMaker;
  readonly drawMask: () => bigint;

  constructor(
    machine: Machine,
    readonly srs: Srs,
    { artifacts, drawMask = randomScalar, ...settings }: Omit<KzgSettings, 'srs'>,
  ) {
    const onGpu = machine.pages.library.backend === 'cuda';
    // On a CPU, making multiples or Lagrange bases takes longer than they save in dozens of proofs.
    const { precompute = onGpu, lagrange = onGpu && precompute } = settings;
    this.extras = { precompute, lagrange };
    this.maker = new BasesMaker(machine, artifacts && new LagrangeStore(artifacts, srs.fingerprint, machine));
    this.drawMask = drawMask;
  }

  static async open(machine: Machine, settings: KzgSettings): Promise<Kzg> {
    return new Kzg(machine, settings.openSrs ?? (await Srs.open(settings.srs, settings)), settings);
  }

  status(): KzgStatus {
    const { points, fingerprint, insecure } = this.srs;
    return { srs: { points, fingerprint, insecure }, lagrangeStepsLeft: this.maker.stepsLeft };
  }

  async close(): Promise<void> {
    await this.maker.settled();
    await this.srs.close();
  }
}

import type { CheckResult } from '../client/types.js';
import type { SetupResult, Timings } from '../engine/types.js';
import type { AnyKey as VerificationKey, AnyProof as Proof } from '../systems/any.js';
import { usageError, type Session } from './run.js';
import type { SettingFlags } from './settings.js';

export interface RunnerFlags extends SettingFlags {
  readonly url?: string;
  readonly job?: boolean;
  readonly priority?: number;
}

export interface SetUp {
  readonly id: string;
  readonly rows: number;
  readonly key: VerificationKey;
  readonly memory: SetupResult['memory'];
}

export interface ProofOutput {
  readonly circuitId: string;
  readonly proof: Proof;
  /** Present if it was asked for. */
  readonly key?: VerificationKey;
  readonly timings: Timings;
  readonly insecure: boolean;
}

/** This machine or a server, given the paths of files. */
export interface CommandRunner {
  setup(circuit: string): Promise<SetUp>;
  prove(circuit: string, witness: string | undefined, wanted: { readonly key: boolean }): Promise<ProofOutput>;
  check(circuit: string, witness: string | undefined): Promise<CheckResult>;
}

export async function chooseRunner(flags: RunnerFlags, session: Session): Promise<CommandRunner> {
  const url = flags.url ?? process.env.PLONKD_URL;
  if (flags.priority !== undefined && !flags.job) throw usageError('--priority is that of a job. Add --job.');
  if (!url) {
    if (flags.job) throw usageError('--job needs a server. Add --url.');
    const { LocalRunner } = await import('./local-runner.js');
    return new LocalRunner(flags, session);
  }
  if (flags.srs !== undefined || flags.backend !== undefined) {
    const chooser = flags.url ? '--url' : 'PLONKD_URL';
    throw usageError(`A server has its own SRS and back end. Leave out --srs and --backend, or ${chooser}.`);
  }
  const { RemoteRunner } = await import('./remote-runner.js');
  return new RemoteRunner(url, flags, session);
}

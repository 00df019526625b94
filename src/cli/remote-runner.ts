import { existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import { Client, type Stored } from '../client/index.js';
import type { CallOptions, CheckResult, Circuit, Progress } from '../client/types.js';
import { decodeKey } from '../systems/plonk/keys.js';
import { decodeProof } from '../systems/plonk/proofs.js';
import { isCircuitId } from '../inputs/circuit-id.js';
import type { ProofOutput, CommandRunner, RunnerFlags, SetUp } from './runner.js';
import type { Session } from './run.js';

const pathOrId = (circuit: string): string | Stored =>
  isCircuitId(circuit) && !existsSync(circuit) ? { id: circuit } : circuit;

export class RemoteRunner implements CommandRunner {
  readonly #client: Client;
  readonly #call: CallOptions;

  constructor(
    url: string,
    { job, priority }: RunnerFlags,
    private readonly session: Session,
  ) {
    this.#client = new Client(url, { apiKey: process.env.PLONKD_API_KEY });
    this.#call = { job, priority, signal: session.signal, onProgress: (progress) => this.#show(progress) };
  }

  async setup(circuit: string): Promise<SetUp> {
    const { id, rows, memory } = await this.#register(circuit);
    return { id, rows, memory, key: decodeKey(await this.#client.verificationKey({ id }, this.#call)) };
  }

  async prove(circuit: string, witness: string | undefined, wanted: { readonly key: boolean }): Promise<ProofOutput> {
    const stored = witness === undefined && !wanted.key ? undefined : await this.#register(circuit, witness);
    const key = stored && wanted.key ? decodeKey(await this.#client.verificationKey(stored, this.#call)) : undefined;
    const proved = await this.#client.prove(witness === undefined ? pathOrId(circuit) : stored!, witness, this.#call);
    return { ...proved, proof: decodeProof(proved.proof), key };
  }

  async check(circuit: string, witness: string | undefined): Promise<CheckResult> {
    const subject = witness === undefined ? pathOrId(circuit) : await this.#register(circuit, witness);
    return this.#client.check(subject, witness, this.#call);
  }

  async #register(circuit: string, witness?: string): Promise<Circuit> {
    // A missing witness is reported before a large circuit has gone up.
    if (witness !== undefined) await access(witness);
    const stored = await this.#client.register(pathOrId(circuit), this.#call);
    if (stored.circom) this.session.terminal.note(NOT_ZERO_KNOWLEDGE);
    return stored;
  }

  #show(progress: Progress): void {
    const { terminal } = this.session;
    if (progress.type === 'job') {
      const { id, kind, state, stage, progress: done } = progress.job;
      terminal.note(`The ${kind} job is ${id}.`);
      terminal.progress(`The job is ${state}`, done, stage);
    } else if (progress.type === 'retry') {
      terminal.note(`Retrying after: ${progress.error.message}`);
      terminal.progress('Waiting to retry');
    } else {
      const { type, file, bytes, total } = progress;
      terminal.transfer(`${type === 'hash' ? 'Hashing' : 'Uploading'} the ${file}`, bytes, total);
      if (bytes === total) terminal.progress('Waiting for the server');
    }
  }
}

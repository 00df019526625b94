import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import { inR1csTerms, withConstraints } from '../circom/witness.js';
import type { CheckResult } from '../client/types.js';
import { openEngine } from '../engine/index.js';
import type { CircuitSource, Engine, EngineOptions, RunOptions } from '../engine/types.js';
import { programOf } from '../inputs/circom-witness.js';
import { withCircuit, withCircuitAndWitness } from '../inputs/index.js';
import { CIRCUIT_FILE, type Circuit, type InputOptions } from '../inputs/types.js';
import { openInputs } from './files.js';
import type { ProofOutput, CommandRunner, RunnerFlags, SetUp } from './runner.js';
import type { Session } from './run.js';
import { engineOptions } from './settings.js';
import { LOADING } from './text.js';

/** Opens an engine for one command, with input options that put witnesses in its memory. */
export async function withEngine<T>(
  options: EngineOptions,
  { terminal, tempPath, signal }: Session,
  use: (engine: Engine, inputOptions: InputOptions) => Promise<T>,
): Promise<T> {
  terminal.progress(LOADING);
  const engine = await openEngine({ ...options, log: { info() {}, warn: terminal.note } });
  const allocate: InputOptions['allocate'] = async () => {
    const witness = engine.createWitness();
    return { witness, free: () => witness.free() };
  };
  try {
    return await use(engine, { tempPath, signal, allocate, checkHeader: (header) => engine.assertFits(header) });
  } finally {
    await engine.close();
  }
}

/** Reads files as the server reads uploads, so that both take the same ones and refuse them in the same words. */
export class LocalRunner implements CommandRunner {
  constructor(
    private readonly flags: RunnerFlags,
    private readonly session: Session,
  ) {}

  async setup(circuitPath: string): Promise<SetUp> {
    const uploads = await openInputs(circuitPath, undefined, this.session);
    return withEngine(engineOptions(this.flags), this.session, (engine, inputOptions) =>
      withCircuit(uploads, inputOptions, async (circuit) => {
        const { key, memory } = await engine.setup(this.#source(circuit), this.#runOptions('Setting up'));
        return { id: circuit.manifest.id, rows: circuit.manifest.header.rows, key, memory };
      }),
    );
  }

  async prove(circuitPath: string, witnessPath: string | undefined): Promise<ProofOutput> {
    const uploads = await openInputs(circuitPath, witnessPath, this.session);
    return withEngine(engineOptions(this.flags), this.session, (engine, inputOptions) =>
      withCircuitAndWitness(uploads, inputOptions, async (circuit, witness) => {
        const result = await engine
          .prove(this.#source(circuit), await witness.valuesFor(circuit), this.#runOptions('Proving'))
          .catch(async (error: unknown) => {
            throw circuit.manifest.circom ? inR1csTerms(error, await programOf(circuit)) : error;
          });
        return { ...result, circuitId: circuit.manifest.id, insecure: engine.status().srs.insecure };
      }),
    );
  }

  async check(circuitPath: string, witnessPath: string | undefined): Promise<CheckResult> {
    const uploads = await openInputs(circuitPath, witnessPath, this.session);
    // The answer is the same on any SRS, and this one fits every circuit.
    return withEngine(engineOptions({ ...this.flags, srs: 'dev' }), this.session, (engine, inputOptions) =>
      withCircuitAndWitness(uploads, inputOptions, async (circuit, witness) => {
        const values = await witness.valuesFor(circuit);
        const rows = await engine.check(this.#source(circuit), values, this.#runOptions('Checking'));
        const result = circuit.manifest.circom ? withConstraints(rows, await programOf(circuit)) : rows;
        return { ...result, failures: [...result.failures] };
      }),
    );
  }

  #source(circuit: Circuit): CircuitSource {
    const { id, header, circom } = circuit.manifest;
    if (circom) this.session.terminal.note(NOT_ZERO_KNOWLEDGE);
    return { id, header, open: () => circuit.open(CIRCUIT_FILE) };
  }

  #runOptions(label: string): RunOptions {
    const { signal, terminal } = this.session;
    return { signal, onStage: (stage, done) => terminal.progress(label, done, stage) };
  }
}

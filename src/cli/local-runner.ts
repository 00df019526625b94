import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import type { CheckResult } from '../client/types.js';
import { openEngine } from '../engine/index.js';
import type { Engine, EngineOptions } from '../engine/types.js';
import { standaloneLoadOptions, withCircuit } from '../inputs/load.js';
import { check, prove, setup, type OperationContext } from '../inputs/operations.js';
import type { LoadOptions } from '../inputs/types.js';
import { openInputs } from './files.js';
import type { ProofOutput, CommandRunner, RunnerFlags, SetUp } from './runner.js';
import type { Session } from './run.js';
import { engineOptions } from './settings.js';
import { LOADING } from './text.js';

/** Opens an engine for one command, with load options that put witnesses in its memory. */
export async function withEngine<T>(
  options: EngineOptions,
  { terminal, tempPath, signal }: Session,
  use: (engine: Engine, load: LoadOptions) => Promise<T>,
): Promise<T> {
  terminal.progress(LOADING);
  const engine = await openEngine({ ...options, log: { info() {}, warn: terminal.note } });
  const allocate: LoadOptions['allocate'] = async () => {
    const witness = engine.createWitness();
    return { witness, free: () => witness.free() };
  };
  try {
    return await use(engine, standaloneLoadOptions({ tempPath, signal, allocate }));
  } finally {
    await engine.close();
  }
}

/** Runs commands on this machine's devices. */
export class LocalRunner implements CommandRunner {
  constructor(
    private readonly flags: RunnerFlags,
    private readonly session: Session,
  ) {}

  async setup(circuitPath: string): Promise<SetUp> {
    const uploads = await openInputs(circuitPath, undefined, this.session);
    return this.#withContext('Setting up', this.flags, (context) =>
      withCircuit(uploads, context.load, async (circuit) => {
        const { key, memory } = await setup(context, circuit);
        return { id: circuit.manifest.id, rows: circuit.manifest.header.rows, key, memory };
      }),
    );
  }

  async prove(circuitPath: string, witnessPath: string | undefined): Promise<ProofOutput> {
    const uploads = await openInputs(circuitPath, witnessPath, this.session);
    return this.#withContext('Proving', this.flags, async (context) => {
      const { circuitId, proof, key, timings } = await prove(context, uploads);
      return { circuitId, proof, key, timings, insecure: context.engine.status().srs.insecure };
    });
  }

  async check(circuitPath: string, witnessPath: string | undefined): Promise<CheckResult> {
    const uploads = await openInputs(circuitPath, witnessPath, this.session);
    // The answer is the same on any SRS, and this one fits every circuit.
    const flags = { ...this.flags, srs: 'dev' };
    const result = await this.#withContext('Checking', flags, (context) => check(context, uploads));
    return { ...result, failures: [...result.failures] };
  }

  #withContext<T>(label: string, flags: RunnerFlags, use: (context: OperationContext) => Promise<T>): Promise<T> {
    const { signal, terminal } = this.session;
    return withEngine(engineOptions(flags), this.session, (engine, load) =>
      use({
        engine,
        load: { ...load, checkHeader: (header) => engine.assertFits(header) },
        run: { signal, onStage: (stage, done) => terminal.progress(label, done, stage) },
        cacheId({ manifest }) {
          if (manifest.circom) terminal.note(NOT_ZERO_KNOWLEDGE);
          return manifest.id;
        },
      }),
    );
  }
}

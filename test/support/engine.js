import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { circuitFromBytes, witnessFromBytes } from './in-memory.js';
import { Engine } from '../../dist/engine/engine.js';
import { encodeProof } from '../../dist/systems/plonk/proofs.js';
import { NativeLibrary } from '../../dist/gpu/library.js';
import { PagePool } from '../../dist/gpu/page-pool.js';
import { HostCircuit } from '../../dist/systems/plonkish/rows/host-circuit.js';
import { Planner } from '../../dist/systems/plonk/plan.js';
import { vectorFile } from './fixtures.js';

/** The CPU back end's planner for a vector. */
export async function plannerOf(name, { shards = 1, precompute = false, lagrange = false } = {}) {
  const library = await NativeLibrary.load('cpu');
  const file = Readable.from([vectorFile(name, 'circuit.plka')]);
  const circuit = await HostCircuit.read(name, file, new PagePool(library, 0));
  return new Planner(library, circuit, shards, { precompute, lagrange });
}

/** A CPU engine that takes files as bytes, and is closed when the test ends. */
export async function testEngine(t, options = {}) {
  const engine = await Engine.open({ backend: 'cpu', srs: 'dev', ...options });
  t.teardown(() => engine.close());
  const withWitness = (method) => async (circuit, witnessBytes, runOptions) => {
    const witness = await witnessFromBytes(engine, witnessBytes ?? circuit);
    try {
      return await engine[method](await circuitFromBytes(circuit), witness, runOptions);
    } finally {
      witness.free();
    }
  };
  const prove = withWitness('prove');
  return {
    engine,
    prove,
    check: withWitness('check'),
    setup: async (circuit) => engine.setup(await circuitFromBytes(circuit)),
    /** Whether a vector's first proof comes out as its reference. */
    provesVector: async (name, runOptions) => {
      const { proof } = await prove(vectorFile(name, 'circuit.plka'), vectorFile(name, 'witness.plka'), runOptions);
      return vectorFile(name, 'proof.bin').equals(encodeProof(proof));
    },
    /** The bytes that the native pools still hold once all that is merely cached has been dropped. */
    leakedBytes: async () => {
      for (const { memory } of engine.devices) memory.dropCached();
      await Promise.all(engine.devices.map(({ context }) => context.synchronize()));
      return engine.devices.reduce((sum, { context, memory }) => sum + context.usage().used + memory.used, 0);
    },
  };
}

/** An `ArtifactStore` whose files a test can reach. */
export function memoryArtifacts() {
  const files = new Map();
  return {
    files,
    writes: 0,
    read: async (name) => files.get(name) && Readable.from([Buffer.from(files.get(name))]),
    async write(name, bytes) {
      files.set(name, await buffer(bytes));
      this.writes++;
    },
  };
}

/** The least budget under which a PLONK plan finds the gate's linear terms on one coset. */
export function leastToExtendLinearTerms(planner) {
  for (let budget = planner.least; budget < planner.best; budget += 256) {
    if (planner.plan(budget).extendsLinearTerms) return budget;
  }
  throw new Error('No plan extends the linear terms');
}

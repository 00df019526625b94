import { appendFile } from 'node:fs/promises';
import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import type { Witness } from '../engine/types.js';
import { BLOCK_BYTES } from '../formats/plka/layout.js';
import { fileHeader, sectionHeader } from '../formats/plka/writer.js';
import { sniff } from '../formats/sniff.js';
import type { ByteSource } from '../util/types.js';
import { standaloneLoadOptions, withCircuit, withCircuitAndWitness } from '../inputs/load.js';
import { CIRCUIT_FILE, type Circuit, type LoadOptions, type WitnessLease } from '../inputs/types.js';
import { peek } from '../inputs/upload.js';
import { readChunks } from '../util/files.js';
import { assertWritable, keyAs, openInputs, proofAs, readKeyOrProof, writeOutput, type ProofFormat } from './files.js';
import { parseKeyOrProof } from './key-or-proof.js';
import { usageError, type Action, type Session } from './run.js';

type PlkaForm = 'circuit' | 'witness' | 'assembly';

const SECTION_COUNT_AT = 8;

export const convert: Action<{ to: ProofFormat | PlkaForm; output: string }> = async (files, flags, session) => {
  const { to, output } = flags;
  if (files.length > 1 && to !== 'witness' && to !== 'assembly') throw usageError(`--to ${to} takes one file.`);
  await assertWritable(output, files);
  if (to === 'circuit' || to === 'witness' || to === 'assembly') await toPlka(files, to, output, session);
  else await writeOutput(output, await rewritten(files[0], to, session), session);
  return { json: { output, to }, text: `Wrote ${output}.` };
};

async function rewritten(path: string, to: ProofFormat, session: Session): Promise<string | Uint8Array> {
  const parsed = parseKeyOrProof(path, await readKeyOrProof(path, session), `a key or a proof for --to ${to}`);
  if ('proof' in parsed) return proofAs(to, parsed.proof);
  if (to === 'calldata') throw usageError(`${path} is a key, and only a proof has calldata. See "plonkd verifier".`);
  return keyAs(to, parsed.key);
}

async function toPlka(files: readonly string[], to: PlkaForm, output: string, session: Session): Promise<void> {
  const [first, ...rest] = await openInputs(files[0], files[1], session);
  const { head, upload } = await peek(first, 4);
  const uploads = [upload, ...rest];
  const isCircom = sniff(head) === 'r1cs';
  if (isCircom) session.terminal.note(NOT_ZERO_KNOWLEDGE);

  const write = (options: LoadOptions): Promise<void> => {
    if (to === 'circuit') {
      return withCircuit(uploads, options, async (circuit) =>
        writeOutput(output, await circuit.open(CIRCUIT_FILE), session),
      );
    }
    return withCircuitAndWitness(uploads, options, async (circuit, witness) => {
      const chunks = withValues(to === 'assembly' ? circuit : undefined, witness);
      await writeOutput(output, chunks, session, { secret: true });
    });
  };
  if (!isCircom || to === 'circuit') return write(diskLoadOptions(session));
  // Native code computes the variables that the compiler adds.
  const { withEngine } = await import('./local-runner.js');
  return withEngine({ backend: 'cpu', srs: 'dev' }, session, (_, options) => write(options));
}

/** An assembly, or without the circuit a witness. */
async function* withValues(circuit: Circuit | undefined, values: Witness): ByteSource {
  if (circuit) {
    const { head, upload } = await peek({ bytes: await circuit.open(CIRCUIT_FILE) }, BLOCK_BYTES);
    yield fileHeader(head.readUInt32LE(SECTION_COUNT_AT) + 1);
    let skipped = 0;
    for await (const chunk of upload.bytes) {
      yield chunk.subarray(Math.max(0, BLOCK_BYTES - skipped));
      skipped += chunk.length;
    }
  } else {
    yield fileHeader(1);
  }
  yield sectionHeader('VALS', values.byteLength);
  yield* values.chunks();
}

/** Keeps values in a temporary file, so that `.plka` files convert with no native library. */
export function diskLoadOptions({ tempPath, signal }: Session): LoadOptions {
  async function allocate(byteLength: number): Promise<WitnessLease> {
    const path = tempPath();
    const append = (bytes: Uint8Array): Promise<void> => appendFile(path, bytes);
    await append(new Uint8Array());
    const derive = (): Promise<void> => Promise.reject(new Error('Only the engine derives variables.'));
    const free = (): void => {};
    return { witness: { byteLength, append, derive, chunks: () => readChunks(path), free }, free };
  }
  return standaloneLoadOptions({ tempPath, signal, allocate });
}

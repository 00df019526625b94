// The commands that run here or on a server.
import { hexWord } from '../bn254/bytes.js';
import { isOnDevelopmentSrs } from '../systems/plonk/solidity/index.js';
import { assertWritable, keyAs, proofAs, writeOutput, type ProofFormat } from './files.js';
import { chooseRunner, type RunnerFlags } from './runner.js';
import type { Action } from './run.js';
import { counted, describeMemory, INSECURE, table } from './text.js';

const PROOF_FILES = { binary: 'proof.bin', json: 'proof.json', calldata: 'calldata.json' } as const;

interface Flags extends RunnerFlags {
  readonly output?: string;
  readonly format: ProofFormat;
  readonly vk?: string;
}

const srsPath = (flags: Flags): string | undefined => flags.srs ?? process.env.PLONKD_SRS;

export const prove: Action<Flags> = async ([circuit, witness], flags, session) => {
  const { format, vk, output = PROOF_FILES[format] } = flags;
  const inputs = [circuit, witness, srsPath(flags)];
  await assertWritable(output, inputs);
  if (vk) await assertWritable(vk, [...inputs, output]);

  const runner = await chooseRunner(flags, session);
  const { circuitId, proof, key, timings, insecure } = await runner.prove(circuit, witness, { key: vk !== undefined });
  await writeOutput(output, proofAs(format, proof), session);
  if (vk) await writeOutput(vk, keyAs(format, key!), session);
  if (insecure) session.terminal.note(INSECURE);
  const files = vk ? `${output} and ${vk}` : output;
  return {
    json: { output, vk, circuitId, inputs: proof.inputs.map(hexWord), timings, insecure },
    text: `Proved 2^${Math.log2(proof.size!)} rows in ${timings.prove?.toFixed(0)} ms. Wrote ${files}.`,
  };
};

export const setup: Action<Flags> = async ([circuit], flags, session) => {
  const { format, output = format === 'json' ? 'vk.json' : 'vk.bin' } = flags;
  await assertWritable(output, [circuit, srsPath(flags)]);

  const { id, rows, key, memory } = await (await chooseRunner(flags, session)).setup(circuit);
  await writeOutput(output, keyAs(format, key), session);
  const [logN, insecure] = [Math.log2(key.size), isOnDevelopmentSrs(key)];
  if (insecure) session.terminal.note(INSECURE);
  return {
    json: { output, id, logN, rows, inputs: key.inputs, memory, insecure },
    text: table([
      ['id', id],
      ['rows', `${rows} of 2^${logN}`],
      ['device memory', describeMemory(memory)],
      ['key', output],
    ]),
  };
};

export const check: Action<RunnerFlags> = async ([circuit, witness], flags, session) => {
  const result = await (await chooseRunner(flags, session)).check(circuit, witness);
  const { satisfied, failures, failingRows } = result;
  if (satisfied) return { json: result, text: 'The witness satisfies the circuit.' };
  const lines = failures.map(
    ({ row, gate, constraint }) =>
      `  row ${row}: ${constraint === undefined ? `${gate} gate` : `R1CS constraint ${constraint}`}`,
  );
  const first = failingRows > failures.length ? `. The first ${failures.length}` : '';
  const text = [`The witness fails ${counted(failingRows, 'row')}${first}:`, ...lines].join('\n');
  return { json: result, text, failed: true };
};

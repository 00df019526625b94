import { hexWord } from '../bn254/bytes.js';
import { NOT_ZERO_KNOWLEDGE } from '../circom/notice.js';
import { readWires } from '../circom/witness.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { COEFFICIENT_COLUMNS } from '../formats/plka/layout.js';
import { sniff, SNIFF_BYTES, type FileKind } from '../formats/sniff.js';
import { decodeText } from '../formats/text.js';
import type { Proof, VerificationKey } from '../systems/plonk/types.js';
import { withCircuit } from '../inputs/load.js';
import { CIRCUIT_FILE } from '../inputs/types.js';
import { peek, type Upload } from '../inputs/upload.js';
import { isOnDevelopmentSrs } from '../systems/plonk/solidity/index.js';
import { readChunks, writeChunks } from '../util/files.js';
import { diskLoadOptions } from './convert.js';
import { openInput, readSmall } from './files.js';
import { inspectPlka } from './inspect-plka.js';
import { parseKeyOrProof } from './key-or-proof.js';
import type { Action, Report, Session } from './run.js';
import { inspectSrs } from './srs.js';
import { inputRows, table } from './text.js';

export const inspect: Action<object> = async ([path], _flags, session) => {
  const { head, upload } = await peek(await openInput(path, session), SNIFF_BYTES);
  const kind = sniff(head);
  if (kind.startsWith('plka')) return inspectPlka(upload, session);
  if (kind === 'srs' || kind === 'ptau') return inspectSrs(path);
  if (kind === 'r1cs') return inspectR1cs(upload, session);
  if (kind === 'wtns' || (kind === 'json' && decodeText(head).trimStart().startsWith('['))) {
    return inspectCircomWitness(kind, head, upload, session);
  }
  const expected = 'a circuit, a witness, a key, a proof or an SRS';
  const parsed = parseKeyOrProof(path, await readSmall(path, upload.bytes), expected);
  return 'key' in parsed ? inspectKey(parsed.key, formOf(kind)) : inspectProof(parsed.proof, formOf(kind));
};

function formOf(kind: FileKind): string {
  if (kind === 'key' || kind === 'proof') return 'binary';
  return kind.endsWith('json') ? 'json' : kind.endsWith('bincode') ? 'bincode' : 'l1-batch';
}

function inspectR1cs(upload: Upload, session: Session): Promise<Report> {
  session.terminal.note(NOT_ZERO_KNOWLEDGE);
  return withCircuit([upload], diskLoadOptions(session), async (circuit) =>
    inspectPlka({ bytes: await circuit.open(CIRCUIT_FILE) }, session, circuit.manifest),
  );
}

/** `readWires` wants the number of wires. Given a wrong one, its error tells how many values the witness has. */
async function inspectCircomWitness(kind: FileKind, head: Buffer, upload: Upload, session: Session): Promise<Report> {
  const copy = session.tempPath();
  await writeChunks(copy, upload.bytes);
  const read = async (wires: number): Promise<void> => {
    for await (const _values of readWires(head, readChunks(copy), wires));
  };
  const wires = await read(Infinity).catch((error: unknown) => {
    if (error instanceof PlonkdError && typeof error.facts.actual === 'number') return error.facts.actual;
    throw error;
  });
  if (!wires) throw malformed('The witness is empty, but a circom witness starts with the constant 1.');
  if (kind === 'wtns') await read(wires);
  const format = kind === 'wtns' ? 'wtns' : 'json';
  return {
    json: { kind: 'witness', format, values: wires },
    text: table([
      ['kind', `circom witness (${format})`],
      ['values', `${wires}, with the constant 1`],
    ]),
  };
}

function inspectKey(key: VerificationKey, format: string): Report {
  const facts = {
    logN: Math.log2(key.size),
    inputs: key.inputs,
    mainGate: key.gateCoefficients.length === COEFFICIENT_COLUMNS.plain.length ? 'plain' : 'selector-optimized',
    rescue: key.gateSelectors.length > 0,
    lookupRows: key.lookup?.rows ?? 0,
    insecure: isOnDevelopmentSrs(key),
  };
  return {
    json: { kind: 'key', format, ...facts },
    text: table([
      ['kind', `verification key (${format})`],
      ['rows', `2^${facts.logN}`],
      ['public inputs', facts.inputs],
      ['main gate', facts.mainGate],
      ['Rescue gate', facts.rescue ? 'yes' : 'no'],
      ['lookups', facts.lookupRows],
      ['SRS', facts.insecure ? 'the insecure development SRS' : 'not the development SRS'],
    ]),
  };
}

function inspectProof({ size, inputs, evaluations, lookup }: Proof, format: string): Report {
  const facts = {
    logN: Math.log2(size),
    rescue: evaluations.mainSelector !== undefined,
    lookups: lookup !== undefined,
  };
  return {
    json: { kind: 'proof', format, ...facts, inputs: inputs.map(hexWord) },
    text: table([
      ['kind', `proof (${format})`],
      ['rows', `2^${facts.logN}`],
      ['Rescue gate', facts.rescue ? 'yes' : 'no'],
      ['lookups', facts.lookups ? 'yes' : 'no'],
      ...inputRows(inputs),
    ]),
  };
}

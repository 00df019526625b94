import type { CheckResult, Witness } from '../engine/types.js';
import { malformed, PlonkdError } from '../util/errors.js';
import { readWitnessJson } from '../formats/circom/witness-json.js';
import { readWtns } from '../formats/circom/wtns.js';
import { describeBytes, sniff } from '../formats/sniff.js';
import type { ByteSource } from '../util/types.js';
import { constraintOfRow, type Program } from './program.js';

/**
 * The values of wires 1, 2, … from a `.wtns` file or a JSON witness. `head` is the first `SNIFF_BYTES` of `file`, which
 * still yields them.
 */
export function readWires(head: Uint8Array, file: ByteSource, wires: number): AsyncGenerator<Uint8Array> {
  const kind = sniff(head);
  if (kind === 'wtns') return readWtns(file, wires);
  if (kind === 'json') return readWitnessJson(file, wires);
  throw malformed(`Expected a circom witness, as .wtns or JSON, but this seems to be ${describeBytes(head)}.`);
}

/** Reads a circom witness into an empty `witness`, and derives the added variables. */
export async function loadWitness(
  witness: Witness,
  program: Program,
  head: Uint8Array,
  file: ByteSource,
): Promise<void> {
  for await (const bytes of readWires(head, file, program.source.wires)) await witness.append(bytes);
  await witness.derive(program.derivation);
}

/** Restates the engine's `unsatisfied` error in terms of the R1CS. Any other error is returned as it is. */
export function inR1csTerms(error: unknown, program: Program): unknown {
  if (!(error instanceof PlonkdError) || error.code !== 'unsatisfied') return error;
  const constraint = constraintOfRow(program, Number(error.facts.row));
  const message =
    `The witness does not satisfy R1CS constraint ${constraint}, counted from 0. "snarkjs r1cs print" shows its ` +
    'signals. Check that the witness generator and the .r1cs file come from the same run of circom.';
  return new PlonkdError(error.kind, error.code, message, { ...error.facts, constraint }, { cause: error });
}

/** A constraint that fails does so in exactly one row, so the counts hold for constraints too. */
export function withConstraints(result: CheckResult, program: Program): CheckResult {
  const failures = result.failures.map((failure) => ({
    ...failure,
    constraint: constraintOfRow(program, failure.row),
  }));
  return { ...result, failures };
}

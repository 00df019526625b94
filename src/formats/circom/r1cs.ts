import { R } from '../../bn254/fr.js';
import { malformed, PlonkdError } from '../../util/errors.js';
import { damaged, indexSections, readAt, type ContainerFormat, type RandomAccess, type Section } from './container.js';
import { assertScalarField, MAX_HEADER_BYTES, parseFieldHeader } from './header.js';
import { ScalarTable, toLimbs } from './scalar-table.js';

const R1CS: ContainerFormat = { magic: 'r1cs', latestVersion: 1 };
const HEADER = 1;
const CONSTRAINTS = 2;
const LABELS = 3;
const CUSTOM_GATE_LIST = 4;
const CUSTOM_GATE_USES = 5;

/** A u32 wire and its coefficient. */
const TERM_BYTES = 36;
const WINDOW_BYTES = 2 ** 20;
const MODULUS_LIMBS = toLimbs(R);

/** Wire 0 is the constant 1. The outputs follow, then the public inputs, then all the rest. */
export interface R1csHeader {
  readonly wires: number;
  readonly outputs: number;
  readonly publicInputs: number;
  readonly constraints: number;
}

/** Constraint i says A·B = C of the linear combinations 3i, 3i + 1 and 3i + 2. */
export interface R1cs {
  readonly header: R1csHeader;
  /** Combination j has the terms from `starts[j]` up to `starts[j + 1]`. */
  readonly starts: Uint32Array;
  readonly termWires: Uint32Array;
  /** Indexes into `scalars`. */
  readonly termCoefficients: Uint32Array;
  readonly scalars: ScalarTable;
}

/** Checks all that can be checked without reading the constraints. */
export async function readR1csHeader(file: RandomAccess): Promise<R1csHeader> {
  return (await readLayout(file)).header;
}

export async function readR1cs(file: RandomAccess): Promise<R1cs> {
  const { header, section, terms, hasAllSignals } = await readLayout(file);
  const r1cs: R1cs = {
    header,
    starts: new Uint32Array(3 * header.constraints + 1),
    termWires: new Uint32Array(terms),
    termCoefficients: new Uint32Array(terms),
    scalars: new ScalarTable(),
  };
  const parser = new ConstraintParser(r1cs, hasAllSignals);
  const window = new Uint32Array(WINDOW_BYTES / 4);
  for (let done = 0; done < section.length;) {
    const length = Math.min(WINDOW_BYTES, section.length - done);
    await file.read(section.offset + done, new Uint8Array(window.buffer, 0, length));
    done += 4 * parser.parse(window.subarray(0, length / 4));
  }
  return r1cs;
}

interface Layout {
  readonly header: R1csHeader;
  /** Of the constraints. */
  readonly section: Section;
  readonly terms: number;
  /** Whether there are as many wires as signals, which is so at `--O0`. */
  readonly hasAllSignals: boolean;
}

async function readLayout(file: RandomAccess): Promise<Layout> {
  const sections = await indexSections(R1CS, file);
  const headerSection = sections.get(HEADER);
  if (!headerSection || headerSection.length > MAX_HEADER_BYTES) throw damaged(R1CS, 'has no proper header section');
  const field = parseFieldHeader(R1CS, await readAt(file, headerSection.offset, headerSection.length), 28);
  assertScalarField(R1CS, field);
  await refuseCustomGates(file, sections);

  const header: R1csHeader = {
    wires: field.rest.readUInt32LE(0),
    outputs: field.rest.readUInt32LE(4),
    publicInputs: field.rest.readUInt32LE(8),
    constraints: field.rest.readUInt32LE(24),
  };
  const hasAllSignals = field.rest.readBigUInt64LE(16) === BigInt(header.wires);
  const mainSignals = header.outputs + header.publicInputs + field.rest.readUInt32LE(12);
  if (hasAllSignals && header.wires > 0 && mainSignals === header.wires) {
    throw oneWireTooFew(`has ${mainSignals} inputs and outputs in only ${header.wires} wires`);
  }
  if (1 + header.outputs + header.publicInputs > header.wires) {
    throw damaged(R1CS, `claims ${header.outputs + header.publicInputs} public signals in ${header.wires} wires`);
  }
  // Each wire has an 8-byte label. Some tools leave the labels out, so a byte for each wire will do then.
  const room = sections.has(LABELS) ? sections.get(LABELS)!.length / 8 : 0;
  if (header.wires > (room || file.size)) {
    throw damaged(R1CS, `claims ${header.wires} wires, more than its ${file.size} bytes describe`);
  }

  const section = sections.get(CONSTRAINTS);
  if (!section) throw damaged(R1CS, 'has no section of constraints');
  const terms = (section.length - 12 * header.constraints) / TERM_BYTES;
  if (terms < 0 || !Number.isInteger(terms)) {
    throw damaged(R1CS, `claims ${header.constraints} constraints in a section of ${section.length} bytes`);
  }
  return { header, section, terms, hasAllSignals };
}

function oneWireTooFew(what: string): PlonkdError {
  return malformed(
    `The .r1cs file ${what}. circom 2.0.3 at --O0 counts one wire too few, as it ` +
      'leaves out the constant 1. Compile the circuit again with a later circom, or without --O0.',
  );
}

/** `pragma custom_templates` alone makes circom write both sections; only a use of a gate goes beyond R1CS. */
async function refuseCustomGates(file: RandomAccess, sections: Map<number, Section>): Promise<void> {
  const section = sections.get(CUSTOM_GATE_USES) ?? sections.get(CUSTOM_GATE_LIST);
  if (!section || section.length === 0) return;
  if (section.length === 4 && (await readAt(file, section.offset, 4)).readUInt32LE(0) === 0) return;
  throw new PlonkdError(
    'unprocessable',
    'custom-gates',
    'The circuit uses circom custom gates, whose rules are not in the .r1cs file, so a proof would leave them ' +
      'unchecked. Replace each "template custom" with an ordinary template that states its constraints.',
  );
}

/** A combination is a u32 count and that many terms. Everything is a multiple of 4 bytes, so it is read as words. */
class ConstraintParser {
  #combinations = 0;
  #terms = 0;
  readonly #limbs = new Uint32Array(8);

  constructor(
    private readonly r1cs: R1cs,
    private readonly hasAllSignals: boolean,
  ) {}

  /** Takes whole counts and terms from the start of `words`, and returns how many words they were. */
  parse(words: Uint32Array): number {
    const { starts, termWires } = this.r1cs;
    let at = 0;
    while (at < words.length) {
      if (this.#terms < starts[this.#combinations]) {
        if (at + TERM_BYTES / 4 > words.length) break;
        this.#term(words, at);
        at += TERM_BYTES / 4;
      } else {
        const end = this.#terms + words[at++];
        if (++this.#combinations === starts.length || end > termWires.length) {
          throw this.#damaged('a count of terms that does not fit its section');
        }
        starts[this.#combinations] = end;
      }
    }
    return at;
  }

  #term(words: Uint32Array, at: number): void {
    const { header, scalars, termWires, termCoefficients } = this.r1cs;
    if (words[at] >= header.wires) {
      const what = this.#has(`wire ${words[at]}, of ${header.wires} wires,`);
      throw words[at] === header.wires && this.hasAllSignals ? oneWireTooFew(what) : damaged(R1CS, what);
    }
    const limbs = this.#limbs;
    for (let i = 0; i < 8; i++) limbs[i] = words[at + 1 + i];
    const known = scalars.size;
    const index = scalars.intern(limbs);
    if (index === known && !isCanonical(limbs)) throw this.#damaged('a coefficient that is not below the prime');
    termWires[this.#terms] = words[at];
    termCoefficients[this.#terms++] = index;
  }

  #damaged(what: string): PlonkdError {
    return damaged(R1CS, this.#has(what));
  }

  #has(what: string): string {
    return `has ${what} in constraint ${Math.floor((this.#combinations - 1) / 3)}`;
  }
}

function isCanonical(limbs: Uint32Array): boolean {
  let top = 7;
  while (top > 0 && limbs[top] === MODULUS_LIMBS[top]) top--;
  return limbs[top] < MODULUS_LIMBS[top];
}

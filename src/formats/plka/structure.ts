import { malformed } from '../../util/errors.js';
import type { CircuitHeader, SectionTag } from '../types.js';
import {
  COEFFICIENT_COLUMNS,
  HEAD_BYTES,
  SCALAR_BYTES,
  TABLE_ROW_BYTES,
  GIVEN_BYTES,
  valueCounts,
  widthOf,
  type PlkaKind,
} from './layout.js';
import { assertWithin } from './limits.js';

/** What may follow each section; `end` is the end of the file. */
const FOLLOWERS: Record<SectionTag | 'start', readonly (SectionTag | 'end')[]> = {
  start: ['HEAD', 'VALS', 'GIVN'],
  HEAD: ['COEF'],
  COEF: ['QIDX'],
  QIDX: ['WIRE'],
  WIRE: ['GATE'],
  GATE: ['LOOK', 'VALS', 'end'],
  LOOK: ['TABL'],
  TABL: ['TABL', 'VALS', 'end'],
  VALS: ['end'],
  GIVN: ['end'],
};

const KIND_NAMES: Record<PlkaKind, string> = { circuit: 'a circuit', witness: 'a witness', assembly: 'an assembly' };

export const isSectionTag = (tag: string): tag is SectionTag => tag.length === 4 && Object.hasOwn(FOLLOWERS, tag);

/** The rules on the order and the lengths of a file's sections, applied to each section before its payload. */
export class Structure {
  header?: CircuitHeader;
  #last: SectionTag | 'start' = 'start';
  #tables = 0;
  #tableRows = 0;

  constructor(private readonly expected: readonly PlkaKind[]) {}

  section(tag: SectionTag, length: number): void {
    this.#checkOrder(tag);
    if (tag === 'HEAD') this.#checkKind(['circuit', 'assembly']);
    if (tag === 'VALS') this.#checkKind([this.header ? 'assembly' : 'witness']);
    if (tag === 'GIVN') this.#checkKind(['witness']);
    if (tag === 'LOOK' && this.header?.mainGate === 'three-wire') {
      throw malformed('The file has section LOOK, but a circuit for FFLONK has no lookups.', { section: tag });
    }
    this.#checkLength(tag, length);
    this.#last = tag;
  }

  end(): void {
    this.#checkOrder('end');
    if (this.#last !== 'VALS' && this.#last !== 'GIVN') this.#checkKind(['circuit']);
  }

  #checkOrder(next: SectionTag | 'end'): void {
    const allowed = FOLLOWERS[this.#last];
    if (allowed.includes(next)) return;
    const place = this.#last === 'start' ? 'at its start' : `after section ${this.#last}`;
    const name = (tag: string): string => (tag === 'end' ? 'no further section' : `section ${tag}`);
    const rule =
      this.#last === 'LOOK' || (this.#last === 'GATE' && next === 'TABL')
        ? 'A circuit has LOOK if and only if it has tables'
        : 'The order is HEAD, COEF, QIDX, WIRE, GATE, LOOK, TABL, VALS';
    throw malformed(`The file has ${name(next)} ${place}, where it needs ${allowed.map(name).join(' or ')}. ${rule}.`, {
      section: next === 'end' ? allowed[0] : next,
    });
  }

  #checkKind(possible: readonly PlkaKind[]): void {
    if (possible.some((kind) => this.expected.includes(kind))) return;
    const list = (kinds: readonly PlkaKind[]): string => kinds.map((kind) => KIND_NAMES[kind]).join(' or ');
    throw malformed(
      `Expected ${list(this.expected)}, but this file is ${list(possible)}. ` +
        'A circuit has the gates, a witness has the values (section VALS), and an assembly has both.',
    );
  }

  #checkLength(tag: SectionTag, length: number): void {
    const demand = (holds: boolean, rule: string): void => {
      if (holds) return;
      throw malformed(`Section ${tag} has ${length} bytes, but ${rule}. Export the file again.`, { section: tag });
    };
    const demandColumns = (columns: number, cellBytes: number): void => {
      const { rows } = this.header!;
      const needed = columns * rows * cellBytes;
      demand(length === needed, `the ${rows} rows that HEAD states take ${needed}`);
    };

    switch (tag) {
      case 'HEAD':
        return demand(length === HEAD_BYTES, `it must have ${HEAD_BYTES}`);
      case 'COEF':
        demand(length > 0 && length % SCALAR_BYTES === 0, 'it must hold one or more scalars of 32 bytes');
        return assertWithin('coefficients', length / SCALAR_BYTES, 'Section COEF');
      case 'QIDX':
        return demandColumns(COEFFICIENT_COLUMNS[this.header!.mainGate].length, 4);
      case 'WIRE':
        return demandColumns(widthOf(this.header!.mainGate), 4);
      case 'GATE':
        return demandColumns(1, 1);
      case 'LOOK':
        return demandColumns(1, 2);
      case 'TABL':
        demand(length % TABLE_ROW_BYTES === SCALAR_BYTES, 'it must hold an id of 32 bytes, then rows of 96');
        this.#tableRows += (length - SCALAR_BYTES) / TABLE_ROW_BYTES;
        assertWithin('tables', ++this.#tables, 'Section TABL');
        return assertWithin('tableRows', this.#tableRows, 'Section TABL');
      case 'GIVN':
        demand(length % GIVEN_BYTES === 0, `it must hold entries of ${GIVEN_BYTES} bytes: a variable and its scalar`);
        return assertWithin('variables', length / GIVEN_BYTES, 'Section GIVN');
      case 'VALS': {
        demand(length % SCALAR_BYTES === 0, 'it must hold scalars of 32 bytes');
        const values = length / SCALAR_BYTES;
        const stated = this.header ? valueCounts(this.header) : [values];
        demand(stated.includes(values), `that is ${values} values and HEAD states ${stated[0]} variables`);
        return assertWithin('variables', values, 'Section VALS');
      }
    }
  }
}

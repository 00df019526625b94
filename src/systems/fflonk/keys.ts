import { COSET_SHIFTS } from '../../bn254/fr.js';
import { writeStruct } from '../../formats/serde/binary.js';
import { structToJson } from '../../formats/serde/json.js';
import { parseStruct } from '../../formats/serde/parse.js';
import { unreadable, type Struct } from '../../formats/serde/schema.js';
import { sniff } from '../../formats/sniff.js';
import type { Fault } from '../faults.js';
import type { FflonkKey } from './types.js';
import { keyFault } from './validity.js';

const schema = {
  n: 'u64',
  c0: 'g1',
  num_inputs: 'u64',
  num_state_polys: 'u64',
  num_witness_polys: 'u64',
  total_lookup_entries_length: 'u64',
  non_residues: { list: 'scalar' },
  g2_elements: { list: 'g2' },
} as const;

const format = { noun: 'verification key', system: 'fflonk', schema } as const;
/** The crate's own writer counts the two points of G2, and serde does not. */
const bincodeFormat = { ...format, schema: { ...schema, g2_elements: { tuple: ['g2', 'g2'] } } } as const;

/** The fields that a `FflonkKey` leaves out because they can have only one value. */
const CONSTANT_FIELDS = {
  num_state_polys: 3n,
  num_witness_polys: 0n,
  total_lookup_entries_length: 0n,
  non_residues: COSET_SHIFTS.slice(1, 3),
};

/** The crate's binary form, of 440 bytes. */
export const encodeKey = (key: FflonkKey): Buffer => writeStruct(schema, toStruct(key));

/** The crate's JSON, as text: its numbers are too large for JavaScript's. */
export const keyToJson = (key: FflonkKey): string => structToJson(schema, toStruct(key));

/** Reads the crate's binary form, its JSON or bincode, and checks the key's shape and points. */
export function parseKey(bytes: Uint8Array): FflonkKey {
  const struct = sniff(bytes) === 'key-bincode' ? parseStruct(bincodeFormat, bytes) : parseStruct(format, bytes);
  const key: FflonkKey = {
    system: 'fflonk',
    size: Number(struct.n + 1n),
    inputs: Number(struct.num_inputs),
    fixed: struct.c0,
    g2: struct.g2_elements as FflonkKey['g2'],
  };
  const fault = structFault(struct) ?? keyFault(key);
  if (fault) throw unreadable(format, `is damaged, or is of a circuit with lookups or custom gates: ${fault}`);
  return key;
}

const toStruct = ({ size, fixed, inputs, g2 }: FflonkKey): Struct<typeof schema> => ({
  n: BigInt(size - 1),
  c0: fixed,
  num_inputs: BigInt(inputs),
  ...CONSTANT_FIELDS,
  g2_elements: g2,
});

function structFault(struct: Readonly<Record<string, unknown>>): Fault {
  const wrong = Object.entries(CONSTANT_FIELDS).find(([field, value]) => String(struct[field]) !== String(value));
  return wrong && `${wrong[0]} must be ${[wrong[1]].flat().join(', ')}`;
}

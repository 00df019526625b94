import { PlonkdError } from '../../util/errors.js';

/** What a `.plka` file may hold. The largest circuit, of 2^26 rows, stays within all of them. */
export const LIMITS = {
  /** Every section at its limit comes to about 41 GiB. */
  uploadBytes: 48 * 2 ** 30,
  sections: 2 ** 17,
  /** `LOOK` names a table in 16 bits, and 0 is none. */
  tables: 2 ** 16 - 1,
  /** Inputs and aux variables together: twice the cells of the largest circuit. */
  variables: 2 ** 29,
  /** A different one in every cell of the largest circuit's eight columns. */
  coefficients: 2 ** 29,
  /** Of all tables together. */
  tableRows: 2 ** 26,
} as const;

export const MIN_LOG_N = 3;
export const MAX_LOG_N = 26;
/** FFLONK's own crates stop here. */
export const MAX_THREE_WIRE_LOG_N = 23;

const UNITS: Record<keyof typeof LIMITS, string> = {
  uploadBytes: 'bytes',
  sections: 'sections',
  tables: 'tables',
  variables: 'variables',
  coefficients: 'coefficients',
  tableRows: 'table rows',
};

/** `subject` is what states the count, such as "Section COEF". */
export function assertWithin(name: keyof typeof LIMITS, count: number, subject: string): void {
  const limit = LIMITS[name];
  if (count <= limit) return;
  throw new PlonkdError(
    'too-large',
    'too-large',
    `${subject} brings the file to ${count} ${UNITS[name]}, and the limit is ${limit}. ` +
      'If the circuit is not that large the file is damaged: export it again.',
    { limit },
  );
}

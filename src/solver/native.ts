// The functions of cuda/include/solver.h, which says what each does.
import { checked } from '../gpu/signatures.js';

export const native = {
  deriveVariables: checked('derive_variables', [
    'pointer',
    'u64',
    'u64',
    'pointer',
    'u64',
    'pointer',
    'u64',
    'pointer',
    'u64',
  ]),
};

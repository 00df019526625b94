// The functions of cuda/include/plonk.h, which says what each does.
import { immediate, operation } from '../../gpu/signatures.js';

export const native = {
  sortedStarts: operation('sorted_starts', ['write', 'write']),
  lookupFactors: operation('lookup_factors', ['write', 'write', 'readList', 'read', 'read', 'scalars']),
  mostInputWeights: immediate('most_input_weights', [], 'u64'),
  quotientGates: operation('quotient_gates', ['write', 'readList', 'u64', 'scalars', 'scalars', 'u64', 'u64']),
  quotientLookup: operation('quotient_lookup', ['write', 'readList', 'u64', 'read', 'u64', 'scalars']),
  quotientCopy: operation('quotient_copy', ['write', 'readList', 'u64', 'read', 'u64', 'scalars']),
};

// The functions of cuda/include/poly.h, which says what each does.
import { immediate, operation } from '../gpu/signatures.js';

export const native = {
  toMontgomery: operation('to_montgomery', ['write', 'write', 'u64']),
  powers: operation('powers', ['write', 'scalars', 'scalars']),
  gather: operation('gather', ['write', 'read', 'u64', 'read', 'u64', 'u64']),
  reverseOrder: operation('reverse_order', ['write', 'read', 'u64', 'u64', 'u64']),
  combine: operation('combine', ['write', 'readList', 'u64', 'scalars']),
  mix: operation('mix', ['writeList', 'scalars']),
  scanScratch: immediate('scan_scratch', ['u64'], 'u64'),
  batchDivide: operation('batch_divide', ['write', 'read', 'write']),
  prefixProduct: operation('prefix_product', ['write', 'write', 'write']),
  divide: operation('divide', ['write', 'scalars', 'write', 'write']),
  evaluate: operation('evaluate', ['write', 'readList', 'u64', 'scalars', 'write']),
  nttTableBytes: immediate('ntt_table_bytes', ['u64'], 'u64'),
  nttTables: operation('ntt_tables', ['write', 'u64', 'scalars', 'scalars', 'scalars']),
  ntt: operation('ntt', ['write', 'read', 'read', 'u64']),
  interpolate: operation('interpolate', ['write', 'read', 'read']),
};

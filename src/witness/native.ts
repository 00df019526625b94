// The functions of cuda/include/witness.h, which says what each does.
import { blocking, checked, immediate, longRunning } from '../gpu/signatures.js';

const ARRAY = ['pointer', 'u64'] as const;
const SIZES = ['u64', 'u64', 'u64', 'u64'] as const;

export const native = {
  create: immediate('program_create', [], 'handle'),
  destroy: blocking('program_destroy', ['handle']),
  plan: longRunning('program_plan', ['handle', ...SIZES, 'pointer', ...ARRAY, 'pointer', 'pointer']),
  derive: longRunning('program_derive', ['handle', 'u64', ...ARRAY, ...ARRAY, ...ARRAY]),
  trace: longRunning('program_trace', ['handle', ...ARRAY, ...ARRAY, 'pointer']),
  append: checked('program_append', ['handle', ...ARRAY, 'u64']),
  open: checked('program_open', ['handle']),
  describe: immediate('program_describe', ['handle', 'pointer']),
  describeTrace: immediate('program_describe_trace', ['handle', 'pointer']),
  generate: longRunning('program_generate', ['handle', ...ARRAY, 'pointer', 'pointer', 'pointer']),
  run: longRunning('program_run', ['handle', 'pointer']),
  check: longRunning('program_check', ['handle', 'pointer', 'pointer']),
  solve: longRunning('program_solve', ['handle', 'pointer', 'pointer', 'u64', 'pointer']),
};

// The functions of cuda/include/plonkd.h, which says what each does.
import { blocking, checked, immediate } from './signatures.js';

export const native = {
  deviceCount: checked('device_count', ['pointer']),
  deviceInfo: checked('device_info', ['u64', 'pointer']),
  contextOpen: checked('context_open', ['pointer', 'u64', 'u64', 'u64']),
  contextResize: checked('context_resize', ['handle', 'u64']),
  contextFreeMemory: checked('context_free_memory', ['handle', 'pointer']),
  contextClose: blocking('context_close', ['handle']),
  contextCancel: immediate('context_cancel', ['handle']),
  contextRecover: immediate('context_recover', ['handle']),
  contextUsage: immediate('context_usage', ['handle', 'pointer', 'u64']),
  injectFault: immediate('inject_fault', ['handle', 'u64', 'u64']),
  eventRecord: immediate('event_record', ['handle', 'u64', 'u64']),
  streamWait: immediate('stream_wait', ['handle', 'u64', 'handle', 'u64', 'u64']),
  eventWait: checked('event_wait', ['handle', 'u64', 'u64']),
  allocate: immediate('allocate', ['handle', 'u64'], 'handle'),
  free: immediate('free', ['handle', 'handle']),
  fill: immediate('fill', ['handle', 'span', 'u64']),
  copy: immediate('copy', ['handle', 'u64', 'span', 'span']),
  write: immediate('write', ['handle', 'span', 'pointer']),
  pageCreate: immediate('page_create', ['u64', 'u64'], 'handle'),
  pageCommit: checked('page_commit', ['handle', 'pointer']),
  pageDestroy: blocking('page_destroy', ['handle']),
  pageWrite: blocking('page_write', ['handle', 'u64', 'u64', 'pointer', 'u64']),
  upload: immediate('upload', ['handle', 'span', 'handle', 'u64']),
  download: immediate('download', ['handle', 'span', 'handle', 'u64']),
};

import { JobQueue } from './job-queue.js';
import type { Jobs, JobsOptions } from './types.js';

export { BOARD_PATH } from './queue/protocol.js';

export function openJobs(options: JobsOptions): Jobs {
  return new JobQueue(options);
}

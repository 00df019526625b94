import { totalmem } from 'node:os';

/** The machine's memory in bytes, or the container's limit if that is less. */
export const hostMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

import { availableParallelism } from 'node:os';

/** How many threads verify at once, and how many compile. */
export const POOL_THREADS = Math.min(4, availableParallelism());

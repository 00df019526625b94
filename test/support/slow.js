// A plain `npm test` must end within ten minutes on two cores, so the longest sweeps wait for CI or to be asked for.
import { devVectors } from './fixtures.js';

export const runsSlowTests = Boolean(process.env.CI || process.env.PLONKD_TEST_SLOW);
export const slow = { skip: runsSlowTests ? false : 'is slow: set PLONKD_TEST_SLOW=1' };

/** Between them these have both main gates, lookups, Rescue, and a circuit with no public input. */
const SHAPES = ['full', 'main-only', 'plain-full', 'no-inputs'];

/** For a sweep within one test. */
export const sweptVectors = runsSlowTests ? devVectors : SHAPES;

/** For a sweep that makes a test of each vector. */
export const slowBeyondShapes = (name) => (SHAPES.includes(name) ? {} : slow);

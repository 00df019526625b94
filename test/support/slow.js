// A plain `npm test` must end within ten minutes on two cores, so the longest sweeps wait for CI or to be asked for.

export const runsSlowTests = Boolean(process.env.CI || process.env.PLONKD_TEST_SLOW);
export const slow = { skip: runsSlowTests ? false : 'is slow: set PLONKD_TEST_SLOW=1' };

/** Between them these have both main gates, lookups, Rescue, and a circuit with no public input. */
const SHAPES = ['full', 'main-only', 'plain-full', 'no-inputs'];

/** The options of a test that a sweep makes for each vector. */
export const slowBeyondShapes = (name) => (SHAPES.includes(name) ? {} : slow);

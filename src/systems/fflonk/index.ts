import type { ProofSystem } from '../types.js';
import { planner } from './plan.js';
import { WOVEN_CHUNKS } from './protocol.js';
import { prove } from './prove.js';
import { makeKey } from './setup.js';
import { holdBases } from './woven.js';

/** ZKsync's FFLONK: three wires, one gate, and a proof that costs less gas to verify than PLONK's. */
export const fflonk: ProofSystem = {
  blinds: false,
  srsPoints: ({ logN }) => WOVEN_CHUNKS * 2 ** logN,
  planner,
  loadBases: holdBases,
  setup: makeKey,
  prove,
};

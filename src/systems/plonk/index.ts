import type { ProofSystem } from '../types.js';
import { Planner } from './plan.js';
import { prove } from './prove.js';
import { makeKey } from './setup.js';

/** ZKsync's width-4 PLONK with lookups. */
export const plonk: ProofSystem = {
  blinds: false,
  srsPoints: ({ logN }) => 2 ** logN,
  planner: (library, circuit, shards, extras) => new Planner(library, circuit, shards, extras),
  setup: makeKey,
  prove,
};

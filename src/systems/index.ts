import type { CircuitHeader, MainGate } from '../formats/types.js';
import { fflonk } from './fflonk/index.js';
import { plonk } from './plonk/index.js';
import type { ProofSystem } from './types.js';

export { warmUpAssembly } from './plonk/warm-up-circuit.js';

const BY_MAIN_GATE: Record<MainGate, ProofSystem> = { 'selector-optimized': plonk, plain: plonk, 'three-wire': fflonk };

/** A circuit's main gate tells which system proves it. */
export const systemOf = ({ mainGate }: CircuitHeader): ProofSystem => BY_MAIN_GATE[mainGate];

import type { CircuitHeader, MainGate } from '../formats/types.js';
import { plonk } from './plonk/index.js';
import type { ProofSystem } from './types.js';
import { malformed } from '../util/errors.js';

export { warmUpAssembly } from './plonk/warm-up-circuit.js';

const BY_MAIN_GATE: Partial<Record<MainGate, ProofSystem>> = { 'selector-optimized': plonk, plain: plonk };

/** A circuit's main gate tells which system proves it. */
export function systemOf({ mainGate }: CircuitHeader): ProofSystem {
  const system = BY_MAIN_GATE[mainGate];
  if (!system) throw malformed(`No proof system here has the ${mainGate} main gate.`);
  return system;
}

/** circom's usual provers hide the private signals, so this is said wherever a circom circuit is shown. */
export const NOT_ZERO_KNOWLEDGE =
  'Proofs of this circuit are not zero-knowledge: unlike those of snarkjs, they can reveal private signals.';

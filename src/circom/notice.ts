/** circom's usual provers always hide the private signals, so this is said wherever a circom circuit is shown. */
export const NOT_ZERO_KNOWLEDGE =
  'Unlike those of snarkjs, proofs of this circuit are not zero-knowledge, and can reveal private signals, unless ' +
  'they are asked for with zk (--zk, or ?zk=true).';

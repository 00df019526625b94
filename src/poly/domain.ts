import { inv, mul, pow, rootOfUnity } from '../bn254/fr.js';

/** Outside every power-of-two subgroup, as it generates the whole field. */
const COSET_GENERATOR = 7n;

export interface Coset {
  readonly shift: bigint;
  /** Xⁿ, which is the same on all of the coset. */
  readonly level: bigint;
  readonly levelInverse: bigint;
  /** 1 / (Xⁿ − 1) */
  readonly vanishingInverse: bigint;
}

export interface Domain {
  readonly logN: number;
  readonly size: number;
  readonly sizeInverse: bigint;
  readonly root: bigint;
  /** ω^(n−1) */
  readonly lastRoot: bigint;
  /** The four cosets that the quotient is found on. Their levels differ by the fourth roots of unity. */
  readonly cosets: readonly Coset[];
}

const domains = new Map<number, Domain>();

export function domainOf(logN: number): Domain {
  const domain = domains.get(logN) ?? makeDomain(logN);
  domains.set(logN, domain);
  return domain;
}

function makeDomain(logN: number): Domain {
  const size = 2 ** logN;
  const root = rootOfUnity(logN);
  const cosets = [0, 1, 2, 3].map((k) => {
    const shift = mul(COSET_GENERATOR, pow(rootOfUnity(logN + 2), k));
    const level = pow(shift, size);
    return { shift, level, levelInverse: inv(level), vanishingInverse: inv(level - 1n) };
  });
  return { logN, size, sizeInverse: inv(BigInt(size)), root, lastRoot: inv(root), cosets };
}

import type { CoefficientName } from '../../../formats/plka/layout.js';
import type { VerificationKey } from '../types.js';
import { block, minus, plus, times, word } from '../../solidity-code.js';
import {
  atNext,
  atZ,
  coefficientName,
  keyPoints,
  onlyIf,
  OPENED_SIGMAS,
  QUOTIENT_PARTS,
  shapeOf,
  TABLES,
  WIRES,
  type Shape,
} from './shape.js';

const [a, b, c, d] = WIRES.map((wire) => word(atZ(wire)));

/** What each gate coefficient multiplies. */
const GATE_TERMS: Record<CoefficientName, string> = {
  a,
  b,
  c,
  d,
  ab: times(a, b),
  ac: times(a, c),
  constant: '1',
  dNext: word(atNext('D')),
};

/** The contract's pairing check. A point costs 6,150 gas each time it is added, so its weights are summed first. */
export function openingsHold(key: VerificationKey): string {
  const shape = shapeOf(key);
  const { rescue, lookup, gateTerms } = shape;
  const openedAtZ = [
    'H',
    'RHO',
    ...WIRES,
    ...onlyIf(rescue, 'S_MAIN'),
    ...OPENED_SIGMAS,
    ...onlyIf(lookup, 'T', 'S_LOOKUP', 'T_TYPE'),
  ];
  const openedAtNext = ['COPY', 'D', ...onlyIf(lookup, 'SORTED', 'LOOKUP', 'T')];
  const values = [...openedAtZ.map(atZ), ...openedAtNext.map(atNext)];

  const inRho = linearizationTerms(shape);
  const weightOf = (polynomial: string): string =>
    plus(
      ...[atZ(polynomial), atNext(polynomial)].flatMap((name) =>
        onlyIf(values.includes(name), `f[${values.indexOf(name)}]`),
      ),
      ...(polynomial in inRho ? [times('f[1]', inRho[polynomial])] : []),
    );

  const inKey = keyPoints(key);
  const accumulate = (point: string, weight: string): string[] => {
    if (inKey.get(point) === null) return [];
    const [x, y] = [`${point}_X`, `${point}_Y`].map((name) => (inKey.has(point) ? name : word(name)));
    return [`accumulate(left, ${x}, ${y}, ${weight});`];
  };
  /** Σ baseⁱ·pointᵢ, times what the contract's `weight` holds. */
  const folded = (points: readonly string[], base: string): string[] =>
    points.flatMap((point, i) => [
      ...onlyIf(i > 0, `weight = ${times('weight', base)};`),
      ...accumulate(point, 'weight'),
    ]);
  const combined = ['H', 'RHO', 'T'];
  const single = [...new Set([...openedAtZ, ...openedAtNext, ...Object.keys(inRho)])].filter(
    (polynomial) => !combined.includes(polynomial),
  );

  return block(
    `/// Checks every claimed value against its commitment, with one batched KZG opening at z and one at z * OMEGA.
function openingsHold(uint256[PROOF_WORDS] memory proof, Challenges memory c, Weights memory w) private view returns (bool)`,
    [
      '// The factor of each opening: the next power of v, times u for those at z * OMEGA.',
      `uint256[${values.length}] memory f;`,
      'f[0] = 1;',
      block('for (uint256 i = 1; i < f.length; ++i)', [
        `f[i] = ${times('f[i - 1]', 'c.v')};`,
        `if (i == ${openedAtZ.length}) f[i] = ${times('f[i]', 'c.u')};`,
      ]),
      `uint256 claimed = ${word(values[0])};`,
      ...values.slice(1).map((name, i) => `claimed = ${plus('claimed', times(`f[${i + 1}]`, word(name)))};`),
      '',
      `Point memory left = Point(${word('H0_X')}, ${word('H0_Y')});`,
      'uint256 weight = c.zToN;',
      ...folded(QUOTIENT_PARTS.slice(1), 'c.zToN'),
      ...(lookup ? [`weight = ${weightOf('T')};`, ...folded(TABLES, 'c.eta')] : []),
      `weight = ${times('f[1]', 'w.mainGate')};`,
      ...gateTerms.flatMap((term) => accumulate(coefficientName(term), times('weight', GATE_TERMS[term]))),
      ...single.flatMap((polynomial) => accumulate(polynomial, weightOf(polynomial))),
      `accumulate(left, 1, 2, ${minus('0', 'claimed')});`,
      ...accumulate('W', 'c.z'),
      ...accumulate('W_NEXT', times('c.u', 'c.z', 'OMEGA')),
      '',
      `Point memory right = Point(${word('W_X')}, ${word('W_Y')});`,
      `accumulate(right, ${word('W_NEXT_X')}, ${word('W_NEXT_Y')}, c.u);`,
      'return pairingsEqual(left, right);',
    ],
  );
}

/** The weight in the linearization of each polynomial that is part of it, but for the gate coefficients. */
function linearizationTerms({ rescue, lookup }: Shape): Record<string, string> {
  return {
    ...(rescue && { S_RESCUE: 'w.rescue' }),
    COPY: 'w.copy',
    SIGMA3: 'w.sigma3',
    ...(lookup && { SORTED: 'w.sorted', LOOKUP: 'w.lookup' }),
  };
}

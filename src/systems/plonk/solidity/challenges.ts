import { block, word } from '../../solidity-code.js';
import { atNext, atZ, onlyIf, OPENED_SIGMAS, QUOTIENT_PARTS, WIRES, type Shape } from './shape.js';

/** The contract's replay of the transcript. */
export function drawChallenges({ rescue, lookup }: Shape): string {
  const absorb = (...names: string[]): string[] => names.map((name) => `absorb(t, ${word(name)});`);
  const absorbPoints = (...points: string[]): string[] => points.flatMap((p) => absorb(`${p}_X`, `${p}_Y`));
  const draw = (...challenges: string[]): string[] => challenges.map((name) => `c.${name} = draw(t);`);

  return block(
    'function drawChallenges(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof) private pure returns (Challenges memory c)',
    [
      'Transcript memory t;',
      block('for (uint256 i = 0; i < inputs.length; ++i)', ['absorb(t, inputs[i]);']),
      ...absorbPoints(...WIRES),
      ...onlyIf(lookup, ...draw('eta'), ...absorbPoints('SORTED')),
      ...draw('beta', 'gamma'),
      ...absorbPoints('COPY'),
      ...onlyIf(lookup, ...draw('betaLookup', 'gammaLookup'), ...absorbPoints('LOOKUP')),
      ...draw('alpha'),
      ...absorbPoints(...QUOTIENT_PARTS),
      ...draw('z'),
      ...absorb(atZ('H'), ...WIRES.map(atZ), atNext('D'), ...onlyIf(rescue, atZ('S_MAIN'))),
      ...absorb(...OPENED_SIGMAS.map(atZ), atNext('COPY')),
      ...absorb(...onlyIf(lookup, ...['T', 'S_LOOKUP', 'T_TYPE'].map(atZ), ...['SORTED', 'LOOKUP', 'T'].map(atNext))),
      ...absorb(atZ('RHO')),
      ...draw('v'),
      ...absorbPoints('W', 'W_NEXT'),
      ...draw('u'),
    ],
  );
}

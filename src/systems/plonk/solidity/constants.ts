import { hexWord } from '../../../bn254/bytes.js';
import { Q } from '../../../bn254/curve.js';
import { inv, R, rootOfUnity } from '../../../bn254/fr.js';
import type { VerificationKey } from '../types.js';
import { keyPoints, proofWords, shapeOf } from './shape.js';

/** Only numbers go from the key into the source. */
const constant = (name: string, value: bigint | number): string =>
  `uint256 private constant ${name} = ${typeof value === 'bigint' ? hexWord(value) : value};`;

export function constants(key: VerificationKey): string {
  const omega = rootOfUnity(Math.log2(key.size));
  const words = proofWords(shapeOf(key));
  const [g2, tauG2] = key.g2;
  return [
    "// The orders of BN254's scalar field and base field.",
    constant('R', R),
    constant('Q', Q),
    '',
    '// The domain: its size, its generator and the point of its last row.',
    constant('N', key.size),
    constant('OMEGA', omega),
    ...(key.lookup ? [constant('LAST_ROW', inv(omega))] : []),
    '',
    '// The verification key. Commitments at infinity add nothing, and are left out.',
    constant('INPUTS', key.inputs),
    ...[...keyPoints(key)].flatMap(([name, point]) =>
      point ? [constant(`${name}_X`, point.x), constant(`${name}_Y`, point.y)] : [],
    ),
    ...Object.entries({ G2: g2!, TAU_G2: tauG2! }).flatMap(([name, { x, y }]) => [
      constant(`${name}_X1`, x.c1),
      constant(`${name}_X0`, x.c0),
      constant(`${name}_Y1`, y.c1),
      constant(`${name}_Y0`, y.c0),
    ]),
    '',
    '// The place of each word in `proof`. AT_Z is a value at the challenge z, and AT_NEXT one at z * OMEGA. COPY and',
    '// LOOKUP are the grand products, H is the quotient, RHO is the linearization and W is an opening proof.',
    ...words.map((name, place) => constant(name, place)),
    constant('PROOF_WORDS', words.length),
  ].join('\n');
}

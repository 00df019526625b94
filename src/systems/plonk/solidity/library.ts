// The parts of the contract that are the same for every PLONK key.

export const TYPES = `\
struct Challenges {
    uint256 eta;
    uint256 beta;
    uint256 gamma;
    uint256 betaLookup;
    uint256 gammaLookup;
    uint256 alpha;
    uint256 z;
    uint256 v;
    uint256 u;
    // At z: X^N, the polynomial of the public inputs, and the Lagrange polynomials of the first and the last row.
    uint256 zToN;
    uint256 inputs;
    uint256 firstRow;
    uint256 lastRow;
}

/// The weights of commitments in the linearization, and the terms of the quotient's identity outside it.
struct Weights {
    uint256 mainGate;
    uint256 rescue;
    uint256 copy;
    uint256 sigma3;
    uint256 sorted;
    uint256 lookup;
    uint256 remainder;
    // The factors at z of the two polynomials that are opened twice.
    uint256 d;
    uint256 table;
}`;

export const CHECKS = `\
function equationsHold(uint256[] calldata inputs, uint256[PROOF_WORDS] calldata words) private view returns (bool) {
    // A field costs a third of the gas of an array's element, whose bounds are checked at each use.
    Proof calldata proof;
    assembly ("memory-safe") {
        proof := words
    }
    Challenges memory c = drawChallenges(inputs, proof);
    c.zToN = power(c.z, N);
    if (c.zToN == 1) return false;
    findRowsAtZ(inputs, c);

    Weights memory w = linearize(proof, c);
    uint256 expected = addmod(mulmod(c.inputs, w.mainGate, R), addmod(proof.RHO_AT_Z, w.remainder, R), R);
    if (mulmod(proof.H_AT_Z, submod(c.zToN, 1), R) != expected) return false;
    return openingsHold(proof, c, w);
}

/// Whether every scalar is below R and every point is on the curve, where infinity is (0, 0).
function isCanonical(uint256[] calldata inputs, uint256[PROOF_WORDS] calldata words) private pure returns (bool ok) {
    assembly ("memory-safe") {
        function areScalars(from, to, r) -> all {
            for { all := 1 } lt(from, to) { from := add(from, 0x20) } {
                all := and(all, lt(calldataload(from), r))
            }
        }
        function arePoints(from, to, q) -> all {
            for { all := 1 } lt(from, to) { from := add(from, 0x40) } {
                let x := calldataload(from)
                let y := calldataload(add(from, 0x20))
                let onCurve := eq(mulmod(y, y, q), addmod(mulmod(mulmod(x, x, q), x, q), 3, q))
                all := and(and(all, and(lt(x, q), lt(y, q))), or(onCurve, iszero(or(x, y))))
            }
        }
        let start := add(words, mul(FIRST_SCALAR, 0x20))
        let end := add(words, mul(SCALARS_END, 0x20))
        ok := and(areScalars(inputs.offset, add(inputs.offset, mul(INPUTS, 0x20)), R), areScalars(start, end, R))
        ok := and(ok, and(arePoints(words, start, Q), arePoints(end, add(words, mul(PROOF_WORDS, 0x20)), Q)))
    }
}`;

export const HELPERS = `\
/// Row i's Lagrange polynomial is OMEGA^i * (X^N - 1) / (N * (X - OMEGA^i)). All share one inversion.
function findRowsAtZ(uint256[] calldata inputs, Challenges memory c) private view {
    uint256 root = 1;
    uint256 numerator = 0;
    uint256 denominator = 1;
    for (uint256 i = 0; i < INPUTS; ++i) {
        uint256 distance = submod(c.z, root);
        uint256 term = mulmod(mulmod(inputs[i], root, R), denominator, R);
        numerator = addmod(mulmod(numerator, distance, R), term, R);
        denominator = mulmod(denominator, distance, R);
        root = mulmod(root, OMEGA, R);
    }
    uint256 fromFirst = submod(c.z, 1);
    uint256 fromLast = submod(c.z, LAST_ROW);
    uint256 both = mulmod(fromFirst, fromLast, R);
    uint256 scale = divide(submod(c.zToN, 1), mulmod(mulmod(both, denominator, R), N, R));
    c.inputs = mulmod(mulmod(scale, both, R), numerator, R);
    scale = mulmod(scale, denominator, R);
    c.firstRow = mulmod(scale, fromLast, R);
    c.lastRow = mulmod(mulmod(scale, fromFirst, R), LAST_ROW, R);
}

/// Absorbs the words of the proof from place \`from\` to just before place \`to\`.
function absorbWords(Transcript memory t, Proof calldata proof, uint256 from, uint256 to) private pure {
    assembly ("memory-safe") {
        let message := add(t, 28)
        let firstWord := add(t, 0x20)
        let secondWord := add(t, 0x40)
        let argument := add(t, 0x60)
        to := add(proof, shl(5, to))
        for { from := add(proof, shl(5, from)) } lt(from, to) { from := add(from, 0x20) } {
            mstore(argument, calldataload(from))
            mstore(t, 0)
            let first := keccak256(message, 100)
            mstore(t, 1)
            mstore(secondWord, keccak256(message, 100))
            mstore(firstWord, first)
        }
    }
}`;

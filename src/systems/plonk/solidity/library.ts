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
    uint256 zToN;
    uint256 v;
    uint256 u;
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
}`;

export const CHECKS = `\
function equationsHold(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof) private view returns (bool) {
    Challenges memory c = drawChallenges(inputs, proof);
    c.zToN = power(c.z, N);
    if (c.zToN == 1) return false;

    Weights memory w = linearize(proof, c);
    uint256 expected = inputsAtZ(inputs, c);
    expected = addmod(mulmod(expected, w.mainGate, R), addmod(proof[RHO_AT_Z], w.remainder, R), R);
    if (mulmod(proof[H_AT_Z], submod(c.zToN, 1), R) != expected) return false;
    return openingsHold(proof, c, w);
}

/// Whether every scalar is below R and every point is on the curve.
function isCanonical(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof) private pure returns (bool) {
    for (uint256 i = 0; i < inputs.length; ++i) {
        if (inputs[i] >= R) return false;
    }
    for (uint256 i = A_X; i < A_AT_Z; i += 2) {
        if (!isOnCurve(proof[i], proof[i + 1])) return false;
    }
    for (uint256 i = A_AT_Z; i < W_X; ++i) {
        if (proof[i] >= R) return false;
    }
    return isOnCurve(proof[W_X], proof[W_Y]) && isOnCurve(proof[W_NEXT_X], proof[W_NEXT_Y]);
}`;

export const HELPERS = `\
/// The polynomial of the public inputs at z. The sum is kept as a fraction, so it takes one inversion.
function inputsAtZ(uint256[] calldata inputs, Challenges memory c) private view returns (uint256) {
    uint256 root = 1;
    uint256 numerator = 0;
    uint256 denominator = 1;
    for (uint256 i = 0; i < inputs.length; ++i) {
        uint256 distance = submod(c.z, root);
        uint256 term = mulmod(mulmod(inputs[i], root, R), denominator, R);
        numerator = addmod(mulmod(numerator, distance, R), term, R);
        denominator = mulmod(denominator, distance, R);
        root = mulmod(root, OMEGA, R);
    }
    return divide(mulmod(numerator, submod(c.zToN, 1), R), mulmod(denominator, N, R));
}

/// The value at z of the Lagrange polynomial of the row whose point is \`root\`.
function lagrange(uint256 root, Challenges memory c) private view returns (uint256) {
    return divide(mulmod(root, submod(c.zToN, 1), R), mulmod(N, submod(c.z, root), R));
}`;

// FFLONK's equations in Solidity. They follow verify.ts, and are the same for every key.

export const TYPES = `\
struct Challenges {
    uint256 beta;
    uint256 gamma;
    uint256 x;
    uint256 alpha;
    uint256 y;
}

/// Z0 = y^8 - x, Z1 = y^4 - x and Z2 = (y^3 - x) * (y^3 - x * OMEGA).
struct Weights {
    uint256 z0;
    /// alpha * Z0 / Z1
    uint256 ofC1;
    /// alpha^2 * Z0 / Z2
    uint256 ofC2;
    /// How far y^3 lies along the line from x to x * OMEGA.
    uint256 along;
}

/// The quotients' values at x.
struct Quotients {
    uint256 t0;
    uint256 t1;
    uint256 t2;
}`;

export const FUNCTIONS = `\
/// Whether every scalar is below R and every point is on the curve.
function isCanonical(uint256[] calldata inputs, uint256[PROOF_WORDS] calldata proof) private pure returns (bool) {
    unchecked {
        for (uint256 i = 0; i < inputs.length; ++i) {
            if (inputs[i] >= R) return false;
        }
        for (uint256 i = C1_X; i < Q_A_AT_X; i += 2) {
            if (!isOnCurve(proof[i], proof[i + 1])) return false;
        }
        for (uint256 i = Q_A_AT_X; i < PROOF_WORDS; ++i) {
            if (proof[i] >= R) return false;
        }
    }
    return true;
}

/// Whether C0 + ofC1 * C1 + ofC2 * C2 - Z0 * W opens at y to the same sum of its remainders.
function equationsHold(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof) private view returns (bool) {
    Challenges memory c = drawChallenges(inputs, proof);
    Weights memory w;
    if (!findWeights(w, c, proof[INVERSE])) return false;
    uint256 value = remaindersAtY(proof, c.y, w, quotientsAtX(inputs, proof, c));

    Sum memory left = Sum(C0_X, C0_Y, 0, 0, 0);
    accumulate(left, proof[C1_X], proof[C1_Y], w.ofC1);
    accumulate(left, proof[C2_X], proof[C2_Y], w.ofC2);
    accumulate(left, proof[W_X], proof[W_Y], submod(0, w.z0));
    accumulate(left, 1, 2, submod(0, value));
    accumulate(left, proof[OPENING_X], proof[OPENING_Y], c.y);
    return pairingsEqual(left, Sum(proof[OPENING_X], proof[OPENING_Y], 0, 0, 0));
}

function drawChallenges(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof) private pure returns (Challenges memory c) {
    Transcript memory t;
    unchecked {
        for (uint256 i = 0; i < inputs.length; ++i) {
            absorb(t, inputs[i]);
        }
        absorb(t, C0_X);
        absorb(t, C0_Y);
        absorb(t, proof[C1_X]);
        absorb(t, proof[C1_Y]);
        c.beta = draw(t);
        c.gamma = draw(t);
        absorb(t, proof[C2_X]);
        absorb(t, proof[C2_Y]);
        uint256 r = draw(t);
        c.x = squared(mulmod(mulmod(r, r, R), r, R), 3);
        for (uint256 i = Q_A_AT_X; i < INVERSE; ++i) {
            absorb(t, proof[i]);
        }
    }
    c.alpha = draw(t);
    absorb(t, proof[W_X]);
    absorb(t, proof[W_Y]);
    c.y = draw(t);
}

/// Fills \`w\`, dividing by means of the proof's last word, and says whether that word is the inverse that it should be.
function findWeights(Weights memory w, Challenges memory c, uint256 inverse) private pure returns (bool) {
    uint256 cube = mulmod(mulmod(c.y, c.y, R), c.y, R);
    uint256 fourth = mulmod(cube, c.y, R);
    uint256 z1 = submod(fourth, c.x);
    uint256 z2 = mulmod(submod(cube, c.x), submod(cube, mulmod(c.x, OMEGA, R)), R);
    w.z0 = submod(mulmod(fourth, fourth, R), c.x);

    // With x^19 here, this is 1 / (x * Z1 * Z2).
    inverse = mulmod(inverse, mulmod(INVERSE_FACTOR, w.z0, R), R);
    inverse = mulmod(inverse, mulmod(squared(c.x, 4), mulmod(mulmod(c.x, c.x, R), c.x, R), R), R);
    uint256 shared = mulmod(mulmod(inverse, c.x, R), mulmod(c.alpha, w.z0, R), R);
    w.ofC1 = mulmod(shared, z2, R);
    w.ofC2 = mulmod(mulmod(shared, c.alpha, R), z1, R);

    // And this is 1 / x.
    inverse = mulmod(mulmod(inverse, z1, R), z2, R);
    w.along = mulmod(mulmod(submod(cube, c.x), inverse, R), STEP_INVERSE, R);
    return mulmod(inverse, c.x, R) == 1;
}

/// T0, T1 and T2 at x, as the gate, the copy argument and Z(1) = 1 require them to be. It takes one inversion.
function quotientsAtX(uint256[] calldata inputs, uint256[PROOF_WORDS] memory proof, Challenges memory c) private view returns (Quotients memory q) {
    (uint256 numerator, uint256 denominator) = inputFraction(inputs, c.x);
    uint256 vanishing = submod(power(c.x, N), 1);
    uint256 boundary = mulmod(N, submod(c.x, 1), R);
    uint256 inverse = divide(1, mulmod(mulmod(vanishing, boundary, R), denominator, R));
    q.t2 = mulmod(mulmod(submod(proof[Z_AT_X], 1), inverse, R), mulmod(vanishing, denominator, R), R);

    inverse = mulmod(inverse, boundary, R);
    q.t0 = addmod(mulmod(gateAtX(proof), denominator, R), mulmod(numerator, vanishing, R), R);
    q.t0 = mulmod(q.t0, inverse, R);
    q.t1 = mulmod(copiesAtX(proof, c), mulmod(inverse, denominator, R), R);
}

/// The polynomial of the public inputs over x^N - 1.
function inputFraction(uint256[] calldata inputs, uint256 x) private pure returns (uint256 numerator, uint256 denominator) {
    uint256 root = 1;
    denominator = 1;
    for (uint256 i = 0; i < inputs.length; ++i) {
        uint256 distance = submod(x, root);
        numerator = addmod(mulmod(numerator, distance, R), mulmod(mulmod(inputs[i], root, R), denominator, R), R);
        denominator = mulmod(denominator, distance, R);
        root = mulmod(root, OMEGA, R);
    }
    denominator = mulmod(denominator, N, R);
}

function gateAtX(uint256[PROOF_WORDS] memory proof) private pure returns (uint256 sum) {
    sum = addmod(proof[Q_A_AT_X], mulmod(proof[Q_AB_AT_X], proof[B_AT_X], R), R);
    sum = addmod(mulmod(sum, proof[A_AT_X], R), proof[Q_CONST_AT_X], R);
    sum = addmod(sum, mulmod(proof[Q_B_AT_X], proof[B_AT_X], R), R);
    sum = addmod(sum, mulmod(proof[Q_C_AT_X], proof[C_AT_X], R), R);
}

function copiesAtX(uint256[PROOF_WORDS] memory proof, Challenges memory c) private pure returns (uint256) {
    uint256 own = mulmod(proof[Z_AT_X], copyFactor(proof[A_AT_X], c.x, c), R);
    own = mulmod(own, copyFactor(proof[B_AT_X], mulmod(5, c.x, R), c), R);
    own = mulmod(own, copyFactor(proof[C_AT_X], mulmod(7, c.x, R), c), R);
    uint256 target = mulmod(proof[Z_AT_NEXT], copyFactor(proof[A_AT_X], proof[SIGMA0_AT_X], c), R);
    target = mulmod(target, copyFactor(proof[B_AT_X], proof[SIGMA1_AT_X], c), R);
    target = mulmod(target, copyFactor(proof[C_AT_X], proof[SIGMA2_AT_X], c), R);
    return submod(own, target);
}

function copyFactor(uint256 wire, uint256 label, Challenges memory c) private pure returns (uint256) {
    return addmod(addmod(wire, c.gamma, R), mulmod(c.beta, label, R), R);
}

/// The remainders of C0, C1 and C2 at y, with their weights. Each is woven from the remainders of its members.
function remaindersAtY(uint256[PROOF_WORDS] memory proof, uint256 y, Weights memory w, Quotients memory q) private pure returns (uint256 sum) {
    sum = woven(proof, Q_A_AT_X, 8, 0, y);
    sum = addmod(sum, mulmod(w.ofC1, woven(proof, A_AT_X, 3, q.t0, y), R), R);
    uint256 here = woven(proof, Z_AT_X, 1, addmod(q.t1, mulmod(q.t2, y, R), R), y);
    uint256 rise = submod(woven(proof, Z_AT_NEXT, 3, 0, y), here);
    sum = addmod(sum, mulmod(w.ofC2, addmod(here, mulmod(w.along, rise, R), R), R), R);
}

/// The polynomial whose coefficients are \`count\` words of the proof and then \`top\`, at y.
function woven(uint256[PROOF_WORDS] memory proof, uint256 first, uint256 count, uint256 top, uint256 y) private pure returns (uint256) {
    unchecked {
        while (count > 0) top = addmod(mulmod(top, y, R), proof[first + --count], R);
    }
    return top;
}

/// value^(2^times)
function squared(uint256 value, uint256 times) private pure returns (uint256) {
    unchecked {
        for (; times > 0; --times) value = mulmod(value, value, R);
    }
    return value;
}`;

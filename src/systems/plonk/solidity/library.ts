// The parts of the contract that are the same for every key.

export const TYPES = `\
struct Point {
    uint256 x;
    uint256 y;
}

/// Laid out as it is hashed: the last 4 bytes of \`tag\`, both state words, then the argument.
struct Transcript {
    uint256 tag;
    bytes32 first;
    bytes32 second;
    uint256 argument;
    uint256 drawn;
}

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
}

/// A precompile failed on checked arguments: the call ran out of gas, or this chain lacks it.
error PrecompileFailed();`;

export const ENTRY = `\
/// @notice Whether \`proof\` proves the circuit for the public \`inputs\`. A wrong proof returns false, without a revert.
function verify(uint256[] calldata inputs, uint256[] calldata proof) external view returns (bool) {
    if (inputs.length != INPUTS || proof.length != PROOF_WORDS) return false;
    // An array of fixed length needs no check of its bounds at each use.
    uint256[PROOF_WORDS] memory words;
    assembly ("memory-safe") {
        calldatacopy(words, proof.offset, mul(proof.length, 0x20))
    }
    return isCanonical(inputs, words) && equationsHold(inputs, words);
}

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
}

function absorb(Transcript memory t, uint256 value) private pure {
    assembly ("memory-safe") {
        mstore(add(t, 0x60), value)
        mstore(t, 0)
        let first := keccak256(add(t, 28), 100)
        mstore(t, 1)
        mstore(add(t, 0x40), keccak256(add(t, 28), 100))
        mstore(add(t, 0x20), first)
    }
}

/// A challenge is the low 253 bits of a hash of the state and a 4-byte counter.
function draw(Transcript memory t) private pure returns (uint256 challenge) {
    t.tag = 2;
    t.argument = t.drawn++ << 224;
    assembly ("memory-safe") {
        challenge := shr(3, shl(3, keccak256(add(t, 28), 72)))
    }
}

/// Infinity is (0, 0).
function isOnCurve(uint256 x, uint256 y) private pure returns (bool) {
    if (x >= Q || y >= Q) return false;
    return (x == 0 && y == 0) || mulmod(y, y, Q) == addmod(mulmod(mulmod(x, x, Q), x, Q), 3, Q);
}

/// Both arguments are below R.
function submod(uint256 a, uint256 b) private pure returns (uint256) {
    unchecked {
        return addmod(a, R - b, R);
    }
}

function divide(uint256 a, uint256 b) private view returns (uint256) {
    return mulmod(a, power(b, R - 2), R);
}

function power(uint256 base, uint256 exponent) private view returns (uint256) {
    uint256[6] memory data = [32, 32, 32, base, exponent, R];
    bool ok;
    assembly ("memory-safe") {
        ok := staticcall(gas(), 0x05, data, 0xc0, data, 0x20)
        ok := and(ok, eq(returndatasize(), 0x20))
    }
    if (!ok) revert PrecompileFailed();
    return data[0];
}

/// sum += weight * (x, y)
function accumulate(Point memory sum, uint256 x, uint256 y, uint256 weight) private view {
    bool ok;
    assembly ("memory-safe") {
        let data := mload(0x40)
        mstore(data, x)
        mstore(add(data, 0x20), y)
        mstore(add(data, 0x40), weight)
        ok := staticcall(gas(), 0x07, data, 0x60, data, 0x40)
        mstore(add(data, 0x40), mload(sum))
        mstore(add(data, 0x60), mload(add(sum, 0x20)))
        ok := and(ok, staticcall(gas(), 0x06, data, 0x80, sum, 0x40))
        ok := and(ok, eq(returndatasize(), 0x40))
    }
    if (!ok) revert PrecompileFailed();
}

/// Whether e(left, G2) = e(right, TAU_G2).
function pairingsEqual(Point memory left, Point memory right) private view returns (bool) {
    uint256[12] memory data = [
        left.x, left.y, G2_X1, G2_X0, G2_Y1, G2_Y0,
        right.x, (Q - right.y) % Q, TAU_G2_X1, TAU_G2_X0, TAU_G2_Y1, TAU_G2_Y0
    ];
    bool ok;
    assembly ("memory-safe") {
        ok := staticcall(gas(), 0x08, data, 0x180, data, 0x20)
        ok := and(ok, eq(returndatasize(), 0x20))
    }
    if (!ok) revert PrecompileFailed();
    return data[0] == 1;
}`;

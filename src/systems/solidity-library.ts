// The parts of a verifier contract that are the same for every proof system.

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

/// A precompile failed on checked arguments: the call ran out of gas, or this chain lacks it.
error PrecompileFailed();`;

/** A system supplies `isCanonical` and `equationsHold`. */
export const ENTRY = `\
/// @notice Whether \`proof\` proves the circuit for the public \`inputs\`. A wrong proof returns false, without a revert.
function verify(uint256[] calldata inputs, uint256[] calldata proof) public view returns (bool) {
    if (inputs.length != INPUTS || proof.length != PROOF_WORDS) return false;
    // An array of fixed length needs no check of its bounds at each use.
    uint256[PROOF_WORDS] memory words;
    assembly ("memory-safe") {
        calldatacopy(words, proof.offset, mul(proof.length, 0x20))
    }
    return isCanonical(inputs, words) && equationsHold(inputs, words);
}`;

export const HELPERS = `\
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

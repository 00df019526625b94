// The package's public interface. Nothing here may load the native library.
export { BusyError, ConnectionError, ServerError, UnsatisfiedError } from './client/errors.js';
export { Client } from './client/index.js';
export type { CallOptions, CheckResult, Circuit, ClientOptions, Input, Job, Progress, Proved } from './client/types.js';
export { PlonkdError } from './errors.js';
export { proofToCalldata, type Calldata } from './formats/calldata.js';
export { parseKey } from './formats/keys.js';
export { CircuitBuilder } from './formats/plka/builder.js';
export type { BuilderOptions, Coefficients, Scalar, Table, Variable, Wires } from './formats/plka/builder.js';
export { parseProof } from './formats/proofs.js';
export type { Proof, VerificationKey } from './formats/types.js';
export { verifyFiles, verifyProof, type Verdict } from './plonk/verify.js';
export { generateVerifier } from './solidity/index.js';

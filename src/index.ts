// The package's public interface. Nothing here may load the native library.
export { BusyError, ConnectionError, ServerError, UnsatisfiedError } from './client/errors.js';
export { Client } from './client/index.js';
export type { CallOptions, CheckResult, Circuit, ClientOptions, Input, Job, Progress, Proved } from './client/types.js';
export { PlonkdError } from './util/errors.js';
export { proofToCalldata, type Calldata } from './systems/plonk/calldata.js';
export { parseKey } from './systems/plonk/keys.js';
export { CircuitBuilder } from './formats/plka/builder.js';
export type { BuilderOptions, Coefficients, Scalar, Table, Variable, Wires } from './formats/plka/builder.js';
export { parseProof } from './systems/plonk/proofs.js';
export type { Proof, VerificationKey } from './systems/plonk/types.js';
export { verifyFiles, verifyProof, type Verdict } from './systems/plonk/verify.js';
export { generateVerifier } from './systems/plonk/solidity/index.js';

// Compiles a verifier with solc, deploys it in an EVM in this process, and calls it with a proof.
import { readFileSync } from 'node:fs';
import { deployVerifier } from '../test/support/evm.js';

const [source, calldata, ...rest] = process.argv.slice(2);
if (!calldata || rest.length > 0) {
  console.error('Usage: node scripts/verify-on-evm.js Verifier.sol calldata.json');
  process.exit(2);
}
const contract = await deployVerifier(readFileSync(source, 'utf8'));
const { accepted, gas } = await contract.verify(JSON.parse(readFileSync(calldata, 'utf8')));
console.log(`verify returned ${accepted}, for ${gas} gas`);
process.exitCode = accepted ? 0 : 1;

// Compiles a generated verifier with solc and runs it in an EVM. Both live on a thread of their own: the EVM makes a
// promise for each opcode, and tap's async hooks would slow every one.
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';

let thread;

/** The open port keeps the process alive until the answer comes. */
async function call(command, ...args) {
  thread ??= new Worker(new URL('./evm-thread.js', import.meta.url), { execArgv: [] });
  thread.unref();
  const { port1: answers, port2: port } = new MessageChannel();
  thread.postMessage({ command, args, port }, [port]);
  const [{ result, error }] = await once(answers, 'message');
  answers.close();
  if (error) throw error;
  return result;
}

/**
 * Deploys `source` under solc's `settings`. `verify({ inputs, proof })` takes words as hex strings or bigints, and
 * gives `accepted` and `gas`: that of a whole transaction, with its base cost and calldata. It throws on a revert.
 * A second argument may name the `method`, the `hardfork` if it is not Prague, or the number of a precompile that is
 * `absent` or `failing` for that call.
 */
export async function deployVerifier(source, settings = { optimizer: { enabled: true, runs: 200 } }) {
  const { index, codeBytes } = await call('deploy', source, settings);
  return { codeBytes, verify: (calldata, chain = {}) => call('verify', index, calldata, chain) };
}

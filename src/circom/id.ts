import { createHash } from 'node:crypto';
import type { ByteSource } from '../formats/types.js';

/**
 * The id of a circom circuit is the SHA-256 of its `.r1cs` file, not a hash of the compiled rows. So a client can tell
 * it without compiling, and after an upgrade of the compiler the same file still finds the stored circuit and its key.
 */
export async function r1csId(file: ByteSource): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of file) hash.update(bytes);
  return hash.digest('hex');
}

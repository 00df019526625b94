// A small circuit as circom compiles it: c = a·(b[0] + b[1]), with c and a public. It logs a, and asserts that a ≠ 0.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from './cache.js';
import { shell } from './commands.js';
import { root } from './fixtures.js';

/** The paths of its files. */
export async function productCircuit() {
  const source = join(root, 'test/fixtures/circom/product.circom');
  const folder = await cached('product', [readFileSync(source, 'utf8')], (folder) =>
    shell(`"${process.execPath}" node_modules/circom2/cli.js "${source}" --r1cs --wasm --sym -o "${folder}"`, {
      cwd: root,
    }),
  );
  return {
    r1cs: join(folder, 'product.r1cs'),
    sym: join(folder, 'product.sym'),
    wasm: join(folder, 'product_js/product.wasm'),
  };
}

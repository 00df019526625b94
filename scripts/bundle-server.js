// Bundles the server into dist/bundle/, since loading its modules one by one would be a third of a cold start. Worker
// threads and everything else run tsc's output, as does the server with `node --conditions=unbundled`.
import { readFile, rm } from 'node:fs/promises';
import { relative } from 'node:path';
import { build } from 'esbuild';

const OUTPUT = 'dist/bundle';
/** What every start loads, with its own dependencies. Other packages stay in node_modules, as do the licences of these. */
const INLINED = /^(typebox|@noble\/.*|fastify|@fastify\/(multipart|ajv-compiler)|fast-json-stringify|prom-client)$/;

const plugin = {
  name: 'server',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, importer }) =>
      importer.endsWith('.ts') && !INLINED.test(path) ? { external: true } : undefined,
    );
    // A module finds files beside tsc's output for that module.
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const own = `new URL('../${relative('src', path).replace(/ts$/, 'js')}', import.meta.url).href`;
      return { loader: 'ts', contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', own) };
    });
  },
};

await rm(OUTPUT, { recursive: true, force: true });
await build({
  entryPoints: ['./src/serve.ts'],
  outdir: OUTPUT,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'es2023',
  plugins: [plugin],
  // For the CommonJS packages.
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
});

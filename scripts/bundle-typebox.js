// TypeBox is 300 ES modules, and loading them one by one would be a sixth of a server's start. Run this after tsc.
import { build } from 'esbuild';

await build({
  entryPoints: ['src/routes/schemas/typebox.ts'],
  outfile: 'dist/routes/schemas/typebox.js',
  bundle: true,
  format: 'esm',
  banner: { js: '// Includes TypeBox, whose licence is in node_modules/typebox.' },
});

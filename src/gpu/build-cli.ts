import { buildLibrary } from './build.js';

const backend = process.argv[2];
if (backend !== 'cpu' && backend !== 'cuda') {
  console.error('Usage: node dist/gpu/build-cli.js cpu|cuda');
  process.exit(2);
}
try {
  console.log(await buildLibrary(backend));
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}

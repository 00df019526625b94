// Brings a bare clone to where it can run: dependencies, then JavaScript. The native library builds on first use.
// `postprepare` and `prepack` run this in place of `prepare`, about which npm warns whoever installs the package.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });

const installed = 'node_modules/.package-lock.json';
const lockIsNewer = () =>
  existsSync('package-lock.json') && statSync('package-lock.json').mtimeMs > statSync(installed).mtimeMs + 5000;
if (!existsSync('node_modules/typescript') || !existsSync(installed) || lockIsNewer()) {
  run('npm', 'install', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`);
const tsc = (...args) => run(process.execPath, 'node_modules/typescript/bin/tsc', '--noCheck', ...args);

// tsc leaves the output of a source that has gone, and an import of its old path would still work.
function removeStaleOutput() {
  for (const output of existsSync('dist') ? filesIn('dist') : []) {
    const source = output
      .replace(/^dist\/(bench\/)?/, (_, bench) => bench ?? 'src/')
      .replace(/\.(?:d\.)?(c?)[jt]s$/, '.$1ts');
    if (/\.c?[jt]s$/.test(output) && !existsSync(source)) rmSync(output);
  }
}

// tsc takes seconds even to find that it has nothing to do.
const inputs = ['tsconfig.json', 'package.json', ...filesIn('src'), ...filesIn('bench')];
const state = inputs.map((path) => `${path} ${statSync(path).ctimeMs}`).join('\n');
const stamp = 'dist/.built';
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== state) {
  removeStaleOutput();
  tsc();
  tsc('-p', 'bench');
  await import('./bundle-server.js');
  writeFileSync(stamp, state);
}

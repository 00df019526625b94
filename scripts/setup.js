// Brings a bare clone to where it can run: dependencies, then JavaScript. The native library builds on first use.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });

const installed = 'node_modules/.package-lock.json';
const lockIsNewer = () =>
  existsSync('package-lock.json') && statSync('package-lock.json').mtimeMs > statSync(installed).mtimeMs + 5000;
if (!existsSync('node_modules/typescript') || !existsSync(installed) || lockIsNewer()) {
  run('npm', 'install', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

// tsc takes seconds even to find that it has nothing to do.
const inputs = [
  'tsconfig.json',
  'package.json',
  ...readdirSync('src', { recursive: true, encoding: 'utf8' }).map((name) => `src/${name}`),
];
const state = inputs.map((path) => `${path} ${statSync(path).ctimeMs}`).join('\n');
const stamp = 'dist/.built';
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== state) {
  run(process.execPath, 'node_modules/typescript/bin/tsc', '--noCheck');
  writeFileSync(stamp, state);
}

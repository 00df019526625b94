// Brings a bare clone to where it can run: dependencies, then JavaScript. The native library builds on first use.
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });

const installed = 'node_modules/.package-lock.json';
const lockIsNewer = () =>
  existsSync('package-lock.json') && statSync('package-lock.json').mtimeMs > statSync(installed).mtimeMs + 5000;
if (!existsSync('node_modules/typescript') || !existsSync(installed) || lockIsNewer()) {
  run('npm', 'install', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
run(process.execPath, 'node_modules/typescript/bin/tsc', '--noCheck');

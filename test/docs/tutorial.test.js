import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { rustExample, rustTarget } from '../support/clients.js';
import { BIN, codeBlocks, readPage, runBlocks } from '../support/commands.js';
import { root } from '../support/fixtures.js';
import { tempDir } from '../support/server.js';

const cargo = spawnSync('sh', ['-c', 'command -v cargo'], { encoding: 'utf8' }).stdout.trim();
if (!process.env.CI && (!cargo || !existsSync(rustExample('sha256')))) {
  t.plan(0, 'needs cargo and the built examples: run .ci/install.d/rust.sh');
  process.exit(0);
}

const page = readPage('docs/tutorial.md');
const [cwd, bin] = [tempDir(), tempDir()];
for (const name of ['clients', 'scripts']) symlinkSync(join(root, name), join(cwd, name));
const program = (name, script) => writeFileSync(join(bin, name), `#!/usr/bin/env bash\n${script}\n`, { mode: 0o755 });
program('plonkd', `exec "${process.execPath}" "${BIN}" "$@"`);
// A release build takes minutes, so cargo is steered to the build that .ci/install.d/rust.sh has made.
program(
  'cargo',
  `args=()
  for arg; do
    case "$arg" in
      --release) args+=(--locked --profile ci --no-default-features --target-dir "${rustTarget}") ;;
      */Cargo.toml) args+=("$(realpath "$arg")") ;;
      *) args+=("$arg") ;;
    esac
  done
  exec "${cargo}" "\${args[@]}"`,
);

t.setTimeout(600_000);
t.test("the tutorial's commands print what it shows", async (t) => {
  const output = await runBlocks(t, page, { cwd, env: { PATH: `${bin}:${process.env.PATH}`, PLONKD_QUEUE: 'off' } });
  const shown = codeBlocks(page, 'text').flatMap((block) => block.split('\n').map((line) => line.split('…')[0]));
  for (const line of shown.filter(Boolean)) t.match(output, line, line);

  const { inputs } = JSON.parse(readFileSync(join(cwd, 'out/calldata.json')));
  const digest = createHash('sha256').update('hello, chain').digest('hex');
  t.equal(inputs.map((word) => word.slice(-8)).join(''), digest, 'the public inputs are the digest');
  t.match(output, /verify returned true.*verify returned false/s);
});

t.test("its Rust is the example's", async (t) => {
  const example = readPage('clients/rust/examples/sha256.rs');
  for (const line of codeBlocks(page, 'rust').join('').trim().split('\n')) t.match(example, line, line);
});

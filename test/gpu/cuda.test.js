import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import t from 'tap';
import { root } from '../support/fixtures.js';
import { needsGpu } from '../support/operation-kit.js';

t.test('every vector has the reference bytes on CUDA', needsGpu, async (t) => {
  t.match(String(execFileSync(process.execPath, [join(root, 'test/gpu-host.js'), 'vectors'])), /\d\d passed, 0 failed/);
});

import { isDeepStrictEqual } from 'node:util';
import t from 'tap';
import { operationCases } from '../support/operation-cases.js';
import { needsGpu, openContext, runCase } from '../support/operation-kit.js';

// The larger sizes reach a scan's third level, and an NTT's upper levels.
const SIZES = [8, 512];
const MORE_SIZES = { 'NTT and its inverse, plain and on a coset': [1, 2, 256, 8192], evaluation: [1, 2048] };

for (const [backend, options] of Object.entries({ cpu: {}, cuda: needsGpu })) {
  t.test(`each operation on ${backend} agrees with plain bigint code`, options, async (t) => {
    const context = await openContext(backend);
    t.teardown(() => context.close());
    for (const [name, operationCase] of operationCases) {
      for (const size of [...SIZES, ...(MORE_SIZES[name] ?? [])]) {
        const { actual, expected } = await runCase(context, name, operationCase, size);
        t.ok(isDeepStrictEqual(actual, expected()), `${name}, ${size} elements`);
      }
    }
  });
}

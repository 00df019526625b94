// What checking adds to the time that a circuit takes from the store to pinned memory.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HostCircuit } from '#dist/circuit/host-circuit.js';
import { loadConfig } from '#dist/config.js';
import { openDevices } from '#dist/engine/open-devices.js';
import { checksumOfFile, verified } from '#dist/storage/checksum.js';
import { openStore } from '#dist/storage/index.js';
import { readChunks } from '#dist/util/files.js';
import { Scope } from '#dist/util/scope.js';
import { median } from './measure.js';
import type { Workload } from './workloads.js';

const KEY = 'circuit';

export async function benchReload({ name, circuit }: Workload, runs: number): Promise<void> {
  const dataDir = await mkdtemp(join(tmpdir(), 'plonkd-bench-data-'));
  const [store, [{ context }]] = [await openStore({ dataDir }), await openDevices(loadConfig(process.env).engine)];
  const expected = { size: await store.put(KEY, readChunks(circuit)), checksum: await checksumOfFile(circuit) };

  // Each copy is held to the end. A server that reloads has no spare pages, and pins new ones.
  async function reload(copies: Scope, isChecked: boolean): Promise<number> {
    const [started, bytes] = [performance.now(), await store.read(KEY)];
    const source = isChecked ? verified(bytes, expected, () => new Error('The stored circuit is damaged')) : bytes;
    const host = await HostCircuit.read(KEY, source, context.pages);
    copies.defer(() => host.free());
    return performance.now() - started;
  }

  try {
    using copies = new Scope();
    const [plain, checked]: number[][] = [[], []];
    for (let run = 0; run < runs; run++) {
      plain.push(await reload(copies, false));
      checked.push(await reload(copies, true));
    }
    const [without, withIt] = [median(plain), median(checked)];
    console.log(
      `Reloading ${name} on ${context.device.name}, medians of ${runs}: ${without.toFixed(0)} ms unchecked, ` +
        `${withIt.toFixed(0)} checked, or ${((100 * withIt) / without).toFixed(0)}%`,
    );
  } finally {
    await Promise.all([context.close(), store.close()]);
    await rm(dataDir, { recursive: true });
  }
}

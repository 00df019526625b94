import { Bytes } from '../gpu/device-buffer.js';
import { HostBuffer } from '../gpu/host-buffer.js';
import { Scope } from '../util/scope.js';
import type { DeviceCircuit } from './device-circuit.js';
import { buildPermutation, permutationScratchBytes } from './kernels.js';
import { validate } from './validate.js';

/** Checks a circuit that has just been read, and completes its host form with the permutation. */
export async function prepare(circuit: DeviceCircuit): Promise<void> {
  const { host, space } = circuit;
  host.lookupRows = await validate(circuit);

  using scope = new Scope();
  const [{ memory }] = space.shards;
  const cells = memory.temporary(scope, host.wires.length * host.header.rows, Bytes.u32).uploadFrom(host.sections.WIRE);
  const scratch = memory.temporary(scope, permutationScratchBytes(space.library, cells.length), Bytes.u8);
  buildPermutation(cells, host.wires.length, host.variables, scratch);
  host.permutation = new HostBuffer(memory.context.pages, cells.byteLength);
  cells.downloadTo(host.permutation);
  await memory.context.synchronize();
}

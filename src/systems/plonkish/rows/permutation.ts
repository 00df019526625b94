import { Bytes } from '../../../gpu/device-buffer.js';
import { during } from '../../../util/during.js';
import { Scope } from '../../../util/scope.js';
import type { DeviceCircuit } from './device-circuit.js';
import { buildPermutation, permutationScratchBytes } from './kernels.js';

/** Completes the host form of a circuit that has been validated. `next` may queue work that needs the permutation. */
export async function makePermutation(circuit: DeviceCircuit, next: () => void = () => {}): Promise<void> {
  const { host, space } = circuit;
  using scope = new Scope();
  const [{ memory }] = space.shards;
  const cells = memory.temporary(scope, host.wires.length * host.header.rows, Bytes.u32).uploadFrom(host.sections.WIRE);
  const scratch = memory.temporary(scope, permutationScratchBytes(space.library, cells.length), Bytes.u8);
  buildPermutation(cells, host.wires.length, host.variables, scratch);
  await host.reservePermutation();
  cells.downloadTo(host.permutation);
  scope[Symbol.dispose]();
  await during(memory.context.synchronize(), next);
}

// Operations that make the Lagrange basis. cuda/include/plonkd.h says what each computes.
import type { DeviceBuffer } from '../gpu/device-buffer.js';
import { launch, scalars, written, type Optional } from '../gpu/launch.js';
import type { NativeLibrary } from '../gpu/library.js';

export function reversePoints(out: DeviceBuffer, source: DeviceBuffer): void {
  launch('reverse_points', written(out), source);
}

export function pointButterflies(
  points: DeviceBuffer,
  { level, first, count }: { level: number; first: number; count: number },
  { root, scale }: { root: bigint; scale: bigint },
  scratch: DeviceBuffer,
): void {
  launch('point_butterflies', written(points), level, first, count, scalars(root, scale), written(scratch));
}

export const runningSumsScratchBytes = (library: NativeLibrary, count: number): number =>
  library.number('running_sums_scratch_bytes', count);

export function runningSums(out: DeviceBuffer, source: DeviceBuffer, before: Optional, scratch: DeviceBuffer): void {
  launch('running_sums', written(out), source, before, written(scratch));
}

import { writeChunks } from '../util/files.js';
import type { ByteSource } from '../util/types.js';
import type { InspectOptions } from './types.js';

/** Writes an owner-only file, within the request's scratch disk. */
export function writeTemporary(
  path: string,
  bytes: ByteSource,
  { scratch }: Pick<InspectOptions, 'scratch'>,
): Promise<void> {
  return writeChunks(path, scratch?.metered(bytes) ?? bytes);
}

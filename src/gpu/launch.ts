import { WORD_BYTES, writeLE } from '../bn254/bytes.js';
import { DeviceBuffer } from './device-buffer.js';
import type { NativeArgument, Span } from './library.js';
import { Stream } from './stream.js';

export type Optional = DeviceBuffer | undefined;

/** Marks buffers that an operation writes. All others it only reads. */
class Written {
  constructor(readonly buffers: DeviceBuffer | readonly DeviceBuffer[]) {}
}

class Scalars {
  constructor(readonly values: readonly bigint[]) {}
}

export const written = (buffers: DeviceBuffer | readonly DeviceBuffer[]): Written => new Written(buffers);
export const scalars = (...values: bigint[]): Scalars => new Scalars(values);

type Argument = number | boolean | Optional | readonly Optional[] | Written | Scalars | Stream;

const NO_SPAN: Span = { buffer: 0n, offset: 0, bytes: 0 };

/** Queues a native operation on the device of its buffers, after the work that it depends on. */
export function launch(name: string, ...args: Argument[]): void {
  const reads: DeviceBuffer[] = [];
  const writes: DeviceBuffer[] = [];
  const spanOf = (buffer: Optional, uses: DeviceBuffer[]): Span => {
    if (buffer) uses.push(buffer);
    return buffer?.span ?? NO_SPAN;
  };
  const spansOf = (buffers: Optional | readonly Optional[], uses: DeviceBuffer[]): Span | Span[] =>
    buffers === undefined || buffers instanceof DeviceBuffer
      ? spanOf(buffers, uses)
      : buffers.map((buffer) => spanOf(buffer, uses));

  const native = args.map((argument): NativeArgument => {
    if (typeof argument === 'number' || typeof argument === 'boolean') return Number(argument);
    if (argument instanceof Stream) return argument.id;
    if (argument instanceof Written) return spansOf(argument.buffers, writes);
    if (!(argument instanceof Scalars)) return spansOf(argument, reads);
    const bytes = new Uint8Array(WORD_BYTES * argument.values.length);
    argument.values.forEach((value, i) => writeLE(value, bytes, WORD_BYTES * i));
    return bytes;
  });

  const { context } = writes[0];
  if ([...reads, ...writes].some((buffer) => buffer.context !== context)) {
    throw new Error(`The buffers of ${name} are on different contexts`);
  }
  const logs = (buffers: DeviceBuffer[]) => buffers.map((buffer) => buffer.log);
  const stream = args.find((argument) => argument instanceof Stream) ?? context.compute;
  stream.run(logs(reads), logs(writes), () => context.library.call(name, context.handle, ...native));
}

// An error loses its class and its fields between threads, so a worker returns them as plain data.
import { PlonkdError } from './errors.js';

export type ThreadReply<T> =
  | { readonly result: T }
  | { readonly refusal: ConstructorParameters<typeof PlonkdError> }
  | { readonly error: Error; readonly fields: object };

/** For the worker. */
export async function toReply<T>(task: () => T | Promise<T>): Promise<ThreadReply<T>> {
  try {
    return { result: await task() };
  } catch (error) {
    if (error instanceof PlonkdError) return { refusal: [error.kind, error.code, error.message, error.facts] };
    // Such as the `code` that tells a full disk.
    if (error instanceof Error) return { error, fields: Object.fromEntries(Object.entries(error)) };
    throw error;
  }
}

/** For the caller: returns what the task returned, or throws what it threw. */
export function fromReply<T>(reply: ThreadReply<T>): T {
  if ('refusal' in reply) throw new PlonkdError(...reply.refusal);
  if ('error' in reply) throw Object.assign(reply.error, reply.fields);
  return reply.result;
}

import type { MessagePort, Worker } from 'node:worker_threads';

type Procedure = (...args: never[]) => unknown;
type Procedures<Side> = Record<keyof Side, Procedure>;

type Message =
  | { readonly call: number; readonly name: string; readonly args: never[] }
  | { readonly reply: number; readonly value?: unknown; readonly failure?: string };

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Calls in both directions between two threads. Of an error, only the message crosses. */
export class Channel<Remote extends Procedures<Remote>> {
  readonly #port: MessagePort | Worker;
  readonly #pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #calls = 0;
  #broken?: Error;

  /** `local` gives the object whose methods the other side calls. */
  constructor(port: MessagePort | Worker, local: () => object) {
    this.#port = port;
    port.on('message', (message: Message) => void this.#receive(message, local() as Record<string, Procedure>));
  }

  call<Name extends keyof Remote>(
    name: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.#broken) return Promise.reject(this.#broken);
    const call = this.#calls++;
    this.#port.postMessage({ call, name, args });
    return new Promise((resolve, reject) => this.#pending.set(call, { resolve, reject }));
  }

  /** Fails every call, now and later. */
  break(error: Error): void {
    this.#broken = error;
    for (const call of this.#pending.values()) call.reject(error);
    this.#pending.clear();
  }

  async #receive(message: Message, local: Record<string, Procedure>): Promise<void> {
    if ('reply' in message) {
      const call = this.#pending.get(message.reply);
      this.#pending.delete(message.reply);
      if (message.failure === undefined) call?.resolve(message.value as never);
      else call?.reject(new Error(message.failure));
      return;
    }
    try {
      this.#port.postMessage({ reply: message.call, value: await local[message.name](...message.args) });
    } catch (error) {
      this.#port.postMessage({ reply: message.call, failure: messageOf(error) });
    }
  }
}

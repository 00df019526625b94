import { loadUpload, type Answer, type BenchServer, type Upload } from './server.js';
import type { Workload } from './workloads.js';

/** A workload on a server. Every key and proof is compared with its reference, or with the first of its kind. */
export class Registered {
  readonly #expected: (Buffer | undefined)[];

  private constructor(
    private readonly server: BenchServer,
    readonly workload: Workload,
    private readonly witnesses: readonly Upload[],
    readonly circuit: { id: string; rows: number; logN: number; memory: { least: number; best: number } },
    readonly timings: Answer['timings'],
  ) {
    this.#expected = workload.witnesses.map(({ proof }) => proof);
  }

  static async on(server: BenchServer, workload: Workload): Promise<Registered> {
    const witnesses = await Promise.all(workload.witnesses.map(({ path }) => loadUpload(path)));
    const { body, timings } = await server.post('/v1/circuits', await loadUpload(workload.circuit));
    const registered = new Registered(
      server,
      workload,
      witnesses,
      JSON.parse(String(body)) as Registered['circuit'],
      timings,
    );
    const key = await server.get(`/v1/circuits/${registered.circuit.id}/vk`);
    if (workload.key && !key.equals(workload.key))
      throw new Error(`The key of ${workload.name} differs from the reference`);
    return registered;
  }

  /** Successive turns alternate between the witnesses. */
  async prove(turn: number): Promise<Answer['timings']> {
    const which = turn % this.witnesses.length;
    const { body, timings } = await this.server.post(`/v1/circuits/${this.circuit.id}/proofs`, this.witnesses[which]);
    if (!body.equals((this.#expected[which] ??= body)))
      throw new Error(`A proof of ${this.workload.name} has the wrong bytes`);
    return timings;
  }
}

/** Has `clients` take turns from 0 to `count` − 1, and gives the time at which each turn ended. */
export async function withClients(
  clients: number,
  count: number,
  take: (turn: number) => Promise<unknown>,
): Promise<number[]> {
  const ends: number[] = [];
  let next = 0;
  const client = async (): Promise<void> => {
    while (next < count) {
      await take(next++);
      ends.push(performance.now());
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  return ends;
}

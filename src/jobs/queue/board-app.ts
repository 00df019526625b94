import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import type { Queue } from 'bullmq';
import Fastify from 'fastify';
import type { BoardPage } from '../types.js';
import type { EntryQueue } from './backend.js';
import { BOARD_PATH } from './protocol.js';

/** bull-board beside the queue, on no socket. It is read-only because a job's record, not its entry, decides its fate. */
export function openBoard(queue: EntryQueue): (url: string) => Promise<BoardPage> {
  const serverAdapter = new FastifyAdapter().setBasePath(BOARD_PATH);
  createBullBoard({
    queues: [new BullMQAdapter(queue as unknown as Queue, { readOnlyMode: true })],
    serverAdapter,
    options: { uiConfig: { boardTitle: 'plonkd' } },
  });
  const app = Fastify();
  app.register(serverAdapter.registerPlugin(), { prefix: BOARD_PATH });
  return async (url) => {
    const { statusCode, headers, rawPayload } = await app.inject({ url });
    return { status: statusCode, headers: { ...headers }, body: rawPayload };
  };
}

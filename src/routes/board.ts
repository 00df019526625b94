import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { BOARD_PATH } from '../jobs/index.js';
import type { Jobs } from '../jobs/types.js';

export interface BoardOptions {
  readonly jobs: Jobs;
  readonly adminKey?: string;
  /** No API key is set, and the server listens on loopback. */
  readonly open: boolean;
}

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.[\d.]+)$/;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;
const PASSED_HEADERS = ['content-type', 'etag', 'last-modified'];
/** bull-board's page also asks a third party for fonts, which this keeps the browser from doing. */
const CONTENT_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'";

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A browser gives the key as the password of HTTP Basic, under any user name; a script may give it as a bearer. */
function presentedKey(authorization = ''): string {
  const [, scheme = '', credentials = ''] = /^(\w+) +(\S+)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return credentials;
  const pair = scheme.toLowerCase() === 'basic' ? Buffer.from(credentials, 'base64').toString() : '';
  return pair.slice(pair.indexOf(':') + 1);
}

/** The host matters too: a local proxy, or a web page whose name resolves to 127.0.0.1, connects from loopback. */
function isLocal({ socket, headers }: FastifyRequest): boolean {
  const proxied = headers['x-forwarded-for'] !== undefined || headers.forwarded !== undefined;
  return !proxied && LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') && LOOPBACK_HOST.test(headers.host ?? '');
}

function refuse(reply: FastifyReply, status: 401 | 403, detail: string): FastifyReply {
  const [title, code] = status === 401 ? ['Unauthorized', 'unauthorized'] : ['Forbidden', 'forbidden'];
  if (status === 401) reply.header('www-authenticate', 'Basic realm="plonkd admin", charset="UTF-8"');
  return reply.code(status).type('application/problem+json').send({ type: 'about:blank', title, status, code, detail });
}

/** bull-board's pages, behind the admin key. bull-board itself runs on the queue's thread and loads at the first visit. */
export async function queueBoard(app: FastifyInstance, { jobs, adminKey, open }: BoardOptions): Promise<void> {
  app.addHook('onRequest', async (request, reply) => {
    if (adminKey !== undefined) {
      if (!timingSafeEqual(digest(presentedKey(request.headers.authorization)), digest(adminKey))) {
        return refuse(reply, 401, 'This page needs PLONKD_ADMIN_KEY. Give it as the password, with any user name.');
      }
    } else if (!open || !isLocal(request)) {
      return refuse(reply, 403, 'Without a key this page is for loopback only. Set PLONKD_ADMIN_KEY to open it.');
    }
    return undefined;
  });

  const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const { status, headers, body } = await jobs.board(request.url);
    for (const name of PASSED_HEADERS) if (headers[name] !== undefined) reply.header(name, headers[name]);
    reply.header('cache-control', 'private, no-cache').header('content-security-policy', CONTENT_POLICY);
    return reply.code(status).send(Buffer.from(body.buffer, body.byteOffset, body.length));
  };
  for (const url of [BOARD_PATH, `${BOARD_PATH}/*`]) app.get(url, handler);
}

// A `fetch` on node:http. Node's own gives up on an answer after 5 minutes, which a large proof can outlast, and it
// cannot send `Expect: 100-continue`, which spares a large upload that the server is going to refuse.
import { once } from 'node:events';
import { request as httpRequest, type ClientRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { noAnswer, timedOut } from './errors.js';

/** A smaller body is not worth the round trip. */
const EXPECT_BYTES = 1 << 20;
/** Some proxies never answer an `Expect`. */
const CONTINUE_WAIT_MS = 1000;
/** Modal answers 303 for every 150 seconds that a request takes. */
const MOST_REDIRECTS = 100;

/** Follows a 303 to the same origin. No other redirect is followed, since the key would go with it. */
export async function httpFetch(request: Request, timeoutMs: number): Promise<Response> {
  const headers = [...request.headers].filter(([name]) => !name.startsWith('content-'));
  for (let redirects = 0; ; redirects++) {
    const response = await exchange(request, timeoutMs);
    const location = response.status === 303 && response.headers.get('location');
    const next = location ? URL.parse(location, request.url) : null;
    if (next?.origin !== new URL(request.url).origin || redirects === MOST_REDIRECTS) return response;
    await response.arrayBuffer();
    request = new Request(next, {
      method: request.method === 'HEAD' ? 'HEAD' : 'GET',
      headers,
      signal: request.signal,
    });
  }
}

async function exchange(request: Request, timeoutMs: number): Promise<Response> {
  const url = new URL(request.url);
  const headers = Object.fromEntries(request.headers);
  if (request.body && Number(headers['content-length'] ?? Infinity) > EXPECT_BYTES) headers.expect = '100-continue';
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const outgoing = send(url, { method: request.method, headers, signal: request.signal });

  /** Why this side ended the exchange, which the socket's own error would hide. */
  let ownFailure: unknown;
  const fail = (error: unknown): void => {
    ownFailure ??= error;
    outgoing.destroy();
  };
  const explain = (cause: unknown): unknown => {
    if (request.signal.aborted) return request.signal.reason;
    return ownFailure ?? noAnswer(url.origin, cause);
  };
  const timer = setTimeout(() => fail(timedOut(url.origin, timeoutMs)), Math.min(timeoutMs, 2 ** 31 - 1));
  const over = new AbortController();
  outgoing.on('error', () => over.abort()).on('response', () => over.abort());
  outgoing.on('close', () => clearTimeout(timer));
  upload(request, outgoing, over.signal).catch((error: unknown) => over.signal.aborted || fail(error));

  let incoming: IncomingMessage;
  try {
    [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
  } catch (error) {
    throw explain(error);
  }
  // An answer in the middle of an upload leaves a connection that cannot be used again.
  incoming.on('close', () => outgoing.writableEnded || outgoing.destroy());
  return toResponse(incoming, explain);
}

async function upload({ body }: Request, outgoing: ClientRequest, signal: AbortSignal): Promise<void> {
  if (outgoing.hasHeader('expect')) {
    await new Promise((resolve) => {
      outgoing.once('continue', resolve);
      setTimeout(resolve, CONTINUE_WAIT_MS).unref();
    });
    signal.throwIfAborted();
  }
  for await (const chunk of body ?? []) {
    if (!outgoing.write(chunk)) await once(outgoing, 'drain', { signal });
    signal.throwIfAborted();
  }
  outgoing.end();
}

function toResponse(incoming: IncomingMessage, explain: (cause: unknown) => unknown): Response {
  const status = incoming.statusCode!;
  const headers = Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]);
  if ([204, 205, 304].includes(status) || incoming.headers['content-length'] === '0') {
    incoming.resume();
    return new Response(null, { status, headers });
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* incoming;
    } catch (error) {
      throw explain(error);
    }
  }
  return new Response(chunks(), { status, headers });
}

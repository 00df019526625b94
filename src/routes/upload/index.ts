import type { FastifyReply, FastifyRequest } from 'fastify';
import { malformed } from '../../util/errors.js';
import { inflate } from '../../inputs/inflate.js';
import { uploadTooLarge, type Upload } from '../../inputs/upload.js';
import type { Limits } from '../../config.js';
import { readBody } from './body.js';
import { readParts } from './multipart.js';

/** The files of a request, inflated: its parts, or its whole body. Only a form is told by its declared type. */
export async function* uploadsOf(
  request: FastifyRequest,
  reply: FastifyReply,
  limits: Limits,
  signal: AbortSignal,
): AsyncGenerator<Upload> {
  const { 'content-length': length, 'content-encoding': encoding = 'identity' } = request.raw.headers;
  const limit = limits.uploadBytes;
  const size = length === undefined ? undefined : Number(length);
  if (size !== undefined && size > limit) throw uploadTooLarge(`The request, of ${size} bytes,`, limit);
  if (!/^(identity|gzip|x-gzip|)$/i.test(encoding)) {
    throw malformed(`The server can't decode the Content-Encoding ${JSON.stringify(encoding)}. Use gzip, or none.`);
  }
  // The body may be compressed, and so may the files in it. The limit holds for each of the two layers.
  const meter = (): ((bytes: number) => void) => {
    let total = 0;
    return (bytes) => {
      if ((total += bytes) > limit) throw uploadTooLarge('The request', limit);
    };
  };

  const finished = new AbortController();
  const bytes = readBody(request.raw, reply.raw, limits, AbortSignal.any([signal, finished.signal]));
  try {
    const body = await inflate({ bytes, size, limit }, meter());
    const filesMeter = meter();
    for await (const file of request.isMultipart() ? readParts(request, body.bytes) : [body]) {
      yield await inflate({ size: body.size, limit, ...file }, filesMeter);
    }
  } finally {
    // The form's parser may be waiting on the socket, and a refusal must not wait with it.
    finished.abort();
    await bytes.return(undefined);
  }
}

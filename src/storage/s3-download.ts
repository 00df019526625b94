import type { Readable } from 'node:stream';
import type { S3 } from '@aws-sdk/client-s3';
import { blobNotFound } from '../util/disk-errors.js';
import { ignoreMissing, s3Error } from './s3-errors.js';

const TRIES_WITHOUT_PROGRESS = 2;

/**
 * An object's bytes. A reader may pause for minutes, and a store then drops the connection, so the download resumes
 * where it broke. The first read makes the request, so an unused source holds no connection.
 */
export async function* download(
  client: S3,
  object: { Bucket: string; Key: string },
  silenceMs: number,
): AsyncGenerator<Uint8Array> {
  let position = 0;
  let version: string | undefined;
  let size = Infinity;
  for (let tries = 1; position < size; tries++) {
    const rest = position > 0 ? { Range: `bytes=${position}-`, IfMatch: version } : {};
    const answer = await client
      .getObject({ ...object, ...rest })
      .catch(ignoreMissing)
      .catch((error: unknown) => Promise.reject(s3Error(error)));
    if (!answer) throw blobNotFound();
    version = answer.ETag;
    size = position + (answer.ContentLength ?? Infinity);

    const body = answer.Body as Readable;
    let waiting = true;
    const silence = setTimeout(() => waiting && body.destroy(new Error('no answer')), silenceMs).unref();
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        position += chunk.length;
        tries = 0;
        waiting = false;
        yield chunk;
        waiting = true;
        silence.refresh();
      }
      return;
    } catch (error) {
      if (!waiting) throw error;
      if (tries >= TRIES_WITHOUT_PROGRESS) throw s3Error(error);
    } finally {
      clearTimeout(silence);
    }
  }
}

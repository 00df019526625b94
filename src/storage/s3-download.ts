import { setMaxListeners } from 'node:events';
import type { Readable } from 'node:stream';
import type { S3 } from '@aws-sdk/client-s3';
import { mapAhead, spans, type Span } from '../util/ahead.js';
import { blobNotFound } from '../util/disk-errors.js';
import { ignoreMissing, s3Error } from './s3-errors.js';

/** One connection to S3 gives about 90 MB/s. The ranges fall on the parts of an upload, which S3 serves best. */
const RANGE_BYTES = 8 << 20;
const RANGES_AT_ONCE = 12;
const TRIES_WITHOUT_PROGRESS = 2;

export interface S3Object {
  readonly Bucket: string;
  readonly Key: string;
  /** The ETag, so that all ranges are of one version. */
  readonly IfMatch?: string;
}

/** Fills the span, and resumes where a connection broke or fell silent. */
async function fetchSpan(
  client: S3,
  object: S3Object,
  { start, length }: Span,
  silenceMs: number,
  abortSignal: AbortSignal,
): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let filled = 0, tries = 1; filled < length; tries++) {
    const answer = await client
      .getObject({ ...object, Range: `bytes=${start + filled}-${start + length - 1}` }, { abortSignal })
      .catch(ignoreMissing)
      .catch((error: unknown) => Promise.reject(s3Error(error)));
    if (!answer) throw blobNotFound();
    const body = answer.Body as Readable;
    if (answer.ContentLength !== length - filled) {
      body.destroy();
      throw s3Error(new Error('it did not send the range that was asked for'));
    }
    const silence = setTimeout(() => body.destroy(new Error('no answer')), silenceMs).unref();
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        filled += chunk.copy(bytes, filled);
        tries = 0;
        silence.refresh();
      }
    } catch (error) {
      if (tries >= TRIES_WITHOUT_PROGRESS) throw s3Error(error);
    } finally {
      clearTimeout(silence);
    }
  }
  return bytes;
}

/** An object's bytes, by several ranges at once. Only a reader that is reading holds connections. */
export async function* download(
  client: S3,
  object: S3Object,
  size: number,
  silenceMs: number,
): AsyncGenerator<Uint8Array> {
  const over = new AbortController();
  setMaxListeners(0, over.signal);
  try {
    yield* mapAhead(spans(size, RANGE_BYTES), RANGES_AT_ONCE, (span) =>
      fetchSpan(client, object, span, silenceMs, over.signal),
    );
  } finally {
    over.abort();
  }
}

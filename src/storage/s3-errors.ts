import { PlonkdError } from '../util/errors.js';
import { errorCode } from '../util/disk-errors.js';

const FULL = /Quota|StorageFull|InsufficientStorage/;

export const statusOf = (error: unknown): number | undefined =>
  (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;

export function s3Error(error: unknown): PlonkdError {
  const name = error instanceof Error && !['Error', 'AbortError'].includes(error.name) ? error.name : undefined;
  const reason = errorCode(error) ?? name ?? 'no answer';
  if (statusOf(error) === 507 || FULL.test(reason)) {
    const message = `The S3 store is full (${reason}). Delete circuits or raise its quota, then try again.`;
    return new PlonkdError('storage-full', 'storage-full', message, {}, { cause: error });
  }
  const message = `The S3 store can't be used (${reason}). Try again; if it lasts, check the store, PLONKD_S3_URL and its credentials.`;
  return new PlonkdError('unavailable', 'storage-unavailable', message, {}, { cause: error });
}

/** A missing bucket is a 404 too, but no proof that the blob is missing. */
export function ignoreMissing(error: unknown): undefined {
  if (statusOf(error) !== 404 || (error as Error).name === 'NoSuchBucket') throw error;
  return undefined;
}

import type { S3 } from '@aws-sdk/client-s3';
import type { S3Location } from './s3-url.js';

const CONNECT_MS = 3000;
const ANSWER_MS = 10_000;
export const SILENCE_MS = 20_000;
/** The wait for a free socket counts toward `CONNECT_MS`, and each download takes a dozen. */
const SOCKETS = 512;
/** Stores outside AWS mostly take any region, and AWS redirects from this one. */
const FALLBACK_REGION = 'us-east-1';

export interface Deadline {
  readonly abortSignal: AbortSignal;
}

/** For a request that moves little data, retries included: a store that hangs must not hang its callers. */
export const promptly = (): Deadline => ({ abortSignal: AbortSignal.timeout(ANSWER_MS) });

/** The SDK is slow to load, so a server without S3 never loads it. */
export async function connect({ endpoint, region, credentials }: S3Location): Promise<S3> {
  const { env } = process;
  // With no region or no credentials, the SDK would ask whatever answers at EC2's link-local address.
  env.AWS_EC2_METADATA_DISABLED ||= 'true';
  // An unset variable in a manifest arrives empty, and would hide the region in ~/.aws/config.
  if (env.AWS_REGION === '') delete env.AWS_REGION;
  const { S3 } = await import('@aws-sdk/client-s3');
  const configured = (): Promise<string> => new S3({}).config.region().catch(() => FALLBACK_REGION);
  const agent = { maxSockets: SOCKETS };
  return new S3({
    endpoint,
    credentials,
    region: region || env.AWS_REGION || env.AWS_DEFAULT_REGION || (await configured()),
    followRegionRedirects: endpoint === undefined,
    forcePathStyle: endpoint !== undefined,
    // Many S3 servers refuse the SDK's trailing checksums, and the signature already covers the body.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: CONNECT_MS, socketTimeout: SILENCE_MS, httpAgent: agent, httpsAgent: agent },
  });
}

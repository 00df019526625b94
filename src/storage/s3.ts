import { readFile, rm, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { S3 } from '@aws-sdk/client-s3';
import type { ByteSource } from '../util/types.js';
import { blobNotFound } from '../util/disk-errors.js';
import { failOnDisk, readChunks } from '../util/files.js';
import { assertKey, assertPrefix, pageLimit } from './keys.js';
import { download } from './s3-download.js';
import { ignoreMissing, s3Error, statusOf } from './s3-errors.js';
import type { S3Location } from './s3-url.js';
import type { Scratch } from './scratch.js';
import { Semaphore } from '../util/semaphore.js';
import { Turns } from './turns.js';
import type { BlobInfo, BlobPage, BlobStore, ListOptions } from './types.js';

/** S3 takes 10,000 parts, so a blob can be 78 GiB. Larger parts would hold up the event loop while they are signed. */
const PART_BYTES = 8 << 20;
const SMALL_BYTES = 1 << 20;
const PARTS_IN_FLIGHT = 6;
/** Each holds its parts in memory, so a burst of large files must wait on disk. */
const FILES_IN_FLIGHT = 4;
const CONNECT_MS = 3000;
const ANSWER_MS = 10_000;
const SILENCE_MS = 20_000;
const CONFLICT_TRIES = 4;
const HOUR_MS = 3_600_000;
const ABANDONED_UPLOAD_MS = 6 * HOUR_MS;

interface Deadline {
  readonly abortSignal: AbortSignal;
}

/** For a request that moves little data, retries included: a store that hangs must not hang its callers. */
const promptly = (): Deadline => ({ abortSignal: AbortSignal.timeout(ANSWER_MS) });

export class S3Store implements BlobStore {
  readonly local = false;
  readonly #location: S3Location;
  readonly #scratch: Scratch;
  readonly #sweeper: NodeJS.Timeout;
  readonly #uploads = new Semaphore(FILES_IN_FLIGHT);
  readonly #writes = new Turns();
  #client?: Promise<S3>;

  constructor(location: S3Location, scratch: Scratch) {
    this.#location = location;
    this.#scratch = scratch;
    this.#sweeper = setInterval(() => void this.abortUploads(ABANDONED_UPLOAD_MS).catch(() => {}), HOUR_MS).unref();
  }

  tempPath(): string {
    return this.#scratch.path();
  }

  async put(key: string, source: ByteSource | Uint8Array): Promise<number> {
    const object = this.#object(key);
    if (source instanceof Uint8Array && source.length <= SMALL_BYTES) {
      await this.#write(key, (client, deadline) => client.putObject({ ...object, Body: source }, deadline));
      return source.length;
    }
    let size = 0;
    let sourceFailure: { error: unknown } | undefined;
    async function* counted(): AsyncGenerator<Uint8Array> {
      const chunks = source instanceof Uint8Array ? [source] : source;
      let reading = true;
      try {
        for await (const chunk of chunks) {
          size += chunk.length;
          reading = false;
          yield chunk;
          reading = true;
        }
      } catch (error) {
        if (reading) sourceFailure = { error };
        throw error;
      }
    }
    const { Upload } = await import('@aws-sdk/lib-storage');
    const body = Readable.from(counted(), { highWaterMark: 1 });
    try {
      await this.#call((client) => {
        const params = { ...object, Body: body };
        return new Upload({ client, params, partSize: PART_BYTES, queueSize: PARTS_IN_FLIGHT }).done();
      });
      return size;
    } catch (error) {
      body.destroy();
      throw sourceFailure ? sourceFailure.error : error;
    }
  }

  async create(key: string, bytes: Uint8Array): Promise<boolean> {
    const object = this.#object(key);
    return this.#write(key, async (client, deadline) => {
      for (let tries = 1; ; tries++) {
        try {
          await client.putObject({ ...object, Body: bytes, IfNoneMatch: '*' }, deadline);
          return true;
        } catch (error) {
          if (statusOf(error) === 412) return false;
          // 409: another write of the key is under way, and may yet fail.
          if (statusOf(error) !== 409 || tries === CONFLICT_TRIES) throw error;
        }
      }
    });
  }

  /** A file that is uploaded and then deleted need never reach the disk. */
  async prepare(): Promise<void> {}

  async adopt(key: string, path: string): Promise<number> {
    try {
      const { size } = await stat(path).catch(failOnDisk);
      if (size <= SMALL_BYTES) return await this.put(key, await readFile(path).catch(failOnDisk));
      return await this.#uploads.run(() => this.put(key, readChunks(path)));
    } finally {
      await rm(path, { force: true });
    }
  }

  async read(key: string): Promise<ByteSource> {
    if (!(await this.stat(key))) throw blobNotFound();
    return download(await this.#client!, this.#object(key), SILENCE_MS);
  }

  async readAll(key: string): Promise<Buffer | undefined> {
    const object = this.#object(key);
    return this.#call(async (client) => {
      const answer = await client.getObject(object, promptly()).catch(ignoreMissing);
      return answer?.Body && Buffer.from(await answer.Body.transformToByteArray());
    });
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    const object = this.#object(key);
    const head = await this.#call((client) => client.headObject(object, promptly()).catch(ignoreMissing));
    return head && { key, size: head.ContentLength ?? 0, modifiedAt: head.LastModified?.getTime() ?? 0 };
  }

  async delete(key: string): Promise<void> {
    const object = this.#object(key);
    await this.#write(key, (client, deadline) => client.deleteObject(object, deadline).catch(ignoreMissing));
  }

  async list(prefix: string, options: ListOptions = {}): Promise<BlobPage> {
    assertPrefix(prefix);
    const { bucket, prefix: root } = this.#location;
    const page = await this.#call((client) =>
      client.listObjectsV2(
        {
          Bucket: bucket,
          Prefix: root + prefix,
          StartAfter: options.after ? root + options.after : undefined,
          MaxKeys: pageLimit(options),
        },
        promptly(),
      ),
    );
    const blobs = (page.Contents ?? []).map(({ Key = '', Size = 0, LastModified }) => ({
      key: Key.slice(root.length),
      size: Size,
      modifiedAt: LastModified?.getTime() ?? 0,
    }));
    return { blobs, next: page.IsTruncated ? blobs.at(-1)?.key : undefined };
  }

  /** The parts that a crashed process uploaded are in no listing of blobs, yet may hold a witness. */
  async abortUploads(olderThanMs: number): Promise<void> {
    const { bucket: Bucket, prefix: Prefix } = this.#location;
    await this.#call(async (client) => {
      const { Uploads = [] } = await client.listMultipartUploads({ Bucket, Prefix });
      for (const { Key, UploadId, Initiated } of Uploads) {
        const age = Initiated ? Date.now() - Initiated.getTime() : 0;
        if (age >= olderThanMs) await client.abortMultipartUpload({ Bucket, Key, UploadId }).catch(ignoreMissing);
      }
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    (await this.#client)?.destroy();
    await this.#scratch.close();
  }

  #object(key: string): { Bucket: string; Key: string } {
    assertKey(key);
    return { Bucket: this.#location.bucket, Key: this.#location.prefix + key };
  }

  async #call<Result>(request: (client: S3) => Promise<Result>): Promise<Result> {
    try {
      return await request(await (this.#client ??= this.#connect()));
    } catch (error) {
      throw s3Error(error);
    }
  }

  /** One at a time for a key, as SeaweedFS makes rivals back off for seconds. The wait counts toward the deadline. */
  #write<Result>(key: string, request: (client: S3, deadline: Deadline) => Promise<Result>): Promise<Result> {
    return this.#call((client) => {
      const deadline = promptly();
      return this.#writes.run(key, () => request(client, deadline));
    });
  }

  /** The SDK is slow to load, so a server without S3 never loads it. */
  async #connect(): Promise<S3> {
    const { S3 } = await import('@aws-sdk/client-s3');
    const { endpoint, region, credentials } = this.#location;
    return new S3({
      endpoint,
      credentials,
      region: region ?? process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION ?? 'us-east-1',
      followRegionRedirects: endpoint === undefined,
      forcePathStyle: endpoint !== undefined,
      // Many S3 servers refuse the SDK's trailing checksums, and the signature already covers the body.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: CONNECT_MS, socketTimeout: SILENCE_MS },
    });
  }
}

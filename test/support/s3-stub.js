// As much of S3 as the store uses, in memory on loopback, with the faults of real stores to choose from.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { s3Environment } from './services.js';

const xml = (fields) =>
  Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .map(([name, value]) => `<${name}>${typeof value === 'object' ? xml(value) : value}</${name}>`)
    .join('');

/**
 * `faults` may change at any time. `ignoresCondition` is Google Cloud Storage's, `wholeKeysOnly` is MinIO's listing of
 * uploads, `emptyPages` come before each real one, and `intercept` may delay a request or give `[status, code]`.
 */
export async function startS3Stub(t, faults = {}) {
  Object.assign(process.env, s3Environment);
  const objects = new Map();
  /** By upload id: `{ Key, at }`. */
  const uploads = new Map();
  const requests = [];

  function list(query) {
    const skipped = Number(query['continuation-token'] ?? 0);
    if (skipped < faults.emptyPages) return { IsTruncated: true, NextContinuationToken: skipped + 1 };
    const keys = [...objects.keys()].filter(
      (key) => key.startsWith(query.prefix) && key > (query['start-after'] ?? ''),
    );
    const entry = (Key) => ({ Key, Size: objects.get(Key).bytes.length, LastModified: objects.get(Key).at.toJSON() });
    return {
      IsTruncated: keys.length > query['max-keys'],
      Contents: keys
        .sort((a, b) => (a < b ? -1 : 1))
        .slice(0, query['max-keys'])
        .map(entry),
    };
  }

  /** One to a page. */
  function listUploads({ prefix = '', 'upload-id-marker': after = '' }) {
    const matches = ([id, { Key }]) => id > after && (faults.wholeKeysOnly ? Key === prefix : Key.startsWith(prefix));
    const [first, second] = [...uploads].filter(matches);
    if (!first) return {};
    const [UploadId, { Key, at }] = first;
    const Upload = { Key, UploadId, Initiated: at.toJSON() };
    return { Upload, IsTruncated: Boolean(second), NextKeyMarker: Key, NextUploadIdMarker: UploadId };
  }

  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, 'http://stub');
    const [key, query] = [url.pathname.split('/').slice(2).join('/'), Object.fromEntries(url.searchParams)];
    const bytes = await buffer(request).catch(() => undefined);
    const answer = (fields) => response.end(xml({ Result: fields }));
    const refuse = (status, Code) => response.writeHead(status).end(xml({ Error: { Code } }));
    requests.push({ method, key, query, headers });
    const sha256 = createHash('sha256')
      .update(bytes ?? '')
      .digest('hex');
    if (headers['x-amz-content-sha256'] !== sha256) return refuse(400, 'XAmzContentSHA256Mismatch');
    const refusal = await faults.intercept?.(requests.at(-1));
    if (refusal) return refuse(...refusal);

    if (key === '') return answer('uploads' in query ? listUploads(query) : list(query));
    if (method === 'POST') {
      const UploadId = `u${requests.length}`;
      uploads.set(UploadId, { Key: key, at: new Date() });
      return answer({ UploadId });
    }
    if (method === 'DELETE') {
      if (query.uploadId) uploads.delete(query.uploadId);
      else objects.delete(key);
      return response.writeHead(204).end();
    }
    if (method === 'PUT') {
      if (headers['if-none-match'] && objects.has(key) && !faults.ignoresCondition) return refuse(412, 'Precondition');
      if (!query.uploadId) objects.set(key, { bytes, at: new Date() });
      return response.writeHead(200, { etag: '"v1"' }).end();
    }
    if (!objects.has(key)) return refuse(404, 'NoSuchKey');
    const [from = 0, to = Infinity] = headers.range?.match(/\d+/g).map(Number) ?? [];
    const body = objects.get(key).bytes.subarray(from, to + 1);
    response.writeHead(headers.range ? 206 : 200, { etag: '"v1"', 'content-length': body.length }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => (server.closeAllConnections(), server.close()));
  return { url: `http://127.0.0.1:${server.address().port}/bucket`, objects, uploads, requests, faults };
}

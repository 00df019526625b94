import { mapAhead } from '../util/ahead.js';
import type { BlobInfo, BlobStore } from './types.js';

const DELETES_AT_ONCE = 16;

export async function* listAll(store: BlobStore, prefix: string): AsyncGenerator<BlobInfo> {
  let after: string | undefined;
  do {
    const page = await store.list(prefix, { after });
    yield* page.blobs;
    after = page.next;
  } while (after !== undefined);
}

export async function deleteAll(store: BlobStore, prefix: string): Promise<void> {
  for await (const _ of mapAhead(listAll(store, prefix), DELETES_AT_ONCE, ({ key }) => store.delete(key)));
}

/** The names of the folders right under `prefix`, which ends in a slash. It costs one request for each. */
export async function folders(store: BlobStore, prefix: string): Promise<string[]> {
  const names: string[] = [];
  for (let after: string | undefined; ;) {
    const { blobs, next } = await store.list(prefix, { after, limit: 1 });
    const key = blobs.at(0)?.key ?? next;
    if (key === undefined) return names;
    const [name, ...below] = key.slice(prefix.length).split('/');
    if (below.length > 0) names.push(name);
    // A tilde sorts after every character of a key.
    after = below.length > 0 ? `${prefix}${name}/~` : key;
  }
}

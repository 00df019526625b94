import type { ListOptions } from './types.js';

const SEGMENT = /^[A-Za-z0-9_-][A-Za-z0-9._-]{0,254}$/;
const LARGEST_PAGE = 1000;

/** A bad key is a bug in the caller, and must never become a path. */
export function assertKey(key: string): void {
  if (!key.split('/').every((segment) => SEGMENT.test(segment))) {
    throw new TypeError(`Not a blob key: ${JSON.stringify(key)}`);
  }
}

export function assertPrefix(prefix: string): void {
  if (prefix !== '') assertKey(prefix.endsWith('/') ? prefix.slice(0, -1) : prefix);
}

export function pageLimit({ limit = LARGEST_PAGE }: ListOptions): number {
  return Math.max(1, Math.min(limit, LARGEST_PAGE));
}

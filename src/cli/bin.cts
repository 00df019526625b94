#!/usr/bin/env node
// CommonJS: libuv's pool can be enlarged only before the first ES module loads.
process.env.UV_THREADPOOL_SIZE ??= '32';
void import('./main.js');

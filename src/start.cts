// Each native call holds a thread of libuv's pool while it runs, and file reads wait behind them. The pool is sized at
// its first use, which for an ES module comes before its first line: hence this CommonJS entry point.
process.env.UV_THREADPOOL_SIZE ??= '32';
void import('./server.js');

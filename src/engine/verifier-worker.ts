// A verifier's thread that sums and pairs points in the engine's native library.
import { workerData } from 'node:worker_threads';
import { setArithmetic } from '../bn254/curve.js';
import { NativeLibrary, type LibraryFile } from '../gpu/library.js';
import { validityOf } from '../systems/any.js';
import { serveTasks } from '../util/thread-pool.js';
import { nativeArithmetic } from './native-arithmetic.js';

setArithmetic(nativeArithmetic(new NativeLibrary(workerData as LibraryFile)));
serveTasks((task: Parameters<typeof validityOf>) => validityOf(...task));

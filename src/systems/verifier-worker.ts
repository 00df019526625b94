// A thread of the VerifierPool that needs no native library.
import { useMcl } from '../bn254/mcl.js';
import { serveTasks } from '../util/thread-pool.js';
import { verdictOn } from './any.js';
import type { VerifyTask } from './verifier-pool.js';

await useMcl();
serveTasks((task: VerifyTask) => verdictOn(...task));

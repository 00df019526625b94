// The threads that verify an engine's proofs before they are sent.
import type { NativeLibrary } from '../gpu/library.js';
import type { Validity } from '../systems/verdict.js';
import { VerifierPool } from '../systems/verifier-pool.js';
import type { Proved } from '../systems/types.js';

/** V8 takes about this many calls to optimize the verifier. */
const WARMING_CALLS = 40;
/** A thread takes as long to start as dozens of calls, which no proof should wait for behind one with many inputs. */
const WARM_THREADS = 2;

const pools = new Map<NativeLibrary, VerifierPool<Validity>>();

/** Idle threads cost nothing and warm ones are several times faster, so all engines of a process share them. */
export function verifiersOf(library: NativeLibrary): VerifierPool<Validity> {
  if (!pools.has(library))
    pools.set(library, new VerifierPool(new URL('verifier-worker.js', import.meta.url), library.file));
  return pools.get(library)!;
}

export async function warmVerifiers(pool: VerifierPool<Validity>, { key, proof }: Proved): Promise<void> {
  const keepBusy = async (): Promise<void> => {
    for (let call = 0; call < WARMING_CALLS; call++) await pool.verify({ tenant: 'warming up' }, key, proof);
  };
  await Promise.all(Array.from({ length: WARM_THREADS }, keepBusy));
}

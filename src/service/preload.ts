import { PlonkdError } from '../util/errors.js';
import { isCircuitId } from '../inputs/circuit-id.js';
import { fileUpload } from '../inputs/inflate.js';
import type { LocalProver } from './local-prover.js';
import type { Caller, Log } from './types.js';

async function warmStored(prover: LocalProver, callers: readonly Caller[], id: string, log: Log): Promise<void> {
  let warmed = 0;
  for (const caller of callers) {
    try {
      await prover.warm(caller, id);
      warmed++;
    } catch (error) {
      // A circuit that is deleted, stale or damaged must not keep a server from starting.
      if (!(
        error instanceof PlonkdError && ['circuit-not-found', 'srs-mismatch', 'stored-damaged'].includes(error.code)
      ))
        throw error;
    }
  }
  if (warmed > 0) log.info({ circuitId: id }, 'preloaded');
  else log.warn({ circuitId: id }, 'PLONKD_PRELOAD names a circuit that no key has stored on this SRS');
}

async function registerFile(prover: LocalProver, callers: readonly Caller[], path: string, log: Log): Promise<void> {
  let circuitId = '';
  for (const caller of callers) {
    const { circuit } = await prover.register(caller, [await fileUpload(path)], { paidBytes: Infinity, shared: true });
    circuitId = circuit.id;
  }
  await prover.warm(callers[0], circuitId);
  log.info({ circuitId, path }, 'preloaded');
}

/** Each entry is a circuit file, which every caller then has, or the id of a stored circuit. */
export async function preload(
  prover: LocalProver,
  callers: readonly Caller[],
  entries: readonly string[],
  log: Log,
): Promise<void> {
  for (const entry of entries) {
    try {
      await (isCircuitId(entry) ? warmStored : registerFile)(prover, callers, entry, log);
    } catch (cause) {
      const message = `PLONKD_PRELOAD names ${entry}, which can't be loaded: ${(cause as Error).message}`;
      throw new PlonkdError('malformed', 'bad-setting', message, {}, { cause });
    }
  }
}

import type { SetupResult } from '../engine/types.js';
import { PlonkdError } from '../util/errors.js';
import { encodeKey } from '../systems/any.js';
import { listAll } from '../storage/index.js';
import { Turns } from '../storage/turns.js';
import type { BlobStore } from '../storage/types.js';
import { isCircuitId } from '../inputs/circuit-id.js';
import type { Circuit, CircuitManifest, StagedCircuit } from '../inputs/types.js';
import { artifactsUnder } from './artifacts.js';
import type { SrsIdentity } from './types.js';

const RECORD_VERSION = 1;

/** A stored circuit's JSON record. */
export interface CircuitRecord extends CircuitManifest, Omit<SetupResult, 'key' | 'timings' | 'warnings'> {
  readonly version: typeof RECORD_VERSION;
  /** Absent in a record from before circuits had them. */
  readonly warnings?: SetupResult['warnings'];
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  /** The SRS that `key` was made on. */
  readonly srs: SrsIdentity;
  /** bellman's binary form, in base64. */
  readonly key: string;
}

const recordsOf = (tenant: string): string => `circuits/${tenant}/records/`;
const recordKey = (tenant: string, id: string): string => `${recordsOf(tenant)}${id}.json`;
const filesOf = (tenant: string): string => `circuits/${tenant}/files/`;
const fileKey = (tenant: string, id: string, file: string): string => `${filesOf(tenant)}${id}/${file}`;
/** Apart from the files, since the tenant's quota does not count them. */
const artifactsOf = (tenant: string, id: string): string => `circuits/${tenant}/artifacts/${id}/`;

function circuitNotFound(): PlonkdError {
  const message = 'There is no circuit with this id. Upload it to POST /v1/circuits, and use the id in the answer.';
  return new PlonkdError('not-found', 'circuit-not-found', message);
}

/** A key is good only on the SRS that it was made on. A new one is never made unasked: verifiers may hold the old. */
export function assertSameSrs(record: CircuitRecord, srs: SrsIdentity | undefined): void {
  if (!srs || record.srs.fingerprint === srs.fingerprint) return;
  throw new PlonkdError(
    'conflict',
    'srs-mismatch',
    `The circuit was set up on the SRS ${record.srs.fingerprint}, but the prover has the SRS ${srs.fingerprint}. ` +
      'Set PLONKD_SRS to the first, or upload the circuit again to get a new key on the second.',
    { circuitSrs: record.srs.fingerprint, proverSrs: srs.fingerprint },
  );
}

/** Undefined for a damaged record, so that the circuit can be uploaded again. */
function parseRecord(bytes: Buffer): CircuitRecord | undefined {
  let record: { version?: number } | null;
  try {
    record = JSON.parse(bytes.toString()) as { version?: number } | null;
  } catch {
    return undefined;
  }
  if (record?.version === undefined) return undefined;
  if (record.version === RECORD_VERSION) return record as CircuitRecord;
  throw new PlonkdError(
    'conflict',
    'stored-version',
    `A circuit is stored in format ${record.version}, and this plonkd reads format ${RECORD_VERSION}. ` +
      'Upgrade plonkd, or delete the circuit and upload it again.',
  );
}

/** Each tenant's circuits. The record is written last and deleted first, so a circuit exists whole or not at all. */
export class CircuitStore {
  /** A deletion in the middle of a save would take the files, and leave a record of a circuit that can't be read. */
  readonly #changes = new Turns();

  constructor(private readonly blobs: BlobStore) {}

  async find(tenant: string, id: string): Promise<CircuitRecord | undefined> {
    const bytes = isCircuitId(id) ? await this.blobs.readAll(recordKey(tenant, id)) : undefined;
    return bytes && parseRecord(bytes);
  }

  async get(tenant: string, id: string): Promise<CircuitRecord> {
    const record = await this.find(tenant, id);
    if (!record) throw circuitNotFound();
    return record;
  }

  /** The record, if uploading the circuit again would add nothing: its key is for this SRS and no file is lost. */
  async findUsable(tenant: string, id: string, srs: SrsIdentity | undefined): Promise<CircuitRecord | undefined> {
    const record = await this.find(tenant, id);
    if (!record || (srs && record.srs.fingerprint !== srs.fingerprint)) return undefined;
    for (const [file, size] of Object.entries(record.files)) {
      if ((await this.blobs.stat(fileKey(tenant, id, file)))?.size !== size) return undefined;
    }
    return record;
  }

  circuit(tenant: string, record: CircuitRecord): Circuit {
    const { id } = record;
    const deleteIfOrphaned = (): Promise<void> =>
      this.#changes.run(recordKey(tenant, id), () => this.#deleteOrphans(tenant, id));
    return {
      manifest: record,
      artifacts: artifactsUnder(this.blobs, artifactsOf(tenant, id), deleteIfOrphaned),
      open: (file) => this.blobs.read(fileKey(tenant, id, file)),
    };
  }

  /** Starts, for each staged file, the part of `save` that needs no key. */
  prepare(staged: StagedCircuit): Promise<void>[] {
    return Object.keys(staged.manifest.files).map((file) => this.blobs.prepare(staged.path(file)));
  }

  /** Takes the staged files, and replaces any earlier record. */
  async save(
    tenant: string,
    staged: StagedCircuit,
    { key, timings: _timings, ...facts }: SetupResult,
    { fingerprint, insecure }: SrsIdentity,
  ): Promise<{ circuit: CircuitRecord; created: boolean }> {
    const { id, files } = staged.manifest;
    const circuit: CircuitRecord = {
      version: RECORD_VERSION,
      ...staged.manifest,
      ...facts,
      createdAt: Date.now(),
      srs: { fingerprint, insecure },
      key: Buffer.from(encodeKey(key)).toString('base64'),
    };
    const bytes = Buffer.from(JSON.stringify(circuit));
    return this.#changes.run(recordKey(tenant, id), async () => {
      try {
        for (const file of Object.keys(files)) await this.blobs.adopt(fileKey(tenant, id, file), staged.path(file));
        const created = await this.blobs.create(recordKey(tenant, id), bytes);
        if (!created) await this.blobs.put(recordKey(tenant, id), bytes);
        return { circuit, created };
      } catch (error) {
        await this.#deleteOrphans(tenant, id).catch(() => {});
        throw error;
      }
    });
  }

  /** In order of id. */
  async list(
    tenant: string,
    page: { limit: number; after?: string },
  ): Promise<{ circuits: CircuitRecord[]; next?: string }> {
    const after = page.after === undefined ? undefined : recordKey(tenant, page.after);
    const { blobs, next } = await this.blobs.list(recordsOf(tenant), { limit: page.limit, after });
    const ids = blobs.map(({ key }) => key.slice(recordsOf(tenant).length, -'.json'.length));
    const records = await Promise.all(ids.map((id) => this.find(tenant, id)));
    return { circuits: records.filter((record) => record !== undefined), next: next && ids.at(-1) };
  }

  async delete(tenant: string, id: string): Promise<void> {
    if (!isCircuitId(id)) throw circuitNotFound();
    await this.#changes.run(recordKey(tenant, id), async () => {
      const existed = await this.blobs.stat(recordKey(tenant, id));
      await this.blobs.delete(recordKey(tenant, id));
      await this.#deleteOrphans(tenant, id);
      if (!existed) throw circuitNotFound();
    });
  }

  /** Of all the tenant's circuits but `except`. */
  async storedBytes(tenant: string, except?: string): Promise<number> {
    let total = 0;
    for await (const { key, size } of listAll(this.blobs, filesOf(tenant))) {
      if (except === undefined || !key.startsWith(fileKey(tenant, except, ''))) total += size;
    }
    return total;
  }

  async #deleteOrphans(tenant: string, id: string): Promise<void> {
    if (await this.blobs.stat(recordKey(tenant, id))) return;
    for (const prefix of [fileKey(tenant, id, ''), artifactsOf(tenant, id)]) {
      for await (const { key } of listAll(this.blobs, prefix)) await this.blobs.delete(key);
    }
  }
}

import { malformed, PlonkdError } from '../util/errors.js';
import { missingPart, namedUploads, type Upload, type Uploads } from './upload.js';

/** A key takes 2 KiB, and a proof about as much and 32 bytes for each public input. */
export const VERIFY_FILE_BYTES = 16 * 2 ** 20;
const PARTS = ['vk', 'proof', 'inputs'] as const;
/** The most that one request holds. */
export const VERIFY_BYTES = PARTS.length * VERIFY_FILE_BYTES;

type Charge = (bytes: number) => Promise<void> | undefined;

async function readWhole(upload: Upload, charge: Charge): Promise<Buffer> {
  if (upload.name === undefined) {
    throw malformed('This route takes a form with the parts "vk" and "proof". With curl: -F vk=@FILE -F proof=@FILE.');
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of upload.bytes) {
    size += chunk.length;
    if (size > VERIFY_FILE_BYTES) {
      const message =
        `The part "${upload.name}" is larger than the limit of ${VERIFY_FILE_BYTES} bytes for a key or a proof. ` +
        'Check that it is the right file.';
      throw new PlonkdError('too-large', 'too-large', message, { limit: VERIFY_FILE_BYTES });
    }
    await charge(chunk.length);
    chunks.push(chunk);
  }
  // Shared, so that the verifier's thread needs no copy.
  const whole = Buffer.from(new SharedArrayBuffer(size));
  chunks.reduce((offset, chunk) => (whole.set(chunk, offset), offset + chunk.length), 0);
  return whole;
}

export async function readVerifyFiles(
  uploads: Uploads,
  charge: Charge,
): Promise<{ vk: Buffer; proof: Buffer; inputs?: Buffer }> {
  const files: { vk?: Buffer; proof?: Buffer; inputs?: Buffer } = {};
  for await (const [name, upload] of namedUploads(uploads, PARTS)) files[name] = await readWhole(upload, charge);
  const { vk, proof, inputs } = files;
  if (!vk || !proof) throw missingPart(vk ? 'proof' : 'vk');
  return { vk, proof, inputs };
}

import { malformed, PlonkdError } from '../util/errors.js';
import { missingPart, namedUploads, type Upload, type Uploads } from './upload.js';

/** A key takes 2 KiB, and a proof about as much and 32 bytes for each public input. */
export const VERIFY_FILE_BYTES = 16 * 2 ** 20;

async function readWhole(upload: Upload): Promise<Buffer> {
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
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readVerifyFiles(uploads: Uploads): Promise<{ vk: Buffer; proof: Buffer; inputs?: Buffer }> {
  const files: { vk?: Buffer; proof?: Buffer; inputs?: Buffer } = {};
  for await (const [name, upload] of namedUploads(uploads, ['vk', 'proof', 'inputs']))
    files[name] = await readWhole(upload);
  const { vk, proof, inputs } = files;
  if (!vk || !proof) throw missingPart(vk ? 'proof' : 'vk');
  return { vk, proof, inputs };
}

import { Srs } from '../kzg/srs.js';
import { openDevices } from './open-devices.js';
import { ProvingEngine } from './proving-engine.js';
import type { EngineOptions } from './types.js';

export async function openEngine(options: EngineOptions): Promise<ProvingEngine> {
  const srs = await Srs.open(options.srs);
  try {
    return new ProvingEngine(srs, await openDevices(options), options);
  } catch (error) {
    await srs.close();
    throw error;
  }
}

import { GpuContext } from '../../gpu/context.js';
import { countDevices, describeDevice, type DeviceInfo } from '../../gpu/devices.js';
import { hasCudaDriver, NativeLibrary } from '../../gpu/library.js';
import { PagePool } from '../../gpu/page-pool.js';
import { hostMemory } from '../../util/host-memory.js';
import { alignPool, Device, DRIVER_MARGIN } from './device.js';
import { formatBytes } from '../../util/format-bytes.js';
import type { EngineOptions } from '../types.js';

/** Called once the native library has loaded, and what remains is mostly to wait for the driver. */
export type OnLibrary = (library: NativeLibrary) => void;

interface Found {
  readonly library: NativeLibrary;
  readonly infos: readonly DeviceInfo[];
}

export async function openDevices(options: EngineOptions, onLibrary?: OnLibrary): Promise<Device[]> {
  const { library, infos } = await findDevices(options, onLibrary);
  const pages = new PagePool(library, infos[0].index);
  const devices: Device[] = [];
  try {
    for (const info of infos) {
      const sharers = library.backend === 'cpu' ? infos : infos.filter((other) => other.index === info.index);
      const budget = poolSize(library, info, sharers.length, options);
      const context = await GpuContext.open(pages, info, options.idleReleaseMs === undefined ? budget : 0);
      devices.push(new Device(context, budget));
      options.log?.info(`Device ${info.index}: ${info.name}, with a budget of ${formatBytes(budget + info.overhead)}`);
    }
    return devices;
  } catch (error) {
    for (const device of devices) await device.context.close();
    throw error;
  }
}

async function findDevices({ backend, devices, log }: EngineOptions, onLibrary?: OnLibrary): Promise<Found> {
  if (backend !== 'cpu') {
    try {
      return await findCards(devices, onLibrary);
    } catch (cause) {
      const reason = (cause as { reason?: string }).reason ?? (cause as Error).message;
      if (backend === 'cuda') throw new Error(`The CUDA back end cannot start: ${reason}`, { cause });
      log?.warn(`Proving on the CPU, because CUDA cannot start: ${reason}`);
    }
  }
  const library = await NativeLibrary.load('cpu');
  onLibrary?.(library);
  return { library, infos: await Promise.all((devices ?? [0]).map((index) => describeDevice(library, index))) };
}

async function findCards(chosen: readonly number[] | undefined, onLibrary?: OnLibrary): Promise<Found> {
  if (!hasCudaDriver())
    throw new Error('no NVIDIA driver (libcuda.so.1) is installed, or this container cannot see it');
  const library = await NativeLibrary.load('cuda');
  onLibrary?.(library);
  // This starts the driver on the card with no turn of the event loop, which is busy loading the server.
  describeDevice(library, chosen?.[0] ?? 0).catch(() => {});
  const count = await countDevices(library);
  const missing = chosen?.find((index) => index >= count);
  if (missing !== undefined) throw new Error(`PLONKD_DEVICES names device ${missing}, but the driver shows ${count}`);
  const indexes = chosen ?? Array.from({ length: count }, (_, index) => index);
  return { library, infos: await Promise.all(indexes.map((index) => describeDevice(library, index))) };
}

/** A cap covers all that the process takes on the device, so the pool gets what the driver leaves of it. */
function poolSize(
  library: NativeLibrary,
  info: DeviceInfo,
  sharers: number,
  { deviceMemory, idleReleaseMs, log }: EngineOptions,
): number {
  // What another program holds of a shared card at this moment says nothing of what it will leave later.
  const onCard = idleReleaseMs === undefined ? info.freeMemory : info.totalMemory - info.overhead;
  const free = library.backend === 'cuda' ? onCard - DRIVER_MARGIN : Math.min(info.freeMemory, hostMemory() / 2);
  const available = Math.floor(free / sharers);
  const wanted = deviceMemory === undefined ? available : deviceMemory - info.overhead;
  if (available <= 0)
    throw new Error(`Device ${info.index} has only ${formatBytes(info.freeMemory)} free: another process holds it`);
  if (wanted <= 0)
    throw new Error(`PLONKD_DEVICE_MEMORY must be above the ${formatBytes(info.overhead)} that the driver takes`);
  if (wanted > available) log?.warn(`Device ${info.index} has less free than PLONKD_DEVICE_MEMORY allows`);
  return alignPool(Math.min(wanted, available));
}

// Fuzzes one parser for a time, with only the production dependencies: node test/fuzz/run.js TARGET SECONDS [SEED]
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fuzz } from './fuzzer.js';
import { TARGETS } from './targets.js';

const [name, seconds, seed = randomUUID()] = process.argv.slice(2);
if (!Object.hasOwn(TARGETS, name) || !(seconds > 0)) {
  console.error(`Usage: node test/fuzz/run.js ${Object.keys(TARGETS).join('|')} SECONDS [SEED]`);
  process.exit(2);
}
const folder = await mkdtemp(join(tmpdir(), 'plonkd-fuzz-'));
const target = await TARGETS[name](folder);
const { runs, answers, findings } = await fuzz(target, seed, () => process.uptime() < seconds);
await target.close?.();
await rm(folder, { recursive: true });

for (const { stack, input } of findings) console.log(`${stack}\n  input: ${input}`);
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  `${name}, seed ${seed}: ${runs} inputs in ${((userCPUTime + systemCPUTime) / 1e6).toFixed(0)} s of CPU and ` +
    `${Math.round(maxRSS / 1024)} MiB, ${answers} kinds of answer, ${findings.length} findings`,
);
process.exitCode = findings.length ? 1 : 0;

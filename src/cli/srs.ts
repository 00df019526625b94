import { stat } from 'node:fs/promises';
import { malformed } from '../util/errors.js';
import { MAX_LOG_N, MIN_LOG_N } from '../formats/plka/limits.js';
import { openSrsFile, trimSrs } from '../formats/srs.js';
import { isOnDevelopmentSrs } from '../systems/plonk/solidity/index.js';
import { assertWritable } from './files.js';
import { usageError, type Action, type Report } from './run.js';
import { engineOptions, type SettingFlags } from './settings.js';
import { INSECURE, table } from './text.js';

interface SrsFacts {
  readonly format: 'key' | 'ptau';
  readonly points: number;
  /** Of the largest circuit that it serves. */
  readonly logN: number;
  readonly insecure: boolean;
}

async function readFacts(path: string): Promise<SrsFacts> {
  const file = await openSrsFile(path);
  await file.close();
  return {
    format: file.encoding === 'montgomery' ? 'ptau' : 'key',
    points: file.points,
    logN: Math.min(MAX_LOG_N, Math.floor(Math.log2(file.points))),
    insecure: isOnDevelopmentSrs(file),
  };
}

export async function inspectSrs(path: string): Promise<Report> {
  const facts = await readFacts(path);
  return {
    json: { kind: 'srs', ...facts },
    text: table([
      ['kind', `SRS (${facts.format})`],
      ['points', `${facts.points}, for circuits of up to 2^${facts.logN} rows`],
      ['warning', facts.insecure ? INSECURE : undefined],
    ]),
  };
}

export const check: Action<SettingFlags & { logN?: number }> = async ([path], flags, { terminal }) => {
  const facts = await readFacts(path);
  const logN = flags.logN ?? Math.max(MIN_LOG_N, facts.logN);
  const checked = 2 ** logN;
  if (checked > facts.points) throw malformed(`${path} has only ${facts.points} points, and 2^${logN} are needed.`);

  terminal.progress(`Checking 2^${logN} points`);
  const { checkSrs } = await import('../engine/diagnose.js');
  // A file may be named like the development SRS.
  const options = engineOptions({ ...flags, srs: path === 'dev' ? './dev' : path });
  await checkSrs({ ...options, log: { info() {}, warn: terminal.note } }, checked);
  if (facts.insecure) terminal.note(INSECURE);
  return {
    json: { ...facts, checked },
    text: `The first 2^${logN} of its ${facts.points} points are on the curve, and are consecutive powers.`,
  };
};

export const trim: Action<{ logN: number; output: string }> = async ([path], { logN, output }, session) => {
  if (output === '-' || (await stat(output).catch(() => undefined))?.isFile() === false) {
    throw usageError(`An SRS is written to a regular file, and ${output} is not one.`);
  }
  await assertWritable(output, [path]);
  const file = await openSrsFile(path);
  const readPoints = (first: number, target: Uint8Array): Promise<void> => {
    session.signal.throwIfAborted();
    session.terminal.progress(`Copying 2^${logN} points`, first / 2 ** logN);
    return file.readPoints(first, target);
  };
  await trimSrs({ ...file, readPoints }, 2 ** logN, output).finally(() => file.close());
  return { json: { output, points: 2 ** logN }, text: `Wrote 2^${logN} points to ${output}.` };
};

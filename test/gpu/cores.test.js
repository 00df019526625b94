import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { root } from '../support/fixtures.js';

const UNLIMITED = 2 ** 32 - 1;
const version1 = (quota) => ({ 'cpu/cpu.cfs_quota_us': `${quota}\n`, 'cpu/cpu.cfs_period_us': '100000\n' });

/** /proc/self/cgroup, the files under /sys/fs/cgroup, and the cores that they allow. */
const CASES = {
  'a container with 2.5 cores': ['0::/\n', { 'cpu.max': '250000 100000\n' }, 3],
  'a tenth of a core': ['0::/\n', { 'cpu.max': '10000 100000\n' }, 1],
  'no limit': ['0::/\n', { 'cpu.max': 'max 100000\n' }, UNLIMITED],
  "a parent's tighter limit": ['0::/a/b:c\n', { 'a/cpu.max': '200000 50000\n', 'a/b:c/cpu.max': '8 1\n' }, 4],
  "another group's limit": ['0::/a\n', { 'a/cpu.max': 'max 100000\n', 'b/cpu.max': '1 1\n' }, UNLIMITED],
  'version 1, mounted at its own group': ['5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n', version1(600000), 6],
  'version 1 with no limit': ['4:cpu,cpuacct:/\n', version1(-1), UNLIMITED],
  'no cgroups': ['', {}, UNLIMITED],
};

t.test("the threads' number follows the cgroup's CPU quota", async (t) => {
  const folder = t.testdir();
  const roots = Object.values(CASES).map(([groups, files], i) => {
    const mounted = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
    for (const [name, text] of [['proc/self/cgroup', groups], ...mounted]) {
      const path = join(folder, String(i), name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    return join(folder, String(i));
  });
  const program = join(folder, 'cores');
  const compile = ['-std=c++17', '-I.', 'test/cores.cpp', '-o', program];
  execFileSync(process.env.CXX ?? 'g++', compile, { cwd: join(root, 'cuda') });
  const quotas = String(execFileSync(program, roots)).split('\n').map(Number);
  Object.entries(CASES).forEach(([name, [, , cores]], i) => t.equal(quotas[i], cores, name));
});

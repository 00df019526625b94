/** Rounded up, so that a stated need is enough when given back as a setting. */
export function formatBytes(bytes: number): string {
  const power = Math.max(1, Math.min(3, Math.floor(Math.log2(bytes) / 10)));
  return `${Math.ceil((bytes / 1024 ** power) * 100) / 100}${['KiB', 'MiB', 'GiB'][power - 1]}`;
}

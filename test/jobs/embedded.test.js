import { join } from 'node:path';
import t from 'tap';
import { filesUnder, spawnServer } from '../support/server.js';
import { findProgram, needs, temporaryDirectory } from '../support/services.js';
import { slow } from '../support/slow.js';
import { BATCH_SIZE, checkBatch, killAtWork, submitRange } from './batch.js';

const ADMIN_KEY = 'the-admin-key-of-this-test';
const KILLS = 2;

if (slow.skip) {
  t.plan(0, slow.skip);
  process.exit(0);
}
t.setTimeout(600_000);

const env = { PLONKD_QUEUE: 'on', PLONKD_DATA_DIR: temporaryDirectory(), PLONKD_ADMIN_KEY: ADMIN_KEY };
const servers = [await spawnServer(t, env)];
const current = () => servers.at(-1);
const restart = async () => servers.push(await spawnServer(t, env));
const ids = [];

await t.test('100 jobs end once each, through kill -9', { timeout: 500_000 }, async (t) => {
  // This kill falls while the database is first being made.
  ids.push(...(await submitRange(current, 0, 5)));
  current().child.kill('SIGKILL');
  await current().exited;
  await restart();

  ids.push(...(await submitRange(current, 5, 60)));
  const rest = submitRange(current, 60, BATCH_SIZE);
  for (let kill = 0; kill < KILLS; kill++) {
    await killAtWork(current());
    await restart();
  }
  ids.push(...(await rest));

  await checkBatch(t, current(), ids, servers);
  const left = filesUnder(env.PLONKD_DATA_DIR).filter((path) => /^(tmp|blobs\/jobs\/(inputs|open))\//.test(path));
  t.same(left, [], 'no witness is left');
});

await t.test('a browser finds a finished job in bull-board', { ...needs('chromium'), timeout: 120_000 }, async (t) => {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
  t.teardown(() => browser.close());
  const { url } = current();
  const page = await browser.newPage({ httpCredentials: { username: 'admin', password: ADMIN_KEY } });
  const elsewhere = [];
  await page.route(
    (target) => target.origin !== url,
    (route) => (elsewhere.push(route.request().url()), route.abort()),
  );

  await page.goto(`${url}/admin/queues`);
  await page.getByRole('link', { name: 'jobs' }).first().click();
  await page
    .getByRole('link', { name: /completed/i })
    .first()
    .click();
  await page
    .getByText(new RegExp(ids.join('|')))
    .first()
    .waitFor();
  t.match(await page.locator('body').innerText(), new RegExp(`completed\\s+${BATCH_SIZE}`, 'i'));
  t.same(elsewhere, [], 'the page asks no other host for anything');
  await page.screenshot({ path: join(process.env.PLONKD_SCREENSHOTS ?? temporaryDirectory(), 'bull-board.png') });
});

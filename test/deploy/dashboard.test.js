import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { root, vectorFile } from '../support/fixtures.js';
import { startServer } from '../support/server.js';
import { slow } from '../support/slow.js';

const dashboard = JSON.parse(readFileSync(join(root, 'k8s/grafana/plonkd.json'), 'utf8'));

await t.test('each metric and label on the dashboard is on /metrics', slow, async (t) => {
  // A labelled metric has no sample until its event has happened, so make a job, a proof and a failure.
  const { url } = await startServer(t, { PLONKD_QUEUE: 'on' });
  const post = (body, headers) => fetch(`${url}/v1/prove`, { method: 'POST', body, headers });
  const job = await (await post(vectorFile('full', 'assembly.plka'), { prefer: 'respond-async' })).json();
  t.match(await (await fetch(`${url}/v1/jobs/${job.id}?wait=60`)).json(), { state: 'succeeded' });
  t.equal((await post('not a circuit')).status, 400);
  const samples = (await (await fetch(`${url}/metrics`)).text()).split('\n');

  const targets = dashboard.panels.flatMap((panel) => panel.targets);
  t.ok(targets.length >= dashboard.panels.length);
  for (const { expr, legendFormat } of targets) {
    const metrics = expr.match(/\b(?:plonkd|process|nodejs)_\w+/g);
    const [first] = metrics.map((metric) => {
      const found = samples.filter((line) => new RegExp(`^${metric}[ {]`).test(line));
      t.ok(found.length > 0, metric);
      return found.join('\n');
    });
    const grouped = [...expr.matchAll(/by \((.*?)\)/g)].flatMap(([, list]) => list.split(', '));
    const shown = [...legendFormat.matchAll(/{{(\w+)}}/g)].map(([, label]) => label);
    // Prometheus adds `instance` itself.
    for (const label of new Set([...grouped, ...shown].filter((name) => name !== 'instance'))) {
      t.match(first, new RegExp(`[{,]${label}="`), `${metrics[0]} has the label ${label}`);
    }
  }
});

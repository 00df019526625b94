import Fastify from 'fastify';
import t from 'tap';
import { adminRoutes } from '../../dist/routes/admin.js';
import { schemas } from '../../dist/routes/plugins/schemas.js';

const PATHS = ['/admin/queues', '/admin/queues/', '/admin/queues/api/queues', '/admin/queues/static/js/main.js'];
const basic = (pair) => `Basic ${Buffer.from(pair).toString('base64')}`;

/** Gives the statuses that a request gets on the board's paths. No socket is involved. */
function guard({ adminKey, open }) {
  const jobs = { board: async (url) => ({ status: 200, headers: {}, body: Buffer.from(url) }) };
  const app = Fastify().decorate('services', { access: { isOpen: open }, config: { adminKey, host: '127.0.0.1' } });
  app.register(schemas).register(adminRoutes, { jobs });
  const statuses = async (request) => {
    const answers = await Promise.all(PATHS.map((url) => app.inject({ url, ...request })));
    return [...new Set(answers.map(({ statusCode }) => statusCode))];
  };
  return { app, statuses };
}

t.test('with an admin key, only that opens the board', async (t) => {
  const { app, statuses } = guard({ adminKey: 'admin:key', open: true });
  for (const authorization of [basic('anyone:admin:key'), basic(':admin:key'), 'Bearer admin:key']) {
    t.same(await statuses({ headers: { authorization } }), [200]);
  }
  for (const authorization of ['', basic('admin:key'), basic('a:'), 'Basic', 'Bearer admin', 'Other admin:key']) {
    t.same(await statuses({ headers: { authorization } }), [401]);
  }
  t.match((await app.inject(PATHS[0])).headers['www-authenticate'], /^Basic /);
  t.same(await statuses({ method: 'PUT', headers: { authorization: 'Bearer admin:key' } }), [404], 'it is read-only');
});

t.test('with no key at all, it is open on loopback alone', async (t) => {
  const { statuses } = guard({ open: true });
  for (const host of ['localhost:8080', '127.0.0.1', '[::1]:8080'])
    t.same(await statuses({ headers: { host } }), [200]);
  t.same(await statuses({ remoteAddress: '192.0.2.1' }), [403]);
  t.same(await statuses({ headers: { host: 'localhost.example' } }), [403]);
  t.same(await statuses({ headers: { 'x-forwarded-for': '192.0.2.1' } }), [403]);
});

t.test('with API keys but no admin key, it is shut', async (t) => {
  const { app, statuses } = guard({ open: false });
  t.same(await statuses({}), [403]);
  t.match((await app.inject(PATHS[0])).json().detail, /PLONKD_ADMIN_KEY/);
});

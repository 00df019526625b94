import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { stringify } from 'yaml';
import { openApiDocument } from './spec/document.js';
import { ROUTES } from './table.js';

export function openApiYaml(): string {
  const notice = '# Generated from the routes by `npm run openapi`. Do not edit.\n';
  return notice + stringify(openApiDocument(ROUTES), { lineWidth: 120, singleQuote: true });
}

/** `/openapi.yaml`, and `/docs`, whose every asset comes from this server. */
export async function docs(app: FastifyInstance): Promise<void> {
  let yaml: string | undefined;
  app.get('/openapi.yaml', (_request, reply) => reply.type('application/yaml').send((yaml ??= openApiYaml())));
  const document = openApiDocument(ROUTES) as StaticDocumentSpec['document'];
  await app.register(swagger, { mode: 'static', specification: { document } });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'plonkd API' },
    uiConfig: { layout: 'BaseLayout' },
  });
}

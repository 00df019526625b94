// `npm run openapi`: writes the OpenAPI document to the path that it is given.
import { writeFileSync } from 'node:fs';
import { createDocsSite, openApiYaml } from './site.js';

writeFileSync(process.argv[2], openApiYaml(await createDocsSite()));

import { circuitRoutes } from './circuits.js';
import { jobRoutes } from './jobs.js';
import { proofRoutes } from './proofs.js';
import type { Route } from './route.js';
import { serverRoutes } from './server.js';

/** Both the server and its OpenAPI document are made from this list. */
export const ROUTES: readonly Route[] = [...proofRoutes, ...circuitRoutes, ...jobRoutes, ...serverRoutes];

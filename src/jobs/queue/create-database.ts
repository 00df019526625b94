// Runs on a thread of its own, whose end gives back the half gigabyte that making a database takes.
import { workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';

await (await PGlite.create(workerData as string)).close();

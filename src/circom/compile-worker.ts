// What a compiler's thread runs.
import { writeFile } from 'node:fs/promises';
import { openRandomAccess } from '../formats/circom/container.js';
import { readR1cs } from '../formats/circom/r1cs.js';
import { writeCircuit } from '../formats/plka/writer.js';
import { toReply, type ThreadReply } from '../util/thread-reply.js';
import type { CompilePaths, CompileResult } from './compile-file.js';
import { compile } from './compile.js';
import { writeProgram } from './program.js';

export default function run(paths: CompilePaths): Promise<ThreadReply<CompileResult>> {
  return toReply(async () => {
    const file = await openRandomAccess(paths.r1cs);
    const { circuit, program } = compile(await readR1cs(file).finally(() => file.close()));
    if (paths.circuit) await writeFile(paths.circuit, writeCircuit(circuit), { mode: paths.mode });
    if (paths.program) await writeFile(paths.program, writeProgram(program), { mode: paths.mode });
    return { header: circuit.header, source: program.source };
  });
}

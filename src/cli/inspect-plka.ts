import type { CircuitSize } from '../engine/diagnose.js';
import type { SetupResult } from '../engine/types.js';
import { MAIN_GATE_ON, RESCUE_GATE_ON, SCALAR_BYTES, TABLE_ROW_BYTES } from '../formats/plka/layout.js';
import { readPlka } from '../formats/plka/reader.js';
import type { CircuitHeader } from '../formats/types.js';
import { CanonicalCircuit } from '../inputs/circuit-id.js';
import type { CircuitManifest } from '../inputs/types.js';
import type { Upload } from '../inputs/upload.js';
import type { Report, Session } from './run.js';
import { counted, describeMemory, LOADING, table } from './text.js';

interface Census {
  header?: CircuitHeader;
  values?: number;
  coefficients: number;
  tables: number;
  tableRows: number;
  mainRows: number;
  rescueRows: number;
  lookupRows: number;
}

async function takeCensus({ bytes, size }: Upload): Promise<Census & { id: string }> {
  const census: Census = { coefficients: 0, tables: 0, tableRows: 0, mainRows: 0, rescueRows: 0, lookupRows: 0 };
  const canonical = new CanonicalCircuit();
  // A cell of LOOK has two bytes, which may come in different pieces.
  let lowByte: number | undefined;
  for await (const event of readPlka(bytes, { totalBytes: size })) {
    canonical.add(event);
    if (event.type === 'header') {
      census.header = event.header;
    } else if (event.type === 'section') {
      if (event.tag === 'COEF') census.coefficients = event.length / SCALAR_BYTES;
      if (event.tag === 'VALS') census.values = event.length / SCALAR_BYTES;
      if (event.tag === 'TABL') {
        census.tables++;
        census.tableRows += (event.length - SCALAR_BYTES) / TABLE_ROW_BYTES;
      }
    } else if (event.tag === 'GATE') {
      for (const gates of event.bytes) {
        if (gates & MAIN_GATE_ON) census.mainRows++;
        if (gates & RESCUE_GATE_ON) census.rescueRows++;
      }
    } else if (event.tag === 'LOOK') {
      for (const byte of event.bytes) {
        if (lowByte !== undefined && (lowByte || byte)) census.lookupRows++;
        lowByte = lowByte === undefined ? byte : undefined;
      }
    }
  }
  return { ...census, id: canonical.id() };
}

async function memoryNeed(size: CircuitSize, { terminal }: Session): Promise<SetupResult['memory'] | undefined> {
  terminal.progress(LOADING);
  try {
    const { estimateGpuMemory } = await import('../engine/diagnose.js');
    return await estimateGpuMemory(size);
  } catch (error) {
    terminal.note(`The memory need is left out: ${(error as Error).message}`);
    return undefined;
  }
}

/** `compiled` describes the `.r1cs` file that the circuit was made from, if it was. */
export async function inspectPlka(upload: Upload, session: Session, compiled?: CircuitManifest): Promise<Report> {
  const { header, values, id: plkaId, ...counts } = await takeCensus(upload);
  if (!header) {
    const text = table([
      ['kind', 'witness (plka)'],
      ['values', values],
    ]);
    return { json: { kind: 'witness', format: 'plka', values }, text };
  }

  const { id = plkaId, circom } = compiled ?? {};
  const [kind, format] = [values === undefined ? 'circuit' : 'assembly', circom ? 'r1cs' : 'plka'];
  const memory = await memoryNeed({ header, ...counts }, session);
  return {
    json: { kind, format, id, ...header, ...counts, memory, circom },
    text: table([
      ['kind', `${kind} (${format})`],
      ['id', id],
      ['R1CS', circom && `${counted(circom.constraints, 'constraint')}, ${counted(circom.wires, 'wire')}`],
      ['rows', `${header.rows} of 2^${header.logN}`],
      ['variables', `${header.inputs} public, ${header.auxVariables} private`],
      ['main gate', `${header.mainGate}, on ${counted(counts.mainRows, 'row')}`],
      ['Rescue gate', header.rescue ? `on ${counted(counts.rescueRows, 'row')}` : 'no'],
      ['lookups', `on ${counted(counts.lookupRows, 'row')}`],
      ['tables', `${counts.tables}, with ${counted(counts.tableRows, 'row')} in all`],
      ['GPU memory', memory && describeMemory(memory)],
    ]),
  };
}

import type { G2Point } from '../../bn254/types.js';
import type { VerificationKey } from './types.js';
import { buildPermutation, permutationScratchBytes } from '../../circuit/kernels.js';
import { Bytes } from '../../gpu/device-buffer.js';
import { HostBuffer } from '../../gpu/host-buffer.js';
import { Scope } from '../../util/scope.js';
import { commit, type Bases } from '../../kzg/commitments.js';
import type { DeviceCircuit } from '../../circuit/device-circuit.js';
import { fixedPolynomials, WIRES, type Polynomial } from '../../circuit/fixed-polynomials.js';
import { validate } from '../../circuit/validate.js';

/** Checks a circuit that has just been read, and completes its host form with the permutation. */
export async function prepare(circuit: DeviceCircuit): Promise<void> {
  const { host, space } = circuit;
  host.lookupRows = await validate(circuit);

  using scope = new Scope();
  const [{ memory }] = space.shards;
  const cells = memory.temporary(scope, WIRES.length * host.header.rows, Bytes.u32).uploadFrom(host.sections.WIRE);
  const scratch = memory.temporary(scope, permutationScratchBytes(space.library, cells.length), Bytes.u8);
  buildPermutation(cells, host.variables, scratch);
  host.permutation = new HostBuffer(memory.context.pages, cells.byteLength);
  cells.downloadTo(host.permutation);
  await memory.context.synchronize();
}

export async function makeKey(
  circuit: DeviceCircuit,
  bases: Bases,
  g2: readonly [G2Point, G2Point],
): Promise<VerificationKey> {
  const { gateCoefficients, selectors, permutations, lookup } = fixedPolynomials(circuit);
  const gateSelectors = selectors ? [selectors.main, selectors.rescue] : [];
  const ofLookups = lookup ? [lookup.selector, lookup.tableType] : [];
  const polynomials = [...gateCoefficients, ...gateSelectors, ...permutations, ...ofLookups];
  const sources = [...polynomials.map((polynomial) => polynomial.coefficients), ...(lookup?.tables ?? [])];
  const points = await commit(circuit.space, bases, sources);

  const pointOf = (polynomial: Polynomial) => points[polynomials.indexOf(polynomial)];
  return {
    size: circuit.host.size,
    inputs: circuit.host.header.inputs,
    gateCoefficients: gateCoefficients.map(pointOf),
    gateSelectors: gateSelectors.map(pointOf),
    permutations: permutations.map(pointOf),
    ...(lookup && {
      lookup: {
        rows: circuit.host.lookupRows,
        selector: pointOf(lookup.selector),
        tables: points.slice(polynomials.length),
        tableType: pointOf(lookup.tableType),
      },
    }),
    g2,
  };
}

import { mul, pow } from '../../bn254/fr.js';
import type { Evaluations } from '../../formats/types.js';
import { evaluateAll, sumOf, type Term } from '../polynomials.js';
import { linearizationWeights, type Challenges, type OpenedValues } from '../verify-linearization.js';
import type { LiveColumn, Source } from '../workspace.js';
import type { ProofState, WitnessPolynomials } from './state.js';

/** The polynomials that the proof opens at z and at zω, in the order of their weights. */
export interface Opened {
  readonly here: readonly Source[];
  readonly next: readonly Source[];
}

export async function evaluate(
  state: ProofState,
  witness: WitnessPolynomials,
  quotientParts: readonly LiveColumn[],
  challenges: Challenges,
): Promise<{ evaluations: Evaluations; opened: Opened }> {
  const { space, fixed, lifetime } = state;
  const { wires, copyProduct, lookup } = witness;
  const { z } = challenges;

  const quotient = sumOf(
    space,
    lifetime,
    quotientParts.map((part, i) => [pow(z, i * space.domain.size), part.read]),
  );
  for (const part of quotientParts) part.free();

  const permutations = fixed.permutations.slice(0, 3).map((sigma) => sigma.coefficients);
  const rest = [
    ...wires.map((wire) => wire.read),
    fixed.selectors?.main.coefficients,
    ...permutations,
    lookup?.table.read,
    fixed.lookup?.selector.coefficients,
    fixed.lookup?.tableType.coefficients,
  ].filter((source) => source !== undefined);
  const next = [copyProduct, wires[3], lookup?.sorted, lookup?.product, lookup?.table].flatMap(
    (column) => column?.read ?? [],
  );

  const [[quotientValue, ...restValues], nextValues] = await Promise.all([
    evaluateAll(space, [quotient.read, ...rest], z),
    evaluateAll(space, next, mul(z, space.domain.root)),
  ]);
  const at = (source: Source): bigint => restValues[rest.indexOf(source)];
  const atNext = (column: LiveColumn): bigint => nextValues[next.indexOf(column.read)];
  const values: OpenedValues = {
    wires: wires.map((wire) => at(wire.read)),
    dNext: atNext(wires[3]),
    ...(fixed.selectors && { mainSelector: at(fixed.selectors.main.coefficients) }),
    permutations: permutations.map(at),
    copyProductNext: atNext(copyProduct),
    ...(lookup &&
      fixed.lookup && {
        lookup: {
          sortedNext: atNext(lookup.sorted),
          productNext: atNext(lookup.product),
          table: at(lookup.table.read),
          tableNext: atNext(lookup.table),
          selector: at(fixed.lookup.selector.coefficients),
          tableType: at(fixed.lookup.tableType.coefficients),
        },
      }),
  };

  const linearization = sumOf(space, lifetime, linearizationTerms(state, witness, challenges, values));
  const [linearizationValue] = await evaluateAll(space, [linearization.read], z);
  return {
    evaluations: { ...values, quotient: quotientValue, linearization: linearizationValue },
    opened: { here: [quotient.read, linearization.read, ...rest], next },
  };
}

function linearizationTerms(
  { circuit, fixed }: ProofState,
  { copyProduct, lookup }: WitnessPolynomials,
  challenges: Challenges,
  values: OpenedValues,
): Term[] {
  const { size, header } = circuit.host;
  const weights = linearizationWeights({ size, mainGate: header.mainGate }, challenges, values);
  const terms: (readonly [bigint | undefined, Source | undefined])[] = [
    ...fixed.gateCoefficients.map((q, j) => [weights.gateCoefficients[j], q.coefficients] as const),
    [weights.rescueSelector, fixed.selectors?.rescue.coefficients],
    [weights.lastPermutation, fixed.permutations[3].coefficients],
    [weights.copyProduct, copyProduct.read],
    [weights.lookup?.sorted, lookup?.sorted.read],
    [weights.lookup?.product, lookup?.product.read],
  ];
  return terms.filter((term): term is Term => term[1] !== undefined);
}

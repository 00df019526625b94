//! What a bellman `Assembly` holds, checked against what plonkd proves and freed of type parameters.

use std::any::TypeId;
use std::ops::Deref;

use zksync_bellman::bn256::{Bn256, Fr};
use zksync_bellman::plonk::better_better_cs::cs::{
    GateInternal, MainGate, PlonkConstraintSystemParams, PolyIdentifier, SynthesisMode, Variable,
    Width4MainGateWithDNext,
};
use zksync_bellman::plonk::better_better_cs::gates::naive_main_gate::NaiveMainGate;
use zksync_bellman::plonk::better_better_cs::gates::selector_optimized_with_d_next::SelectorOptimizedWidth4MainGateWithDNext;

use crate::Error;

const MIN_LOG_N: u32 = 3;
const MAIN_BIT: u8 = 1;
const RESCUE_BIT: u8 = 2;

/// franklin-crypto's `Rescue5CustomGate`. It is known by name, so that users needn't depend on that crate.
const RESCUE_GATE_NAME: &str = "Alpha=5 custom gate for Rescue/Poseidon";

/// The main gates, with their numbers in `HEAD`. The one with three wires is FFLONK's.
#[derive(Clone, Copy, PartialEq)]
pub enum MainGateKind {
    SelectorOptimized = 0,
    Plain = 1,
    ThreeWire = 2,
}

impl MainGateKind {
    pub fn of<G: MainGate<Bn256>>() -> Result<Self, Error> {
        match TypeId::of::<G>() {
            gate if gate == TypeId::of::<SelectorOptimizedWidth4MainGateWithDNext>() => Ok(Self::SelectorOptimized),
            gate if gate == TypeId::of::<Width4MainGateWithDNext>() => Ok(Self::Plain),
            gate if gate == TypeId::of::<NaiveMainGate>() => Ok(Self::ThreeWire),
            _ => Err(Error::UnsupportedGate(G::default().name().into())),
        }
    }
}

/// bellman keeps the public inputs' rows apart from the others, and leaves out trailing cells.
#[derive(Clone, Copy)]
pub struct Column<'a, T> {
    pub input_rows: &'a [T],
    pub other_rows: &'a [T],
}

impl<'a, T: Copy> Column<'a, T> {
    fn new<V: Deref<Target = [T]>>(input_rows: Option<&'a V>, other_rows: Option<&'a V>) -> Self {
        Self { input_rows: input_rows.map_or(&[], V::deref), other_rows: other_rows.map_or(&[], V::deref) }
    }

    pub fn cells(self, rows: usize, missing: T) -> impl Iterator<Item = T> + use<'a, T> {
        self.input_rows.iter().chain(self.other_rows).copied().chain(std::iter::repeat(missing)).take(rows)
    }
}

pub struct Table<'a> {
    pub id: Fr,
    pub rows: &'a [[Fr; 3]],
}

pub struct Trace<'a> {
    pub log_n: u32,
    pub inputs: usize,
    pub aux_variables: usize,
    pub main_gate: MainGateKind,
    pub rescue: bool,
    pub coefficients: Vec<Column<'a, Fr>>,
    pub wires: Vec<Column<'a, Variable>>,
    /// For each row, the bits of the gates that are on.
    pub gates: Vec<u8>,
    /// For each row, 0 or its table's position counted from 1.
    pub lookups: Vec<u16>,
    pub tables: Vec<Table<'a>>,
}

impl<'a> Trace<'a> {
    pub fn new<P, G, S>(assembly: &'a assembly!(P, G, S)) -> Result<Self, Error>
    where
        P: PlonkConstraintSystemParams<Bn256>,
        G: MainGate<Bn256>,
        S: SynthesisMode,
    {
        let main_gate = MainGateKind::of::<G>()?;
        let fflonk = main_gate == MainGateKind::ThreeWire;
        // The main gate always comes first.
        let custom_gates = &assembly.sorted_gates[1..];
        for (position, gate) in custom_gates.iter().enumerate() {
            if fflonk || position > 0 || !is_rescue(gate.as_ref()) {
                return Err(Error::UnsupportedGate(gate.name().into()));
            }
        }
        let log_n = checked_log_n(assembly, fflonk)?;
        let tables = tables(assembly)?;
        if let Some(table) = assembly.tables.first().filter(|_| fflonk) {
            let name = table.functional_name();
            return Err(Error::Invalid(format!(
                "The circuit has the table \"{name}\", and FFLONK has no lookups. Use a main gate with four wires."
            )));
        }

        let (of_inputs, of_others) = (&assembly.inputs_storage, &assembly.aux_storage);
        let coefficients = assembly.main_gate.setup_polynomials().iter();
        Ok(Self {
            log_n,
            inputs: assembly.num_inputs,
            aux_variables: assembly.num_aux,
            main_gate,
            rescue: !custom_gates.is_empty(),
            coefficients: coefficients
                .map(|id| Column::new(of_inputs.setup_map.get(id), of_others.setup_map.get(id)))
                .collect(),
            wires: (0..P::STATE_WIDTH)
                .map(PolyIdentifier::VariablesPolynomial)
                .map(|id| Column::new(of_inputs.state_map.get(&id), of_others.state_map.get(&id)))
                .collect(),
            gates: gates(assembly),
            lookups: lookups(assembly)?,
            tables,
        })
    }
}

fn is_rescue(gate: &dyn GateInternal<Bn256>) -> bool {
    gate.name() == RESCUE_GATE_NAME
        && gate.degree() == 2
        && gate.num_quotient_terms() == 3
        && gate.variable_polynomials().len() == 4
        && gate.setup_polynomials().is_empty()
}

fn checked_log_n<P, G, S>(assembly: &assembly!(P, G, S), fflonk: bool) -> Result<u32, Error>
where
    P: PlonkConstraintSystemParams<Bn256>,
    G: MainGate<Bn256>,
    S: SynthesisMode,
{
    let (width, parameters, max_log_n) = match fflonk {
        true => (3, "PlonkCsWidth3Params", 23),
        false => (4, "PlonkCsWidth4WithNextStepAndCustomGatesParams", 26),
    };
    let log_n = (assembly.n() + 1).ilog2();
    let variables = assembly.num_inputs + assembly.num_aux;
    let fault = if !S::PRODUCE_SETUP {
        "A ProvingAssembly holds no circuit. Take the circuit from a SetupAssembly or a TrivialAssembly.".into()
    } else if P::STATE_WIDTH != width || P::WITNESS_WIDTH != 0 {
        format!(
            "The assembly has {} state and {} witness columns. Use parameters with {width} and 0, such as \
             {parameters}.",
            P::STATE_WIDTH,
            P::WITNESS_WIDTH
        )
    } else if !assembly.is_finalized {
        "The assembly has no size yet. Call finalize() on it first.".into()
    } else if !(assembly.n() + 1).is_power_of_two() {
        "Gates were added to the assembly after finalize(). Finalize it last.".into()
    } else if log_n > max_log_n {
        format!("The circuit has 2^{log_n} rows, and the most is 2^{max_log_n}. Split it.")
    } else if u32::try_from(variables).is_err() {
        format!("The circuit has {variables} variables, and the most is {}. Split it.", u32::MAX)
    } else {
        return Ok(log_n.max(MIN_LOG_N));
    };
    Err(Error::Invalid(fault))
}

fn tables<P, G, S>(assembly: &assembly!(P, G, S)) -> Result<Vec<Table<'_>>, Error>
where
    P: PlonkConstraintSystemParams<Bn256>,
    G: MainGate<Bn256>,
    S: SynthesisMode,
{
    if let Some(table) = assembly.multitables.first() {
        return Err(Error::UnsupportedTable { name: table.functional_name(), reason: "it is a multi-table" });
    }
    if assembly.tables.len() > usize::from(u16::MAX) {
        let count = assembly.tables.len();
        return Err(Error::Invalid(format!("The circuit has {count} tables, and the most is 65535. Merge some.")));
    }
    let mut tables = Vec::new();
    for table in &assembly.tables {
        let name = table.functional_name();
        if table.applies_over() != [0, 1, 2].map(PolyIdentifier::VariablesPolynomial) {
            return Err(Error::UnsupportedTable { name, reason: "it applies to other columns than a, b, c" });
        }
        tables.push(Table { id: table.table_id(), rows: &assembly.individual_table_canonical_sorted_entries[&name] });
    }
    Ok(tables)
}

fn gates<P, G, S>(assembly: &assembly!(P, G, S)) -> Vec<u8>
where
    P: PlonkConstraintSystemParams<Bn256>,
    G: MainGate<Bn256>,
    S: SynthesisMode,
{
    let mut gates = vec![0; assembly.n()];
    let (input_rows, other_rows) = gates.split_at_mut(assembly.num_input_gates);
    input_rows.fill(MAIN_BIT);
    for (gate, bit) in assembly.sorted_gates.iter().zip([MAIN_BIT, RESCUE_BIT]) {
        let selector = assembly.aux_gate_density.0.get(gate);
        for row in set_bits(selector.iter().flat_map(|selector| selector.blocks())) {
            other_rows[row] |= bit;
        }
    }
    gates
}

fn lookups<P, G, S>(assembly: &assembly!(P, G, S)) -> Result<Vec<u16>, Error>
where
    P: PlonkConstraintSystemParams<Bn256>,
    G: MainGate<Bn256>,
    S: SynthesisMode,
{
    let mut lookups = vec![0; assembly.n()];
    let other_rows = &mut lookups[assembly.num_input_gates..];
    for (table, position) in assembly.tables.iter().zip(1..=u16::MAX) {
        let name = table.functional_name();
        for row in set_bits(assembly.table_selectors[&name].blocks()) {
            if std::mem::replace(&mut other_rows[row], position) != 0 {
                return Err(Error::UnsupportedTable { name, reason: "it shares a row with another table's lookup" });
            }
        }
    }
    Ok(lookups)
}

/// The positions of the ones in a bit vector, at a cost that follows their number.
fn set_bits(blocks: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
    blocks.enumerate().flat_map(|(index, mut block)| {
        std::iter::from_fn(move || {
            let bit = (block != 0).then(|| block.trailing_zeros() as usize)?;
            block &= block - 1;
            Some(index * 32 + bit)
        })
    })
}

//! Builds the bellman assembly that a `.plka` circuit and witness describe.

use zksync_bellman::bn256::{Bn256, Fr, FrRepr};
use zksync_bellman::plonk::better_better_cs::cs::{
    ConstraintSystem, LookupTableApplication, LookupTableInternal, PolyIdentifier,
};
use zksync_bellman::{PrimeField, PrimeFieldRepr, SynthesisError};

use franklin_crypto::plonk::circuit::custom_rescue_gate::Rescue5CustomGate;

/// The payloads of the sections with this tag.
pub fn sections<'a>(file: &'a [u8], tag: &str) -> Vec<&'a [u8]> {
    let mut found = Vec::new();
    let mut rest = &file[16..];
    while !rest.is_empty() {
        let length = u64::from_le_bytes(rest[8..16].try_into().unwrap()) as usize;
        if rest.starts_with(tag.as_bytes()) {
            found.push(&rest[16..16 + length]);
        }
        rest = &rest[16 + length.next_multiple_of(16)..];
    }
    found
}

pub fn words(file: &[u8], tag: &str) -> Vec<usize> {
    sections(file, tag)[0].chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()) as usize).collect()
}

pub fn scalars(bytes: &[u8]) -> Vec<Fr> {
    let scalar = |bytes: &[u8]| {
        let mut repr = FrRepr::default();
        repr.read_le(bytes).unwrap();
        Fr::from_repr(repr).unwrap()
    };
    bytes.chunks(32).map(scalar).collect()
}

pub fn replay<CS: ConstraintSystem<Bn256>>(cs: &mut CS, circuit: &[u8], witness: &[u8]) -> Result<(), SynthesisError> {
    let [_, rows, inputs, ..] = words(circuit, "HEAD")[..] else { unreachable!() };
    let mut variables = vec![CS::get_dummy_variable()];
    for (index, value) in scalars(sections(witness, "VALS")[0]).into_iter().enumerate() {
        variables.push(if index < inputs { cs.alloc_input(|| Ok(value))? } else { cs.alloc(|| Ok(value))? });
    }
    let mut tables = Vec::new();
    for (position, payload) in sections(circuit, "TABL").into_iter().enumerate() {
        let columns = (0..3).map(PolyIdentifier::VariablesPolynomial).collect();
        let name = format!("table {position}").leak();
        tables.push(cs.add_table(LookupTableApplication::new(name, Listed(scalars(payload)), columns, None, true))?);
    }

    let coefficients = scalars(sections(circuit, "COEF")[0]);
    let (indexes, wires, gates) = (words(circuit, "QIDX"), words(circuit, "WIRE"), sections(circuit, "GATE")[0]);
    let lookups = sections(circuit, "LOOK").pop();
    for row in inputs..rows {
        let q: Vec<_> = indexes[row..].iter().step_by(rows).map(|index| coefficients[*index]).collect();
        let cells: Vec<_> = wires[row..].iter().step_by(rows).map(|number| variables[*number]).collect();
        cs.begin_gates_batch_for_step()?;
        if gates[row] & 1 != 0 {
            cs.new_gate_in_batch(&CS::MainGate::default(), &q, &cells, &[])?;
        }
        if gates[row] & 2 != 0 {
            let unplaced = if gates[row] & 1 == 0 { &cells[..] } else { &[] };
            cs.new_gate_in_batch(&Rescue5CustomGate, &[], unplaced, &[])?;
        }
        if gates[row] == 0 {
            cs.allocate_variables_without_gate(&cells, &[])?;
        }
        let position = lookups.map_or(0, |bytes| u16::from_le_bytes([bytes[2 * row], bytes[2 * row + 1]]));
        if position != 0 {
            cs.apply_single_lookup_gate(&cells[..3], tables[usize::from(position) - 1].clone())?;
        }
        cs.end_gates_batch_for_step()?;
    }
    Ok(())
}

/// A table from a `TABL` section: its id, then its rows.
#[derive(Clone, Debug)]
struct Listed(Vec<Fr>);

impl LookupTableInternal<Bn256> for Listed {
    fn name(&self) -> &'static str {
        "listed"
    }
    fn table_id(&self) -> Fr {
        self.0[0]
    }
    fn table_size(&self) -> usize {
        self.0.len() / 3
    }
    /// Backwards, since users' tables come in any order and the file's must be ascending.
    fn get_table_values_for_polys(&self) -> Vec<Vec<Fr>> {
        (0..3).map(|column| self.0[1..].chunks(3).rev().map(|row| row[column]).collect()).collect()
    }
    fn num_keys(&self) -> usize {
        3
    }
    fn num_values(&self) -> usize {
        0
    }
    fn allows_combining(&self) -> bool {
        true
    }
    fn is_valid_entry(&self, keys: &[Fr], _: &[Fr]) -> bool {
        self.0[1..].chunks(3).any(|row| row == keys)
    }
    fn query(&self, _: &[Fr]) -> Result<Vec<Fr>, SynthesisError> {
        Ok(Vec::new())
    }
    fn sort(&self, values: &[Fr], _: usize) -> Result<Vec<Fr>, SynthesisError> {
        Ok(values.to_vec())
    }
    fn box_clone(&self) -> Box<dyn LookupTableInternal<Bn256>> {
        Box::new(self.clone())
    }
    fn column_is_trivial(&self, _: usize) -> bool {
        false
    }
}

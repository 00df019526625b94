//! A circuit's sections, from its trace.

use std::io::Write;

use rustc_hash::FxHashMap;
use zksync_bellman::bn256::Fr;
use zksync_bellman::plonk::better_better_cs::cs::{Index, Variable};
use zksync_bellman::Field;

use super::section::{write_u32s, Section};
use super::trace::{Column, Trace};

pub fn sections(trace: Trace) -> Vec<Section> {
    let rows = used_rows(&trace);
    let Trace { inputs, coefficients, wires, gates, lookups, tables, .. } = trace;
    let head = [
        trace.log_n,
        rows as u32,
        inputs as u32,
        trace.aux_variables as u32,
        trace.main_gate as u32,
        trace.rescue.into(),
    ];
    let (distinct, positions) = distinct_coefficients(&coefficients, rows);

    let mut sections = vec![
        Section::new(b"HEAD", head.len() * 4, move |out| write_u32s(out, head)),
        Section::scalars(b"COEF", [vec![Fr::zero()].into(), distinct.into()]),
        Section::new(b"QIDX", coefficients.len() * rows * 4, move |out| {
            let position = |value: Fr| if value.is_zero() { 0 } else { positions[&value] };
            coefficients.iter().try_for_each(|column| write_u32s(out, column.cells(rows, Fr::zero()).map(position)))
        }),
        Section::new(b"WIRE", wires.len() * rows * 4, move |out| {
            let number = |variable| variable_number(variable, inputs);
            wires.iter().try_for_each(|column| write_u32s(out, column.cells(rows, dummy()).map(number)))
        }),
        Section::new(b"GATE", rows, move |out| out.write_all(&gates[..rows])),
    ];
    if !tables.is_empty() {
        sections.push(Section::new(b"LOOK", rows * 2, move |out| {
            lookups[..rows].iter().try_for_each(|position| out.write_all(&position.to_le_bytes()))
        }));
    }
    for table in tables {
        sections.push(Section::scalars(b"TABL", [vec![table.id].into(), table.rows.as_flattened().into()]));
    }
    sections
}

fn dummy() -> Variable {
    Variable::new_unchecked(Index::Aux(0))
}

fn variable_number(variable: Variable, inputs: usize) -> u32 {
    match variable.get_unchecked() {
        Index::Aux(0) => 0,
        Index::Input(index) => index as u32,
        Index::Aux(index) => (inputs + index) as u32,
    }
}

/// The rows before the empty padding. Rows padded with random variables count as used.
fn used_rows(trace: &Trace) -> usize {
    let is_used = |row: usize| {
        let holds_variable = |column: &Column<Variable>| {
            column.other_rows.get(row - trace.inputs).is_some_and(|variable| *variable != dummy())
        };
        // A public input's row has its gate on, so it never reaches the subtraction.
        trace.gates[row] != 0 || trace.lookups[row] != 0 || trace.wires.iter().any(holds_variable)
    };
    (0..trace.gates.len()).rposition(is_used).map_or(0, |last| last + 1)
}

/// The coefficients other than 0 in order of first use, column by column, and each one's position from 1.
fn distinct_coefficients(columns: &[Column<Fr>], rows: usize) -> (Vec<Fr>, FxHashMap<Fr, u32>) {
    let mut distinct = Vec::new();
    let mut positions = FxHashMap::default();
    for column in columns {
        for value in column.cells(rows, Fr::zero()).filter(|value| !value.is_zero()) {
            positions.entry(value).or_insert_with(|| {
                distinct.push(value);
                distinct.len() as u32
            });
        }
    }
    (distinct, positions)
}

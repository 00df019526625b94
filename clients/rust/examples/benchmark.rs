//! Times bellman's CPU prover on the circuit that `npm run bench` proves.

mod support;

use std::time::Instant;

use franklin_crypto::plonk::circuit::custom_rescue_gate::Rescue5CustomGate;
use plonkd::Plka;
use zksync_bellman::bn256::{Bn256, Fr};
use zksync_bellman::plonk::better_better_cs::cs::{
    Circuit, ConstraintSystem, Gate, GateInternal, LookupTableApplication, PolyIdentifier, Variable,
};
use zksync_bellman::plonk::better_better_cs::gates::selector_optimized_with_d_next::SelectorOptimizedWidth4MainGateWithDNext as Main;
use zksync_bellman::{Field, PrimeField, SynthesisError};

use support::{scalar, Outcome};

const USAGE: &str = "\
Usage: benchmark FOLDER [--log-n K] [--seed N] [--export]

Proves the benchmark circuit with bellman on the development SRS, prints the time of the proof alone,
and writes FOLDER/vk.bin and FOLDER/proof.bin.

  --log-n K  2^K rows, from 18 (the default) to 26
  --seed N   the public input; the default is 1
  --export   prove nothing: write circuit.plka and witness.plka, and print how long that takes";

struct Benchmark {
    log_n: u32,
    seed: u64,
}

fn sum(terms: &[Fr]) -> Fr {
    terms.iter().fold(Fr::zero(), |mut sum, term| {
        sum.add_assign(term);
        sum
    })
}

fn product(mut left: Fr, right: Fr) -> Fr {
    left.mul_assign(&right);
    left
}

fn signed(value: i64) -> Fr {
    let mut magnitude = scalar(value.unsigned_abs());
    if value < 0 {
        magnitude.negate();
    }
    magnitude
}

/// A row of the main gate. The coefficients are those of a, b, c, d, ab, ac, 1 and the next row's d.
fn main_gate<CS: ConstraintSystem<Bn256>>(
    cs: &mut CS,
    wires: [Variable; 4],
    q: [i64; 8],
) -> Result<(), SynthesisError> {
    cs.new_single_gate_for_trace_step(&Main, &q.map(signed), &wires, &[])
}

impl Circuit<Bn256> for Benchmark {
    type MainGate = Main;

    fn declare_used_gates() -> Result<Vec<Box<dyn GateInternal<Bn256>>>, SynthesisError> {
        Ok(vec![Main.into_internal(), Rescue5CustomGate.into_internal()])
    }

    fn synthesize<CS: ConstraintSystem<Bn256>>(&self, cs: &mut CS) -> Result<(), SynthesisError> {
        let columns = (0..3).map(PolyIdentifier::VariablesPolynomial).collect();
        let xor = cs.add_table(LookupTableApplication::new_xor_table(8, columns)?)?;
        let dummy = CS::get_dummy_variable();
        let low_byte = |value: Fr| value.into_repr().0[0] & 0xff;

        let mut x = cs.alloc_input(|| Ok(scalar(self.seed)))?;
        let mut y = cs.alloc(|| Ok(scalar(7)))?;
        let mut u = cs.alloc(|| Ok(scalar(1)))?;
        main_gate(cs, [y, dummy, dummy, dummy], [1, 0, 0, 0, 0, 0, -7, 0])?;

        for step in 0..15i64 << (self.log_n - 6) {
            let constant = step % 64 + 1;
            let values = {
                let (x, y, u) = (cs.get_value(x)?, cs.get_value(y)?, cs.get_value(u)?);
                let square = product(x, x);
                let fourth = product(square, square);
                let p = product(fourth, x);
                let v = low_byte(p);
                let w = low_byte(u) ^ v;
                let t = sum(&[product(p, y), scalar(w + 256 * v), signed(constant)]);
                let next = sum(&[product(x, sum(&[y, scalar(3)])), product(scalar(5), t)]);
                [square, fourth, p, scalar(v), scalar(w), t, next]
            };
            let mut variables = [dummy; 7];
            for (variable, value) in variables.iter_mut().zip(values) {
                *variable = cs.alloc(|| Ok(value))?;
            }
            let [square, fourth, p, v, w, t, next] = variables;

            cs.new_single_gate_for_trace_step(&Rescue5CustomGate, &[], &[x, square, fourth, p], &[])?;
            cs.begin_gates_batch_for_step()?;
            cs.allocate_variables_without_gate(&[u, v, w, dummy], &[])?;
            cs.apply_single_lookup_gate(&[u, v, w], xor.clone())?;
            cs.end_gates_batch_for_step()?;
            main_gate(cs, [p, y, w, v], [0, 0, 1, 256, 1, 0, constant, -1])?;
            main_gate(cs, [x, next, y, t], [3, -1, 0, 5, 0, 1, 0, 0])?;
            (x, y, u) = (next, t, w);
        }
        Ok(())
    }
}

fn example(mut arguments: pico_args::Arguments) -> Outcome {
    let log_n = arguments.opt_value_from_str("--log-n")?.unwrap_or(18);
    let seed = arguments.opt_value_from_str("--seed")?.unwrap_or(1);
    let export = arguments.contains("--export");
    if !(18..=26).contains(&log_n) {
        return Err(format!("--log-n is {log_n}, and must be from 18 to 26.").into());
    }
    let folder = support::output_folder(arguments)?;

    let mut assembly = support::synthesize(&Benchmark { log_n, seed })?;
    assembly.finalize();
    if !export {
        return support::prove_with_bellman::<Benchmark>(&assembly, &folder);
    }
    let start = Instant::now();
    Plka::circuit(&assembly)?.save(folder.join("circuit.plka"))?;
    let circuit_time = start.elapsed();
    Plka::witness(&assembly)?.save(folder.join("witness.plka"))?;
    println!("wrote the circuit in {circuit_time:.2?} and the witness in {:.2?}", start.elapsed() - circuit_time);
    Ok(())
}

fn main() {
    support::run(example, USAGE);
}

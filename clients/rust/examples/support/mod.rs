//! What the examples that run bellman's own prover share.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::time::Instant;

use zksync_bellman::bn256::{Bn256, Fr, FrRepr};
use zksync_bellman::kate_commitment::{Crs, CrsForMonomialForm};
use zksync_bellman::plonk::better_better_cs::cs::{
    Circuit, PlonkCsWidth4WithNextStepAndCustomGatesParams, TrivialAssembly, VerificationKey,
};
use zksync_bellman::plonk::better_better_cs::verifier::verify;
use zksync_bellman::plonk::commitments::transcript::keccak_transcript::RollingKeccakTranscript;
use zksync_bellman::worker::Worker;
use zksync_bellman::PrimeField;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;
pub type Transcript = RollingKeccakTranscript<Fr>;
pub type AssemblyOf<C> =
    TrivialAssembly<Bn256, PlonkCsWidth4WithNextStepAndCustomGatesParams, <C as Circuit<Bn256>>::MainGate>;

pub fn scalar(value: u64) -> Fr {
    Fr::from_repr(FrRepr::from(value)).expect("a u64 is below the modulus")
}

pub fn synthesize<C: Circuit<Bn256>>(circuit: &C) -> Outcome<AssemblyOf<C>> {
    let mut assembly = AssemblyOf::<C>::new();
    circuit.synthesize(&mut assembly)?;
    Ok(assembly)
}

/// Writes bellman's `vk.bin` and `proof.bin`, on the development SRS, and prints the time of the proof alone.
pub fn prove_with_bellman<C: Circuit<Bn256>>(assembly: &AssemblyOf<C>, folder: &Path) -> Outcome {
    let worker = Worker::new();
    let srs = Crs::<Bn256, CrsForMonomialForm>::crs_42(assembly.n() + 1, &worker);
    let setup = assembly.create_setup::<C>(&worker)?;
    let key = VerificationKey::from_setup(&setup, &worker, &srs)?;

    let start = Instant::now();
    let proof = assembly.create_proof_by_ref::<C, Transcript>(&worker, &setup, &srs, None)?;
    println!("bellman proved in {:.3} s", start.elapsed().as_secs_f64());

    if !verify::<_, _, Transcript>(&key, &proof, None)? {
        return Err("bellman's verifier refuses bellman's proof".into());
    }
    key.write(File::create(folder.join("vk.bin"))?)?;
    proof.write(File::create(folder.join("proof.bin"))?)?;
    Ok(())
}

/// Runs an example on its arguments, and prints a failure as text.
pub fn run(example: fn(pico_args::Arguments) -> Outcome, usage: &str) {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{usage}");
    } else if let Err(error) = example(arguments) {
        eprintln!("{error}\nSee --help.");
        std::process::exit(1);
    }
}

/// The output folder, which is the one argument left after the options.
pub fn output_folder(arguments: pico_args::Arguments) -> Outcome<std::path::PathBuf> {
    match arguments.finish().as_slice() {
        [folder] if !folder.to_string_lossy().starts_with('-') => {
            std::fs::create_dir_all(folder)?;
            Ok(folder.into())
        }
        rest => Err(format!("Expected one output folder, found {rest:?}.").into()),
    }
}

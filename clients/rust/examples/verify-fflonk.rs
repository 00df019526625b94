//! Checks an FFLONK proof with the `fflonk` crate's own verifier.

use fflonk::{FflonkProof, FflonkVerificationKey};
use zksync_bellman::bn256::{Bn256, Fr};
use zksync_bellman::plonk::better_better_cs::cs::{Circuit, ConstraintSystem};
use zksync_bellman::plonk::better_better_cs::gates::naive_main_gate::NaiveMainGate;
use zksync_bellman::plonk::commitments::transcript::keccak_transcript::RollingKeccakTranscript;
use zksync_bellman::SynthesisError;

/// The verifier takes nothing from a circuit's type but its gates.
struct ThreeWires;

impl Circuit<Bn256> for ThreeWires {
    type MainGate = NaiveMainGate;

    fn synthesize<CS: ConstraintSystem<Bn256>>(&self, _: &mut CS) -> Result<(), SynthesisError> {
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, key, proof] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("Usage: verify-fflonk KEY PROOF, both in binary form".into());
    };
    let key = FflonkVerificationKey::<Bn256, ThreeWires>::read(std::fs::File::open(key)?)?;
    let proof: FflonkProof<Bn256, ThreeWires> = bincode::deserialize(&std::fs::read(proof)?)?;
    if !fflonk::verify::<_, _, RollingKeccakTranscript<Fr>>(&key, &proof, None)? {
        return Err("the fflonk crate's verifier refuses the proof".into());
    }
    println!("the fflonk crate's verifier accepts the proof, with the inputs {}", plonkd::public_json(&proof.inputs));
    Ok(())
}

use std::path::Path;

use plonkd::{public_inputs, public_json};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use zksync_bellman::bn256::Fr;
use zksync_bellman::{Field, PrimeField};

use crate::replay::{scalars, sections, words};
use crate::VECTORS;

fn read(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(VECTORS).join(path)).unwrap()
}

#[test]
fn a_proof_gives_the_public_inputs_of_its_witness() {
    for vector in ["full", "lookup", "no-inputs"] {
        let file = |name| read(&format!("{vector}/{name}"));
        let count = words(&file("circuit.plka"), "HEAD")[2];
        let values = scalars(sections(&file("witness.plka"), "VALS")[0]);
        assert_eq!(public_inputs(&file("proof.bin")).unwrap(), values[..count], "{vector}");
    }
    assert_eq!(public_json(&public_inputs(&read("fflonk/5/proof-2.bin")).unwrap()), r#"["2"]"#);
}

#[test]
fn public_json_has_decimal_strings() {
    let largest = "21888242871839275222246405745257275088548364400416034343698204186575808495616";
    assert_eq!(public_json(&[Fr::zero(), Fr::from_str(largest).unwrap()]), format!(r#"["0","{largest}"]"#));
    assert_eq!(public_json(&[]), "[]");
}

#[test]
fn a_damaged_proof_gives_no_more_inputs_than_it_holds() {
    assert!(public_inputs(br#"{"status": 422, "code": "unsatisfied"}"#).is_err());
    let mut random = StdRng::seed_from_u64(1);
    for proof in [read("full/proof.bin"), read("fflonk/5/proof.bin")] {
        assert!((0..48).all(|length| public_inputs(&proof[..length]).is_err()));
        for _ in 0..300 {
            let mut damaged = proof.clone();
            damaged[random.gen_range(0..48)] = random.gen();
            assert!(public_inputs(&damaged).map_or(true, |inputs| 16 + 32 * inputs.len() <= proof.len()));
        }
    }
}

use std::fs;
use std::path::Path;

use plonkd::{Plka, Progress};
use serde_json::Value;

use crate::default_client;

/// It leaves its proof in `PROOF_JSON`, for test/clients/rust.test.js to verify.
#[test]
#[ignore = "needs a server"]
fn gives_snarkjs_files() {
    let case = Path::new("../../test/fixtures/groth16/small");
    let read = |name: &str| fs::read(case.join(name)).unwrap();
    let client = default_client("");
    let id = client.register(&Plka::open(case.join("circuit.zkey")).unwrap()).unwrap();
    let no_upload = |progress: Progress| assert!(!matches!(progress, Progress::UploadingCircuit { .. }));
    let again = default_client("").on_progress(no_upload).register(&Plka::from_bytes(&read("circuit.zkey")));
    assert_eq!(again.unwrap(), id);

    assert_eq!(client.groth16_verification_key(&id).unwrap().as_bytes(), read("verification_key.json"));
    let proved = client.prove_groth16(&id, &Plka::from_bytes(&read("witness.wtns"))).unwrap();
    let json = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    assert_eq!(json(proved.public_signals.as_bytes()), json(&read("public.json")));
    fs::write(std::env::var("PROOF_JSON").unwrap(), proved.proof).unwrap();
}

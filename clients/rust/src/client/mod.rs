mod circuit_id;
mod transport;
mod upload;

use std::time::Duration;

use serde_json::Value;
use zksync_bellman::bn256::Bn256;
use zksync_bellman::plonk::better_better_cs::cs::{
    Assembly, Circuit, PlonkConstraintSystemParams, SynthesisMode, VerificationKey,
};
use zksync_bellman::plonk::better_better_cs::proof::Proof;

use crate::{Error, Plka};
pub use circuit_id::CircuitId;
use transport::{Answer, Request, Transport};

const NOT_FOUND: u16 = 404;
const ACCEPTED: u16 = 202;

/// A blocking client of one plonkd server. Threads can share it.
pub struct Client {
    transport: Transport,
    as_job: bool,
}

/// What the client is doing, for [`Client::on_progress`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Progress<'a> {
    /// Bytes of the circuit sent so far. It starts again from 0 on a retry.
    UploadingCircuit { sent: u64, total: u64 },
    /// Bytes of the witness sent so far. It starts again from 0 on a retry.
    UploadingWitness { sent: u64, total: u64 },
    /// A job's state, its stage while it runs, and the share of it that is done, from 0 to 1.
    Job { id: &'a str, state: &'a str, stage: Option<&'a str>, done: f64 },
    /// A request failed, and is sent again after a pause.
    Retrying { after: Duration, cause: &'a Error },
}

impl Client {
    /// A client of the server at `url`, such as `http://127.0.0.1:8080`. Nothing is sent yet.
    pub fn new(url: &str) -> Result<Self, Error> {
        Ok(Self { transport: Transport::new(url)?, as_job: false })
    }

    /// Sends this bearer key with each request.
    pub fn api_key(mut self, key: &str) -> Self {
        self.transport.api_key = Some(key.trim().into());
        self
    }

    /// Registers and proves through the server's queue, so that no connection has to last as long as the work.
    pub fn as_job(mut self, as_job: bool) -> Self {
        self.as_job = as_job;
        self
    }

    /// For how long a request is repeated while the server is busy. The default is 10 minutes.
    pub fn retry_for(mut self, limit: Duration) -> Self {
        self.transport.retry_for = limit;
        self
    }

    /// How long one request may take, upload and proof included. The default is an hour.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.transport.timeout = limit;
        self
    }

    /// Calls `report` on the calling thread as uploads and jobs advance.
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.transport.on_progress = Some(Box::new(report));
        self
    }

    /// The proof that `assembly.create_proof::<C, RollingKeccakTranscript<_>>(..)` gives on the server's SRS.
    ///
    /// It takes a finalized `TrivialAssembly`, and hashes its circuit on each call. To prove one circuit
    /// many times, [`register`](Self::register) it once and [`prove`](Self::prove) each witness.
    pub fn create_proof<C: Circuit<Bn256>>(
        &self,
        assembly: &Assembly<Bn256, impl PlonkConstraintSystemParams<Bn256>, C::MainGate, impl SynthesisMode>,
    ) -> Result<Proof<Bn256, C>, Error> {
        let witness = Plka::witness(assembly)?;
        self.prove(&self.register(&Plka::circuit(assembly)?)?, &witness)
    }

    /// Uploads a circuit or an assembly, unless the server has it.
    pub fn register(&self, circuit: &Plka) -> Result<CircuitId, Error> {
        let id = CircuitId::of(circuit)?;
        match self.transport.send(&Request::Get(&format!("/v1/circuits/{id}"))) {
            Ok(known) if known.json()?["stale"] != true => return Ok(id),
            // Set up on an SRS that the server no longer has.
            Ok(_) => {}
            Err(Error::Server(problem)) if problem.status == NOT_FOUND => {}
            Err(error) => return Err(error),
        }
        let answer = self.post("/v1/circuits", circuit, |sent, total| Progress::UploadingCircuit { sent, total })?;
        match answer.status {
            ACCEPTED => text(&self.finished(answer.json()?)?, "circuitId")?.parse(),
            _ => text(&answer.json()?, "id")?.parse(),
        }
    }

    /// Proves a witness of a registered circuit.
    pub fn prove<C: Circuit<Bn256>>(&self, circuit: &CircuitId, witness: &Plka) -> Result<Proof<Bn256, C>, Error> {
        Proof::read(self.prove_bytes(circuit, witness)?.as_slice()).map_err(|error| unreadable("proof", error))
    }

    /// As [`prove`](Self::prove), in bellman's binary form, for callers that have no `Circuit` type.
    pub fn prove_bytes(&self, circuit: &CircuitId, witness: &Plka) -> Result<Vec<u8>, Error> {
        let path = format!("/v1/circuits/{circuit}/proofs");
        let answer = self.post(&path, witness, |sent, total| Progress::UploadingWitness { sent, total })?;
        if answer.status != ACCEPTED {
            return answer.binary();
        }
        let job = self.finished(answer.json()?)?;
        self.transport.send(&Request::Poll(&format!("/v1/jobs/{}/proof", text(&job, "id")?)))?.binary()
    }

    /// A registered circuit's verification key, on the server's SRS.
    pub fn verification_key<C: Circuit<Bn256>>(&self, circuit: &CircuitId) -> Result<VerificationKey<Bn256, C>, Error> {
        let bytes = self.transport.send(&Request::Get(&format!("/v1/circuits/{circuit}/vk")))?.binary()?;
        VerificationKey::read(bytes.as_slice()).map_err(|error| unreadable("verification key", error))
    }

    fn post(&self, path: &str, body: &Plka, progress: fn(u64, u64) -> Progress<'static>) -> Result<Answer, Error> {
        let idempotency_key = format!("{:032x}", zksync_bellman::rand::random::<u128>());
        self.transport.send(&Request::Post { path, body, progress, as_job: self.as_job, idempotency_key })
    }

    /// Follows a job until it has succeeded.
    fn finished(&self, mut job: Value) -> Result<Value, Error> {
        // A long poll returns only when the job ends, so progress needs short ones.
        let wait_seconds = if self.transport.on_progress.is_some() { 1 } else { 20 };
        let path = format!("/v1/jobs/{}?wait={wait_seconds}", text(&job, "id")?);
        loop {
            let (id, state) = (text(&job, "id")?, text(&job, "state")?);
            let done = job["progress"].as_f64().unwrap_or_default();
            self.transport.report(Progress::Job { id, state, stage: job["stage"].as_str(), done });
            match state {
                "succeeded" => return Ok(job),
                "cancelled" => return Err(Error::Cancelled { job: id.into() }),
                "failed" => {
                    let status = job["error"]["status"].as_u64().and_then(|status| status.try_into().ok());
                    return Err(Error::from_problem(status.unwrap_or(500), &job["error"]));
                }
                _ => job = self.transport.send(&Request::Poll(&path))?.json()?,
            }
        }
    }
}

fn text<'a>(object: &'a Value, field: &str) -> Result<&'a str, Error> {
    object[field].as_str().ok_or_else(|| Error::UnexpectedAnswer(format!("The answer has no \"{field}\"")))
}

fn unreadable(what: &str, error: std::io::Error) -> Error {
    Error::UnexpectedAnswer(format!("The answer is not a {what} ({error})"))
}

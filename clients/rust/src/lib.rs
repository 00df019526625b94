//! Proves [`zksync_bellman`] PLONK assemblies on a plonkd server, or exports them as `.plka` files.
//!
//! [`Client::create_proof`] takes the place of bellman's `Assembly::create_proof` with the Keccak
//! rolling transcript. [`Plka`] is a circuit, a witness or both, to save or to upload.

#![warn(missing_docs)]

mod client;
mod error;
mod plka;

pub use client::{CircuitId, Client, Progress};
pub use error::{Error, Problem};
pub use plka::Plka;

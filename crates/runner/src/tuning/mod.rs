//! Fitting an agent's numeric options by SPSA: simultaneous perturbation stochastic approximation.

mod agent;
mod design;
mod parameter;
mod request;
mod session;
mod spsa;

pub(crate) use design::TuningDesign;
pub(crate) use parameter::Parameter;
pub(crate) use request::Request;
pub(crate) use session::Session;
pub(crate) use spsa::{Score, Spsa, Steps};

//! Learns the weights that Torneio's searches and solvers use, from games that they play against
//! themselves.
//!
//! A [`Learner`] works in generations. Each plays games with the weights so far, turns their
//! positions into training samples, and fits the weights to those. The same [`Plan`] gives the
//! same weights on any machine and any number of threads.
//!
//! Here Ouri's evaluation is learned from far too few games, and given to an agent:
//!
//! ```
//! use torneio_learn::Learner;
//! use torneio_search::threads::Threads;
//! use torneio_search::{Random, Registry, Turn};
//!
//! let mut learner = Learner::new("ouri")?;
//! (learner.plan.generations, learner.plan.games) = (2, 1);
//! while let Some(generation) = learner.advance(Threads::new(2), || false) {
//!     println!("{} positions, loss {:.3}", generation.positions, generation.loss);
//! }
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("ouri.weights");
//! std::fs::write(&file, learner.weights().unwrap().to_bytes())?;
//!
//! let registry = Registry::standard();
//! let ouri = registry.game("ouri", None)?.item;
//! let spec = format!("alphabeta:depth=2,weights={}", file.display());
//! let mut agent = registry.agent(&spec, &ouri)?.item.make();
//! let decision = agent.choose(&*ouri.start(), Turn::new(&mut Random::seeded(1)));
//! assert!(ouri.start().is_legal(decision.best));
//!
//! // Another learner can go on from the file.
//! let mut later = Learner::new("ouri")?;
//! later.resume(&file)?;
//! assert_eq!(later.done(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Learner::names`] lists what can be learned. The format of the weights, and the code that
//! runs them in a search, are in [`torneio_search::network`].

mod games;
mod learner;
mod model;
mod patterns;
mod proof_sizes;
mod sample;
mod self_play;
mod task;

pub use learner::{Generation, Learner, Plan};

//! Fitting an agent's numeric options by SPSA: simultaneous perturbation stochastic approximation.
//!
//! ```
//! use torneio_arena::tuning::{Settings, Tuning};
//! use torneio_arena::{Arena, Control, RunOptions};
//!
//! # let scratch = tempfile::tempdir()?;
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let mut settings = Settings::new("hex:size=4", "uct:playouts=20", vec!["c=0.1..3".parse()?]);
//! settings.terms.pairs = Some(8);
//! let options = RunOptions { out: Some(scratch.path().into()), ..RunOptions::default() };
//! let tuned = Tuning::plan(&arena, &settings, &control)?.play(&options)?;
//! assert!(tuned.spec.starts_with("uct:playouts=20,c="));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod design;
mod log;
mod parameter;
mod request;
mod session;
mod spsa;
mod summary;

use self::design::TuningDesign;
pub use self::parameter::Parameter;
pub use self::request::{Request, Settings};
pub use self::session::Tuning;
pub use self::spsa::Steps;
use self::spsa::{Score, Spsa};
pub use self::summary::{Fit, Preview, Tuned};

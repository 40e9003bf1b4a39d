//! A tuning run as plain data. It fixes every pair, and the run's folder stores it.

use serde::{Deserialize, Serialize};

use super::{Parameter, Spsa, Steps};
use crate::experiment::{OpeningDesign, same};
use crate::folder::Subject;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TuningDesign {
    pub game: String,
    /// At the start, with every option written out.
    pub agent: String,
    pub options: Vec<Parameter>,
    pub pairs: u64,
    pub seed: u64,
    pub openings: OpeningDesign,
    #[serde(flatten)]
    pub steps: Steps,
}

impl TuningDesign {
    /// The optimiser before the first pair.
    pub fn start(&self) -> Spsa<'_> {
        Spsa::new(&self.options, self.steps, self.seed)
    }
}

impl Subject for TuningDesign {
    const FILE: &str = "tune.json";

    fn check_extended_by(&self, new: &TuningDesign) -> Result<(), String> {
        let names = |design: &TuningDesign| -> Vec<String> {
            design.options.iter().map(|option| option.name.clone()).collect()
        };
        same("the game", &self.game, &new.game)?;
        same("the agent", &self.agent, &new.agent)?;
        same("the list of options", &names(self), &names(new))?;
        for (old, new) in self.options.iter().zip(&new.options) {
            same(format_args!("option `{}`", new.name), old, new)?;
        }
        same("`seed`", &self.seed, &new.seed)?;
        same("the choice of openings", &self.openings, &new.openings)?;
        same("`spread`", &self.steps.spread, &new.steps.spread)?;
        same("`rate`", &self.steps.rate, &new.steps.rate)?;
        same("`batch`", &self.steps.batch, &new.steps.batch)?;
        if new.pairs < self.pairs {
            same("`pairs`, which may only grow,", &self.pairs, &new.pairs)?;
        }
        Ok(())
    }
}

//! A tuning run as plain data. It fixes every pair, and the run's folder stores it.

use std::path::Path;

use crate::{Result, files};
use serde::{Deserialize, Serialize};

use super::{Parameter, Spsa, Steps};
use crate::design::{GameDesign, OpeningDesign, same};
use crate::folder::{RunDesign, Survey};
use crate::sheet::Sheet;
use crate::sources::Owner;
use torneio_rules::InputError;

/// The file that has a row for each pair.
pub(super) const LOG: &str = "tune.csv";

/// The names of the two agents of every pair, in the plan's order.
pub(super) const SIDES: [&str; 2] = ["plus", "minus"];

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

impl RunDesign for TuningDesign {
    const FILE: &str = files::MANIFESTS[1];

    fn check_extended_by(&self, new: &TuningDesign) -> Result<(), String> {
        let names = |design: &TuningDesign| -> Vec<String> {
            design.options.iter().map(|option| option.name.clone()).collect()
        };
        same("the game", &self.game, &new.game)?;
        self.check_same_agents(new)?;
        same("the list of options", &names(self), &names(new))?;
        for (old, new) in self.options.iter().zip(&new.options) {
            same(format_args!("option `{}`", new.name), old, new)?;
        }
        same("`seed`", &self.seed, &new.seed)?;
        self.openings.check_same(&new.openings, "the tuning")?;
        same("`spread`", &self.steps.spread, &new.steps.spread)?;
        same("`rate`", &self.steps.rate, &new.steps.rate)?;
        same("`batch`", &self.steps.batch, &new.steps.batch)?;
        if new.pairs < self.pairs {
            same("`pairs`, which may only grow,", &self.pairs, &new.pairs)?;
        }
        Ok(())
    }

    fn check_same_agents(&self, new: &TuningDesign) -> Result<(), String> {
        same("the agent", &self.agent, &new.agent)
    }

    fn spec_mut(&mut self, (_, agent): Owner) -> Option<&mut String> {
        if agent.is_empty() { self.openings.filter.as_mut() } else { Some(&mut self.agent) }
    }

    fn name_of(game: &GameDesign) -> &str {
        &game.spec
    }

    fn openings(&self) -> Vec<(&str, &OpeningDesign)> {
        vec![(&self.game, &self.openings)]
    }

    fn keep_former_openings(&mut self, had_them: impl Fn(&str) -> bool) {
        if had_them(&self.game) {
            self.openings = self.openings.as_named();
        }
    }

    fn survey(&self, folder: &Path) -> Result<Survey> {
        let pairs = tuned_pairs(folder)?;
        let owners = SIDES.into_iter().chain([""]).map(String::from).collect();
        let played = (pairs > 0).then(|| (self.game.clone(), owners)).into_iter().collect();
        Ok(Survey { played, is_complete: pairs >= self.pairs })
    }
}

/// The number of pairs in a tuning folder.
fn tuned_pairs(folder: &Path) -> Result<u64> {
    let path = folder.join(LOG);
    let count = || {
        let (mut sheet, mut pairs) = (Sheet::open(&path)?, 0);
        while sheet.advance()? {
            pairs += 1;
        }
        Ok(pairs)
    };
    Ok(count().map_err(|error: InputError| error.at(path.display()))?)
}

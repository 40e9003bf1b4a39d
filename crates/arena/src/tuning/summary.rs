//! What a tuning would do, and what it found.

use std::fmt;

use serde::Serialize;
use torneio_board::wording::{counted, grouped, quoted, table};

use super::{Parameter, Settings, TuningDesign};

/// A tuning whose every spec has been checked.
#[derive(Serialize)]
pub struct Preview(pub(super) TuningDesign);

/// Where a tuning stands.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The run's folder.
    pub folder: String,
    /// The pairs of the whole run.
    pub planned: u64,
    /// The pairs that the folder has. If they are fewer, the run was stopped, and can be resumed.
    pub finished: u64,
    /// Those of them that were played now.
    pub played: u64,
    /// The time that this took.
    pub seconds: f64,
    /// Each option, with its fitted value.
    pub options: Vec<Fit>,
    /// The agent's spec with those values.
    pub spec: String,
    /// The command that tests that spec against the one that the tuning began with.
    pub confirm: String,
    /// What a reader must know before trusting the values.
    pub warnings: Vec<String>,
}

/// An option and the value that it has reached.
#[derive(Debug, Serialize)]
pub struct Fit {
    /// The option.
    #[serde(flatten)]
    pub option: Parameter,
    /// The value.
    pub fitted: f64,
}

/// The match has another seed, so that its openings are not those that the values were fitted to.
pub(super) fn confirmation(settings: &Settings, tuned: &str, seed: u64) -> String {
    let specs = [&settings.game, tuned, &settings.agent].map(quoted).join(" ");
    let flags = settings.terms.opening_flags().into_iter();
    let openings: String = flags.map(|(flag, to)| format!(" {flag} {}", quoted(&to))).collect();
    format!("torneio match {specs} --sprt 0,10 --seed {}{openings}", seed.wrapping_add(1))
}

pub(super) fn warnings(options: &[Fit], forfeits: u64) -> Vec<String> {
    let at_an_end = options.iter().filter(|Fit { option, fitted }| {
        *fitted != option.start && [option.low, option.high].contains(fitted)
    });
    let ends = at_an_end.map(|Fit { option, fitted }| {
        format!("`{}` reached {fitted}, the end of its range", option.name)
    });
    let forfeits = (forfeits > 0)
        .then(|| format!("forfeits decided {}, and moved the values", counted(forfeits, "game")));
    ends.chain(forfeits).collect()
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = counted(self.0.options.len() as u64, "option");
        let pairs = counted(self.0.pairs, "pair");
        write!(f, "Every spec is valid. The run fits {options} in {pairs}.")
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tuned { folder, spec, confirm, .. } = self;
        let rows = self.options.iter().map(|Fit { option, fitted }| {
            [option.name.clone(), option.start.to_string(), fitted.to_string()]
        });
        let header = ["option", "start", "fitted"].map(String::from);
        let (finished, planned) = (grouped(self.finished), counted(self.planned, "pair"));
        writeln!(f, "{}\n", table(1, [header].into_iter().chain(rows)))?;
        writeln!(f, "After {finished} of {planned}, which are logged in {folder}:\n  {spec}\n")?;
        write!(f, "Tuning does not show that this is stronger. To test it:\n  {confirm}")
    }
}

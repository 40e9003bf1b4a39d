//! `rate` and `sprt`.

use std::path::PathBuf;

use pyo3::prelude::*;
use torneio::arena::Arena;
use torneio::arena::files::Guard;
use torneio::arena::import::{Import, RatingFiles};
use torneio::board::text::composed;
use torneio::rating::RatingOptions;
use torneio::search::Registry;
use torneio::sprt::{Model, Test};

use crate::caller::{Caller, Ending};
use crate::errors::{Result, refuse};
use crate::keywords::{Keywords, whole};
use crate::printed::{Printed, printed};

/// Rates the players in files of results.
#[pyfunction]
pub(crate) fn rate(
    py: Python,
    files: Vec<PathBuf>,
    options: Keywords,
    listener: Py<PyAny>,
) -> Result<Printed> {
    if files.is_empty() {
        return refuse("there are no results to rate");
    }
    let mut settings = RatingOptions::default();
    let anchors = options.get::<Vec<(String, f64)>>("anchors")?.unwrap_or_default().into_iter();
    settings.anchors = anchors.map(|(name, elo)| (composed(name.trim()).into(), elo)).collect();
    settings.first_move = options.flag("first_move")?;
    let (out, force) = (options.get::<PathBuf>("out")?, options.flag("force")?);
    Caller::new(listener).attend(py, Ending::Abandoned, move |caller| {
        let control = &caller.control;
        control.progress(None, "Reading the results".to_owned());
        let (import, guard) = (Import::read(&files)?, Guard { inputs: &files, force });
        let tables = out.map(|out| RatingFiles::prepare(&out, guard)).transpose()?;
        control.progress(None, "Fitting the ratings".to_owned());
        let ratings = import.rate(&Arena::new(Registry::standard()), &settings, control)?;
        tables.filter(|_| !control.is_stopped()).map(|it| it.write(&ratings)).transpose()?;
        Ok(printed(&ratings))
    })
}

/// Works out a sequential test from the counts of one agent's results.
#[pyfunction]
pub(crate) fn sprt(counts: Vec<Bound<PyAny>>, options: Keywords) -> Result<Printed> {
    let counts = counts.iter().map(|count| whole("counts", count, 0..=u64::MAX));
    let Some(test) = read_test(&options)? else { return refuse("a test needs `elo0` and `elo1`") };
    Ok(printed(&test.evaluate(counts.collect::<Result<_>>()?)?))
}

/// The sequential test of a call's options, if they have one.
pub(crate) fn read_test(options: &Keywords) -> Result<Option<Test>> {
    let Some((elo0, elo1)) = options.get("elo0")?.zip(options.get("elo1")?) else {
        return Ok(None);
    };
    let model = options.get::<String>("model")?.map(|name| name.parse::<Model>()).transpose()?;
    let (alpha, beta) =
        (options.get("alpha")?.unwrap_or(0.05), options.get("beta")?.unwrap_or(0.05));
    Ok(Some(Test { elo0, elo1, alpha, beta, model: model.unwrap_or_default() }.checked()?))
}

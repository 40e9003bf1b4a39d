//! `match` and `run`, and the two ends of a run on an executor.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use torneio::arena::remote;
use torneio::arena::{Arena, Experiment, RunOptions, Shard, Terms, Tournament, bench};
use torneio::rules::InputError;
use torneio::search::Registry;

use crate::agents::Entry;
use crate::caller::{Caller, Ending};
use crate::errors::Result;
use crate::executor::Remote;
use crate::keywords::Keywords;
use crate::printed::{Printed, printed};
use crate::statistics::read_test;

/// For each rating, the swept options and their values.
type Swept = Vec<Vec<(String, Option<String>)>>;

/// Plays a tournament: that of the option `file`, or else one in the option `game`. `exchange` is a
/// `torneio._executor.Exchange`.
#[pyfunction]
pub(crate) fn tournament(
    py: Python,
    agents: Vec<Entry>,
    options: Keywords,
    exchange: Option<Py<PyAny>>,
    listener: Py<PyAny>,
) -> Result<(Printed, Swept)> {
    let caller = Caller::new(listener);
    let experiment = experiment(agents, &options, &caller)?;
    let mut running = RunOptions {
        out: options.get("out")?,
        threads: options.threads()?,
        accept_signature: options.flag("accept_signature")?,
        batch_games: options.batch_games()?,
    };
    caller.attend(py, Ending::Awaited, move |caller| {
        let arena = Arena::new(Registry::standard());
        let tournament = Tournament::plan(&arena, &experiment, &caller.control)?;
        // Python serves one call at a time, and waiting for another game's would use up a budget.
        if caller.has_timed_agent.load(Relaxed) {
            running.threads.get_or_insert(1);
        }
        let summary = match exchange {
            Some(exchange) => tournament.play_on(&mut Remote::new(exchange, caller), &running),
            None => tournament.play(&running),
        }?;
        caller.control.warn(&summary.report_error);
        Ok((printed(&summary), summary.swept))
    })
}

fn experiment(agents: Vec<Entry>, options: &Keywords, caller: &Arc<Caller>) -> Result<Experiment> {
    let mut experiment = match options.get::<PathBuf>("file")? {
        Some(path) if agents.is_empty() => Experiment::read(&path)?,
        Some(path) => Experiment::read_to_extend(&path)?,
        None => of_match(options)?,
    };
    for agent in agents {
        let (name, spec) = (agent.name.clone(), agent.spec.clone());
        experiment.enter(name.as_deref(), &spec, agent.into_guest(caller))?;
    }
    if options.flag("gauntlet")? {
        experiment.make_gauntlet();
    }
    let shard = options.get::<String>("shard")?.map(|text| text.parse::<Shard>()).transpose();
    experiment.shard = shard.map_err(|cause| InputError::new(cause).at("`shard`"))?;
    experiment.figures |= options.flag("figures")?;
    Ok(experiment)
}

fn of_match(options: &Keywords) -> Result<Experiment> {
    let game: String = options.get("game")?.unwrap_or_default();
    let mut experiment = Experiment::of_match(&game, &[""; 0])?;
    experiment.terms = Terms {
        pairs: options.whole("pairs", Terms::PAIRS)?,
        position: options.get("position")?,
        opening_plies: options.whole("opening_plies", Terms::OPENING_PLIES)?,
        opening_file: options.get("opening_file")?,
        opening_filter: options.get("opening_filter")?,
        opening_margin: options.get("opening_margin")?,
    };
    (experiment.seed, experiment.sprt) = (options.seed()?, read_test(options)?);
    if let Some((agent, elo)) = options.get::<(String, f64)>("anchor")? {
        experiment.set_anchor(&agent, elo);
    }
    Ok(experiment)
}

/// Plays one job of a run, on a worker.
#[pyfunction]
pub(crate) fn play_job(
    py: Python,
    kit: PyBackedBytes,
    job: String,
    agents: Vec<Entry>,
    listener: Py<PyAny>,
) -> Result<String> {
    // It takes longer to find than a quick job to play.
    static SIGNATURE: OnceLock<std::result::Result<String, InputError>> = OnceLock::new();
    Caller::new(listener).attend(py, Ending::Awaited, move |caller| {
        let arena = Arena::new(Registry::standard());
        let signature = SIGNATURE.get_or_init(|| bench::signature(arena.registry())).clone()?;
        let guest = |agent: Entry| Some((agent.name.clone()?, Arc::new(agent.into_guest(caller)?)));
        let guests = agents.into_iter().filter_map(guest).collect();
        Ok(remote::play_job(arena, &signature, &kit, &job, guests, &caller.control)?)
    })
}

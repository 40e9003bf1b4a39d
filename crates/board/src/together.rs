//! Analysing many positions with one agent, side by side if its network wants that.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use torneio_rules::State;
use torneio_search::{Agent, Fault, Gathering, Loaded, Random, Recipe};

use crate::{Analysis, NoMove, Position, Session};

/// Analyses positions of one game. The first is searched as a new [`Session`] with `seed` would
/// search it, the second with `seed + 1`, and so on. If the agent's network
/// [wants many games](torneio_search::mcts::Evaluator::wants_many_games), each call of it serves up
/// to `width` positions. Once `stop` is set, it gives the analyses that were finished before.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use torneio_board::{Position, analyze_together};
///
/// let registry = torneio_search::Registry::standard();
/// let at = |moves| Position::new(&registry, "hex:size=3,swap=none", None, moves).unwrap();
/// let agent = registry.agent("alphabeta:depth=9", &at("").game.item)?;
/// let found = analyze_together(vec![at("b2"), at("a1")], &agent, 1, 0, 64, &AtomicBool::new(false))?;
/// assert_eq!([found[0].proven, found[1].proven], [Some("first"), Some("second")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn analyze_together(
    positions: Vec<Position>,
    recipe: &Loaded<Recipe>,
    seed: u64,
    top: usize,
    width: usize,
    stop: &AtomicBool,
) -> Result<Vec<Analysis>, NoMove> {
    let mut found = Vec::new();
    let seed_after = |found: &[Analysis]| seed.wrapping_add(found.len() as u64);
    let Some(mut gathering) = recipe.item.gathering().filter(|_| recipe.item.wants_many_games())
    else {
        for position in positions {
            let mut session = Session::new(position, recipe, seed_after(&found));
            let analysis = session.analyze_live(top, stop, &|_| {})?;
            if stop.load(Relaxed) {
                break;
            }
            found.push(analysis);
        }
        return Ok(found);
    };
    let mut agents = Vec::new();
    for group in positions.chunks(width.max(1)) {
        agents.resize_with(group.len(), || recipe.item.make());
        let mut searches = Vec::new();
        for (offset, (position, agent)) in (0..).zip(group.iter().zip(&mut agents)) {
            let seed = seed_after(&found).wrapping_add(offset);
            searches.push(Search::begin(&*position.state, &mut **agent, seed, top)?);
        }
        loop {
            if stop.load(Relaxed) {
                return Ok(found);
            } else if round(&mut searches, &mut gathering, recipe, top)? {
                break;
            }
        }
        found.extend(searches.into_iter().filter_map(|search| search.analysis));
    }
    Ok(found)
}

struct Search<'a> {
    state: &'a dyn State,
    agent: &'a mut dyn Agent,
    /// Its share of the rounds so far.
    seconds: f64,
    analysis: Option<Analysis>,
}

impl<'a> Search<'a> {
    fn begin(
        state: &'a dyn State,
        agent: &'a mut dyn Agent,
        seed: u64,
        top: usize,
    ) -> Result<Self, NoMove> {
        state.outcome().map(NoMove::GameOver).map_or(Ok(()), Err)?;
        agent.new_game();
        let search = agent.resumable().expect("a recipe with a gathering is resumable");
        search.begin(state, &mut Random::seeded(seed), top);
        Ok(Search { state, agent, seconds: 0.0, analysis: None })
    }
}

/// Resumes each unfinished search, and evaluates their leaves. Says whether all have finished.
fn round(
    searches: &mut [Search],
    gathering: &mut Gathering,
    recipe: &Loaded<Recipe>,
    top: usize,
) -> Result<bool, NoMove> {
    let failed = |fault| NoMove::Fault(recipe.spec.short.clone(), fault);
    let (began, mut waiting) = (Instant::now(), Vec::new());
    for search in searches.iter_mut().filter(|search| search.analysis.is_none()) {
        let resumable = search.agent.resumable().expect("it was begun as one");
        let Some(mut decision) = gathering.resume(resumable) else {
            waiting.push(&mut search.seconds);
            continue;
        };
        decision.fault.take().map(failed).map_or(Ok(()), Err)?;
        let Search { state, seconds, .. } = *search;
        search.analysis = Some(Analysis::new(&recipe.spec.full, state, &decision, top, seconds));
    }
    gathering.evaluate().map_err(|error| failed(Fault::fatal(error.to_string())))?;
    let share = began.elapsed().as_secs_f64() / waiting.len() as f64;
    waiting.iter_mut().for_each(|seconds| **seconds += share);
    Ok(waiting.is_empty())
}

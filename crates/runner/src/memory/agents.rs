//! What agents need, from their options. An agent's own [`memory`](crate::search::Agent::memory)
//! is known only once it has searched.

use std::time::Duration;

use super::{Need, Room, STACK};
use crate::experiment::Plan;
use crate::rules::spec::{Bytes, OptionValue};
use crate::rules::{InputError, excerpt};
use crate::search::{Loaded, Recipe, Registry, Ruleset};
use crate::tournament::IDLE_MEMORY;

/// The bytes by which a tree or a solver's table grows at most, for each thread, in a second.
const GROWTH: f64 = 300e6;
/// The same for a simulation, where every child is tried before any gets children of its own.
const PER_PLAYOUT: u64 = 256;
/// The bytes of a tree's node. With knowledge, any simulation may add one for every step.
const NODE: u64 = 48;
/// The most steps in a position of the built-in games.
const WIDEST: u64 = 400;
/// The largest table of the option `exact`, and the one that it has under `depth` alone.
const EXACT: [u64; 2] = [256 << 20, 32 << 20];
const SEARCH_STACK: u64 = 16 << 20;

/// How fast trees grow, which depends on the game, the position and the processor. Work is refused
/// only if usual growth does not fit, but threads are added only while the fastest does.
#[derive(Clone, Copy)]
pub(crate) enum Growth {
    Usual,
    Fastest,
}

impl Growth {
    fn of(self, fastest: u64) -> u64 {
        match self {
            Growth::Usual => fastest / 5,
            Growth::Fastest => fastest,
        }
    }
}

/// Refuses an agent that cannot fit even alone, and warns of one that may not.
pub(crate) fn check_agent(agent: &Loaded<Recipe>, rules: &Ruleset) -> Result<(), InputError> {
    let what = format!("the agent `{}`", excerpt(&agent.spec.short));
    let threads = search_threads(agent.item.threads().into());
    let need = |growth| of_agent(agent, rules, growth) + threads;
    let advice = "give it a smaller `memory`, or fewer `threads`";
    let room = Room::find_growing(&what, Need::default(), need, advice)?;
    room.warn_if_tight(what);
    Ok(())
}

/// The room for a plan's games at once, beside `ratings`. Refuses a plan without any.
pub(crate) fn room_for_games(
    plan: &Plan,
    registry: &Registry,
    ratings: Need,
) -> Result<Room, InputError> {
    let each = |growth| of_game(plan, registry, growth);
    let advice = match ratings.used > each(Growth::Usual).used {
        true => "most is for the ratings, so play fewer games or pairings",
        false => "give the agents a smaller `memory`, or fewer `threads`",
    };
    // One thread watches for pauses.
    let shared = ratings + Need::thread(0);
    Room::find_growing("even with one game at a time, the run", shared, each, advice)
}

/// What an agent holds. That of another program is unknown, as is that of one without `memory`.
fn of_agent(agent: &Loaded<Recipe>, rules: &Ruleset, growth: Growth) -> Need {
    let declared = |name: &str| agent.spec.options.iter().find(|option| option.name == name);
    let text = |name| declared(name).and_then(|option| option.value.as_deref());
    let is_on = |name| text(name) == Some("true");
    let number = |name| text(name).and_then(u64::parse);

    let threads = u64::from(agent.item.threads());
    let nodes = ["playouts", "nodes"].into_iter().filter_map(number).min();
    let share = agent.item.clock().map(|clock| match growth {
        Growth::Usual => clock.allowance(),
        // One move can take several times its even share.
        Growth::Fastest => (clock.remaining / 4).saturating_add(clock.increment),
    });
    let time = text("time").and_then(Duration::parse).into_iter().chain(share).min();
    let grown = |per_node: u64| {
        let by_time = time.map(|time| (time.as_secs_f64() * GROWTH * threads as f64) as u64);
        let by_nodes = nodes.map(|nodes| nodes.saturating_mul(per_node));
        by_nodes.into_iter().chain(by_time).min().map(|bytes| growth.of(bytes))
    };

    let most = text("memory").and_then(Bytes::parse).map_or(0, |bytes| bytes.0);
    let search = if declared("playouts").is_some() {
        let per_playout = match ["rave", "priors", "eval", "lookahead"].into_iter().any(is_on) {
            true => NODE * width(rules) / number("expand_visits").unwrap_or(1).max(1),
            false => 0,
        };
        let kept = if is_on("reuse") { 2 } else { 1 };
        let tree = grown(per_playout.max(PER_PLAYOUT)).unwrap_or(most).saturating_mul(kept);
        // Its arrays double as they grow.
        Need { used: tree.min(most), mapped: tree.saturating_mul(2).min(most) }
    } else {
        Need::used(if text("table") == Some("false") { 0 } else { most })
    };
    let exact = grown(PER_PLAYOUT).unwrap_or(EXACT[1]).min(EXACT[0]);
    // A program's three pipes have a thread each.
    let pipes = if declared("cmd").is_some() { 3 } else { 0 };
    search + Need::used(if is_on("exact") { exact } else { 0 }) + Need::mapped(STACK) * pipes
}

/// The threads that a search starts. They end with it, so the two agents of a game never add up.
fn search_threads(threads: u64) -> Need {
    Need::thread(SEARCH_STACK) * (threads - 1)
}

fn width(rules: &Ruleset) -> u64 {
    (rules.start().legal_moves().len() as u64).min(WIDEST)
}

/// One thread of a run: the two largest agents of any game, the filter of its openings, and the
/// idle agents that the thread keeps.
pub(crate) fn of_game(plan: &Plan, registry: &Registry, growth: Growth) -> Need {
    let (mut playing, mut all) = (Need::default(), Need::default());
    for (arena, design) in plan.games.iter().zip(&plan.schedule.design().games) {
        let rules = &arena.rules.item;
        let mut agents: Vec<Need> =
            arena.agents.iter().map(|it| of_agent(it, rules, growth)).collect();
        agents.sort_by_key(|agent| agent.mapped);
        let filter = design.openings.filter.iter().flat_map(|spec| registry.agent(spec, rules));
        let filter =
            filter.map(|agent| of_agent(&agent, rules, growth)).fold(Need::default(), Need::max);
        playing = playing.max(agents.iter().rev().take(2).fold(filter, |sum, &it| sum + it));
        all = agents.into_iter().fold(all, |sum, agent| sum + agent);
    }
    let idle = all.mapped.saturating_sub(playing.mapped).min(IDLE_MEMORY);
    playing
        + Need::used(idle)
        + Need::thread(STACK)
        + search_threads(plan.threads_of_a_game() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Random, Turn};

    #[test]
    fn no_agent_holds_more_than_its_estimate() {
        // A tree's first block is within what is allowed for any thread.
        const FIRST_BLOCK: u64 = 1 << 19;
        let registry = Registry::standard();
        let specs =
            ["uct:playouts=4000", "mcts:playouts=1000", "best:nodes=1000", "alphabeta:depth=1"];
        for (game, _) in registry.games() {
            let rules = registry.game(game, None).unwrap().item;
            for spec in specs {
                let recipe = registry.agent(spec, &rules).unwrap();
                let (mut agent, mut state) = (recipe.item.make(), rules.start());
                let mut random = Random::seeded(1);
                for _ in 0..3 {
                    state.play(agent.choose(&*state, Turn::new(&mut random)).best);
                }
                let (held, estimate) =
                    (agent.memory(), of_agent(&recipe, &rules, Growth::Fastest).used);
                assert!(held <= estimate + FIRST_BLOCK, "{spec} in {game}: {held} > {estimate}");
                assert!(estimate < 64 << 20, "{spec} in {game}: {estimate}");
            }
        }
    }
}

//! A search that is thrown away, for engines that load or compile something at their first one.

use std::time::Duration;

use super::settings::Budget;
use super::{Dialogue, Exchange};
use torneio_rules::State;
use torneio_search::{Clock, Fault, FaultKind, Random, Turn};

const LONGEST_SEARCH: Duration = Duration::from_secs(1);
/// An engine spends well under [`LONGEST_SEARCH`] of this clock on a move.
const SHORT_CLOCK: Clock = Clock { remaining: Duration::from_secs(10), increment: Duration::ZERO };
/// So many moves take most engines out of their opening books.
const PLIES: usize = 4;

/// Lets the engine search once, in a game that begins at `origin`. It needs a new game afterwards.
pub(super) fn warm_up(
    dialogue: &mut dyn Dialogue,
    exchange: &mut Exchange,
    origin: &dyn State,
    seed: u32,
) -> Result<(), Fault> {
    exchange.budget = shortened(exchange.budget);
    dialogue.new_game(exchange, origin, seed)?;
    let mut unused = Random::seeded(0);
    let mut turn = Turn::new(&mut unused);
    turn.clock = exchange.budget.clock;
    match dialogue.choose(exchange, &*position_after(origin), &turn) {
        Err(fault) if matches!(fault.kind, FaultKind::Time | FaultKind::Crash) => Err(fault),
        _ => Ok(()),
    }
}

/// The budget keeps its kinds, since an engine may understand no others.
fn shortened(budget: Budget) -> Budget {
    let short = |clock: Clock| if clock.allowance() > LONGEST_SEARCH { SHORT_CLOCK } else { clock };
    let time = budget.time.map(|time| time.min(LONGEST_SEARCH));
    Budget { time, clock: budget.clock.map(short), ..budget }
}

/// A position that is unlikely to be the game's own, which the engine must not study off the clock.
fn position_after(origin: &dyn State) -> Box<dyn State> {
    let mut state = origin.fork();
    for _ in 0..PLIES {
        let (legal, mut next) = (state.legal_moves(), state.fork());
        let Some(&played) = legal.get(legal.len() / 3) else { break };
        next.play(played);
        if next.outcome().is_some() {
            break;
        }
        state = next;
    }
    state
}

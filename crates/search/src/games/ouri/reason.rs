//! What the endgame tables say of a position and of each of its moves.

use torneio_rules::ouri::{Ouri, Position};
use torneio_rules::{Colour, Game};

use super::tables::{Endgames, Value};
use crate::solve::Reason;

pub(super) fn explain(tables: &Endgames, game: &Ouri, position: &Position) -> Reason {
    let (mut reason, houses) = (Reason::default(), position.houses());
    let Some(value) = tables.value(houses) else {
        let most = tables.most_seeds();
        reason.say(format!("The endgame tables begin at {most} seeds on the board."));
        return reason;
    };
    let name = ["South", "North"][game.mover(position)];
    reason.say(format!("The table's value for {name}, in seeds from the board: {}.", range(value)));
    if !position.is_fresh() {
        reason.say("The table ignores the moves since the last capture, and the solver does not.");
    }
    for (step, _, value) in tables.moves(houses) {
        let spot = game.spot(position, step.into());
        reason.mark((&range(value), Colour::Blue), "The table's value of the move", spot);
    }
    reason
}

/// A value that depends on repetitions has a floor and a ceiling.
fn range(Value { floor, ceiling }: Value) -> String {
    if floor == ceiling { format!("{floor:+}") } else { format!("{floor:+}…{ceiling:+}") }
}

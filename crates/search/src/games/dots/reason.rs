//! The chains and loops of a position, and whom they give control.

use torneio_rules::bits::Bits;
use torneio_rules::{Colour, Seat};

use super::chains::{Analysis, Boxes, Control};
use super::endgame::Part;
use crate::solve::Reason;

impl Analysis {
    /// The boxes of each kind that the position has, under their signs.
    pub fn marks(&self) -> Reason {
        let mut reason = Reason::default();
        let cells = |boxes: Boxes| boxes.members().map(|number| self.lattice.box_cell(number));
        let runs = |is_kind: fn(Part) -> bool| {
            let kind = self.runs.iter().filter(|run| is_kind(run.part));
            cells(kind.fold(0, |all, run| all | run.boxes))
        };
        let is_long = |part| matches!(part, Part::Chain(3..));
        reason.mark(("C", Colour::Green), "long chain", runs(is_long));
        reason.mark(("c", Colour::Black), "short chain", runs(|it| matches!(it, Part::Chain(..3))));
        reason.mark(("O", Colour::Yellow), "loop", runs(|part| matches!(part, Part::Loop(_))));
        reason.mark(("J", Colour::Grey), "joint", cells(self.joints));
        reason.mark(("$", Colour::Red), "on offer", cells(self.offer.boxes));
        reason
    }
}

pub(super) fn explain(analysis: &Analysis, mover: Seat) -> Reason {
    let mut reason = analysis.marks();
    let name = |seat: Seat| ["Red", "Blue"][seat];
    let rule = analysis.rule;
    let (for_mover, for_other) = (name(mover), name(mover.other()));
    let wants_odd = if rule.mover_wants_odd { for_mover } else { for_other };
    reason.say(format!("Long chains: {}.", rule.long_chains));
    reason.say(match rule.control {
        Control::Mover => format!("By the long-chain rule, {for_mover} has control."),
        Control::Opponent => format!("By the long-chain rule, {for_other} has control."),
        Control::TooEarly => format!("For control, {wants_odd} wants an odd number in the end."),
        Control::Loony => {
            format!("{for_mover} may take all that is on offer, or decline the last.")
        }
        Control::NothingLong => "Nothing long is left to control.".to_owned(),
    });
    if let Some(finish) = analysis.finish {
        let ahead = if finish.gain >= 0 { for_mover } else { for_other };
        reason
            .say(format!("Of the boxes left, {ahead} gains {} with best play.", finish.gain.abs()));
    }
    reason
}

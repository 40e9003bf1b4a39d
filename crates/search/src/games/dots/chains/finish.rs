//! Best play when only independent chains and loops remain, beside any boxes on offer.

use torneio_rules::bits::Bits;

use super::offer::Offer;
use super::{Lines, Run};
use crate::games::dots::endgame::{self, Part};

/// An endgame solved exactly. Gains are the mover's boxes less the opponent's, from here on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Finish {
    /// The gain under best play.
    pub gain: i32,
    /// The gain from taking every box on offer, and then opening the best part.
    pub taking_all: i32,
    /// The gain from making the offer's handout instead, if it has one.
    pub declining: Option<i32>,
    /// A best line to draw now.
    pub best: u32,
}

impl Finish {
    /// `captures` are the lines that close a box now, and `runs` must hold every open box that is
    /// not on offer. Gives `None` when the game is over.
    pub(super) fn of(captures: Lines, offer: Offer, runs: &[Run]) -> Option<Finish> {
        let parts: Vec<Part> = runs.iter().map(|run| run.part).collect();
        let (offered, value) = (offer.boxes.count() as i32, endgame::value(&parts));
        let taking_all = offered - value;
        let declining = offer.handout.map(|handout| offered - 2 * handout.boxes as i32 + value);
        let gain = declining.map_or(taking_all, |declining| declining.max(taking_all));
        let best = match offer.handout {
            Some(handout) if gain > taking_all => {
                (captures & !handout.spared).members().next().unwrap_or(handout.line)
            }
            _ if captures.any() => captures.lowest(),
            _ => {
                let open = *endgame::best_to_open(&parts).first()?;
                runs.iter().find(|run| run.part == open)?.opening
            }
        };
        Some(Finish { gain, taking_all, declining, best })
    }
}

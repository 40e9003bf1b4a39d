//! A game's moves, each beside the one that an agent prefers.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;
use torneio_rules::{Move, Outcome, Seat};

use crate::wording::{seat_name, table};
use crate::{Analysis, NoMove, Session};

/// A loss below this is within the noise of a short search.
const NOTABLE_LOSS: f64 = 0.1;
const MOST_NOTED: usize = 5;

/// What an agent makes of a game's moves, as JSON or for people.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The game's spec.
    pub game: String,
    /// The agent's spec, with every option written out.
    pub agent: String,
    /// Every move, or the first ones if the review was stopped.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a [`Review`]. Values are for its own player, from -1 (lost) to 1 (won).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its number, from 1.
    pub ply: usize,
    /// The move.
    #[serde(rename = "move")]
    pub notation: String,
    /// Who played it.
    #[serde(serialize_with = "seat_name")]
    pub seat: Option<Seat>,
    /// What it is worth.
    pub value: f64,
    /// The best move that was found, which may be this one.
    pub best: String,
    /// How much less it is worth than `best`, from 0 to 2.
    pub loss: f64,
    /// `first`, `second` or `draw`, if the outcome after it is proved.
    pub proven: Option<&'static str>,
    /// The moves that are expected, from `best` on.
    pub line: Vec<String>,
}

/// How a position stands for the first seat.
struct Standing {
    value: f64,
    proven: Option<&'static str>,
    /// A finished game has none.
    analysis: Option<Analysis>,
}

impl Session {
    /// Judges each move that has been played, in order, and shows it to `report`.
    ///
    /// A search tends to favour one side, and the played move may have had few of its visits. So
    /// the played move and the preferred one are each judged by a search of the position after it.
    ///
    /// ```
    /// use std::sync::atomic::AtomicBool;
    /// use torneio_board::{Position, Session};
    ///
    /// let registry = torneio_search::Registry::standard();
    /// let position = Position::new(&registry, "hex:size=3,swap=none", None, "a1 b2")?;
    /// let agent = registry.agent("alphabeta:depth=9", &position.game.item)?;
    /// let review = Session::new(position, &agent, 1).review(&AtomicBool::new(false), |_| {})?;
    /// assert_eq!([review.moves[0].loss, review.moves[1].loss], [2.0, 0.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(
        mut self,
        stop: &AtomicBool,
        mut report: impl FnMut(&ReviewedMove),
    ) -> Result<Review, NoMove> {
        let (game, agent) = (self.game().spec.full.clone(), self.specs[1].clone());
        let (played, mut moves) = (self.state().moves().to_vec(), Vec::new());
        self.rewind(0);
        let mut before = self.standing(stop)?;
        for (ply, played) in (1..).zip(played) {
            let (seat, notation) = (self.state().to_move(), self.state().notation(played));
            let sign = if seat == Some(Seat::First) { 1.0 } else { -1.0 };
            let preferred = before.analysis.expect("a move follows, so the game goes on");
            let best_value = match preferred.best_move {
                _ if before.proven.is_some() => Some(before.value),
                best if best == played => None,
                best => Some(self.standing_after(best, stop)?.value),
            };
            self.play(played);
            let after = self.standing(stop)?;
            if stop.load(Relaxed) {
                break;
            }

            // No move is worth more than a position's proven value.
            let ceiling = if before.proven.is_some() { sign * before.value } else { 1.0 };
            let keeps_proof =
                before.proven.is_some() && (preferred.best_move == played || ceiling < 0.0);
            let (value, proven) = match keeps_proof {
                true => (ceiling, before.proven),
                false => (ceiling.min(sign * after.value), after.proven),
            };
            let lead = best_value.map_or(0.0, |best| sign * best - value);
            let (best, line) = match &after.analysis {
                _ if lead >= 0.0 => (preferred.best, preferred.line),
                onward => {
                    let onward = onward.iter().flat_map(|it| it.line.iter().cloned());
                    (notation.clone(), [notation.clone()].into_iter().chain(onward).collect())
                }
            };
            // Adding 0 turns -0 into 0.
            let (value, loss) = (value + 0.0, lead.max(0.0) + 0.0);
            let reviewed = ReviewedMove { ply, notation, seat, value, best, loss, proven, line };
            report(&reviewed);
            moves.push(reviewed);
            before = after;
        }
        Ok(Review { game, agent, moves })
    }

    fn standing(&mut self, stop: &AtomicBool) -> Result<Standing, NoMove> {
        let Some(mover) = self.state().to_move() else {
            let outcome = self.state().outcome().unwrap_or(Outcome::Draw);
            let (value, proven) = (outcome.sign(Seat::First).into(), Some(outcome.name()));
            return Ok(Standing { value, proven, analysis: None });
        };
        let analysis = self.analyze(stop)?;
        let value = analysis.value.or(stop.load(Relaxed).then_some(0.0));
        let value = value.ok_or_else(|| NoMove::NoValue(self.specs[0].clone()))?;
        let value = if mover == Seat::First { value } else { -value };
        Ok(Standing { value, proven: analysis.proven, analysis: Some(analysis) })
    }

    fn standing_after(&mut self, legal: Move, stop: &AtomicBool) -> Result<Standing, NoMove> {
        let kept = self.state().moves().len();
        self.play(legal);
        let standing = self.standing(stop);
        self.rewind(kept);
        standing
    }
}

impl ReviewedMove {
    fn for_first(&self) -> f64 {
        if self.seat == Some(Seat::First) { self.value } else { 0.0 - self.value }
    }

    /// A bar to the right if the first seat is ahead, and to the left if the second is.
    fn bar(&self) -> String {
        const ARM: usize = 10;
        let arm = |value: f64| "#".repeat((value.clamp(0.0, 1.0) * ARM as f64).round() as usize);
        format!("{:>ARM$}|{:<ARM$}", arm(-self.for_first()), arm(self.for_first()))
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.moves.is_empty() {
            return f.write_str("There is no move to review.");
        }
        let row = |it: &ReviewedMove| {
            let is_notable = it.loss >= NOTABLE_LOSS;
            let [loss, best] = [format!("{:.2}", it.loss), it.best.clone()]
                .map(|cell| if is_notable { cell } else { String::new() });
            let seat = it.seat.map_or("", Seat::name).to_owned();
            [
                it.ply.to_string(),
                seat,
                it.notation.clone(),
                format!("{:+.2}", it.value),
                it.bar(),
                loss,
                best,
            ]
        };
        let head = ["ply", "seat", "move", "value", "second | first    ", "loss", "better"];
        let rows = [head.map(str::to_owned)].into_iter().chain(self.moves.iter().map(row));
        writeln!(f, "{}\n", table(3, rows))?;
        write!(f, "A value is for the move's own player, from -1 (lost) to +1 (won). ")?;

        let mut worst = Vec::from_iter(self.moves.iter().filter(|it| it.loss >= NOTABLE_LOSS));
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        if worst.is_empty() {
            return write!(f, "No move lost {NOTABLE_LOSS} or more.");
        }
        write!(f, "The moves that lost most:")?;
        worst.iter().take(MOST_NOTED).try_for_each(|it| {
            let ReviewedMove { ply, notation, loss, best, .. } = it;
            write!(f, "\n  {ply}. {notation} lost {loss:.2}; {best} was better")?;
            match &it.line[..it.line.len().min(6)] {
                [_, onward @ ..] if !onward.is_empty() => {
                    write!(f, ", and then {}", onward.join(" "))
                }
                _ => Ok(()),
            }
        })
    }
}

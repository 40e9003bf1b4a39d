//! Do Duc Luong's Standard Geometric Chess: pieces slide like queens on a 9x9 board, and score
//! by forming lines, triangles, squares and circles with the opponent's.
//!
//! Red is the first seat. A square is bit `11 * y + x` of a `u128` [`Grid`], and a step is
//! `from << 7 | to`.
//!
//! ```
//! use torneio_rules::geometric::Geometric;
//! use torneio_rules::{GameState, State};
//!
//! let mut state = GameState::new(Geometric::new(200));
//! // Black's Axis lands between a Point of each colour, which makes a line of three.
//! state.play_text("a1-a5 i9-i5 e1-e2 h9-h8 e2-e1 h8-e5")?;
//! assert_eq!(state.score(), Some([0, 1]));
//! # Ok::<(), torneio_rules::InputError>(())
//! ```

mod circles;
mod drawing;
mod encoding;
mod figure;
mod geometry;
mod help;
mod lines;
mod notation;
mod pieces;
mod polygons;
mod position;
mod prospects;
mod rollout;

use std::ops::RangeInclusive;

pub use position::Position;

use crate::bits::{Bits, Grid};
use crate::spec::Options;
use crate::{
    Diagram, Dice, Game, Help, History, InputError, Move, Outcome, Seat, Square, Step, Trace, moves,
};
use figure::Figures;
use geometry::{MAX_SLIDES, SQUARES, Slide};

/// The rules of Geometric Chess, with a limit on the length of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometric {
    start: Position,
}

const LIMITS: RangeInclusive<u32> = 1..=10_000;

impl Geometric {
    /// The game in which the higher score wins after `limit` moves, counting both players'.
    ///
    /// # Panics
    /// If `limit` is not from 1 to 10,000.
    pub fn new(limit: u32) -> Geometric {
        assert!(LIMITS.contains(&limit), "a limit of {limit} moves is outside {LIMITS:?}");
        let start = notation::read_position(notation::START, limit as u16);
        Geometric { start: start.expect("the start is a valid position") }
    }

    /// Reads the option `limit`.
    pub fn from_options(options: &mut Options) -> Result<Geometric, InputError> {
        let help = "The moves, counting both players', after which the higher score wins";
        Ok(Geometric::new(options.number("limit", 200, LIMITS, help)?))
    }

    /// The points that a legal step would score.
    #[inline]
    pub fn gain(&self, position: &Position, step: Step) -> u32 {
        let [from, to] = ends(step);
        position.gain(position.mover(), from, to, Figures::ALL)
    }

    /// Calls `visit` with each step that would score if it were `seat`'s turn, and its points, in
    /// the order of [`Game::steps`]. That costs far less than the [gain](Geometric::gain) of every step.
    pub fn threats(&self, position: &Position, seat: Seat, mut visit: impl FnMut(Step, u32)) {
        let prospects = position.prospects(seat);
        for from in position.pieces(seat).members() {
            let (kind, reach) = (position.kind(from), u128::queen_reach(from, position.empty()));
            for to in (reach & prospects.squares(kind)).members() {
                match position.gain(seat, from, to, prospects.figures(kind, to)) {
                    0 => {}
                    points => visit(step(from, to), points),
                }
            }
        }
    }
}

#[inline]
fn step(from: u32, to: u32) -> Step {
    Step((from << 7 | to) as u16)
}

/// The squares that a step leaves and reaches.
#[inline]
fn ends(step: Step) -> [u32; 2] {
    [u32::from(step.0 >> 7), u32::from(step.0 & 127)]
}

impl Game for Geometric {
    type Position = Position;

    #[inline]
    fn start(&self) -> Position {
        self.start
    }

    #[inline]
    fn mover(&self, position: &Position) -> Seat {
        position.mover()
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let mover = position.mover();
        // Only the player who has just moved can have taken a round.
        if position.has_won(mover.other()) {
            return Some(Outcome::Win(mover.other()));
        }
        let can_move = (position.pieces(mover).dilated() & position.empty()).any();
        (position.moves_left() == 0 || !can_move).then(|| Outcome::by_score(position.score()))
    }

    #[inline]
    fn steps(&self, position: &Position, mut visit: impl FnMut(Step)) {
        let empty = position.empty();
        position.pieces(position.mover()).members().for_each(|from| {
            u128::queen_reach(from, empty).members().for_each(|to| visit(step(from, to)));
        });
    }

    #[inline]
    fn play(&self, position: &mut Position, step: Step, _: &mut History) {
        let [from, to] = ends(step);
        position.play(from, to);
    }

    #[inline]
    fn step_limit(&self) -> usize {
        SQUARES << 7
    }

    fn write_move(&self, _: &Position, played: Move, text: &mut String) {
        notation::write_step(played.first(), text);
    }

    fn write_position(&self, position: &Position) -> String {
        notation::write_position(position)
    }

    fn read_position(&self, text: &str) -> Result<Position, InputError> {
        notation::read_position(text, self.start.moves_left() as u16)
    }

    fn spot(&self, _: &Position, played: Move) -> Option<Square> {
        Some(u128::square(ends(played.first())[1]))
    }

    fn diagram(&self, position: &Position) -> Diagram {
        notation::diagram(position)
    }

    fn help(&self) -> &dyn Help<Position> {
        self
    }

    fn encoding(&self) -> Box<dyn crate::Encoding<Position>> {
        Box::new(encoding::Planes::new())
    }

    fn parse_move(&self, _: &Position, text: &str) -> Option<Move> {
        notation::read_step(text).map(Move::from)
    }

    #[inline]
    fn key(&self, position: &Position) -> crate::Key {
        crate::Key::stable(position)
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<[u32; 2]> {
        Some(position.score())
    }

    #[inline]
    fn has_step(&self, position: &Position, step: Step) -> bool {
        let [from, to] = ends(step);
        step.index() < self.step_limit()
            && position.pieces(position.mover()).has(from)
            && u128::queen_reach(from, position.empty()).has(to)
    }

    /// Draws a piece and one of its slides on an empty board until the way is clear. Each legal
    /// step is exactly one such pair, and a few draws cost far less than counting the steps.
    /// The fast rollout must draw in just the same way.
    #[inline]
    fn random_step(&self, position: &Position, dice: &mut Dice) -> Step {
        debug_assert!(self.outcome(position).is_none());
        let (own, empty) = (position.pieces(position.mover()), position.empty());
        let pairs = own.count() * MAX_SLIDES;
        loop {
            let pair = dice.below(pairs);
            let from = own.nth(pair / MAX_SLIDES);
            let slide = Slide::numbered(from, pair % MAX_SLIDES);
            if slide.is_open(from, empty) {
                return step(from, slide.to());
            }
        }
    }

    #[inline]
    fn rollout(
        &self,
        mut position: Position,
        history: &mut History,
        dice: &mut Dice,
        trace: Option<&mut Trace>,
    ) -> Outcome {
        if self.outcome(&position).is_none() && rollout::suits(&position) {
            rollout::play(&mut position, dice, trace)
        } else {
            moves::plain_rollout(self, position, history, dice, trace)
        }
    }
}

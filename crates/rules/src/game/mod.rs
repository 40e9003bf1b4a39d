//! The trait that a game implements.

pub mod actions;
pub mod moves;

mod default_encoding;

use std::fmt::Debug;
use std::hash::Hash;

use crate::help::NoHelp;
use crate::{
    Diagram, Dice, Encoding, Help, History, InputError, Key, Move, Outcome, Seat, Square, Stakes,
    Step, Trace,
};
use default_encoding::DefaultEncoding;

/// The rules of a two-player game of perfect information.
///
/// A value of the type holds the size and options; positions are plain `Copy` data, and there is
/// no undo. The mover may move again, so always ask [`Game::mover`] and never count plies. Every
/// game must end, and a position that is not over has from 1 to 8191 steps.
///
/// Input is checked once, by [`GameState`](crate::GameState); these methods trust their arguments.
///
/// ```
/// use torneio_rules::*;
///
/// /// Players take one or two of ten stones, and whoever takes the last wins.
/// #[derive(Clone)]
/// struct Nim;
///
/// impl Game for Nim {
///     type Position = (u16, Seat);
///
///     fn start(&self) -> (u16, Seat) {
///         (10, Seat::First)
///     }
///     fn mover(&self, &(_, mover): &(u16, Seat)) -> Seat {
///         mover
///     }
///     fn outcome(&self, &(stones, mover): &(u16, Seat)) -> Option<Outcome> {
///         (stones == 0).then_some(Outcome::Win(mover.other()))
///     }
///     fn steps(&self, &(stones, _): &(u16, Seat), visit: impl FnMut(Step)) {
///         (1..=stones.min(2)).map(Step).for_each(visit);
///     }
///     fn play(&self, position: &mut (u16, Seat), Step(taken): Step, _: &mut History) {
///         *position = (position.0 - taken, position.1.other());
///     }
///     fn step_limit(&self) -> usize {
///         3
///     }
///     fn write_move(&self, _: &(u16, Seat), played: Move, text: &mut String) {
///         text.push_str(&played.first().0.to_string());
///     }
///     fn write_position(&self, (stones, mover): &(u16, Seat)) -> String {
///         format!("{stones} {mover}")
///     }
///     fn read_position(&self, text: &str) -> Result<(u16, Seat), InputError> {
///         let [stones, mover] = board::fields(text, "10 first")?;
///         let stones = stones.parse().map_err(|_| InputError::new("that is not a count"))?;
///         Ok((stones, board::read_side(mover, ["first", "second"])?))
///     }
///     fn diagram(&self, (stones, _): &(u16, Seat)) -> Diagram {
///         Diagram::new(Layout::Squares, Size::new(1, 1)).with_caption(format!("{stones} stones"))
///     }
/// }
///
/// conformance::check(&Nim, 10);
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// Everything that play depends on, apart from a repetition [`History`].
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;

    /// The position in which a game begins.
    fn start(&self) -> Self::Position;

    /// Who plays the next step.
    fn mover(&self, position: &Self::Position) -> Seat;

    /// How the game ended, or `None` while it goes on.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// Calls `visit` with each legal step of a position that is not over, in a fixed order.
    fn steps(&self, position: &Self::Position, visit: impl FnMut(Step));

    /// Plays a legal step. Only a game with a repetition rule touches `history`.
    fn play(&self, position: &mut Self::Position, step: Step, history: &mut History);

    /// A number above every step of this game.
    fn step_limit(&self) -> usize;

    /// Appends the notation of a move that is legal in `position`: one word, without spaces.
    fn write_move(&self, position: &Self::Position, played: Move, text: &mut String);

    /// The position as one line that [`Game::read_position`] reads.
    fn write_position(&self, position: &Self::Position) -> String;

    /// Reads and checks a position of this game's size. It has no history.
    fn read_position(&self, text: &str) -> Result<Self::Position, InputError>;

    /// The board, for people to read.
    fn diagram(&self, position: &Self::Position) -> Diagram;

    /// The cell of the [diagram](Game::diagram) that stands for a legal move, if one does: usually
    /// where something is placed or lands. Several moves may share a cell.
    fn spot(&self, _position: &Self::Position, _played: Move) -> Option<Square> {
        None
    }

    /// What the game tells a person who plays it. A game that implements [`Help`] returns `self`.
    fn help(&self) -> &dyn Help<Self::Position> {
        &NoHelp
    }

    /// The game as tensors. This may be slow, so keep the result.
    ///
    /// The default makes planes of the diagram's marks, the mover, the score, and the words and
    /// numbers of the caption and the position's text. It finds them in a few thousand positions of
    /// seeded random games, and so is the same on every machine. It has no symmetries, and draws
    /// and writes each position that it observes, even in the middle of a move.
    fn encoding(&self) -> Box<dyn Encoding<Self::Position>> {
        Box::new(DefaultEncoding::new(self))
    }

    /// Reads a move's notation. The move need not be legal: the caller checks that.
    ///
    /// The default compares `text` with the notation of each legal move, ignoring case.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Option<Move> {
        let mut notation = String::new();
        moves::legal(self, position).into_iter().find(|&candidate| {
            notation.clear();
            self.write_move(position, candidate, &mut notation);
            notation.eq_ignore_ascii_case(text)
        })
    }

    /// The moves that a line's words hold, for a game whose players run moves together or write
    /// one move in several words. A word that it cannot make out is kept as it is.
    fn split_moves(&self, words: &[&str]) -> Vec<String> {
        words.iter().map(|&word| word.to_owned()).collect()
    }

    /// The points of the first and second seat, in a game that keeps a score.
    fn score(&self, _position: &Self::Position) -> Option<[u32; 2]> {
        None
    }

    /// What the game is played for. Saying that it has no draws halves a solver's work.
    #[inline]
    fn stakes(&self) -> Stakes {
        Stakes::WinDrawOrLoss
    }

    /// Whether some moves take several steps, so that [`Game::mid_move`] can be true. Such a game
    /// has no repetition rule, and does not end in the middle of a move.
    const MULTI_STEP: bool = false;

    /// Whether the mover has begun a move and has more of its steps to play.
    #[inline]
    fn mid_move(&self, _position: &Self::Position) -> bool {
        false
    }

    /// A hash of the position. Positions with equal keys and equal
    /// [history keys](Game::history_key) have the same future.
    ///
    /// The default rests on [`Hash`]. For keys, and so checkpoints, that outlast a change of
    /// compiler, use [`Key::stable`].
    #[inline]
    fn key(&self, position: &Self::Position) -> Key {
        Key::of(position)
    }

    /// A hash of the part of `history` that can still affect play: zero if none can.
    #[inline]
    fn history_key(&self, _position: &Self::Position, _history: &History) -> Key {
        Key(0)
    }

    /// The number of legal steps of a position that is not over.
    #[inline]
    fn step_count(&self, position: &Self::Position) -> u32 {
        let mut count = 0;
        self.steps(position, |_| count += 1);
        count
    }

    /// Whether `step`, which may be any number, is legal in a position that is not over.
    #[inline]
    fn has_step(&self, position: &Self::Position, step: Step) -> bool {
        let mut found = false;
        self.steps(position, |legal| found |= legal == step);
        found
    }

    /// A uniformly random legal step of a position that is not over.
    #[inline]
    fn random_step(&self, position: &Self::Position, dice: &mut Dice) -> Step {
        let (wanted, mut index, mut chosen) = (dice.below(self.step_count(position)), 0, Step(0));
        self.steps(position, |step| {
            if index == wanted {
                chosen = step;
            }
            index += 1;
        });
        chosen
    }

    /// A uniformly random whole move of a position that is not over, and not in the middle of one.
    #[inline]
    fn random_move(&self, position: &Self::Position, dice: &mut Dice) -> Move {
        if !Self::MULTI_STEP {
            return self.random_step(position, dice).into();
        }
        let moves = moves::legal(self, position);
        moves[dice.below(moves.len() as u32) as usize]
    }

    /// The step that a rollout plays: by default, a uniformly random one.
    #[inline(always)]
    fn rollout_step(&self, position: &Self::Position, dice: &mut Dice) -> Step {
        self.random_step(position, dice)
    }

    /// Plays [rollout steps](Game::rollout_step) to the end, marking them in `trace`.
    ///
    /// A game may take any short cut that leaves the distribution of outcomes as it is.
    #[inline(always)]
    fn rollout(
        &self,
        position: Self::Position,
        history: &mut History,
        dice: &mut Dice,
        trace: Option<&mut Trace>,
    ) -> Outcome {
        moves::plain_rollout(self, position, history, dice, trace)
    }
}

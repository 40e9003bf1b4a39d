//! A position in Berlekamp's terms: chains, loops and joints, loony moves, the long-chain rule,
//! Nimstring values, and the exact end of an endgame.

mod finish;
mod keys;
mod nimstring;
mod offer;

use torneio_rules::bits::Bits;
use torneio_rules::dots::Lattice;

pub use finish::Finish;
pub use nimstring::{Nimber, Nimstring, Region};
pub use offer::{Handout, Offer};

use super::coins::{Board, Coins};
use super::endgame::Part;

/// A set of lines, by their numbers in the [`Lattice`].
pub type Lines = u128;
/// A set of boxes, by their numbers in the [`Lattice`].
pub type Boxes = u64;

/// All that the theory says about a position.
///
/// Chains, loops and joints are those that remain once the boxes on offer are taken.
///
/// ```
/// use torneio_rules::dots::{Dots, Lattice};
/// use torneio_rules::{Game, Size};
/// use torneio_search::games::dots::chains::Analysis;
/// use torneio_search::games::dots::endgame::Part;
///
/// // Only the four inner lines of a 2x2 board are left, so its boxes form a loop.
/// let game = Dots::<u128>::new(Lattice { size: Size::new(2, 2) })?;
/// let position = game.read_position("11/1.0.1/00/1.0.1/11 first")?;
/// let analysis = Analysis::of(game.lattice(), position.free(), 1000);
/// assert_eq!(analysis.runs[0].part, Part::Loop(4));
/// assert_eq!(analysis.finish.map(|finish| finish.gain), Some(-4));
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The numbering of lines and boxes.
    pub lattice: Lattice,
    /// What the mover can take.
    pub offer: Offer,
    /// Chains and then loops, shortest first.
    pub runs: Vec<Run>,
    /// The boxes with three or four sides left.
    pub joints: Boxes,
    /// The legal moves by kind.
    pub moves: Moves,
    /// The long-chain rule.
    pub rule: LongChainRule,
    /// Who can get control.
    pub nimstring: Nimstring,
    /// Best play, if the game goes on and no joint remains.
    pub finish: Option<Finish>,
}

/// A chain or a loop: boxes with two sides left, joined through those sides as far as they go.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run {
    /// A loop if it closes on itself with no joint, and otherwise a chain.
    pub part: Part,
    /// Its boxes.
    pub boxes: Boxes,
    /// Whether no end of it meets a joint.
    pub is_independent: bool,
    /// The line to open it with: for two boxes the hard-hearted handout, between them.
    pub opening: u32,
}

/// The legal moves. Each is of exactly one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// They close a box.
    pub captures: Lines,
    /// They leave the opponent nothing to take.
    pub safe: Lines,
    /// They leave boxes, which the opponent cannot use to choose who moves next.
    pub sacrifices: Lines,
    /// They leave boxes that the opponent may take, or decline with a handout.
    pub loony: Lines,
}

/// The long-chain rule, counted from this position, so that it holds after any earlier play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongChainRule {
    /// The chains of three boxes or more so far. Loops do not count.
    pub long_chains: u32,
    /// Whether the mover wants an odd number of them in the end. The opponent wants the other.
    pub mover_wants_odd: bool,
    /// What follows.
    pub control: Control,
}

/// Whom the long-chain rule gives control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The count is final, and suits the mover.
    Mover,
    /// The count is final, and suits the opponent.
    Opponent,
    /// Joints remain, so the count can change.
    TooEarly,
    /// The mover can take all or decline, whatever the count.
    Loony,
    /// No long chain or loop is left or can form, so there is nothing to control.
    NothingLong,
}

impl Analysis {
    /// Analyzes the position with the lines `free` undrawn, on the lattice of a game. Nimstring
    /// searches at most `budget` positions for each region, and as many again to judge the moves.
    pub fn of(lattice: Lattice, free: Lines, budget: u64) -> Analysis {
        let board = &Board::new(lattice);
        let (offer, moves) = (Offer::of(board, free), Moves::of(board, free));
        let coins = board.coins(offer.rest);
        let describe = |boxes| Run::of(board, &coins, offer.rest, boxes);
        let mut runs: Vec<Run> = board.runs(&coins, coins.links).map(describe).collect();
        runs.sort_by_key(|run| run.part);
        let joints = coins.joints;
        Analysis {
            rule: LongChainRule::of(&coins, offer, &runs),
            nimstring: Nimstring::of(board, free, budget),
            finish: (joints == 0).then(|| Finish::of(moves.captures, offer, &runs)).flatten(),
            lattice,
            offer,
            moves,
            runs,
            joints,
        }
    }
}

impl Run {
    fn of(board: &Board<Lines>, coins: &Coins, free: Lines, boxes: Boxes) -> Run {
        let opening = match boxes.count() {
            2 => board.between(boxes, boxes.without_lowest()),
            _ => (board.lines(boxes) & free).lowest(),
        };
        let is_independent = board.beside(coins, boxes) & coins.joints == 0;
        let part =
            if is_independent { board.part(coins, boxes) } else { Part::Chain(boxes.count()) };
        Run { part, boxes, is_independent, opening }
    }
}

/// The lines that close a box.
fn captures(board: &Board<Lines>, free: Lines) -> Lines {
    board.lines(board.coins(free).loose) & free
}

impl Moves {
    fn of(board: &Board<Lines>, free: Lines) -> Moves {
        let mut moves = Moves { captures: captures(board, free), ..Moves::default() };
        for line in (free ^ moves.captures).members() {
            let after = free ^ Lines::bit(line);
            let kind = match board.take_unless_loony(after) {
                None => &mut moves.loony,
                Some(rest) if rest == after => &mut moves.safe,
                Some(_) => &mut moves.sacrifices,
            };
            *kind |= Lines::bit(line);
        }
        moves
    }
}

impl LongChainRule {
    fn of(coins: &Coins, offer: Offer, runs: &[Run]) -> LongChainRule {
        let is_long_chain = |run: &&Run| matches!(run.part, Part::Chain(3..));
        let long_chains = runs.iter().filter(is_long_chain).count() as u32;
        // The move passes (lines − boxes + double-crosses) more times. Under control there is one
        // double-cross for each long chain and two for each loop, less one at the end, and the
        // controller has the last turn.
        let lines_and_boxes = offer.rest.count() + coins.all().count();
        let mover_wants_odd = lines_and_boxes.is_multiple_of(2);
        let control = match () {
            () if offer.handout.is_some() => Control::Loony,
            () if coins.joints.any() => Control::TooEarly,
            () if runs.iter().all(|run| run.part.handout().is_none()) => Control::NothingLong,
            () if mover_wants_odd == (long_chains % 2 == 1) => Control::Mover,
            () => Control::Opponent,
        };
        LongChainRule { long_chains, mover_wants_odd, control }
    }
}

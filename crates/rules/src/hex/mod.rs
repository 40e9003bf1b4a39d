//! Hex, with the swap rule.

mod cells;
mod encoding;
mod help;
mod notation;

pub use cells::{Cells, Rhombus, Stone};

use crate::spec::Options;
use crate::{
    Diagram, Dice, Encoding, Game, Help, History, InputError, Key, Move, Outcome, Seat, Size,
    Square, Stakes, Step, Trace,
};

/// What `swap`, which only the second move may be, does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swap {
    /// The board stays, and the seats exchange colours.
    Sides,
    /// The stone is mirrored in the long diagonal and turns white.
    Pieces,
    /// There is no such move.
    None,
}

/// The size and options of a game of Hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Columns and rows, 2 to 19 each.
    pub size: Size,
    /// The swap rule.
    pub swap: Swap,
}

impl Setup {
    /// Reads the options `size` and `swap`.
    pub fn from_options(options: &mut Options) -> Result<Setup, InputError> {
        let swaps = [("sides", Swap::Sides), ("pieces", Swap::Pieces), ("none", Swap::None)];
        Ok(Setup {
            size: options.size(Size::new(11, 11), "sides of 2 to 19", Size::of_board_text)?,
            swap: options.choice("swap", &swaps, "What the second move `swap` exchanges")?,
        })
    }

    /// Whether the board fits in `B`.
    pub fn fits<B: Cells>(&self) -> bool {
        self.size.width.max(self.size.height) <= B::STRIDE
    }
}

/// Hex. A step is a cell's bit, or [`Hex::SWAP`].
///
/// ```
/// use torneio_rules::hex::{Hex, Setup, Stone, Swap};
/// use torneio_rules::{GameState, Seat, Size, State};
///
/// let setup = Setup { size: Size::new(5, 5), swap: Swap::Sides };
/// let mut state = GameState::new(Hex::<u64>::new(setup)?);
/// state.play_text("c3 swap")?;
/// assert_eq!(state.position().seat(Stone::Black), Seat::Second);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hex<B = u128> {
    board: Rhombus<B>,
    swap: Swap,
}

/// A position of [`Hex`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<B = u128> {
    stones: [B; 2],
    /// By colour: the stones joined to the near edge. It makes the test for a win incremental.
    rooted: [B; 2],
    turn: Stone,
    black_seat: Seat,
}

impl<B: Cells> Position<B> {
    /// The stones of one colour.
    #[inline]
    pub fn stones(&self, stone: Stone) -> B {
        self.stones[stone as usize]
    }

    /// The colour of the next stone.
    #[inline]
    pub fn turn(&self) -> Stone {
        self.turn
    }

    /// The seat that plays a colour.
    #[inline]
    pub fn seat(&self, stone: Stone) -> Seat {
        if stone == Stone::Black { self.black_seat } else { self.black_seat.other() }
    }
}

impl<B: Cells> Hex<B> {
    /// The step `swap`.
    pub const SWAP: Step = Step((B::STRIDE * B::STRIDE) as u16);

    /// The game, if `setup` is valid and [fits](Setup::fits).
    pub fn new(setup: Setup) -> Result<Self, InputError> {
        let Setup { size, swap } = setup;
        if size.width.min(size.height) < 2 || !setup.fits::<B>() {
            let longest = if size.width.min(size.height) < 2 { 19 } else { B::STRIDE };
            return Err(InputError::new(format!("size {size} needs sides of 2 to {longest}")));
        }
        if swap == Swap::Pieces && size.width != size.height {
            return Err(InputError::new(format!("swap=pieces needs a square size, not {size}")));
        }
        Ok(Hex { board: Rhombus::new(size), swap })
    }

    /// The shape of the board.
    #[inline]
    pub fn board(&self) -> &Rhombus<B> {
        &self.board
    }

    /// The swap rule.
    pub fn swap(&self) -> Swap {
        self.swap
    }

    /// The cells without a stone.
    #[inline]
    pub fn empty(&self, position: &Position<B>) -> B {
        self.board.cells() ^ position.stones[0] ^ position.stones[1]
    }

    /// Whether the mover may swap.
    #[inline]
    pub fn can_swap(&self, position: &Position<B>) -> bool {
        position.turn == Stone::White && self.before_swap(position) && position.stones[0].any()
    }

    /// Whether a swap is possible now or after the first stone.
    #[inline]
    pub fn before_swap(&self, position: &Position<B>) -> bool {
        let [black, white] = position.stones;
        !white.any()
            && self.swap != Swap::None
            && position.black_seat == Seat::First
            && black.count() == u32::from(position.turn == Stone::White)
    }

    /// The position with these black and white stones, which must not overlap.
    #[inline]
    pub fn position(&self, stones: [B; 2], turn: Stone, black_seat: Seat) -> Position<B> {
        let rooted = Stone::BOTH
            .map(|stone| self.board.flood(self.board.edges(stone)[0], stones[stone as usize]));
        Position { stones, rooted, turn, black_seat }
    }

    fn swapped(&self, position: &Position<B>) -> Position<B> {
        if self.swap == Swap::Sides {
            return Position { black_seat: Seat::Second, ..*position };
        }
        let Square { x, y } = Square::from_index(position.stones[0].lowest(), B::STRIDE);
        let mirrored = B::bit(Square { x: y, y: x }.index(B::STRIDE));
        self.position([B::EMPTY, mirrored], Stone::Black, Seat::First)
    }

    /// A uniformly random subset of `cells` with `wanted` members.
    ///
    /// A coin for each cell gives nearly the right number, and random corrections do the rest.
    /// No cell is treated differently from another, so every such subset is equally likely.
    #[inline]
    fn random_subset(cells: B, wanted: u32, dice: &mut Dice) -> B {
        let drawn = B::from_words(|_| dice.word()) & cells;
        let count = drawn.count();
        let surplus = if count > wanted { drawn } else { cells ^ drawn };
        let (mut kept, size) = (surplus, surplus.count());
        for removed in 0..count.abs_diff(wanted) {
            kept ^= B::bit(kept.nth(dice.below(size - removed)));
        }
        drawn ^ surplus ^ kept
    }
}

impl<B: Cells> Game for Hex<B> {
    type Position = Position<B>;

    fn start(&self) -> Position<B> {
        self.position([B::EMPTY; 2], Stone::Black, Seat::First)
    }

    #[inline]
    fn mover(&self, position: &Position<B>) -> Seat {
        position.seat(position.turn)
    }

    #[inline]
    fn outcome(&self, position: &Position<B>) -> Option<Outcome> {
        Stone::BOTH
            .into_iter()
            .find(|&stone| (position.rooted[stone as usize] & self.board.edges(stone)[1]).any())
            .map(|stone| Outcome::Win(position.seat(stone)))
    }

    #[inline]
    fn steps(&self, position: &Position<B>, mut visit: impl FnMut(Step)) {
        self.empty(position).members().for_each(|cell| visit(Step(cell as u16)));
        if self.can_swap(position) {
            visit(Self::SWAP);
        }
    }

    #[inline]
    fn play(&self, position: &mut Position<B>, step: Step, _: &mut History) {
        if step == Self::SWAP {
            *position = self.swapped(position);
            return;
        }
        let (stone, placed) = (position.turn, B::bit(step.0.into()));
        position.stones[stone as usize] |= placed;
        let rooted = position.rooted[stone as usize];
        if ((self.board.spread(rooted) | self.board.edges(stone)[0]) & placed).any() {
            let loose = position.stones(stone) ^ rooted;
            position.rooted[stone as usize] |= self.board.flood(placed, loose);
        }
        position.turn = stone.other();
    }

    #[inline]
    fn stakes(&self) -> Stakes {
        Stakes::WinOrLoss
    }

    fn step_limit(&self) -> usize {
        Self::SWAP.index() + 1
    }

    #[inline]
    fn key(&self, position: &Position<B>) -> Key {
        let turn = position.turn as u64 * 2 + position.black_seat as u64;
        Key::stable(&(position.stones[0], position.stones[1], turn))
    }

    #[inline]
    fn step_count(&self, position: &Position<B>) -> u32 {
        self.empty(position).count() + u32::from(self.can_swap(position))
    }

    #[inline]
    fn has_step(&self, position: &Position<B>, step: Step) -> bool {
        match step < Self::SWAP {
            true => self.empty(position).has(step.0.into()),
            false => step == Self::SWAP && self.can_swap(position),
        }
    }

    #[inline]
    fn random_step(&self, position: &Position<B>, dice: &mut Dice) -> Step {
        let empty = self.empty(position);
        let cells = empty.count();
        let drawn = dice.below(cells + u32::from(self.can_swap(position)));
        if drawn == cells { Self::SWAP } else { Step(empty.nth(drawn) as u16) }
    }

    /// Stones played after a win cannot undo it, so once the swap has passed, this fills the board
    /// at random and floods it once.
    #[inline(always)]
    fn rollout(
        &self,
        mut position: Position<B>,
        history: &mut History,
        dice: &mut Dice,
        mut trace: Option<&mut Trace>,
    ) -> Outcome {
        while self.before_swap(&position) {
            let step = self.random_step(&position, dice);
            if let Some(trace) = &mut trace {
                trace.mark(self.mover(&position), step);
            }
            self.play(&mut position, step, history);
        }
        let empty = self.empty(&position);
        let black_share = (empty.count() + u32::from(position.turn == Stone::Black)) / 2;
        let black = Self::random_subset(empty, black_share, dice);
        if let Some(trace) = trace {
            trace.mark_all(position.seat(Stone::Black), black);
            trace.mark_all(position.seat(Stone::White), empty ^ black);
        }
        let black_wins = self.board.joins(Stone::Black, position.stones[0] | black);
        Outcome::win_if(black_wins, position.black_seat)
    }

    #[inline]
    fn write_move(&self, _: &Position<B>, played: Move, text: &mut String) {
        match played.first() {
            step if step == Self::SWAP => text.push_str("swap"),
            Step(cell) => Square::from_index(cell.into(), B::STRIDE).write(text),
        }
    }

    fn parse_move(&self, _: &Position<B>, text: &str) -> Option<Move> {
        let by_name = if self.swap == Swap::Pieces { "swap-pieces" } else { "swap-sides" };
        if ["swap", by_name].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Some(Self::SWAP.into());
        }
        Some(Step(Square::parse(text, self.board.size())?.index(B::STRIDE) as u16).into())
    }

    fn split_moves(&self, words: &[&str]) -> Vec<String> {
        notation::split_moves(words)
    }

    fn write_position(&self, position: &Position<B>) -> String {
        notation::write(self, position)
    }

    fn read_position(&self, text: &str) -> Result<Position<B>, InputError> {
        notation::read(self, text)
    }

    fn spot(&self, _: &Position<B>, played: Move) -> Option<Square> {
        let step = played.first();
        (step != Self::SWAP).then(|| Square::from_index(step.0.into(), B::STRIDE))
    }

    fn diagram(&self, position: &Position<B>) -> Diagram {
        notation::diagram(self, position)
    }

    fn help(&self) -> &dyn Help<Position<B>> {
        self
    }

    fn encoding(&self) -> Box<dyn Encoding<Position<B>>> {
        Box::new(encoding::Planes::new(self))
    }
}

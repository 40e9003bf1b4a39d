//! Pawns: chess with nothing but pawns, won by reaching the far rank.

mod encoding;
mod help;
mod notation;

use crate::bits::{Bits, Grid};
use crate::spec::Options;
use crate::{
    Diagram, Dice, Encoding, Game, Help, History, InputError, Key, Move, Outcome, Seat, Size,
    Square, Stakes, Step,
};

const ALLOWED: &str = "1 to 8 files and 5 to 8 ranks";

/// Pawns, on bitboards with eight bits a rank. White is the first seat.
///
/// A step is `kind << 6 | target`. The kinds are one step, two steps, and a capture towards the
/// lower and towards the higher file.
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{GameState, Size, State};
///
/// let state = GameState::new(Pawns::new(Size::new(8, 8))?);
/// assert_eq!(state.legal_moves().len(), 16);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pawns {
    size: Size,
    board: u64,
    /// By seat: the rank that wins.
    goals: [u64; 2],
    /// By seat: the rank that a double step passes over.
    passed: [u64; 2],
}

/// A position of [`Pawns`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pawns: [u64; 2],
    /// The square that a double step has just passed over, if a pawn can capture there.
    en_passant: u64,
    mover: Seat,
}

impl Position {
    /// The pawns of a seat.
    #[inline]
    pub fn pawns(&self, seat: Seat) -> u64 {
        self.pawns[seat]
    }

    /// The square on which the mover can capture en passant, as a set: mostly empty.
    #[inline]
    pub fn en_passant(&self) -> u64 {
        self.en_passant
    }
}

/// `squares` moved one rank in the direction of `seat`.
#[inline]
pub fn forward(seat: Seat, squares: u64) -> u64 {
    std::hint::select_unpredictable(seat == Seat::First, squares << 8, squares >> 8)
}

/// The squares that the `pawns` of `seat` attack. It may include squares off the board.
#[inline]
pub fn attacks(seat: Seat, pawns: u64) -> u64 {
    forward(seat, pawns.west() | pawns.east())
}

/// Where a step of `seat` comes from and where it lands.
#[inline]
pub fn ends(seat: Seat, Step(step): Step) -> [u32; 2] {
    const BACK: [[i8; 4]; 2] = [[-8, -16, -7, -9], [8, 16, 9, 7]];
    let to = u32::from(step % 64);
    [to.wrapping_add_signed(BACK[seat][usize::from(step / 64 % 4)].into()), to]
}

impl Pawns {
    /// The game on a board of 1 to 8 files and 5 to 8 ranks.
    pub fn new(size: Size) -> Result<Pawns, InputError> {
        if !(1..=8).contains(&size.width) || !(5..=8).contains(&size.height) {
            return Err(InputError::new(format!("size {size} needs {ALLOWED}")));
        }
        let (board, top) = (u64::board(size), size.height - 1);
        let rank = |y: u32| board & 0xff << (8 * y);
        Ok(Pawns { size, board, goals: [top, 0].map(rank), passed: [2, top - 2].map(rank) })
    }

    /// Reads the option `size`.
    pub fn from_options(options: &mut Options) -> Result<Pawns, InputError> {
        Pawns::new(options.size(Size::new(8, 8), ALLOWED, Size::of_board_text)?)
    }

    /// The files and ranks.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rank that a seat must reach.
    #[inline]
    pub fn goal(&self, seat: Seat) -> u64 {
        self.goals[seat]
    }

    /// The rank from which a seat's pawns may step twice.
    #[inline]
    pub fn home(&self, seat: Seat) -> u64 {
        forward(seat.other(), self.passed[seat])
    }

    /// The squares that the mover can reach, for each kind of step.
    #[inline]
    fn targets(&self, position: &Position) -> [u64; 4] {
        let mover = position.mover;
        let empty = self.board ^ position.pawns[0] ^ position.pawns[1];
        let ahead = forward(mover, position.pawns[mover]);
        let prey = position.pawns[mover.other()] | position.en_passant;
        let double = forward(mover, ahead & empty & self.passed[mover]) & empty;
        [ahead & empty, double, ahead.west() & prey, ahead.east() & prey]
    }
}

impl Game for Pawns {
    type Position = Position;

    fn start(&self) -> Position {
        Position {
            pawns: Seat::BOTH.map(|seat| self.home(seat)),
            en_passant: 0,
            mover: Seat::First,
        }
    }

    #[inline]
    fn mover(&self, position: &Position) -> Seat {
        position.mover
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let [white, black] = Seat::BOTH.map(|seat| position.pawns[seat] & self.goals[seat]);
        if white | black != 0 {
            return Some(Outcome::win_if(white != 0, Seat::First));
        }
        let [single, _, west, east] = self.targets(position);
        (single | west | east == 0).then_some(Outcome::Win(position.mover.other()))
    }

    #[inline]
    fn steps(&self, position: &Position, mut visit: impl FnMut(Step)) {
        for (kind, targets) in (0..).zip(self.targets(position)) {
            targets.members().for_each(|to| visit(Step(kind << 6 | to as u16)));
        }
    }

    #[inline]
    fn play(&self, position: &mut Position, step: Step, _: &mut History) {
        let (mover, opponent) = (position.mover, position.mover.other());
        let [from, to] = ends(mover, step).map(u64::bit);
        position.pawns[mover] ^= from | to;
        position.pawns[opponent] &= !(to | forward(opponent, to & position.en_passant));
        let passed = forward(mover, from) & forward(opponent, to);
        position.en_passant = passed & attacks(opponent, position.pawns[opponent]);
        position.mover = opponent;
    }

    #[inline]
    fn stakes(&self) -> Stakes {
        Stakes::WinOrLoss
    }

    fn step_limit(&self) -> usize {
        256
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        // The en passant square is never on the first rank, which leaves bit 0 for the mover.
        let [white, black] = position.pawns;
        Key::stable(&(white, black, position.en_passant | position.mover as u64))
    }

    #[inline]
    fn step_count(&self, position: &Position) -> u32 {
        self.targets(position).into_iter().map(u64::count).sum()
    }

    #[inline]
    fn has_step(&self, position: &Position, step: Step) -> bool {
        let targets = self.targets(position);
        targets.get(step.index() / 64).is_some_and(|kind| kind.has(u32::from(step.0 % 64)))
    }

    #[inline(always)]
    fn random_step(&self, position: &Position, dice: &mut Dice) -> Step {
        let targets = self.targets(position);
        let mut before = [0; 5];
        (0..4).for_each(|kind| before[kind + 1] = before[kind] + targets[kind].count());
        let drawn = dice.below(before[4]);
        let kind = before[1..4].iter().filter(|&&count| count <= drawn).count();
        Step((kind as u16) << 6 | targets[kind].nth(drawn - before[kind]) as u16)
    }

    #[inline]
    fn write_move(&self, position: &Position, played: Move, text: &mut String) {
        for square in ends(position.mover, played.first()) {
            u64::square(square).write(text);
        }
    }

    fn parse_move(&self, position: &Position, mut text: &str) -> Option<Move> {
        let squares = Square::take_two(&mut text, self.size, &['-', 'x', 'X'])?;
        let wanted = squares.map(|square| square.index(8));
        let mut steps = (0..4).map(|kind| Step(kind << 6 | wanted[1] as u16));
        steps.find(|&step| text.is_empty() && ends(position.mover, step) == wanted).map(Move::from)
    }

    fn write_position(&self, position: &Position) -> String {
        notation::write(self, position)
    }

    fn read_position(&self, text: &str) -> Result<Position, InputError> {
        notation::read(self, text)
    }

    fn spot(&self, position: &Position, played: Move) -> Option<Square> {
        Some(u64::square(ends(position.mover, played.first())[1]))
    }

    fn diagram(&self, position: &Position) -> Diagram {
        notation::diagram(self, position)
    }

    fn help(&self) -> &dyn Help<Position> {
        self
    }

    fn encoding(&self) -> Box<dyn Encoding<Position>> {
        Box::new(encoding::Planes::new(self.size))
    }
}

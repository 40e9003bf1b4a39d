//! Dots-and-Boxes.

mod encoding;
mod help;
mod lattice;
mod notation;

use std::sync::Arc;

pub use lattice::Lattice;

use crate::bits::Bits;
use crate::spec::Options;
use crate::{
    Diagram, Dice, Encoding, Game, Help, History, InputError, Key, Move, Outcome, Seat, Size,
    Square, Stakes, Step, Trace,
};

const ALLOWED: &str = "sides of 1 to 20 boxes and at most 128 lines";

/// Reads and checks the option `size`, which counts boxes.
pub fn lattice_from_options(options: &mut Options) -> Result<Lattice, InputError> {
    checked(Lattice { size: options.size(Size::new(5, 5), ALLOWED, notation::measure)? })
}

fn checked(lattice: Lattice) -> Result<Lattice, InputError> {
    let Size { width, height } = lattice.size;
    match width.min(height) >= 1 && width.max(height) <= 20 && lattice.lines() <= 128 {
        true => Ok(lattice),
        false => Err(InputError::new(format!("size {} needs {ALLOWED}", lattice.size))),
    }
}

/// A box beside a line.
#[derive(Clone, Copy, Debug, Default)]
struct Neighbour<B> {
    sides: B,
    /// The box's bit, or zero beyond the border.
    bit: u64,
}

/// Dots-and-Boxes, on `u64` up to 64 lines (5x5 has 60) and on `u128` beyond. A step is a line's
/// number in the [`Lattice`].
///
/// ```
/// use torneio_rules::dots::{Dots, Lattice};
/// use torneio_rules::{GameState, Seat, Size, State};
///
/// let mut state = GameState::new(Dots::<u64>::new(Lattice { size: Size::new(2, 2) })?);
/// state.play_text("a1-b1 a1-a2 a2-b2 b1-b2")?;
/// // The second player has closed a box, and moves again.
/// assert_eq!((state.score(), state.to_move()), (Some([0, 1]), Some(Seat::Second)));
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dots<B = u64> {
    lattice: Lattice,
    all_lines: B,
    neighbours: Arc<[[Neighbour<B>; 2]; 128]>,
}

/// A position of [`Dots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<B = u64> {
    free: B,
    boxes: [u64; 2],
    mover: Seat,
}

impl<B: Bits> Position<B> {
    /// The lines that have not been drawn.
    #[inline]
    pub fn free(&self) -> B {
        self.free
    }

    /// The boxes that a seat has closed.
    #[inline]
    pub fn boxes(&self, seat: Seat) -> u64 {
        self.boxes[seat]
    }

    /// The mover's boxes less the opponent's.
    #[inline]
    pub fn lead(&self) -> i32 {
        self.boxes[self.mover].count() as i32 - self.boxes[self.mover.other()].count() as i32
    }
}

impl<B: Bits> Dots<B> {
    /// The game on a board whose lines fit in `B`.
    pub fn new(lattice: Lattice) -> Result<Self, InputError> {
        if checked(lattice)?.lines() as usize > 64 * B::WORDS {
            return Err(InputError::new(format!("size {} needs wider storage", lattice.size)));
        }
        let mut neighbours = [[Neighbour::default(); 2]; 128];
        for number in 0..lattice.boxes() {
            let sides = lattice.sides(number);
            for (side, line) in sides.into_iter().enumerate() {
                let neighbour = Neighbour { sides: B::of(sides), bit: 1 << number };
                neighbours[line as usize][side % 2] = neighbour;
            }
        }
        Ok(Dots { lattice, all_lines: B::of(0..lattice.lines()), neighbours: Arc::new(neighbours) })
    }

    /// The numbering of lines and boxes.
    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The sides of the two boxes beside a line. Beyond the border the set is empty.
    #[inline]
    pub fn boxes_beside(&self, line: u32) -> [B; 2] {
        self.neighbours[line as usize % 128].map(|neighbour| neighbour.sides)
    }

    /// The boxes beside `line` that have no side in `free`.
    #[inline]
    fn closed_beside(&self, line: u32, free: B) -> u64 {
        let closed = |Neighbour { sides, bit }: Neighbour<B>| {
            std::hint::select_unpredictable((sides & free).any(), 0, bit)
        };
        let [one, other] = self.neighbours[line as usize % 128];
        closed(one) | closed(other)
    }
}

impl<B: Bits> Game for Dots<B> {
    type Position = Position<B>;

    fn start(&self) -> Position<B> {
        Position { free: self.all_lines, boxes: [0; 2], mover: Seat::First }
    }

    #[inline]
    fn mover(&self, position: &Position<B>) -> Seat {
        position.mover
    }

    #[inline]
    fn outcome(&self, position: &Position<B>) -> Option<Outcome> {
        (!position.free.any()).then(|| Outcome::by_score(position.boxes.map(u64::count)))
    }

    #[inline]
    fn steps(&self, position: &Position<B>, mut visit: impl FnMut(Step)) {
        position.free.members().for_each(|line| visit(Step(line as u16)));
    }

    #[inline]
    fn play(&self, position: &mut Position<B>, Step(line): Step, _: &mut History) {
        position.free ^= B::bit(line.into());
        let (closed, mover) = (self.closed_beside(line.into(), position.free), position.mover);
        position.boxes[mover] |= closed;
        position.mover = std::hint::select_unpredictable(closed == 0, mover.other(), mover);
    }

    #[inline]
    fn stakes(&self) -> Stakes {
        Stakes::Margin(self.lattice.boxes() as u8)
    }

    fn step_limit(&self) -> usize {
        self.lattice.lines() as usize
    }

    #[inline]
    fn score(&self, position: &Position<B>) -> Option<[u32; 2]> {
        Some(position.boxes.map(u64::count))
    }

    /// Who owns which box does not matter, only how many.
    #[inline]
    fn key(&self, position: &Position<B>) -> Key {
        Key::stable(&(
            position.free,
            u64::from(position.boxes[0].count()) * 2 + position.mover as u64,
        ))
    }

    #[inline]
    fn step_count(&self, position: &Position<B>) -> u32 {
        position.free.count()
    }

    #[inline]
    fn has_step(&self, position: &Position<B>, step: Step) -> bool {
        step.index() < 64 * B::WORDS && position.free.has(step.0.into())
    }

    #[inline]
    fn random_step(&self, position: &Position<B>, dice: &mut Dice) -> Step {
        Step(position.free.pick(dice) as u16)
    }

    /// The number of moves left is known, and nothing in the loop branches on the board.
    #[inline(always)]
    fn rollout(
        &self,
        position: Position<B>,
        _: &mut History,
        dice: &mut Dice,
        mut trace: Option<&mut Trace>,
    ) -> Outcome {
        let (mut free, mut second_boxes) = (position.free, position.boxes[Seat::Second]);
        // All ones while the second seat is to move.
        let mut second_moves = (position.mover as u64).wrapping_neg();
        for left in (1..free.count() + 1).rev() {
            let line = free.nth(dice.below(left));
            if let Some(trace) = &mut trace {
                trace.mark(Seat::BOTH[second_moves as usize & 1], Step(line as u16));
            }
            free ^= B::bit(line);
            let closed = self.closed_beside(line, free);
            second_boxes |= closed & second_moves;
            second_moves ^= u64::from(closed == 0).wrapping_neg();
        }
        Outcome::by_score([self.lattice.boxes() - second_boxes.count(), second_boxes.count()])
    }

    #[inline]
    fn write_move(&self, _: &Position<B>, played: Move, text: &mut String) {
        let [from, to] = self.lattice.ends(played.first().0.into());
        from.write(text);
        text.push('-');
        to.write(text);
    }

    fn parse_move(&self, _: &Position<B>, mut text: &str) -> Option<Move> {
        let dots = Square::take_two(&mut text, self.lattice.dots(), &['-'])?;
        self.lattice.line(dots).filter(|_| text.is_empty()).map(|line| Step(line as u16).into())
    }

    fn write_position(&self, position: &Position<B>) -> String {
        notation::write(self.lattice, position)
    }

    fn read_position(&self, text: &str) -> Result<Position<B>, InputError> {
        notation::read(self.lattice, text)
    }

    fn spot(&self, _: &Position<B>, played: Move) -> Option<Square> {
        Some(self.lattice.line_cell(played.first().0.into()))
    }

    fn diagram(&self, position: &Position<B>) -> Diagram {
        notation::diagram(self.lattice, position)
    }

    fn help(&self) -> &dyn Help<Position<B>> {
        self
    }

    fn encoding(&self) -> Box<dyn Encoding<Position<B>>> {
        Box::new(encoding::Planes::new(self.lattice))
    }
}

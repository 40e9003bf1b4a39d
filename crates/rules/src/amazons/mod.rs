//! The game of the Amazons.

mod encoding;
mod help;
mod notation;

use crate::bits::Grid;
use crate::spec::Options;
use crate::{
    Diagram, Dice, Encoding, Game, Help, History, InputError, Key, Move, Outcome, Seat, Size,
    Square, Stakes, Step, Trace,
};

/// Reads the option `size`.
pub fn size_from_options(options: &mut Options) -> Result<Size, InputError> {
    options.size(Size::new(8, 8), "sides of 4 to 10", Size::of_board_text)
}

/// Amazons, on `u64` up to 8x8 and on `u128` up to 10x10. White is the first seat.
///
/// A move is two steps, [`slide`] and [`arrow`], which turns the 1,232 opening moves of 8x8 into
/// 60 and about 20.
///
/// ```
/// use torneio_rules::amazons::Amazons;
/// use torneio_rules::{GameState, Size, State};
///
/// let state = GameState::new(Amazons::<u128>::new(Size::new(10, 10))?);
/// assert_eq!(state.legal_moves().len(), 2176);
/// assert_eq!(state.read_move("d1-d7(g7)")?.steps().len(), 2);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Amazons<B = u64> {
    size: Size,
    board: B,
}

/// The step of an amazon: `from << 7 | to`.
#[inline]
pub fn slide(from: u32, to: u32) -> Step {
    Step((from << 7 | to) as u16)
}

/// The step of an arrow, written as a slide from its square to itself.
#[inline]
pub fn arrow(target: u32) -> Step {
    slide(target, target)
}

/// Where a step comes from and where it lands.
#[inline]
pub fn ends(step: Step) -> [u32; 2] {
    [u32::from(step.0 >> 7), u32::from(step.0 & 127)]
}

/// A position of [`Amazons`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<B = u64> {
    amazons: [B; 2],
    empty: B,
    mover: Seat,
    /// The square of the amazon that has slid and must shoot.
    archer: Option<u8>,
}

impl<B: Grid> Position<B> {
    /// A position between moves. The three sets must lie on the board and not overlap; the
    /// other squares are blocked.
    #[inline]
    pub fn new(amazons: [B; 2], empty: B, mover: Seat) -> Self {
        Position { amazons, empty, mover, archer: None }
    }

    /// The amazons of a seat.
    #[inline]
    pub fn amazons(&self, seat: Seat) -> B {
        self.amazons[seat]
    }

    /// The squares with neither an amazon nor a block.
    #[inline]
    pub fn empty(&self) -> B {
        self.empty
    }

    /// In the middle of a move, the square of the amazon that must shoot.
    #[inline]
    pub fn archer(&self) -> Option<u32> {
        self.archer.map(u32::from)
    }
}

impl<B: Grid> Amazons<B> {
    /// The game on a board with sides from 4 to [`Grid::MAX_SIDE`].
    pub fn new(size: Size) -> Result<Self, InputError> {
        if size.width.min(size.height) < 4 || size.width.max(size.height) > B::MAX_SIDE {
            let longest = if size.width.min(size.height) < 4 { 10 } else { B::MAX_SIDE };
            return Err(InputError::new(format!("size {size} needs sides of 4 to {longest}")));
        }
        Ok(Amazons { size, board: B::board(size) })
    }

    /// The files and ranks.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }
}

impl<B: Grid> Game for Amazons<B> {
    type Position = Position<B>;

    const MULTI_STEP: bool = true;

    fn start(&self) -> Position<B> {
        let (right, top) = (self.size.width - 1, self.size.height - 1);
        let k = right.min(top) / 3;
        let white = [(k, 0), (right - k, 0), (0, k), (right, k)];
        let amazons = [white, white.map(|(x, y)| (x, top - y))]
            .map(|squares| B::of(squares.map(|(x, y)| Square { x, y }.index(B::STRIDE))));
        Position::new(amazons, self.board ^ amazons[0] ^ amazons[1], Seat::First)
    }

    #[inline]
    fn mover(&self, position: &Position<B>) -> Seat {
        position.mover
    }

    /// An amazon that can slide can also shoot, at the square that she left.
    #[inline]
    fn outcome(&self, position: &Position<B>) -> Option<Outcome> {
        let can_move = (position.amazons[position.mover].dilated() & position.empty).any();
        (!can_move).then_some(Outcome::Win(position.mover.other()))
    }

    #[inline]
    fn steps(&self, position: &Position<B>, mut visit: impl FnMut(Step)) {
        let reach = |from| B::queen_reach(from, position.empty).members();
        match position.archer() {
            Some(archer) => reach(archer).for_each(|target| visit(arrow(target))),
            None => position.amazons[position.mover]
                .members()
                .for_each(|from| reach(from).for_each(|to| visit(slide(from, to)))),
        }
    }

    #[inline]
    fn play(&self, position: &mut Position<B>, step: Step, _: &mut History) {
        let [from, to] = ends(step);
        if position.archer.take().is_some() {
            position.empty ^= B::bit(to);
            position.mover = position.mover.other();
        } else {
            let path = B::bit(from) | B::bit(to);
            position.amazons[position.mover] ^= path;
            position.empty ^= path;
            position.archer = Some(to as u8);
        }
    }

    #[inline]
    fn stakes(&self) -> Stakes {
        Stakes::WinOrLoss
    }

    fn step_limit(&self) -> usize {
        (self.size.height * B::STRIDE) as usize * 128
    }

    #[inline]
    fn mid_move(&self, position: &Position<B>) -> bool {
        position.archer.is_some()
    }

    #[inline]
    fn key(&self, position: &Position<B>) -> Key {
        let turn = u64::from(position.archer.unwrap_or(u8::MAX)) * 2 + position.mover as u64;
        Key::stable(&(position.amazons[0], position.amazons[1], position.empty, turn))
    }

    #[inline]
    fn step_count(&self, position: &Position<B>) -> u32 {
        let actors = position.archer().map_or(position.amazons[position.mover], B::bit);
        actors.members().map(|from| B::queen_reach(from, position.empty).count()).sum()
    }

    #[inline]
    fn has_step(&self, position: &Position<B>, step: Step) -> bool {
        let [from, to] = ends(step);
        from.max(to) < self.size.height * B::STRIDE
            && match position.archer() {
                Some(archer) => from == to && B::queen_reach(archer, position.empty).has(to),
                None => {
                    position.amazons[position.mover].has(from)
                        && B::queen_reach(from, position.empty).has(to)
                }
            }
    }

    /// Counts each slide's arrows, and lists none.
    fn random_move(&self, position: &Position<B>, dice: &mut Dice) -> Move {
        let arrows = |slide: Step| {
            let [from, to] = ends(slide);
            B::queen_reach(to, position.empty | B::bit(from))
        };
        let (mut slides, mut moves) = (Vec::with_capacity(128), 0);
        self.steps(position, |slide| {
            slides.push((moves, slide));
            moves += arrows(slide).count();
        });
        let drawn = dice.below(moves);
        let (before, slide) = slides[slides.partition_point(|&(before, _)| before <= drawn) - 1];
        Move::from(slide).then(arrow(arrows(slide).nth(drawn - before)))
    }

    #[inline]
    fn random_step(&self, position: &Position<B>, dice: &mut Dice) -> Step {
        if let Some(archer) = position.archer() {
            return arrow(B::queen_reach(archer, position.empty).pick(dice));
        }
        // Each amazon in turn takes over the choice with her share of the squares seen so far.
        let (mut seen, mut chosen) = (0, (0, B::EMPTY));
        for from in position.amazons[position.mover].members() {
            let reach = B::queen_reach(from, position.empty);
            seen += reach.count();
            let takes_over = dice.below(seen) < reach.count();
            chosen = std::hint::select_unpredictable(takes_over, (from, reach), chosen);
        }
        slide(chosen.0, chosen.1.pick(dice))
    }

    /// Draws an amazon that can move, her square, and the arrow, each uniformly. That is not
    /// uniform over whole moves, which would cost several times as much.
    #[inline]
    fn rollout_step(&self, position: &Position<B>, dice: &mut Dice) -> Step {
        if position.archer.is_some() {
            return self.random_step(position, dice);
        }
        let from = (position.amazons[position.mover] & position.empty.dilated()).pick(dice);
        slide(from, B::queen_reach(from, position.empty).pick(dice))
    }

    #[inline(always)]
    fn rollout(
        &self,
        mut position: Position<B>,
        history: &mut History,
        dice: &mut Dice,
        mut trace: Option<&mut Trace>,
    ) -> Outcome {
        if position.archer.is_some() {
            let step = self.random_step(&position, dice);
            if let Some(trace) = &mut trace {
                trace.mark(position.mover, step);
            }
            self.play(&mut position, step, history);
        }
        let Position { amazons, mut empty, mut mover, .. } = position;
        let (mut own, mut other) = (amazons[mover], amazons[mover.other()]);
        loop {
            let mobile = own & empty.dilated();
            if !mobile.any() {
                return Outcome::Win(mover.other());
            }
            let from = mobile.pick(dice);
            let to = B::queen_reach(from, empty).pick(dice);
            let path = B::bit(from) | B::bit(to);
            let target = B::queen_reach(to, empty ^ path).pick(dice);
            empty ^= path ^ B::bit(target);
            if let Some(trace) = &mut trace {
                trace.mark(mover, slide(from, to));
                trace.mark(mover, arrow(target));
            }
            (own, other, mover) = (other, own ^ path, mover.other());
        }
    }

    #[inline]
    fn write_move(&self, _: &Position<B>, played: Move, text: &mut String) {
        notation::write_move::<B>(played, text);
    }

    fn parse_move(&self, _: &Position<B>, text: &str) -> Option<Move> {
        notation::parse_move(self, text)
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

    /// Where the amazon lands.
    fn spot(&self, _: &Position<B>, played: Move) -> Option<Square> {
        Some(B::square(ends(played.first())[1]))
    }

    fn diagram(&self, position: &Position<B>) -> Diagram {
        notation::diagram(self, position)
    }

    fn help(&self) -> &dyn Help<Position<B>> {
        self
    }

    fn encoding(&self) -> Box<dyn Encoding<Position<B>>> {
        Box::new(encoding::Planes::new::<B>(self.size))
    }
}

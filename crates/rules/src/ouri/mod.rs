//! Ouri, and its relative Abapa (international Oware).

mod encoding;
mod help;
mod houses;
mod notation;

pub use houses::{Houses, Rules, SEEDS, seeds_in, total};

use crate::bits::Bits;
use crate::spec::Options;
use crate::{
    Diagram, Dice, Encoding, Game, Help, History, InputError, Key, Move, Outcome, Seat, Square,
    Step, Trace,
};

/// A store that holds this many has won.
pub const MAJORITY: u32 = SEEDS / 2 + 1;

/// Who gets the seeds on the board when a position repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cycle {
    /// Each player gets his own row.
    Own,
    /// Each player gets half, rounded down.
    Split,
}

/// Ouri. South is the first seat. A step is a house of the mover's row, from 0 to 5.
///
/// ```
/// use torneio_rules::ouri::{Cycle, Ouri, Rules};
/// use torneio_rules::{GameState, State};
///
/// let mut state = GameState::new(Ouri { rules: Rules::Cnjm, cycle: Cycle::Own });
/// state.play_text("D")?;
/// assert_eq!(state.position_text(), "4-4-4-0-5-5-5-5-4-4-4-4-0-0-N");
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ouri {
    /// The rule book.
    pub rules: Rules,
    /// How a repetition ends the game.
    pub cycle: Cycle,
}

/// A position of [`Ouri`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    houses: Houses,
    /// The entries of the history since the last capture. No earlier position can recur.
    past_start: u32,
    past_end: u32,
    /// The houses played since the last capture: South's in bits 0 to 5, North's in 6 to 11.
    /// A house that is played feeds the next, which must be played too before its count can
    /// return; so no position recurs until all twelve have been.
    played: u16,
    stores: [u8; 2],
    mover: Seat,
    end: Option<End>,
}

/// The rule that has ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum End {
    Majority,
    Repetition,
    NoMove,
}

const ALL_PLAYED: u16 = 0xfff;

impl Position {
    /// The houses as the mover sees them.
    #[inline]
    pub fn houses(&self) -> Houses {
        self.houses
    }

    /// The seeds in a seat's store.
    #[inline]
    pub fn store(&self, seat: Seat) -> u32 {
        self.stores[seat].into()
    }

    /// Whether no earlier position can recur: at the start, or just after a capture.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.past_start == self.past_end
    }

    /// The positions that can still recur, oldest first: each as its mover's row and the other.
    #[inline]
    pub fn past<'a>(&self, history: &'a History) -> &'a [[u64; 2]] {
        history.between(self.past_start, self.past_end)
    }

    fn collect_own_rows(&mut self) {
        self.stores[self.mover] += total(self.houses.own) as u8;
        self.stores[self.mover.other()] += total(self.houses.other) as u8;
        self.houses = Houses { own: 0, other: 0 };
    }

    /// An odd seed stays in the first occupied house, counting from South's first.
    fn split_seeds(&mut self) {
        let seeds = total(self.houses.own + self.houses.other);
        self.stores = self.stores.map(|store| store + (seeds / 2) as u8);
        let mut counts = notation::from_south(self.houses, self.mover).counts();
        let first = counts.iter().position(|&count| count > 0).unwrap_or(0);
        counts = [0; 12];
        counts[first] = (seeds % 2) as u8;
        self.houses = notation::from_south(Houses::from_counts(counts), self.mover);
    }
}

/// Whether `houses` occurred in `past`, with the same mover. Between captures the mover
/// alternates, and a cycle has at least twelve moves.
#[inline]
fn recurs(houses: Houses, past: &[[u64; 2]]) -> bool {
    past.iter().rev().skip(11).step_by(2).any(|&entry| entry == [houses.own, houses.other])
}

impl Ouri {
    /// Reads the options `rules` and `cycle`.
    pub fn from_options(options: &mut Options) -> Result<Ouri, InputError> {
        let rules = [("cnjm", Rules::Cnjm), ("abapa", Rules::Abapa)];
        let cycles = [("own", Cycle::Own), ("split", Cycle::Split)];
        Ok(Ouri {
            rules: options.choice("rules", &rules, "The championship's Ouri, or Oware")?,
            cycle: options.choice("cycle", &cycles, "Who gets the seeds at a repetition")?,
        })
    }

    /// A position with no history. The houses and stores must hold [`SEEDS`] together.
    pub fn position(&self, houses: Houses, stores: [u8; 2], mover: Seat) -> Position {
        let mut position =
            Position { houses, past_start: 0, past_end: 0, played: 0, stores, mover, end: None };
        self.end_if_due(&mut position, false);
        position
    }

    #[inline(always)]
    fn end_if_due(&self, position: &mut Position, repeated: bool) {
        let won = u32::from(position.stores[0].max(position.stores[1])) >= MAJORITY;
        let Houses { own, other } = position.houses;
        // With seeds in both rows there is a move, which spares most positions the closer look.
        let is_stuck = || (own == 0 || other == 0) && position.houses.playable(self.rules) == 0;
        if won || repeated || is_stuck() {
            *position = self.ended(*position, won, repeated);
        }
    }

    #[cold]
    fn ended(&self, mut position: Position, won: bool, repeated: bool) -> Position {
        match (won, repeated, self.cycle) {
            (true, ..) => {}
            (_, true, Cycle::Split) => position.split_seeds(),
            _ => position.collect_own_rows(),
        }
        let end = if won {
            End::Majority
        } else if repeated {
            End::Repetition
        } else {
            End::NoMove
        };
        Position { end: Some(end), ..position }
    }
}

impl Game for Ouri {
    type Position = Position;

    fn start(&self) -> Position {
        self.position(Houses::from_counts([4; 12]), [0; 2], Seat::First)
    }

    #[inline]
    fn mover(&self, position: &Position) -> Seat {
        position.mover
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        position.end.map(|_| Outcome::by_score(position.stores.map(u32::from)))
    }

    #[inline]
    fn steps(&self, position: &Position, mut visit: impl FnMut(Step)) {
        position
            .houses
            .playable(self.rules)
            .members()
            .for_each(|flag| visit(Step(flag as u16 / 8)));
    }

    #[inline(always)]
    fn play(&self, position: &mut Position, Step(house): Step, history: &mut History) {
        let (before, mover) = (position.houses, position.mover);
        let (after, captured) = before.sow(house.into(), self.rules);
        (position.houses, position.mover) = (after.turned(), mover.other());
        let mut repeated = false;
        if captured > 0 {
            position.stores[mover] += captured as u8;
            (position.past_start, position.played) = (position.past_end, 0);
            if after.other == 0 {
                (position.houses, position.mover) = (after, mover);
            }
        } else {
            history.push_after(position.past_end, [before.own, before.other]);
            position.past_end += 1;
            position.played |= 1 << (house + 6 * mover as u16);
            repeated = position.played == ALL_PLAYED
                && recurs(position.houses, history.between(position.past_start, position.past_end));
        }
        self.end_if_due(position, repeated);
    }

    fn step_limit(&self) -> usize {
        6
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<[u32; 2]> {
        Some(position.stores.map(u32::from))
    }

    #[inline]
    fn key(&self, position: &Position) -> Key {
        let [south, north] = position.stores.map(u64::from);
        let flags = position.mover as u64 * 2 + u64::from(position.end.is_some());
        let Houses { own, other } = position.houses;
        Key::stable(&(own | south << 48 | flags << 56, other | north << 48))
    }

    /// A sum over the positions since the last capture: their order does not matter.
    #[inline]
    fn history_key(&self, position: &Position, history: &History) -> Key {
        let past = history.between(position.past_start, position.past_end).iter().rev();
        let keys =
            (0u64..).zip(past).map(|(age, &[own, other])| Key::stable(&(own | age << 63, other)));
        Key(keys.fold(0, |sum, key| sum.wrapping_add(key.0)))
    }

    #[inline]
    fn step_count(&self, position: &Position) -> u32 {
        position.houses.playable(self.rules).count()
    }

    #[inline]
    fn has_step(&self, position: &Position, Step(house): Step) -> bool {
        house < 6 && position.houses.playable(self.rules).has(8 * u32::from(house) + 7)
    }

    #[inline]
    fn random_step(&self, position: &Position, dice: &mut Dice) -> Step {
        Step(position.houses.playable(self.rules).pick(dice) as u16 / 8)
    }

    /// The same moves as `play` makes, with the position held in registers.
    #[inline(always)]
    fn rollout(
        &self,
        position: Position,
        history: &mut History,
        dice: &mut Dice,
        mut trace: Option<&mut Trace>,
    ) -> Outcome {
        if let Some(outcome) = self.outcome(&position) {
            return outcome;
        }
        let Position { mut houses, mut past_start, mut past_end, mut mover, .. } = position;
        let (mut played, mut stores) = (position.played, position.stores.map(u32::from));
        loop {
            let playable = houses.playable(self.rules);
            if playable == 0 {
                stores[mover] += total(houses.own);
                stores[mover.other()] += total(houses.other);
                break;
            }
            let house = playable.pick(dice) / 8;
            if let Some(trace) = &mut trace {
                trace.mark(mover, Step(house as u16));
            }
            let (after, captured) = houses.sow(house, self.rules);
            if captured > 0 {
                stores[mover] += captured;
                if stores[mover] >= MAJORITY {
                    break;
                }
                (houses, past_start, played) = (after, past_end, 0);
                if after.other != 0 {
                    (houses, mover) = (after.turned(), mover.other());
                }
                continue;
            }
            history.push_after(past_end, [houses.own, houses.other]);
            played |= 1 << (house + 6 * mover as u32);
            (houses, mover, past_end) = (after.turned(), mover.other(), past_end + 1);
            if played == ALL_PLAYED && recurs(houses, history.between(past_start, past_end)) {
                if self.cycle == Cycle::Own {
                    stores[mover] += total(houses.own);
                    stores[mover.other()] += total(houses.other);
                }
                break;
            }
        }
        Outcome::by_score(stores)
    }

    #[inline]
    fn write_move(&self, position: &Position, played: Move, text: &mut String) {
        text.push(char::from([b'A', b'a'][position.mover] + played.first().0 as u8));
    }

    fn parse_move(&self, _: &Position, text: &str) -> Option<Move> {
        let house =
            text.bytes().next().filter(|_| notation::move_length(text) == Some(text.len()))?;
        Some(Step((house.to_ascii_lowercase() - b'a').into()).into())
    }

    fn split_moves(&self, words: &[&str]) -> Vec<String> {
        notation::split_moves(words)
    }

    fn write_position(&self, position: &Position) -> String {
        notation::write(position)
    }

    fn read_position(&self, text: &str) -> Result<Position, InputError> {
        notation::read(self, text)
    }

    fn spot(&self, position: &Position, played: Move) -> Option<Square> {
        let house = u32::from(played.first().0);
        Some([Square { x: 1 + house, y: 0 }, Square { x: 6 - house, y: 1 }][position.mover])
    }

    fn diagram(&self, position: &Position) -> Diagram {
        notation::diagram(position)
    }

    fn help(&self) -> &dyn Help<Position> {
        self
    }

    fn encoding(&self) -> Box<dyn Encoding<Position>> {
        Box::new(encoding::Planes)
    }
}

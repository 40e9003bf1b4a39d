//! Which games a tournament has, in which order, and their numbers.

use crate::output::grouped;
use crate::rules::InputError;

const MAX_GAME_SPECS: usize = 400;
const MAX_AGENTS: usize = 400;
/// The most pairs for each pairing and game.
pub(crate) const MAX_PAIRS: u64 = 10_000_000;
/// The ratings need about 100 bytes for each game played.
const MAX_GAMES: u64 = 20_000_000;

/// The pairings that each game has numbers for.
const PAIRING_SLOTS: u64 = 100_000;
const _: () = assert!(MAX_AGENTS * (MAX_AGENTS - 1) / 2 <= PAIRING_SLOTS as usize);
// A spreadsheet keeps 15 digits of an id.
const _: () = assert!(2 * MAX_GAME_SPECS as u64 * PAIRING_SLOTS * MAX_PAIRS < 10u64.pow(15));

/// One game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// Its place in the schedule.
    pub index: u64,
    pub game: usize,
    /// Counted from 1 in each game, and shared by all pairings.
    pub opening: u64,
    /// The agents, by seat.
    pub seats: [usize; 2],
}

impl Fixture {
    /// The number that the two games of a pair share: in decimal, the game, five digits of pairing
    /// and seven of opening. It does not depend on how many games, agents or pairs there are, so
    /// it stays valid when more are added after them.
    pub fn pair(&self) -> u64 {
        (self.game as u64 * PAIRING_SLOTS + pairing_number(self.seats)) * MAX_PAIRS + self.opening
    }

    /// The game's own number. Pair n has games 2n − 1 and 2n.
    pub fn id(&self) -> u64 {
        2 * self.pair() - u64::from(self.seats[0] < self.seats[1])
    }
}

/// Numbers the pairings so that those of a new agent come after all the old ones.
fn pairing_number([a, b]: [usize; 2]) -> u64 {
    let (earlier, later) = (a.min(b) as u64, a.max(b) as u64);
    later * (later - 1) / 2 + earlier
}

/// All the fixtures: opening by opening, and within each every game and pairing, so that any
/// beginning of the schedule ranks everyone.
pub(crate) struct Schedule {
    games: u64,
    /// Sorted by [`pairing_number`], each with its earlier agent first.
    pairings: Vec<[usize; 2]>,
    pairs: u64,
}

impl Schedule {
    /// Every agent against every other.
    pub fn round_robin(games: usize, agents: usize, pairs: u64) -> Result<Schedule, InputError> {
        within("game specs", games as u64, MAX_GAME_SPECS as u64)?;
        within("agents", agents as u64, MAX_AGENTS as u64)?;
        within("pairs", pairs, MAX_PAIRS)?;
        let pairings = (0..agents).flat_map(|later| (0..later).map(move |one| [one, later]));
        let schedule = Schedule { games: games as u64, pairings: pairings.collect(), pairs };
        within("games to play", schedule.len(), MAX_GAMES)?;
        Ok(schedule)
    }

    /// The pairs for each pairing and game.
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// The number of fixtures.
    pub fn len(&self) -> u64 {
        2 * self.pairings.len() as u64 * self.games * self.pairs
    }

    /// The fixture at this place, if the schedule is that long.
    pub fn get(&self, index: u64) -> Option<Fixture> {
        (index < self.len()).then(|| {
            let (pair, side) = split(index, 2);
            let (round, pairing) = split(pair, self.pairings.len() as u64);
            let (opening, game) = split(round, self.games);
            let mut seats = self.pairings[pairing as usize];
            seats.rotate_left(side as usize);
            Fixture { index, game: game as usize, opening: opening + 1, seats }
        })
    }

    /// The fixture whose [`Fixture::id`] this is, if the schedule has it.
    pub fn find(&self, id: u64) -> Option<Fixture> {
        let (pair, side) = split(id.checked_sub(1)?, 2);
        let (slot, opening) = split(pair, MAX_PAIRS);
        let (game, number) = split(slot, PAIRING_SLOTS);
        let pairing = self.pairings.binary_search_by_key(&number, |&p| pairing_number(p)).ok()?;
        let round = (game < self.games).then_some(opening * self.games + game)?;
        self.get(2 * (round * self.pairings.len() as u64 + pairing as u64) + side)
    }
}

fn split(number: u64, radix: u64) -> (u64, u64) {
    (number / radix, number % radix)
}

fn within(what: &str, count: u64, limit: u64) -> Result<(), InputError> {
    if count <= limit {
        return Ok(());
    }
    let (count, limit) = (grouped(count), grouped(limit));
    Err(InputError::new(format!("the experiment has {count} {what}; the limit is {limit}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixtures(schedule: &Schedule) -> impl Iterator<Item = Fixture> {
        (0..).map_while(|index| schedule.get(index))
    }

    #[test]
    fn ids_keep_their_meaning_in_a_larger_schedule() {
        let small = Schedule::round_robin(2, 3, 4).unwrap();
        let large = Schedule::round_robin(3, 5, 7).unwrap();
        for old in fixtures(&small) {
            assert_eq!(small.find(old.id()), Some(old));
            let new = large.find(old.id()).unwrap();
            assert_eq!(Fixture { index: old.index, ..new }, old);
        }
        let shared = fixtures(&large).filter(|fixture| small.find(fixture.id()).is_some());
        assert_eq!(shared.count() as u64, small.len());
    }

    #[test]
    fn every_pairing_plays_an_opening_before_any_plays_the_next() {
        let schedule = Schedule::round_robin(2, 4, 3).unwrap();
        assert!(fixtures(&schedule).map(|fixture| fixture.opening).is_sorted());
    }
}

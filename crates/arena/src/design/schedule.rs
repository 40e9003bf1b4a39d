//! Which games a tournament has, in which order, and their numbers.

use torneio_board::wording::grouped;

use super::{Design, Shard};
use torneio_rules::InputError;

const MAX_GAME_SPECS: usize = 400;
const MAX_AGENTS: usize = 400;
/// The most pairs for each pairing and game.
pub(crate) const MAX_PAIRS: u64 = 10_000_000;
/// The most games in a run. Their ratings take 2 GB.
pub(crate) const MAX_GAMES: u64 = 20_000_000;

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
///
/// Its places form a full grid. Those that belong to another shard, or lie past the pairs of a
/// game that has fewer than others, hold no fixture.
pub(crate) struct Schedule {
    design: Design,
    games: u64,
    /// Sorted by [`pairing_number`], each with its earlier agent first.
    pairings: Vec<[usize; 2]>,
    places: u64,
}

impl Schedule {
    /// Refuses too many games or agents, before any is loaded.
    pub fn check_counts(games: usize, agents: usize) -> Result<(), InputError> {
        within("game specs", games as u64, MAX_GAME_SPECS as u64)?;
        within("agents", agents as u64, MAX_AGENTS as u64)
    }

    /// Checks the design's size and, since it may come from a file, its shape.
    pub fn new(design: Design) -> Result<Schedule, InputError> {
        let (games, agents) = (design.games.len(), design.agents.len());
        Schedule::check_counts(games, agents)?;
        let pairs = design.games.iter().map(|game| game.pairs).max().unwrap_or(0);
        within("pairs", pairs, MAX_PAIRS)?;
        let challenges: Vec<bool> = (0..agents).map(|agent| design.challenges(agent)).collect();
        let pairings = (0..agents).flat_map(|later| (0..later).map(move |one| [one, later]));
        let pairings: Vec<_> = pairings.filter(|&[a, b]| challenges[a] || challenges[b]).collect();
        let places = 2 * pairings.len() as u64 * games as u64 * pairs;
        within("games to play", places, MAX_GAMES)?;
        let is_sound = places > 0
            && design.games.iter().all(|game| game.specs.len() == agents)
            && design.shard.is_none_or(Shard::is_valid)
            && design.sprt.is_none_or(|test| (games, agents) == (1, 2) && test.checked().is_ok());
        match is_sound {
            true => Ok(Schedule { design, games: games as u64, pairings, places }),
            false => Err(InputError::new("the experiment's record is damaged")),
        }
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The pairings in each game.
    pub fn pairings(&self) -> usize {
        self.pairings.len()
    }

    /// A number above every [`Fixture::index`].
    pub fn places(&self) -> u64 {
        self.places
    }

    /// The number of fixtures.
    pub fn len(&self) -> u64 {
        let Shard(number, of) = self.design.shard.unwrap_or(Shard(1, 1));
        let openings: u64 =
            self.design.games.iter().map(|game| (game.pairs + of - number) / of).sum();
        2 * self.pairings.len() as u64 * openings
    }

    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        (0..self.places).filter_map(|index| self.get(index))
    }

    /// The fixture at this place, if there is one.
    pub fn get(&self, index: u64) -> Option<Fixture> {
        let (pair, side) = split(index, 2);
        let (round, pairing) = split(pair, self.pairings.len() as u64);
        let (opening, game) = split(round, self.games);
        let mut seats = self.pairings[pairing as usize];
        seats.rotate_left(side as usize);
        let is_own = self.design.shard.is_none_or(|Shard(number, of)| opening % of + 1 == number);
        (is_own && opening < self.design.games[game as usize].pairs).then_some(Fixture {
            index,
            game: game as usize,
            opening: opening + 1,
            seats,
        })
    }

    /// The fixture of this game, opening and agents by seat, if the schedule has it.
    pub fn named(&self, game: &str, opening: u64, agents: [&str; 2]) -> Option<Fixture> {
        let [first, second] = agents.map(|name| self.design.agent(name));
        let (game, seats) = (self.design.game(game)?, [first?, second?]);
        let has_number = seats[0] != seats[1] && (1..=MAX_PAIRS).contains(&opening);
        self.find(has_number.then(|| Fixture { index: 0, game, opening, seats }.id())?)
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

    fn round_robin(games: usize, agents: usize, pairs: u64) -> Schedule {
        let label = serde_json::json!({"name": "", "family": "", "swept": {}});
        let game = serde_json::json!({
            "name": "", "family": "", "swept": {}, "spec": "", "pairs": pairs,
            "openings": {"plies": 0}, "specs": vec![""; agents],
        });
        let (games, agents) = (vec![game; games], vec![label; agents]);
        let design =
            serde_json::json!({"seed": 0, "gauntlet": [], "games": games, "agents": agents});
        Schedule::new(serde_json::from_value(design).unwrap()).unwrap()
    }

    #[test]
    fn ids_keep_their_meaning_in_a_larger_schedule() {
        let small = round_robin(2, 3, 4);
        let large = round_robin(3, 5, 7);
        for old in small.fixtures() {
            assert_eq!(small.find(old.id()), Some(old));
            let new = large.find(old.id()).unwrap();
            assert_eq!(Fixture { index: old.index, ..new }, old);
        }
        let shared = large.fixtures().filter(|fixture| small.find(fixture.id()).is_some());
        assert_eq!(shared.count() as u64, small.len());
    }

    #[test]
    fn every_pairing_plays_an_opening_before_any_plays_the_next() {
        let schedule = round_robin(2, 4, 3);
        assert!(schedule.fixtures().map(|fixture| fixture.opening).is_sorted());
    }
}

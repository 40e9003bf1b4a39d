//! Counts the games and sorts them into independent units.
//!
//! Agents are renumbered by name and games are put in a canonical order, so every later sum adds
//! the same numbers in the same order, however the results arrived.

use super::results::{Results, Row, Score, UnitKind};
use super::{MOST_AGENTS, RatingError};

/// Wins, draws and losses.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Record {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// Adds the games of `other`, which is told from the opponent's side.
    fn add_reversed(&mut self, other: Self) {
        self.add(Self { wins: other.losses, draws: other.draws, losses: other.wins });
    }

    fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

/// The games of two agents in given seats, told from the first seat's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub first: usize,
    pub second: usize,
    pub record: Record,
    /// The sum, over the games, of how often each one's pair was played: `m` copies of a game have
    /// `m²` times its variance.
    pub copies: f64,
    /// The number of games, when all of a pairing's games in one unit together weigh 1.
    pub weight: f64,
    /// The points under the same weights.
    pub weighted_points: f64,
}

/// The games of two agents.
#[derive(Default)]
pub(super) struct Meeting {
    /// The agent earlier by name has the first seat in `cells[0]`. One of the cells may be empty.
    pub cells: [Cell; 2],
    pub units: usize,
    /// Different games, those with unknown moves included.
    pub distinct: u64,
    /// Complete pairs: two games with the seats exchanged.
    pub pairs: u64,
    /// Pairs in which the same seat won both games.
    pub pairs_won_by_seat: u64,
    pub pairs_drawn_twice: u64,
}

impl Meeting {
    pub fn agents(&self) -> (usize, usize) {
        (self.cells[0].first, self.cells[0].second)
    }

    /// The record of `agents().0`.
    pub fn record(&self) -> Record {
        let mut record = self.cells[0].record;
        record.add_reversed(self.cells[1].record);
        record
    }
}

/// A game, reduced to what the intervals need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Observation {
    kind: UnitKind,
    unit: u64,
    /// Twice the index of the meeting, plus that of its cell.
    cell: u32,
    pub score: Score,
}

impl Observation {
    pub fn cell(self) -> usize {
        self.cell as usize
    }

    fn same_unit(&self, other: &Self) -> bool {
        (self.kind, self.unit) == (other.kind, other.unit)
    }
}

/// Everything that is known without fitting. Agents are indices into `names`, which is sorted.
pub(super) struct Tally<'a> {
    pub names: Vec<&'a str>,
    pub records: Vec<Record>,
    /// Each agent's games against itself, which appear nowhere else.
    pub self_play: Vec<u64>,
    pub meetings: Vec<Meeting>,
    observations: Vec<Observation>,
}

impl<'a> Tally<'a> {
    pub fn new(results: &'a Results) -> Result<Self, RatingError> {
        let agents = results.ids.len();
        if agents > MOST_AGENTS {
            return Err(RatingError::TooManyAgents(agents));
        }
        let mut rank = vec![0; agents];
        let ids: Vec<_> = results.ids.values().copied().collect();
        for (place, id) in ids.iter().enumerate() {
            rank[id.0 as usize] = place;
        }
        let mut tally = Self {
            names: results.ids.keys().map(String::as_str).collect(),
            records: vec![Record::default(); agents],
            self_play: vec![0; agents],
            meetings: Vec::new(),
            observations: Vec::with_capacity(results.rows.len()),
        };
        // The pairing goes in the high bits and the row in the low 40, which sorts far faster than
        // comparing rows, and copies none of them.
        const ROW_BITS: u32 = 40;
        const _: () = assert!(MOST_AGENTS * MOST_AGENTS <= 1 << (64 - ROW_BITS));
        let mut keys = Vec::with_capacity(results.rows.len());
        for (index, row) in results.rows.iter().enumerate() {
            match [row.first, row.second].map(|id| rank.get(id.0 as usize)) {
                [Some(&a), Some(&b)] if a == b => tally.self_play[a] += 1,
                [Some(&a), Some(&b)] => {
                    keys.push(((a.min(b) * agents + a.max(b)) as u64) << ROW_BITS | index as u64);
                }
                _ => return Err(RatingError::ForeignAgent),
            }
        }
        keys.sort_unstable();
        for keys in keys.chunk_by(|a, b| a >> ROW_BITS == b >> ROW_BITS) {
            let pairing = (keys[0] >> ROW_BITS) as usize;
            let (a, b) = (pairing / agents, pairing % agents);
            let rows = keys.iter().map(|key| &results.rows[(key % (1 << ROW_BITS)) as usize]);
            tally.add_meeting(a, b, rows.collect(), |row| row.first == ids[b]);
        }
        tally.observations.sort_unstable();
        Ok(tally)
    }

    /// Both cells of every meeting, in the order that [`Observation::cell`] counts them.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.meetings.iter().flat_map(|meeting| &meeting.cells)
    }

    /// The games of each independent unit.
    pub fn units(&self) -> impl Iterator<Item = &[Observation]> {
        self.observations.chunk_by(Observation::same_unit)
    }

    fn add_meeting(
        &mut self,
        a: usize,
        b: usize,
        mut rows: Vec<&Row>,
        reversed: impl Fn(&Row) -> bool,
    ) {
        let cells =
            [(a, b), (b, a)].map(|(first, second)| Cell { first, second, ..Cell::default() });
        let mut meeting = Meeting { cells, ..Meeting::default() };
        let play = |row: &&Row| (reversed(row), row.has_moves, row.moves);
        let label = |row: &&Row| (row.kind, row.unit, row.pair);

        let mut known: Vec<_> = rows.iter().filter(|row| row.has_moves).map(play).collect();
        let unknown = rows.len() - known.len();
        known.sort_unstable();
        known.dedup();
        meeting.distinct = (known.len() + unknown) as u64;

        // A "pair" here may be of any length; a row with no labels is one by itself.
        rows.sort_unstable_by(|x, y| {
            label(x).cmp(&label(y)).then_with(|| (play(x), x.score).cmp(&(play(y), y.score)))
        });
        let mut pairs: Vec<_> =
            rows.chunk_by(|x, y| x.kind != UnitKind::Row && label(x) == label(y)).collect();
        for pair in &pairs {
            if let [x, y] = pair
                && reversed(x) != reversed(y)
            {
                meeting.pairs += 1;
                match (x.score, y.score) {
                    (Score::Draw, Score::Draw) => meeting.pairs_drawn_twice += 1,
                    (x, y) => meeting.pairs_won_by_seat += u64::from(x == y),
                }
            }
        }

        // Copies of a pair join the unit of the earliest one (the sort is stable). Merging their
        // whole openings would let two deterministic agents reduce everyone's games to one unit.
        pairs.sort_by(|x, y| x.iter().map(play).cmp(y.iter().map(play)));
        let is_copy = |x: &&[&Row], y: &&[&Row]| {
            x.iter().all(|row| row.has_moves) && x.iter().map(play).eq(y.iter().map(play))
        };
        let start = self.observations.len();
        for copies in pairs.chunk_by(is_copy) {
            let Row { kind, unit, .. } = *copies[0][0];
            let unit = if kind == UnitKind::Row { self.observations.len() as u64 } else { unit };
            for row in copies.iter().copied().flatten() {
                let side = usize::from(reversed(row));
                meeting.cells[side].copies += copies.len() as f64;
                let cell = (2 * self.meetings.len() + side) as u32;
                self.observations.push(Observation { kind, unit, cell, score: row.score });
            }
        }

        self.observations[start..].sort_unstable();
        for unit in self.observations[start..].chunk_by(Observation::same_unit) {
            meeting.units += 1;
            for observation in unit {
                let cell = &mut meeting.cells[observation.cell() % 2];
                cell.weight += 1.0 / unit.len() as f64;
                cell.weighted_points += observation.score.points() / unit.len() as f64;
                match observation.score {
                    Score::FirstWins => cell.record.wins += 1,
                    Score::Draw => cell.record.draws += 1,
                    Score::SecondWins => cell.record.losses += 1,
                }
            }
        }
        self.records[a].add(meeting.record());
        self.records[b].add_reversed(meeting.record());
        self.meetings.push(meeting);
    }
}

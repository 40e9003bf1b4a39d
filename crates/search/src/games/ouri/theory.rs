//! What the solver knows of Ouri.
//!
//! The module `tables::promise` says when a table's value holds in spite of a history.

use std::sync::atomic::AtomicBool;

use torneio_rules::ouri::{Houses, MAJORITY, Ouri, Position, total};
use torneio_rules::{Game, History, InputError, Key, Step};

use super::tables::{Claim, Endgames, MOST_SEEDS, file_bytes, memory_to_build};
use super::{SEED, lead, reason, rough_value};
use crate::solve::{Candidate, Method, Outlook, Reason, Ruling, Settings, Style, Theory, Verdict};

/// The most seeds in the tables that the solver builds for itself. They take about a second.
const SEEDS_IN_MEMORY: u32 = 12;
/// The positions spent on making sure that a history does not spoil what a table says.
const HISTORY_BUDGET: usize = 2000;

/// The symmetry of the two sides, bounds from the stores, move ordering and endgame tables.
#[derive(Clone, Debug, Default)]
pub struct OuriTheory {
    endgames: Option<Endgames>,
    /// Good-looking moves keep seeds at home, and so lead a depth-first search down the longest
    /// lines, past a quick end. It gets no ordering.
    is_depth_first: bool,
}

impl Theory<Ouri> for OuriTheory {
    const COST: u64 = 8;

    /// Lines without a capture can be very long, and a depth-first search gets lost in them.
    fn style(&self) -> Style {
        match self.is_depth_first {
            true => Style::PLAIN,
            false => Style { method: Method::ProofNumber, history: 20, ..Style::PLAIN },
        }
    }

    fn uses_tables(&self) -> bool {
        true
    }

    fn prepare(&mut self, game: &Ouri, settings: &Settings) -> Result<u64, InputError> {
        self.is_depth_first = settings.method == Some(Method::AlphaBeta);
        if let Some(directory) = &settings.tables {
            self.endgames = Some(Endgames::open(*game, directory, MOST_SEEDS)?);
            return Ok(0);
        }
        let kept = |seeds| (0..=seeds).map(|count| file_bytes(*game, count)).sum::<u64>();
        let fits =
            |&seeds: &u32| kept(seeds) + memory_to_build(*game, seeds) <= settings.memory / 2;
        let seeds = (0..=SEEDS_IN_MEMORY).rfind(fits);
        self.endgames = seeds.map(|seeds| Endgames::in_memory(*game, seeds));
        Ok(seeds.map_or(0, kept))
    }

    #[inline]
    fn get_ready(&mut self, _: &Ouri, position: &Position, stop: &AtomicBool) -> bool {
        self.endgames.as_ref().is_none_or(|tables| tables.build_for(position.houses(), stop))
    }

    /// The houses are the mover's view already. With his store they give the other's.
    #[inline]
    fn key(&mut self, game: &Ouri, position: &Position) -> Key {
        let Houses { own, other } = position.houses();
        Key::stable(&(own | u64::from(position.store(game.mover(position))) << 48, other))
    }

    #[inline]
    fn judge_after(
        &mut self,
        game: &Ouri,
        position: &Position,
        history: &History,
        need: i32,
    ) -> Verdict {
        let (mover, houses) = (game.mover(position), position.houses());
        // Whoever holds half of the seeds cannot lose.
        let reached = need <= 0;
        if position.store(if reached { mover } else { mover.other() }) == MAJORITY - 1 {
            return Verdict::by("half-the-seeds", reached);
        }
        // A draw needs a final margin of 0, and a win one of 1.
        let (lead, gain) = (lead(game, position), need - lead(game, position));
        let known = self.endgames.as_ref().and_then(|tables| Some((tables, tables.value(houses)?)));
        let Some((tables, value)) = known else {
            return self.outlook(rough_value(game, position));
        };
        if value.floor >= gain || value.ceiling < gain {
            let by_mover = value.floor >= gain;
            let claim = Claim { by_mover, gain: if by_mover { gain } else { 1 - gain } };
            let past = position.past(history);
            if tables.upholds(claim, houses, past, HISTORY_BUDGET) == Some(true) {
                return Verdict::by("endgame-table", by_mover);
            }
        }
        self.outlook(
            SEED * lead + SEED / 2 * (value.floor + value.ceiling) + 10 * total(houses.own) as i32,
        )
    }

    fn explain(&mut self, game: &Ouri, position: &Position) -> Reason {
        self.endgames.as_ref().map(|it| reason::explain(it, game, position)).unwrap_or_default()
    }

    /// Among moves that look equal, a capture goes first: it leaves no history.
    #[inline]
    fn candidates(
        &mut self,
        game: &Ouri,
        position: &Position,
        _need: i32,
        candidates: &mut Vec<Candidate>,
    ) -> Option<Ruling> {
        let houses = position.houses();
        game.steps(position, |step: Step| {
            let captures = !self.is_depth_first && houses.sow(step.0.into(), game.rules).1 > 0;
            candidates.push(Candidate { step, priority: 50 * i32::from(captures) });
        });
        None
    }
}

impl OuriTheory {
    /// The further a player is behind, the harder his side of the question is to prove.
    #[inline]
    fn outlook(&self, promise: i32) -> Verdict {
        let promise = if self.is_depth_first { 0 } else { promise };
        let effort = |deficit: i32| 1 + (deficit.max(0) as u32 / 60).pow(2);
        Verdict::Open(Outlook { promise, to_reach: effort(-promise), to_miss: effort(promise) })
    }
}

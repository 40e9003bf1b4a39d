//! The default openings: short random lines that a quick search finds about level.
//!
//! Each is the most level of a few candidates, so it costs about the same every time and one is
//! always found. The searches count nodes, so every machine finds the same.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use torneio_rules::{InputError, Key, Move, Seat, State};
use torneio_search::{Agent, Random, Recipe, Registry, Ruleset, Turn};

use crate::lock;

/// The openings of one game and seed, after which they come round again. It is the usual cap of a
/// sequential test, and bounds what finding them adds to a long run of quick games.
const LEVEL_OPENINGS: u64 = 20_000;

/// The level opening that a pair of this number is played from.
pub(crate) fn level_number(opening: u64) -> u64 {
    (opening - 1) % LEVEL_OPENINGS + 1
}

/// The random lines that get a short search, and how many of them then get a longer one.
const CANDIDATES: usize = 16;
const FINALISTS: usize = 4;

/// A value within this of 0, on the scale from -1 to 1, ends the search for an opening.
const LEVEL: f64 = 0.3;

/// Openings are long enough to be one of this many lines.
const USUAL_LINES: u64 = 1_000_000;
/// On a small board longer lines are all decided. Shorter ones are then tried, down to this many.
const FEWEST_LINES: u64 = 1000;

/// An opening, once it has been found. The thread that looks for it holds the lock.
type Slot = Mutex<Option<Vec<Move>>>;

pub(super) struct LevelOpenings {
    rules: Ruleset,
    seed: u64,
    identity: Key,
    /// The short search and the longer one.
    judges: [Recipe; 2],
    uses_rollouts: bool,
    /// The fewest random moves, the usual number, and the most.
    plies: [u32; 3],
    found: Mutex<HashMap<u64, Arc<Slot>>>,
    /// The time that all threads have spent on finding them.
    spent: Mutex<Duration>,
}

impl LevelOpenings {
    pub fn new(rules: &Ruleset, seed: u64, identity: Key) -> Result<LevelOpenings, InputError> {
        // A program may have replaced `best` in its own registry, perhaps by a timed agent.
        let registry = Registry::standard();

        // A network would take ten times as long, and each new one would change the openings.
        let net = match rules.network().is_some_and(|network| network.is_strongest) {
            true => ",net=none",
            false => "",
        };
        let best = |nodes: u32| {
            registry.agent(&format!("best:nodes={nodes},exact=false,memory=1MiB{net}"), rules)
        };
        let options = best(1)?.spec.options;
        let option = |name| options.iter().find(|option| option.name == name);
        let is_mcts = option("playouts").is_some();
        let uses_rollouts =
            is_mcts && option("eval").is_none_or(|it| it.value.as_deref() != Some("true"));
        // A node of alpha-beta is cheap, and one rollout says less than one evaluation.
        let [short, long] = match (is_mcts, uses_rollouts) {
            (false, _) => [300, 4000],
            (true, false) => [20, 100],
            (true, true) => [100, 480],
        };
        let judges = [best(short)?.item, best(long)?.item];
        let plies = [FEWEST_LINES, USUAL_LINES, u64::MAX].map(|lines| plies_for(rules, lines));
        Ok(LevelOpenings {
            rules: rules.clone(),
            seed,
            identity,
            judges,
            uses_rollouts,
            plies,
            found: Mutex::default(),
            spent: Mutex::default(),
        })
    }

    /// The moves of an opening. If another thread is finding it, this one finds opening `next`
    /// in the meantime.
    pub fn get(&self, number: u64, next: u64) -> Vec<Move> {
        let (number, slot) = self.slot(number);
        if slot.try_lock().is_err() {
            let (next, slot) = self.slot(next);
            _ = slot.try_lock().map(|mut moves| _ = moves.get_or_insert_with(|| self.find(next)));
        }
        lock(&slot).get_or_insert_with(|| self.find(number)).clone()
    }

    /// Fixes an opening as a run has already played it, which another build may not find again.
    pub fn remember(&self, number: u64, moves: &str) {
        let mut state = self.rules.start();
        if state.play_text(moves).is_ok() && state.outcome().is_none() {
            *lock(&self.slot(number).1) = Some(state.moves().to_vec());
        }
    }

    fn slot(&self, number: u64) -> (u64, Arc<Slot>) {
        let number = level_number(number);
        (number, Arc::clone(lock(&self.found).entry(number).or_default()))
    }

    pub fn spent(&self) -> Duration {
        *lock(&self.spent)
    }

    fn find(&self, number: u64) -> Vec<Move> {
        let began = Instant::now();
        let random = &mut Random::new(self.seed, Key::stable(&(self.identity, "level", number)));
        let mut judges = self.judges.each_ref().map(Recipe::make);
        // Where every line is decided, the openings favour the two seats in turn.
        let aim = if number.is_multiple_of(2) { 0.01 } else { -0.01 };
        let mut best = (f64::INFINITY, Vec::new());
        for plies in (self.plies[0]..=self.plies[1]).rev() {
            // Lines of both parities keep an evaluation's bias towards the mover from favouring a
            // seat. But rollouts cannot weigh a random move more against the turn.
            let lengths = match self.uses_rollouts {
                true if self.plies[2] > 1 => {
                    [plies + 1, plies + 3].map(|more| more.min(self.plies[2]) / 2 * 2)
                }
                _ => [plies, plies + 1],
            };
            let lengths = lengths.into_iter().cycle().take(4 * CANDIDATES);
            let lines = lengths.filter_map(|length| random_line(&self.rules, length, random));
            let mut lines: Vec<_> = lines.take(CANDIDATES).map(|state| (0.0, state)).collect();
            for (judge, (count, searches)) in
                judges.iter_mut().zip([(CANDIDATES, 1), (FINALISTS, 2)])
            {
                lines.truncate(count);
                for (tilt, state) in &mut lines {
                    *tilt = (value(&mut **judge, &**state, searches, random) - aim).abs();
                }
                lines.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            if let Some((tilt, state)) = lines.first().filter(|line| line.0 < best.0) {
                best = (*tilt, state.moves().to_vec());
            }
            if best.0 <= LEVEL {
                break;
            }
        }
        *lock(&self.spent) += began.elapsed();
        best.1
    }
}

/// How a position stands for the first seat: the mean of so many searches, each after the move that
/// the last one chose. A search flatters the mover, and the next one makes up for it.
fn value(judge: &mut dyn Agent, state: &dyn State, searches: u32, random: &mut Random) -> f64 {
    let (mut state, mut sum) = (state.fork(), 0.0);
    for _ in 0..searches {
        let Some(mover) = state.to_move() else { break };
        judge.new_game();
        let decision = judge.choose(&*state, Turn::new(random));
        if let Some(outcome) = decision.proven {
            return outcome.sign(Seat::First).into();
        }
        sum += decision.value.unwrap_or(0.0) * if mover == Seat::First { 1.0 } else { -1.0 };
        state.play(decision.best);
    }
    state.outcome().map_or(sum / f64::from(searches), |outcome| outcome.sign(Seat::First).into())
}

/// The game after so many random moves, unless they end it.
fn random_line(rules: &Ruleset, plies: u32, random: &mut Random) -> Option<Box<dyn State>> {
    let (mut state, mut dice) = (rules.start(), random.dice());
    for _ in 0..plies {
        state.to_move()?;
        state.play(state.random_move(&mut dice));
    }
    state.to_move().map(|_| state)
}

/// The random moves that are enough to make nearly all games differ.
pub(super) fn usual_plies(rules: &Ruleset) -> u32 {
    plies_for(rules, USUAL_LINES)
}

/// The random moves after which a game has taken one of so many `lines`, but no more than a third
/// of the game. It is the median of a few random games.
fn plies_for(rules: &Ruleset, lines: u64) -> u32 {
    let mut dice = Random::seeded(0).dice();
    let mut needed = [(); 5].map(|()| {
        let (mut state, mut count, mut plies, mut length) = (rules.start(), 1u64, 0, 0);
        while state.outcome().is_none() && (count < lines || length < 3 * plies) {
            if count < lines {
                (count, plies) =
                    (count.saturating_mul(state.legal_moves().len() as u64), plies + 1);
            }
            state.play(state.random_move(&mut dice));
            length += 1;
        }
        plies.min(length / 3)
    });
    needed.sort_unstable();
    needed[2]
}

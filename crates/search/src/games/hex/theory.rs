//! Hex for the solver.
//!
//! The module `analysis` applies the rules, and the modules that it uses say why each is true.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use torneio_rules::hex::{Cells, Hex, Position, Stone};
use torneio_rules::{Game, History, InputError, Key, Step};

use super::analysis::{Analyzer, Findings};
use super::inferior::Filled;
use super::network::Encoder;
use super::ordering::{Guess, Guide, View};
use super::{distance, reason, swap};
use crate::network::Weights;
use crate::solve::{
    Candidate, Method, Outlook, Reason, Rule, Ruling, Settings, Style, Theory, Verdict,
};

/// Virtual connections, the must-play region, inferior cells and a learned order of moves.
#[derive(Clone, Debug, Default)]
pub struct HexTheory<B> {
    filled: Filled<B>,
    analyzer: Analyzer<B>,
    encoder: Encoder,
    guide: Guide,
    /// The moves of the position whose candidates were listed last.
    listed: Vec<Guess>,
    /// Proof-number search returns to a position many times. The threads share these.
    analyses: Arc<Mutex<Memo>>,
    /// A cache of keys. Each entry holds a position's plain hash, and its key.
    keys: Vec<[u128; 2]>,
}

/// The moves of open positions, in two generations. When the young one is full, the old one is dropped.
#[derive(Debug, Default)]
struct Memo {
    young: HashMap<Key, Box<[Guess]>>,
    old: HashMap<Key, Box<[Guess]>>,
    generation_size: usize,
}

impl Memo {
    fn get(&mut self, key: Key) -> Option<&[Guess]> {
        if !self.young.contains_key(&key) {
            let analysis = self.old.remove(&key)?;
            self.insert(key, analysis);
        }
        self.young.get(&key).map(|moves| &**moves)
    }

    fn insert(&mut self, key: Key, analysis: Box<[Guess]>) {
        if self.young.len() >= self.generation_size {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(key, analysis);
    }
}

impl<B: Cells> HexTheory<B> {
    /// A theory that orders moves by these [weights](super::ordering) in place of the built-in ones.
    pub fn with_weights(weights: &Weights) -> Self {
        HexTheory { guide: Guide::new(weights), ..HexTheory::default() }
    }

    fn fill(&mut self, game: &Hex<B>, position: &Position<B>) {
        self.filled.fill(game.board(), Stone::BOTH.map(|s| position.stones(s)));
    }

    /// Black's graph and the turn are the whole game: White wins exactly when Black does not.
    fn graph_key(&self, turn: Stone, turned: impl Fn(B) -> B, [near, far]: [usize; 2]) -> Key {
        let graph = &self.filled.graphs[Stone::Black as usize];
        let groups = graph.groups.iter().map(|&group| Key::stable(&turned(group)).0);
        let cells =
            [self.filled.empty, graph.edge_liberties[near], graph.edge_liberties[far]].map(&turned);
        let flags = turn as u64 * 2 + u64::from(graph.joined);
        Key::stable(&(cells[0], cells[1], cells[2], flags, groups.fold(0, u128::wrapping_add)))
    }
}

impl<B: Cells> Theory<Hex<B>> for HexTheory<B> {
    const PRUNING: Rule = "must-play-or-inferior";
    const COST: u64 = 200;

    fn style(&self) -> Style {
        Style { method: Method::ProofNumber, epsilon: 0.3, focus: 1.0, history: 500 }
    }

    fn prepare(&mut self, game: &Hex<B>, settings: &Settings) -> Result<u64, InputError> {
        let for_keys = (settings.memory / 8 / settings.threads.max(1) as u64).min(4 << 20);
        self.keys = vec![[0; 2]; (for_keys as usize / 32).max(1)];
        // A hash map may be less than half full, and is held twice while it grows.
        let each = 3 * size_of::<(Key, Box<[Guess]>)>() + 3 * game.board().cells().count() as usize;
        let generation_size = (settings.memory * 3 / 16) as usize / each;
        self.analyses = Arc::new(Mutex::new(Memo { generation_size, ..Memo::default() }));
        Ok(settings.memory / 2)
    }

    /// The key of the filled-in position's graph, the same after half a turn of the board.
    fn key(&mut self, game: &Hex<B>, position: &Position<B>) -> Key {
        let plain = game.key(position);
        if game.before_swap(position) {
            return plain;
        }
        let slot = (plain.low() % self.keys.len() as u64) as usize;
        if self.keys[slot][0] != plain.0 {
            self.fill(game, position);
            let half_turn =
                |cells: B| B::of(cells.members().map(|cell| game.board().half_turn(cell)));
            let upright = self.graph_key(position.turn(), |cells| cells, [0, 1]);
            self.keys[slot] =
                [plain.0, upright.min(self.graph_key(position.turn(), half_turn, [1, 0])).0];
        }
        Key(self.keys[slot][1])
    }

    /// One of the two colours wins after the first stone, and a player who may swap chooses it.
    fn judge(&mut self, game: &Hex<B>, position: &Position<B>, _: i32) -> Verdict {
        match game.can_swap(position) {
            true => Verdict::by("swap-takes-the-winning-side", true),
            false => Verdict::Open(Outlook::BLANK),
        }
    }

    fn candidates(
        &mut self,
        game: &Hex<B>,
        position: &Position<B>,
        _: i32,
        candidates: &mut Vec<Candidate>,
    ) -> Option<Ruling> {
        self.listed.clear();
        if game.before_swap(position) {
            let priority = |step| i32::from(step == Hex::<B>::SWAP);
            game.steps(position, |step| {
                candidates.push(Candidate { step, priority: priority(step) })
            });
            return None;
        }
        let in_order = |(rank, step): (i32, Step)| Candidate { step, priority: -100 * rank };
        let (key, memo) =
            (game.key(position), || self.analyses.lock().unwrap_or_else(PoisonError::into_inner));
        self.listed.extend_from_slice(memo().get(key).unwrap_or_default());
        if self.listed.is_empty() {
            let (filled, mover) = (&mut self.filled, position.turn());
            filled.fill(game.board(), Stone::BOTH.map(|s| position.stones(s)));
            let Findings { ruling, steps } =
                self.analyzer.analyse_in_parts(game.board(), filled, mover);
            if ruling.is_some() {
                candidates.extend((0..).zip(steps).map(in_order));
                return ruling;
            }
            let view =
                View::new(game, (filled, mover), (&self.analyzer, &steps), &mut self.encoder);
            let guesses = self.guide.guesses(&view);
            self.listed.extend_from_slice(&guesses);
            memo().insert(key, guesses);
        }
        candidates.extend((0..).zip(self.listed.iter().map(|guess| guess.0)).map(in_order));
        None
    }

    fn first_numbers(&self, step: Step) -> Option<[u32; 2]> {
        self.listed.iter().find(|guess| guess.0 == step).map(|guess| guess.1.map(u32::from))
    }

    fn explain(&mut self, game: &Hex<B>, position: &Position<B>) -> Reason {
        if game.before_swap(position) {
            let mut reason = Reason::default();
            reason.say("By swapping or not, the second player takes whichever colour wins.");
            return reason;
        }
        self.fill(game, position);
        let empty =
            game.board().cells() ^ position.stones(Stone::Black) ^ position.stones(Stone::White);
        reason::explain(
            game.board(),
            &mut self.analyzer,
            &mut self.filled,
            (empty, position.turn()),
        )
    }

    /// A first stone that is about as good to keep as to give away, and later the cell that leaves
    /// the opponent furthest from connecting.
    fn resistance(&mut self, game: &Hex<B>, position: &Position<B>, step: Step) -> i32 {
        let mut next = *position;
        game.play(&mut next, step, &mut History::default());
        match game.outcome(&next) {
            None if game.can_swap(&next) => (swap::advice(game, position) == Some(step)).into(),
            None => -distance::evaluation(game, &next),
            Some(_) => 0,
        }
    }
}

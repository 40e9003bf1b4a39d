//! A game between a person and an agent, apart from how it is shown.

use std::time::Instant;

use anyhow::{Result, bail, ensure};

use crate::record::{self, Record};
use crate::rules::{Move, Outcome, Seat, Square, State};
use crate::search::{Agent, Clock, Decision, Random, Recipe, Turn};

/// The person's name in a saved game.
pub(super) const PERSON: &str = "human";

pub(super) struct Sitting {
    pub state: Box<dyn State>,
    /// The person's seat.
    pub seat: Seat,
    /// The agent's spec.
    pub opponent: String,
    /// The game's spec.
    pub game: String,
    pub has_resigned: bool,
    /// Whether the agent gave no legal move, which loses.
    pub has_failed: bool,
    /// Where the agent has moved since the person did.
    pub recent: Vec<Square>,
    origin: Option<String>,
    agent: Box<dyn Agent>,
    /// It only paces the agent: nobody loses on time here.
    clock: Option<Clock>,
    random: Random,
}

impl Sitting {
    pub fn new(
        record: Record,
        state: Box<dyn State>,
        seat: Seat,
        opponent: String,
        recipe: &Recipe,
        random: Random,
    ) -> Sitting {
        let (mut agent, clock) = (recipe.make(), recipe.clock());
        agent.new_game();
        let Record { game, position: origin, .. } = record;
        let (has_resigned, has_failed, recent) = Default::default();
        Sitting {
            state,
            seat,
            opponent,
            game,
            has_resigned,
            has_failed,
            recent,
            origin,
            agent,
            clock,
            random,
        }
    }

    /// The game's name, without its options.
    pub fn name(&self) -> &str {
        self.game.split(':').next().unwrap_or_default()
    }

    pub fn to_move(&self) -> Option<Seat> {
        self.state.to_move().filter(|_| self.outcome().is_none())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match (self.has_resigned, self.has_failed) {
            (true, _) => Some(Outcome::Win(self.seat.other())),
            (_, true) => Some(Outcome::Win(self.seat)),
            _ => self.state.outcome(),
        }
    }

    /// What the agent would play. The game must not be over.
    pub fn think(&mut self) -> Result<Decision> {
        let mut turn = Turn::new(&mut self.random);
        turn.clock = self.clock;
        let began = Instant::now();
        let decision = self.agent.choose(&*self.state, turn);
        if self.to_move() != Some(self.seat) {
            self.clock = self.clock.map(|clock| clock.after(began.elapsed()).unwrap_or(clock));
        }
        if let Some(fault) = self.agent.take_fault() {
            bail!("`{}` gave no move: {fault}", self.opponent);
        }
        ensure!(self.state.is_legal(decision.best), "`{}` gave no legal move", self.opponent);
        Ok(decision)
    }

    /// Plays a legal move, and gives its notation.
    pub fn play(&mut self, played: Move) -> String {
        match self.to_move() == Some(self.seat) {
            true => self.recent.clear(),
            false => self.recent.extend(self.state.spot(played)),
        }
        let text = self.state.notation(played);
        self.state.play(played);
        text
    }

    /// Takes back the person's last move and all that followed, and names them.
    pub fn undo(&mut self) -> Option<Vec<String>> {
        if std::mem::take(&mut self.has_resigned) {
            return Some(vec!["your resignation".to_owned()]);
        }
        let (mut replay, mut last) = (self.state.rewound(), None);
        for &played in self.state.moves() {
            if replay.to_move() == Some(self.seat) {
                last = Some(replay.fork());
            }
            replay.play(played);
        }
        let earlier = last?;
        let undone = record::notation(&*self.state).split_off(earlier.moves().len());
        (self.state, self.has_failed) = (earlier, false);
        self.recent.clear();
        self.agent.new_game();
        Some(undone)
    }

    pub fn record(&self) -> Record {
        let name = |seat| if seat == self.seat { PERSON.to_owned() } else { self.opponent.clone() };
        let ending = match (self.has_resigned, self.has_failed) {
            (true, _) => "resign",
            (_, true) => "illegal",
            _ => "normal",
        };
        Record {
            game: self.game.clone(),
            position: self.origin.clone(),
            moves: record::notation(&*self.state),
            players: Some(Seat::BOTH.map(name)),
            result: self.outcome(),
            ending: self.outcome().map(|_| ending.to_owned()),
        }
    }
}

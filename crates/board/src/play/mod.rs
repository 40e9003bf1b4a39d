//! A game between a person and an agent.

mod advice;
mod view;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use torneio_rules::{Move, Outcome, Seat, Square, State};

use crate::{Analysis, NoMove, Record, Session};

/// A [`Session`] in which a person has one seat and the agent the other.
///
/// ```
/// use torneio_board::{HumanGame, Position, Session};
/// use torneio_rules::Seat;
///
/// let registry = torneio_search::Registry::standard();
/// let position = Position::new(&registry, "hex:size=5", None, "")?;
/// let agent = registry.agent("uct:playouts=100", &position.game.item)?;
/// let mut game = HumanGame::new(Session::new(position, &agent, 1), Seat::First, "uct");
///
/// game.play(game.state().read_move("a2")?);
/// let reply = game.think()?.best_move;
/// game.play(reply);
/// assert_eq!(game.undo().map(|moves| moves.len()), Some(2));
/// assert!(game.status().starts_with("Your move"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HumanGame {
    session: Session,
    seat: Seat,
    /// The agent's name in a record.
    opponent: String,
    /// The seat that lost other than by the rules, and the name of that ending.
    forfeit: Option<(Seat, &'static str)>,
    /// Where the agent has moved since the person did.
    recent: Vec<Square>,
}

impl HumanGame {
    /// The person's name in a record.
    pub const PERSON: &str = "human";

    /// Gives the person `seat`. A record calls the session's agent `opponent`.
    pub fn new(session: Session, seat: Seat, opponent: &str) -> HumanGame {
        let opponent = opponent.to_owned();
        HumanGame { session, seat, opponent, forfeit: None, recent: Vec::new() }
    }

    /// Where the game stands.
    pub fn state(&self) -> &dyn State {
        self.session.state()
    }

    /// The person's seat.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The seat to move, unless the game is over.
    pub fn to_move(&self) -> Option<Seat> {
        self.state().to_move().filter(|_| self.forfeit.is_none())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.forfeit.map(|(loser, _)| Outcome::Win(loser.other())).or(self.state().outcome())
    }

    /// What the agent would play. An agent that gives no move in its own turn loses.
    pub fn think(&mut self) -> Result<Analysis, NoMove> {
        let analysis = self.session.analyze(&AtomicBool::new(false));
        let agent = self.seat.other();
        match &analysis {
            _ if self.to_move() != Some(agent) => {}
            // The clock only paces the agent: nobody loses on time here.
            Ok(found) => {
                let spent = Duration::from_secs_f64(found.seconds);
                self.session.clock = self.session.clock.map(|it| it.after(spent).unwrap_or(it));
            }
            Err(NoMove::Fault(_, fault)) if fault.kind == torneio_search::FaultKind::Resign => {
                self.forfeit = Some((agent, "resign"));
            }
            Err(_) => self.forfeit = Some((agent, "illegal")),
        }
        analysis
    }

    /// Plays a legal move for whichever seat is to move.
    pub fn play(&mut self, legal: Move) {
        match self.to_move() == Some(self.seat) {
            true => self.recent.clear(),
            false => self.recent.extend(self.session.state().spot(legal)),
        }
        self.session.play(legal);
    }

    /// The person gives the game up.
    pub fn resign(&mut self) {
        self.forfeit = Some((self.seat, "resign"));
    }

    /// Takes back the person's resignation, or else their last move and all that followed it.
    /// Gives what was taken back, or `None` if there was nothing.
    pub fn undo(&mut self) -> Option<Vec<String>> {
        if self.forfeit.take_if(|(loser, _)| *loser == self.seat).is_some() {
            return Some(vec!["your resignation".to_owned()]);
        }
        let (mut replay, mut last) = (self.state().rewound(), None);
        for (index, &played) in self.state().moves().iter().enumerate() {
            if replay.to_move() == Some(self.seat) {
                last = Some(index);
            }
            replay.play(played);
        }
        let undone = self.session.rewind(last?);
        self.forfeit = None;
        self.recent.clear();
        Some(undone)
    }

    /// The game so far, with its players.
    pub fn record(&self) -> Record {
        let name = |seat| if seat == self.seat { HumanGame::PERSON } else { &self.opponent };
        let ending = self.forfeit.map_or("normal", |(_, ending)| ending);
        Record {
            players: Some(Seat::BOTH.map(|seat| name(seat).to_owned())),
            result: self.outcome(),
            ending: self.outcome().map(|_| ending.to_owned()),
            ..self.session.record()
        }
    }
}

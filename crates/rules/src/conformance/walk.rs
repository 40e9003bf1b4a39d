//! A position with its history and its encoding, which can stand in the middle of a move.
//!
//! The game's type is erased, so that the checks of an encoding are compiled once for all games.

use std::fmt;
use std::rc::Rc;

use crate::encoding::Symmetry;
use crate::{Encoding, Game, History, Seat, Shape, Step, actions};

/// How a game stands for its mover.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standing {
    pub result: Option<i32>,
    pub score: Option<[u32; 2]>,
    pub mid_move: bool,
}

pub(super) trait Walk {
    /// The legal steps: none when the game is over.
    fn steps(&self) -> Vec<Step>;
    fn play(&mut self, step: Step);
    fn mover(&self) -> Seat;
    /// What the mover plays with.
    fn side(&self) -> &'static str;
    fn standing(&self) -> Standing;
    fn text(&self) -> String;

    fn fork(&self) -> Box<dyn Walk>;
    /// A walk of the same game from the position in `text`, if that is one.
    fn read(&self, text: &str) -> Option<Box<dyn Walk>>;
    fn image_of_start(&self, symmetry: usize) -> Option<Box<dyn Walk>>;

    fn shape(&self) -> Shape;
    fn symmetries(&self) -> Vec<Symmetry>;
    fn is_complete(&self) -> bool;
    fn planes(&self) -> Vec<f32>;
    fn mask(&self) -> Vec<bool>;
    fn action(&self, step: Step) -> usize;
    fn actions(&self, steps: &[Step], actions: &mut Vec<u32>);
    fn step(&self, action: usize) -> Option<Step>;
}

/// A walk from the start of `game`, with a newly made encoding.
pub(super) fn start<G: Game>(game: &G) -> Box<dyn Walk> {
    let (encoding, history) = (game.encoding().into(), History::default());
    Box::new(Typed { position: game.start(), game: Rc::new(game.clone()), encoding, history })
}

#[derive(Clone)]
struct Typed<G: Game> {
    game: Rc<G>,
    encoding: Rc<dyn Encoding<G::Position>>,
    position: G::Position,
    history: History,
}

impl<G: Game> Typed<G> {
    fn at(&self, position: G::Position) -> Box<dyn Walk> {
        Box::new(Typed { position, history: History::default(), ..self.clone() })
    }
}

impl<G: Game> Walk for Typed<G> {
    fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.game.outcome(&self.position).is_none() {
            self.game.steps(&self.position, |step| steps.push(step));
        }
        steps
    }

    fn play(&mut self, step: Step) {
        self.game.play(&mut self.position, step, &mut self.history);
    }

    fn mover(&self) -> Seat {
        self.game.mover(&self.position)
    }

    fn side(&self) -> &'static str {
        self.game.help().side(&self.position, self.mover())
    }

    fn standing(&self) -> Standing {
        let (game, position, mover) = (&self.game, &self.position, self.mover());
        Standing {
            result: game.outcome(position).map(|outcome| outcome.sign(mover)),
            score: game.score(position).map(|score| [score[mover], score[mover.other()]]),
            mid_move: game.mid_move(position),
        }
    }

    fn text(&self) -> String {
        self.game.write_position(&self.position)
    }

    fn fork(&self) -> Box<dyn Walk> {
        Box::new(self.clone())
    }

    fn read(&self, text: &str) -> Option<Box<dyn Walk>> {
        Some(self.at(self.game.read_position(text).ok()?))
    }

    fn image_of_start(&self, symmetry: usize) -> Option<Box<dyn Walk>> {
        Some(self.at(self.encoding.image_of_start(symmetry)?))
    }

    fn shape(&self) -> Shape {
        self.encoding.shape()
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.encoding.symmetries()
    }

    fn is_complete(&self) -> bool {
        self.encoding.is_complete()
    }

    fn planes(&self) -> Vec<f32> {
        let mut planes = vec![0.0; self.shape().observation_len()];
        self.encoding.observe(&self.position, &mut planes);
        let mut dirty = vec![f32::MAX; planes.len()];
        self.encoding.observe_over(&self.position, &mut dirty);
        let is_same = dirty.iter().zip(&planes).all(|(a, b)| a.to_bits() == b.to_bits());
        assert!(is_same, "`observe_over` and `observe` give different planes");
        planes
    }

    fn mask(&self) -> Vec<bool> {
        let mut mask = vec![true; self.shape().actions];
        actions::mask(&*self.game, &*self.encoding, &self.position, &mut mask);
        mask
    }

    fn action(&self, step: Step) -> usize {
        self.encoding.action(&self.position, step)
    }

    fn actions(&self, steps: &[Step], actions: &mut Vec<u32>) {
        self.encoding.actions(&self.position, steps, actions);
    }

    fn step(&self, action: usize) -> Option<Step> {
        actions::step(&*self.game, &*self.encoding, &self.position, action)
    }
}

impl fmt::Display for dyn Walk + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = if self.standing().mid_move { " in the middle of a move" } else { "" };
        write!(f, "`{}`{stage}", self.text())
    }
}

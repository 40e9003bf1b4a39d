//! A game as a list of changes to the board, so that a page can step through it without the rules.

use std::collections::BTreeMap;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use torneio_rules::{Icon, Seat, State};
use torneio_search::Ruleset;

use super::scene::{Facts, Marks, Scene, path};

/// What all the games of one kind have in common: the start, and how each mark is drawn.
#[derive(Serialize)]
pub struct Look {
    #[serde(skip)]
    scene: Scene,
    start: Frame,
    /// By a mark's text: the kind of its icon, and its path.
    icons: BTreeMap<char, [&'static str; 2]>,
}

/// One game, as changes from the start of its [`Look`].
#[derive(Serialize)]
pub struct Replay {
    /// The first has no move. It sets up the position at which the game begins.
    frames: Vec<Frame>,
    /// Which rule has ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    /// Why the frames end before the moves do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

/// A report holds some hundred thousand of these, so in JSON it is an array.
struct Frame {
    notation: String,
    mover: Seat,
    path: Vec<u32>,
    changes: (Marks, Option<Facts>),
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut items, (marks, facts)) = (out.serialize_seq(None)?, &self.changes);
        items.serialize_element(&self.notation)?;
        items.serialize_element(&(self.mover as u8))?;
        items.serialize_element(&self.path)?;
        items.serialize_element(marks)?;
        facts.iter().try_for_each(|facts| items.serialize_element(facts))?;
        items.end()
    }
}

impl Frame {
    fn set_up(scene: &Scene, before: Option<&Scene>) -> Frame {
        let (notation, path) = Default::default();
        Frame { notation, mover: Seat::First, path, changes: scene.changes(before) }
    }
}

impl Look {
    /// The look of a game of one size and options.
    pub fn new(game: &Ruleset) -> Look {
        let start = game.start();
        let icon = |mark: char| {
            let icon = match start.icon(mark)? {
                Icon::Solid(path) => ["solid", path],
                Icon::Token(path) => ["token", path],
                _ => ["stone", ""],
            };
            Some((mark, icon))
        };
        let icons = ('!'..='~').filter_map(icon).collect();
        let scene = Scene::of(&*start);
        Look { start: Frame::set_up(&scene, None), scene, icons }
    }

    /// Plays `moves` on `state`, as far as they are legal.
    pub fn replay<'a>(
        &self,
        state: &mut dyn State,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Replay {
        let mut scene = Scene::of(state);
        let (mut frames, mut fault) = (vec![Frame::set_up(&scene, Some(&self.scene))], None);
        for text in moves {
            let played = match state.read_move(text) {
                Ok(played) => played,
                Err(error) => {
                    fault = Some(format!("Move {} cannot be shown: {error}", frames.len()));
                    break;
                }
            };
            let (notation, mover) =
                (state.notation(played), state.to_move().unwrap_or(Seat::First));
            let path = path(state, &scene.diagram, played, &notation);
            state.play(played);
            let before = std::mem::replace(&mut scene, Scene::of(state));
            frames.push(Frame { notation, mover, path, changes: scene.changes(Some(&before)) });
        }
        Replay { frames, rule: state.ending(), fault }
    }
}

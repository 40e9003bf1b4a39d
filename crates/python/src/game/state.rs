//! `State`: a game in progress, played by moves or by actions.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray3};
use pyo3::prelude::*;
use torneio::arena::files::{Guard, Kind};
use torneio::board::record::notation;
use torneio::board::{Position, Record, drawing};
use torneio::rules::{self, Episode, InputError, Key, Outcome, Seat};
use torneio::search::Registry;

use super::Game;
use crate::errors::{Result, refuse};
use crate::keywords::whole;
use crate::rules::{Rules, warn};

/// A game in progress, which `Game.new_state` makes. `play` and `apply` change it.
///
/// Two states are equal if they have the same position and the same future, however they were
/// reached. A state's hash changes with it, so put copies in sets and dictionaries.
///
/// >>> state = torneio.Game("hex:size=2,swap=none").new_state()
/// >>> state.legal_moves()
/// ['a1', 'b1', 'a2', 'b2']
/// >>> for move in ["a1", "b1", "a2"]:
/// ...     state.play(move)
/// >>> state.to_move, state.winner
/// (None, 'first')
#[pyclass(module = "torneio", eq)]
pub(crate) struct State {
    pub rules: Arc<Rules>,
    episode: Box<dyn Episode>,
}

/// The arguments of [`restore_state`].
type Pickled = (String, Option<String>, String, Vec<usize>);

impl State {
    pub fn new(rules: &Arc<Rules>, state: &dyn rules::State) -> State {
        State { rules: Arc::clone(rules), episode: state.episode() }
    }

    pub fn at(Position { game, state, .. }: Position) -> State {
        let given = game.spec.short.clone();
        State::new(&Rules::of(game, &given), &*state)
    }

    /// A copy of an episode, which may be in the middle of a move.
    pub fn of_episode(rules: &Arc<Rules>, episode: &dyn Episode) -> State {
        State { rules: Arc::clone(rules), episode: episode.fork() }
    }

    /// The position, for what works with whole moves.
    pub fn to_position(&self) -> Result<Position> {
        self.settled()?;
        Ok(self.last_position())
    }

    pub fn settled(&self) -> Result<&dyn rules::State> {
        match self.episode.mid_move() {
            false => Ok(self.episode.state()),
            true => refuse("actions have begun a move, and must finish it first"),
        }
    }

    /// The position after the last whole move.
    fn last_position(&self) -> Position {
        let (game, state) = (self.rules.game.clone(), self.episode.state().fork());
        let mut position = Position::after(game, state, "").expect("there is no move to refuse");
        position.record.result = position.state.outcome();
        position
    }

    /// Some games' keys leave out what cannot matter any more, which their text still shows.
    fn identity(&self) -> (&str, Key, String, Vec<usize>) {
        let state = self.episode.state();
        (&self.rules.game.spec.full, state.key(), state.position_text(), self.episode.begun())
    }
}

impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        self.identity() == other.identity()
    }
}

#[pymethods]
impl State {
    /// Its `Game`.
    #[getter]
    fn game(&self) -> Game {
        Game(Arc::clone(&self.rules))
    }

    /// `"first"` or `"second"`, or `None` when the game is over. The seats need not alternate.
    #[getter]
    fn to_move(&self) -> Option<&'static str> {
        self.episode.to_move().map(Seat::name)
    }

    /// `"first"`, `"second"` or `"draw"`, or `None` while the game goes on.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.episode.outcome().map(Outcome::name)
    }

    /// The points of the first and second seat, in a game that keeps a score.
    #[getter]
    fn score(&self) -> Option<(u32, u32)> {
        self.episode.state().score().map(Into::into)
    }

    /// The position after the last whole move, as the text that `new_state` reads.
    #[getter]
    fn position(&self) -> String {
        self.episode.state().position_text()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        notation(self.episode.state())
    }

    /// Whether actions have begun a move, and more must finish it.
    #[getter]
    fn mid_move(&self) -> bool {
        self.episode.mid_move()
    }

    /// The legal moves, as text. There are none when the game is over.
    fn legal_moves(&self) -> Result<Vec<String>> {
        let state = self.settled()?;
        Ok(state.legal_moves().into_iter().map(|legal| state.notation(legal)).collect())
    }

    /// Plays one move. An illegal one is a `ValueError`, and changes nothing.
    ///
    /// >>> torneio.Game("ouri").new_state().play("z")
    /// Traceback (most recent call last):
    /// ValueError: `z` is not a possible move; the nearest legal move is `A`
    fn play(&mut self, r#move: &str) -> Result<()> {
        Ok(self.episode.play(r#move.trim())?)
    }

    /// A copy with one more move played.
    ///
    /// >>> state = torneio.Game("ouri").new_state()
    /// >>> state.after("C").moves, state.moves
    /// (['C'], [])
    fn after(&self, r#move: &str) -> Result<State> {
        let mut next = self.copy();
        next.play(r#move).map(|()| next)
    }

    /// The planes from the mover's side: float32, of the game's `observation_shape`.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let shape = self.rules.shape;
        let planes = PyArray3::zeros(py, [shape.planes, shape.height, shape.width], false);
        self.episode.observe(planes.readwrite().as_slice_mut()?);
        Ok(planes)
    }

    /// Whether each of the game's `num_actions` is legal.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let mut mask = vec![false; self.rules.shape.actions];
        self.episode.legal_mask(&mut mask);
        PyArray1::from_vec(py, mask)
    }

    /// Takes an action, which may be part of a move. An illegal one changes nothing.
    ///
    /// >>> state = torneio.Game("amazons:size=6").new_state()
    /// >>> slide, arrow = state.actions("b1-b3(d5)")
    /// >>> state.apply(slide)
    /// >>> state.mid_move, state.to_move
    /// (True, 'first')
    /// >>> state.apply(arrow)
    /// >>> state.moves
    /// ['b1-b3(d5)']
    fn apply(&mut self, action: &Bound<PyAny>) -> Result<()> {
        Ok(self.episode.apply(whole("action", action, 0..=self.rules.shape.actions - 1)?)?)
    }

    /// The actions that make up a legal move.
    fn actions(&self, r#move: &str) -> Result<Vec<usize>> {
        let state = self.settled()?;
        Ok(state.actions(state.read_move(r#move.trim())?))
    }

    /// A copy that can be played on separately.
    fn copy(&self) -> State {
        State::of_episode(&self.rules, &*self.episode)
    }

    /// The game so far, in the `format` `"text"`, `"sgf"` or `"ogn"`.
    ///
    /// >>> print(torneio.Game("hex:size=3").new_state("b2 a1").record(), end="")
    /// torneio-record 1
    /// game: hex:size=3,swap=sides
    /// moves:
    /// b2 a1
    #[pyo3(signature = (format = "text"))]
    fn record(&self, format: &str) -> Result<String> {
        let record = self.to_position()?.record;
        Ok(match format.to_lowercase().as_str() {
            "text" => Ok(record.to_text()),
            "sgf" => record.to_sgf(),
            "ogn" => record.to_ogn(),
            _ => Err(InputError::unknown("format", format, ["text", "sgf", "ogn"])),
        }?)
    }

    /// Writes the game to a file: as SGF or OGN if its name ends so, or else as a text record. Without
    /// `force`, it replaces nothing but the record of one game.
    #[pyo3(signature = (path, *, force = false))]
    fn save(&self, path: PathBuf, force: bool) -> Result<()> {
        let text = self.to_position()?.record.text_for(&path)?;
        Ok(Guard { force, ..Guard::default() }.target(&path, Kind::Record)?.write(text)?)
    }

    /// A picture of the board after the last whole move. Jupyter shows it by itself.
    fn svg(&self) -> String {
        drawing::svg(&[self.last_position().figure()])
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __copy__(&self) -> State {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> State {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let Record { game, position, moves, .. } = self.last_position().record;
        let restore = py.import("torneio._native")?.getattr("restore_state")?;
        Ok((restore, (game, position, moves.join(" "), self.episode.begun())))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.episode.state().key(), self.episode.begun()).hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> String {
        let board = self.last_position().describe(false);
        match &self.episode.begun()[..] {
            [] => board.to_string(),
            begun => format!("{board}\nbegun     a move, with the actions {begun:?}"),
        }
    }

    fn __repr__(&self) -> String {
        let rest = if self.mid_move() { ", in the middle of a move" } else { "" };
        format!("<State of {} at '{}'{rest}>", self.rules.game.spec.short, self.position())
    }
}

/// Makes a pickled state again. Pickles name this function, so it keeps its name and its arguments.
#[pyfunction]
pub(crate) fn restore_state(
    game: &str,
    position: Option<&str>,
    moves: &str,
    begun: Vec<usize>,
) -> Result<State> {
    let mut state = State::at(Position::new(&Registry::standard(), game, position, moves)?);
    begun.into_iter().try_for_each(|action| state.episode.apply(action))?;
    Ok(state)
}

/// The state at the end of a recorded game, and the record's players, result and ending.
#[pyfunction]
pub(crate) fn read_record(
    py: Python,
    path: PathBuf,
    game_number: &Bound<PyAny>,
    game: Option<&str>,
) -> Result<(State, Heading)> {
    let number =
        (!game_number.is_none()).then(|| whole("game_number", game_number, 1..=usize::MAX));
    let number = number.transpose()?.and_then(NonZeroUsize::new);
    let found = py.detach(|| Position::open(&Registry::standard(), &path, number, game))?;
    warn(py, &found.warnings)?;
    let Record { players, result, ending, .. } = found.record.clone();
    Ok((State::at(found), (players.map(Into::into), result.map(Outcome::name), ending)))
}

type Heading = (Option<(String, String)>, Option<&'static str>, Option<String>);

//! A game in progress, typed or with its type erased.

mod batch_env;
mod episode;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub use batch_env::{BatchEnv, Transition};
pub use episode::Episode;

use crate::encoding::Symmetry;
use crate::error::{excerpt, nearest};
use crate::{
    Colour, Diagram, Dice, Encoding, Game, History, Icon, InputError, Key, Language, Move, Outcome,
    Seat, Shape, Square, Stakes, Step, moves,
};

/// A game in progress: its rules, where it began, the moves since, and where it stands.
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{GameState, Seat, Size, State};
///
/// let mut state = GameState::from_text(Pawns::new(Size::new(3, 5))?, ".../p../.P./.../... w -")?;
/// state.play_text("b3a4")?;
/// assert_eq!(state.position().pawns(Seat::Second), 0);
/// assert_eq!(state.origin().pawns(Seat::Second).count_ones(), 1);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameState<G: Game> {
    game: G,
    origin: G::Position,
    position: G::Position,
    history: History,
    moves: Vec<Move>,
    /// It is made when first needed, and shared with the copies made after that.
    encoding: OnceLock<Arc<dyn Encoding<G::Position>>>,
}

impl<G: Game> GameState<G> {
    /// A game at its start.
    pub fn new(game: G) -> Self {
        let start = game.start();
        Self::at(game, start)
    }

    /// A game that begins at the position written in `text`.
    pub fn from_text(game: G, text: &str) -> Result<Self, InputError> {
        let position = game
            .read_position(text.trim())
            .map_err(|error| error.at(format_args!("position `{}`", excerpt(text))))?;
        Ok(Self::at(game, position))
    }

    fn at(game: G, origin: G::Position) -> Self {
        let (history, moves, encoding) = Default::default();
        GameState { game, origin, position: origin, history, moves, encoding }
    }

    /// The same game, whose tensors are those of `encoding` in place of the game's own.
    #[must_use]
    pub fn with_encoding(self, encoding: Arc<dyn Encoding<G::Position>>) -> Self {
        GameState { encoding: OnceLock::from(encoding), ..self }
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The position before the first of [`State::moves`].
    pub fn origin(&self) -> &G::Position {
        &self.origin
    }

    /// The current position.
    pub fn position(&self) -> &G::Position {
        &self.position
    }

    /// The history that goes with the current position. A search plays on a clone of it.
    pub fn history(&self) -> &History {
        &self.history
    }

    fn encoding(&self) -> &Arc<dyn Encoding<G::Position>> {
        self.encoding.get_or_init(|| self.game.encoding().into())
    }

    fn refusal(&self, text: &str, fault: &str) -> InputError {
        let legal: Vec<String> =
            self.legal_moves().into_iter().map(|legal| self.notation(legal)).collect();
        let near = nearest(text, legal.iter().map(String::as_str)).unwrap_or_default();
        InputError::new(format!("`{}` {fault}; the nearest legal move is `{near}`", excerpt(text)))
    }
}

/// A game in progress, whichever game it is. [`GameState`] is the one implementation.
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{GameState, Size, State};
///
/// let state: Box<dyn State> = Box::new(GameState::new(Pawns::new(Size::new(2, 5))?));
/// let names: Vec<String> = state.legal_moves().iter().map(|&it| state.notation(it)).collect();
/// assert_eq!(names, ["a2a3", "b2b3"]);
/// assert!(state.downcast::<Pawns>().is_some());
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub trait State: Any + Send + Sync {
    /// Who moves next, or `None` when the game is over.
    fn to_move(&self) -> Option<Seat>;

    /// How the game ended, or `None` while it goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// The points of the first and second seat, in a game that keeps a score.
    fn score(&self) -> Option<[u32; 2]>;

    /// What the game is played for.
    fn stakes(&self) -> Stakes;

    /// A hash of the position with its history: states with equal keys have the same future.
    fn key(&self) -> Key;

    /// The moves played since this state was made.
    fn moves(&self) -> &[Move];

    /// The legal moves: none when the game is over.
    fn legal_moves(&self) -> Vec<Move>;

    /// Whether `candidate` may be played now.
    fn is_legal(&self, candidate: Move) -> bool;

    /// A uniformly random legal move. The game must not be over.
    fn random_move(&self, dice: &mut Dice) -> Move;

    /// Plays a move, which must be legal.
    fn play(&mut self, played: Move);

    /// Appends the notation of a move that is legal now.
    fn write_move(&self, legal: Move, text: &mut String);

    /// Reads a move and checks that it is legal now.
    fn read_move(&self, text: &str) -> Result<Move, InputError>;

    /// The moves that a line's words hold: see [`Game::split_moves`].
    fn split_moves(&self, words: &[&str]) -> Vec<String>;

    /// The position as one line of text.
    fn position_text(&self) -> String;

    /// The board, for people to read.
    fn diagram(&self) -> Diagram;

    /// The cell of the diagram that stands for a move that is legal now, if one does.
    fn spot(&self, legal: Move) -> Option<Square>;

    /// How to move and how to win, in a few sentences. It is empty if the game has no
    /// [`Help`](crate::Help).
    fn rules_in_brief(&self) -> &'static str;

    /// What `seat` now plays with: see [`Help::side`](crate::Help::side).
    fn side(&self, seat: Seat) -> &'static str;

    /// See [`Help::rules`](crate::Help::rules).
    fn rules(&self, language: Language) -> Vec<&'static str>;

    /// See [`Help::player`](crate::Help::player).
    fn player(&self, seat: Seat) -> (&'static str, Colour);

    /// See [`Help::icon`](crate::Help::icon).
    fn icon(&self, mark: char) -> Option<Icon>;

    /// See [`Help::caption`](crate::Help::caption).
    fn caption(&self) -> Option<String>;

    /// Which rule has ended the game, if it is over and its [`Help`](crate::Help) says.
    fn ending(&self) -> Option<&'static str>;

    /// A sentence that offers the mover a move which the board does not suggest, if there is one.
    fn special_move(&self) -> Option<&'static str>;

    /// A sentence that tells the player in `seat` what the last move did, if it needs explaining.
    fn effect_of_last_move(&self, seat: Seat) -> Option<String>;

    /// Why `text` is not a legal move now, if it is not and the game can say more than its rules.
    fn why_illegal(&self, text: &str) -> Option<String>;

    /// The number of sequences of exactly `depth` moves from here.
    fn perft(&self, depth: u32) -> u64;

    /// The size of the game's observations, and its number of actions.
    fn shape(&self) -> Shape;

    /// The symmetries of the game's observations and actions, with the identity first.
    fn symmetries(&self) -> Vec<Symmetry>;

    /// The actions that make up a move that is legal now.
    fn actions(&self, legal: Move) -> Vec<usize>;

    /// A copy that gives observations and is played by actions.
    fn episode(&self) -> Box<dyn Episode>;

    /// A copy that can be played on separately.
    fn fork(&self) -> Box<dyn State>;

    /// This game as it stood before the first of [`State::moves`].
    fn rewound(&self) -> Box<dyn State>;

    /// The notation of a move that is legal now.
    fn notation(&self, legal: Move) -> String {
        let mut text = String::new();
        self.write_move(legal, &mut text);
        text
    }

    /// Plays moves separated by white space. An error names the move by its number.
    fn play_text(&mut self, moves: &str) -> Result<(), InputError> {
        for (index, text) in moves.split_whitespace().enumerate() {
            let read = self.read_move(text);
            self.play(read.map_err(|error| error.at(format_args!("move {}", index + 1)))?);
        }
        Ok(())
    }
}

impl dyn State {
    /// The typed state, if this is a game of `G`.
    pub fn downcast<G: Game>(&self) -> Option<&GameState<G>> {
        (self as &dyn Any).downcast_ref()
    }
}

impl<G: Game> State for GameState<G> {
    fn to_move(&self) -> Option<Seat> {
        self.outcome().is_none().then(|| self.game.mover(&self.position))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(&self.position)
    }

    fn score(&self) -> Option<[u32; 2]> {
        self.game.score(&self.position)
    }

    fn stakes(&self) -> Stakes {
        self.game.stakes()
    }

    fn key(&self) -> Key {
        self.game.key(&self.position).with(self.game.history_key(&self.position, &self.history))
    }

    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn legal_moves(&self) -> Vec<Move> {
        moves::legal(&self.game, &self.position)
    }

    fn is_legal(&self, candidate: Move) -> bool {
        moves::is_legal(&self.game, &self.position, candidate)
    }

    fn random_move(&self, dice: &mut Dice) -> Move {
        self.game.random_move(&self.position, dice)
    }

    fn play(&mut self, played: Move) {
        for &step in played.steps() {
            self.game.play(&mut self.position, step, &mut self.history);
        }
        self.moves.push(played);
    }

    fn write_move(&self, legal: Move, text: &mut String) {
        self.game.write_move(&self.position, legal, text);
    }

    fn read_move(&self, text: &str) -> Result<Move, InputError> {
        if self.outcome().is_some() {
            let text = excerpt(text);
            return Err(InputError::new(format!("`{text}` comes after the end of the game")));
        }
        match self.game.parse_move(&self.position, text) {
            Some(read) if self.is_legal(read) => Ok(read),
            Some(_) => Err(self.refusal(text, "is not legal here")),
            None => Err(self.refusal(text, "is not a possible move")),
        }
    }

    fn split_moves(&self, words: &[&str]) -> Vec<String> {
        self.game.split_moves(words)
    }

    fn position_text(&self) -> String {
        self.game.write_position(&self.position)
    }

    fn diagram(&self) -> Diagram {
        self.game.diagram(&self.position)
    }

    fn spot(&self, legal: Move) -> Option<Square> {
        self.game.spot(&self.position, legal)
    }

    fn rules_in_brief(&self) -> &'static str {
        self.game.help().rules_in_brief()
    }

    fn side(&self, seat: Seat) -> &'static str {
        self.game.help().side(&self.position, seat)
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        self.game.help().rules(language)
    }

    fn player(&self, seat: Seat) -> (&'static str, Colour) {
        self.game.help().player(&self.position, seat)
    }

    fn icon(&self, mark: char) -> Option<Icon> {
        self.game.help().icon(mark)
    }

    fn caption(&self) -> Option<String> {
        self.game.help().caption(&self.position)
    }

    fn ending(&self) -> Option<&'static str> {
        self.outcome().and_then(|_| self.game.help().ending(&self.position))
    }

    fn special_move(&self) -> Option<&'static str> {
        self.to_move().and_then(|_| self.game.help().special_move(&self.position))
    }

    fn effect_of_last_move(&self, seat: Seat) -> Option<String> {
        self.game.help().effect(&self.position, *self.moves.last()?, seat)
    }

    fn why_illegal(&self, text: &str) -> Option<String> {
        let is_refused = self.outcome().is_none() && self.read_move(text).is_err();
        is_refused.then(|| self.game.help().why_illegal(&self.position, text))?
    }

    fn perft(&self, depth: u32) -> u64 {
        moves::perft(&self.game, &self.position, &mut self.history.clone(), depth)
    }

    fn shape(&self) -> Shape {
        self.encoding().shape()
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.encoding().symmetries()
    }

    fn actions(&self, legal: Move) -> Vec<usize> {
        let (mut position, mut history) = (self.position, self.history.clone());
        let action = |&step: &Step| {
            let action = self.encoding().action(&position, step);
            self.game.play(&mut position, step, &mut history);
            action
        };
        legal.steps().iter().map(action).collect()
    }

    fn episode(&self) -> Box<dyn Episode> {
        Box::new(episode::Encoded::new(self))
    }

    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn rewound(&self) -> Box<dyn State> {
        let encoding = self.encoding.clone();
        Box::new(GameState { encoding, ..Self::at(self.game.clone(), self.origin) })
    }
}

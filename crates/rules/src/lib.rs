//! What a rule book says: the positions, moves and notation of Amazons, Dots-and-Boxes, Hex, Ouri,
//! Pawns and Geometric Chess. There is no search here, and no input or output.
//!
//! # Playing a game
//!
//! A [`GameState`] is a game in progress. It checks whatever text it is given:
//!
//! ```
//! use torneio_rules::pawns::Pawns;
//! use torneio_rules::{GameState, Outcome, Seat, Size, State};
//!
//! let mut state = GameState::new(Pawns::new(Size::new(3, 5))?);
//! assert_eq!(state.position_text(), ".../ppp/.../PPP/... w -");
//! assert_eq!(state.perft(1), 3);
//! assert!(state.read_move("b2b5").is_err());
//!
//! state.play_text("b2b3 a4a3 b3xc4 b4b3 c4c5")?;
//! assert_eq!(state.outcome(), Some(Outcome::Win(Seat::First)));
//! println!("{}", state.diagram());
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! # Code for any game
//!
//! [`State`] hides the game's type, which suits code that runs once for each move. A player may
//! move twice in a row, so ask who is to move and never count moves:
//!
//! ```
//! use torneio_rules::dots::{Dots, Lattice};
//! use torneio_rules::{Dice, GameState, Seat, Size, State};
//!
//! fn moves_by_seat(state: &mut dyn State, dice: &mut Dice) -> [u32; 2] {
//!     let mut counts = [0; 2];
//!     while let Some(seat) = state.to_move() {
//!         counts[seat] += 1;
//!         state.play(state.random_move(dice));
//!     }
//!     counts
//! }
//!
//! let mut dots = GameState::new(Dots::<u64>::new(Lattice { size: Size::new(2, 2) })?);
//! let counts = moves_by_seat(&mut dots, &mut Dice::new(1));
//! assert_eq!(counts[Seat::First] + counts[Seat::Second], 12);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! A search is generic over [`Game`] instead. It copies small positions and plays [`Step`]s on
//! them, with no checks and no allocation:
//!
//! ```
//! use torneio_rules::hex::{Hex, Setup, Swap};
//! use torneio_rules::{Game, History, Seat, Size};
//!
//! /// What `seat` gets under best play: 1, 0 or -1.
//! fn minimax<G: Game>(game: &G, at: &G::Position, history: &mut History, seat: Seat) -> i32 {
//!     if let Some(outcome) = game.outcome(at) {
//!         return outcome.sign(seat);
//!     }
//!     let (mover, mut best) = (game.mover(at), -1);
//!     game.steps(at, |step| {
//!         let mut next = *at;
//!         game.play(&mut next, step, history);
//!         best = best.max(minimax(game, &next, history, mover));
//!     });
//!     if mover == seat { best } else { -best }
//! }
//!
//! let hex = Hex::<u64>::new(Setup { size: Size::new(2, 2), swap: Swap::None })?;
//! assert_eq!(minimax(&hex, &hex.start(), &mut History::default(), Seat::First), 1);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! # The rest
//!
//! - A new game implements [`Game`], which shows a whole one, and passes [`conformance::check`]. It
//!   may add [`Help`] for its players, and use the bitboards of [`bits`].
//! - [`encoding`] gives a position as planes and a step as an action, for neural networks.
//! - [`spec`] reads the names of games and agents with their options, such as `hex:size=7`.
//! - [`proof`] checks a solver's proof against the rules alone.

pub mod amazons;
pub mod dots;
pub mod geometric;
pub mod hex;
pub mod ouri;
pub mod pawns;

pub mod bits;
pub mod board;
pub mod conformance;
pub mod encoding;
pub mod proof;
pub mod spec;

mod diagram;
mod dice;
mod error;
mod game;
mod help;
mod history;
mod key;
mod seat;
mod state;
mod step;

pub use board::{Size, Square};
pub use diagram::{Colour, Diagram, Layout, Mark};
pub use dice::Dice;
pub use encoding::{Encoding, Shape};
pub use error::{InputError, excerpt, near_miss, nearest};
pub use game::{Game, actions, moves};
pub use help::{Help, Icon, Language};
pub use history::{History, Trace};
pub use key::{Key, Words};
pub use seat::{Outcome, Seat, Stakes};
pub use state::{BatchEnv, Episode, GameState, State, Transition};
pub use step::{Move, Step};

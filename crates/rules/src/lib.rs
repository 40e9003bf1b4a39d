//! What a rule book says: the positions, moves and notation of Amazons, Dots-and-Boxes, Hex, Ouri,
//! Pawns and Geometric Chess. There is no search here, and no input or output.
//!
//! [`Game`] is the trait that each game implements, and that searches are generic over.
//! [`GameState`] is a game in progress, which checks whatever text it is given:
//!
//! ```
//! use torneio_rules::pawns::Pawns;
//! use torneio_rules::{GameState, Outcome, Seat, Size, State};
//!
//! let mut state = GameState::new(Pawns::new(Size::new(3, 5))?);
//! assert_eq!(state.position_text(), ".../ppp/.../PPP/... w -");
//! assert_eq!(state.perft(1), 3);
//!
//! state.play_text("b2b3 a4a3 b3xc4 b4b3 c4c5")?;
//! assert_eq!(state.outcome(), Some(Outcome::Win(Seat::First)));
//! println!("{}", state.diagram());
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! A new game implements [`Game`] and passes [`conformance::check`].

pub mod amazons;
pub mod dots;
pub mod geometric;
pub mod hex;
pub mod ouri;
pub mod pawns;

pub mod bits;
pub mod board;
pub mod conformance;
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
pub use error::{InputError, excerpt, near_miss, nearest};
pub use game::{Game, moves};
pub use help::Help;
pub use history::{History, Trace};
pub use key::{Key, Words};
pub use seat::{Outcome, Seat, Stakes};
pub use state::{GameState, State};
pub use step::{Move, Step};

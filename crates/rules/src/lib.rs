//! Rules.

pub mod amazons;
pub mod bits;
pub mod board;
mod diagram;
mod dice;
pub mod dots;
mod error;
mod game;
pub mod geometric;
pub mod hex;
mod history;
mod key;
pub mod moves;
pub mod ouri;
pub mod pawns;
mod seat;
pub mod spec;
mod state;
mod step;

pub use board::{Size, Square};
pub use diagram::{Colour, Diagram, Layout, Mark};
pub use dice::Dice;
pub use error::{InputError, excerpt, nearest};
pub use game::Game;
pub use history::{History, Trace};
pub use key::Key;
pub use seat::{Outcome, Seat};
pub use state::{GameState, State};
pub use step::{Move, Step};

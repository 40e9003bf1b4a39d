//! Monte Carlo tree search, and the parts of it that a program can replace.
//!
//! | To replace | Implement | Then |
//! |---|---|---|
//! | The rule by which a simulation descends | [`Selection`] | [`Parts::with_selection`] |
//! | How the root spends its visits and picks the move | [`RootPolicy`] | [`Parts::with_root_policy`] |
//! | How a node's value follows from its children's | [`Backup`] | [`Parts::with_backup`] |
//! | Priors and values | [`Evaluator`] | [`Parts::with_evaluator`] |
//!
//! The rest stays: every game, the budgets, threads, proofs and the other options of `mcts`. Here a
//! rule that explores at random becomes an agent:
//!
//! ```
//! use torneio_rules::Dice;
//! use torneio_search::mcts::{Child, Parent, Parts, Selection, highest};
//! use torneio_search::{Random, Registry, Turn};
//!
//! struct EpsilonGreedy;
//!
//! impl Selection for EpsilonGreedy {
//!     fn select(&self, _: &Parent, children: &[Child], dice: &mut Dice) -> usize {
//!         match dice.below(5) {
//!             0 => dice.below(children.len() as u32) as usize,
//!             _ => highest(children.iter().map(|child| child.mean)),
//!         }
//!     }
//! }
//!
//! let registry = Registry::standard().with_agent("greedy", "ε-greedy", |options, game| {
//!     game.mcts(&Parts::default().with_selection(EpsilonGreedy), options)
//! });
//! let game = registry.game("dots:size=3", None)?.item;
//! let mut agent = registry.agent("greedy:playouts=500", &game)?.item.make();
//! let found = agent.choose(&*game.start(), Turn::new(&mut Random::seeded(1)));
//! assert_eq!(found.nodes, 500);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! To evaluate the leaves of many games together, drive the searches yourself with
//! [`BatchedSearch`](crate::BatchedSearch).

// `uct` and `mcts` are one `search` with different `techniques`. Each of its `worker`s runs
// simulations (`simulate`) on the one `tree` until its `budget` is spent, and the move is then read
// off the root (`choice`).
mod argmax;
mod budget;
mod choice;
mod config;

mod gumbel;
mod net_option;
mod noise;
mod parts;
mod puct;
mod rave;
mod search;
mod simulate;
mod softmax;
mod techniques;
mod tree;
mod ucb;
mod view;
mod worker;

pub use crate::evaluator::{Batch, Evaluator};
pub(crate) use budget::Budget;
pub(crate) use config::{Config, DEFAULTS, Driver};
pub(crate) use net_option::Net;
pub use parts::{Backup, Child, Parent, Parts, RootPolicy, Selection, highest};
pub(crate) use search::Mcts;
pub use tree::Proof;

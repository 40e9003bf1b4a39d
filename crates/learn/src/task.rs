//! What a game must say for its weights to be learned.

use torneio_search::network::{Layout, Weights};
use torneio_search::{Random, Ruleset};

use crate::model::Hyperparameters;
use crate::sample::Sample;

/// Plays one game, and returns its training samples.
pub(crate) type SelfPlay<'a> = Box<dyn Fn(&mut Random) -> Vec<Sample> + Sync + 'a>;

/// One file of weights that can be learned, and how.
pub(crate) struct Task {
    pub layout: &'static Layout,
    /// Whether its name is that of a game, of which the user may choose a size and rules.
    pub takes_options: bool,
    /// Where the built-in weights are in the source tree, if only rebuilding can replace them.
    /// Otherwise agents read a file through their option `weights`.
    pub compiled_in: Option<&'static str>,
    /// The default numbers of generations, and of games in each.
    pub generations: u32,
    pub games: u32,
    /// About the bytes of one game's samples.
    pub sample_bytes: u64,
    pub schedule: Schedule,
    pub hyperparameters: Hyperparameters,
    /// Prepares to play with the weights so far, of which there are none at the very start. It plays
    /// the given size and rules of its game, or else a mixture of its own.
    pub self_play: for<'a> fn(Option<&'a Weights>, Option<&'a Ruleset>) -> SelfPlay<'a>,
}

/// How playing and fitting alternate.
#[derive(Clone, Copy)]
pub(crate) enum Schedule {
    /// A generation plays all its games, and then fits the samples of the last `window`
    /// generations. The learning rate falls to zero during each fit. This suits samples that
    /// searches have made at great cost.
    Replay { window: usize },
    /// The weights are fitted after every so many `games`, to those games alone. The learning rate
    /// falls to zero over the whole plan. This suits cheap samples whose targets come from the
    /// network itself, and so soon go stale.
    Online { games: u32 },
}

impl Schedule {
    /// The games between two fits when a generation has `games`, and how many such rounds of
    /// games a fit uses.
    pub fn rounds(self, games: u32) -> (u32, usize) {
        match self {
            Schedule::Replay { window } => (games.max(1), window),
            Schedule::Online { games: most } => (games.clamp(1, most), 1),
        }
    }
}

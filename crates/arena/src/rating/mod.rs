//! Elo ratings with 95% intervals, from the results of one game.
//!
//! The ratings are the joint maximum-likelihood fit of P = 1 / (1 + 10^(−difference/400)), a draw
//! being half a win. There is no prior: what the games leave infinite is reported as a bound.
//!
//! ```
//! use torneio_arena::rating::{GameResult, RatingOptions, Results, Score, rate};
//!
//! let mut results = Results::default();
//! let (first, second) = (results.agent("deep"), results.agent("shallow"));
//! for score in [Score::FirstWins, Score::Draw] {
//!     results.add(GameResult::new(first, second, score));
//! }
//! let table = rate(&results, &RatingOptions::default())?;
//! assert_eq!(table.ratings[0].agent, "deep");
//! assert_eq!(table.pairings[0].elo.map(f64::round), Some(191.0));
//! # Ok::<(), torneio_arena::rating::RatingError>(())
//! ```

mod anchors;
mod bound;
mod contrast;
mod covariance;
mod estimate;
mod fit;
mod groups;
mod information;
mod interval;
mod lead;
mod model;
mod results;
mod seat;
mod table;
mod tally;
mod warnings;

pub use results::{AgentId, GameResult, Results, Score};

pub use estimate::Estimate;
pub(crate) use lead::Lead;
pub use table::{Pairing, Rating, Table};

use anchors::Anchors;
use fit::Fit;
use groups::Groups;
use tally::Tally;

use torneio_rules::near_miss;

/// The fit holds several dense matrices with a row for each agent: about 1 GB at this size.
pub(crate) const MOST_AGENTS: usize = 4000;

/// What [`rate`] fits, and on which scale.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RatingOptions {
    /// Fixes each of these agents at its Elo, and fits the others to them. Intervals then take
    /// the anchors as exact.
    pub anchors: Vec<(String, f64)>,
    /// Also fits an advantage for the first seat, the same in every game.
    pub first_move: bool,
    /// Agents that are there to be beaten, so that it is no warning if they lose every game.
    pub(crate) baselines: Vec<String>,
    /// Also finds the table's [`Lead`].
    pub(crate) finds_lead: bool,
}

/// Why [`rate`] refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RatingError {
    /// No agent of the anchor's name played another agent.
    #[error("the anchor `{name}` has no games{}", suggestion(name, players))]
    UnknownAnchor {
        /// The name that was asked for.
        name: String,
        /// The names that would do.
        players: Vec<String>,
    },
    /// The anchor's Elo is not a number, or so large that differences would be rounded away.
    #[error("the anchor's Elo must be a number between -1e9 and 1e9")]
    AnchorOutOfRange,
    /// This agent is among the anchors twice.
    #[error("the anchor `{0}` is given twice")]
    RepeatedAnchor(String),
    /// No game could compare the weakest anchor with the strongest.
    #[error("the anchors are further apart than the limit of 10,000 Elo")]
    AnchorsTooFarApart,
    /// A game holds an [`AgentId`] that its [`Results`] never gave out.
    #[error("a game names an agent from another set of results")]
    ForeignAgent,
    /// There are this many agents, more than the fit can hold.
    #[error("cannot rate {0} agents at once; the limit is {MOST_AGENTS}")]
    TooManyAgents(usize),
    /// The fit is beyond floating-point precision.
    #[error("the rating fit did not converge")]
    NoConvergence,
}

fn suggestion(name: &str, players: &[String]) -> String {
    const MOST_LISTED: usize = 20;
    if let Some(near) = near_miss(name, players.iter().map(String::as_str)) {
        return format!("; did you mean `{near}`?");
    }
    match players.len() {
        0 => String::new(),
        1..=MOST_LISTED => format!(" (valid: {})", players.join(", ")),
        count => format!(" (valid: {}… of {count})", players[..MOST_LISTED].join(", ")),
    }
}

/// Rates every agent. The table does not depend on the order in which agents or games were added.
pub fn rate(results: &Results, options: &RatingOptions) -> Result<Table, RatingError> {
    let tally = Tally::new(results)?;
    let anchors = Anchors::new(&tally, &options.anchors)?;
    let groups = Groups::new(&tally, &anchors);
    let fit = Fit::new(&tally, &groups, &anchors, options.first_move)?;
    let mut table = Table::new(&tally, &groups, &fit)?;
    table.warnings = warnings::collect(&tally, &groups, &fit, &options.baselines);
    if options.finds_lead {
        table.lead = Lead::new(&tally, &groups, &fit)?;
    }
    Ok(table)
}

//! Who leads, and whether the games show it.
//!
//! Two ratings are measured against the same scale, so their intervals can overlap although the
//! interval of their difference excludes 0. It is the difference that answers the question.

use serde::Serialize;

use super::fit::Fit;
use super::groups::Groups;
use super::tally::Tally;
use super::{Estimate, RatingError};

/// The best agent's lead over the next.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Lead {
    pub leader: String,
    pub next: String,
    pub estimate: Estimate,
    /// Whether that lead's interval lies above 0.
    pub is_separated: bool,
    /// If so, a weaker agent whose fewer games do not separate it from the leader.
    pub rival: Option<String>,
}

impl Lead {
    /// There is none unless games link all the agents that have played.
    pub(super) fn new(
        tally: &Tally,
        groups: &Groups,
        fit: &Fit,
    ) -> Result<Option<Lead>, RatingError> {
        let [pool] = &groups.pools[..] else { return Ok(None) };
        let [leader, next, ref others @ ..] = fit.order(pool)[..] else { return Ok(None) };
        let is_positive = |lead: Estimate| lead.low.is_some_and(|low| low > 0.0);
        let estimate = fit.lead(leader, next)?.rounded();
        let (is_separated, mut rival) = (is_positive(estimate), None);
        for &other in others.iter().filter(|_| is_separated) {
            if !is_positive(fit.lead(leader, other)?) {
                rival = Some(tally.names[other].to_owned());
                break;
            }
        }
        let [leader, next] = [leader, next].map(|agent| tally.names[agent].to_owned());
        Ok(Some(Lead { leader, next, estimate, is_separated, rival }))
    }
}

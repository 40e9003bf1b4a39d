//! The top of the page: who leads in each game, and whether the games show it.

use serde::Serialize;

use super::table::weight;
use crate::rating::{Estimate, Lead};
use crate::report::run::Run;
use crate::report::wording::{clipped, decimal};

#[derive(Serialize)]
pub(super) struct Answer {
    game: String,
    /// The leader's name, with which `claim` goes on. It is empty if there is none.
    leader: String,
    claim: String,
    verdict: String,
    is_clear: bool,
    /// How many stand in the game's section.
    warnings: usize,
}

impl Answer {
    pub fn new(run: &Run, game: usize) -> Answer {
        let (name, lead) = (&run.design().games[game].label.name, run.lead(game));
        let claim = match lead {
            Some(lead) => claim(lead),
            None if run.played[game].first_seat.games() == 0 => "Nothing is played yet.".to_owned(),
            None if run.design().self_play => "One agent played itself, so none leads.".to_owned(),
            None => "There is no leader, as some agents have no opponent in common.".to_owned(),
        };
        Answer {
            game: clipped(name, 100),
            leader: lead.map(|lead| clipped(&lead.leader, 100)).unwrap_or_default(),
            claim,
            verdict: lead.map(verdict).unwrap_or_default(),
            is_clear: lead.is_some_and(|lead| lead.is_separated && lead.rival.is_none()),
            warnings: run.standings.warnings_of(name).count(),
        }
    }

    /// The most bytes that it takes on the page.
    pub fn weight(&self) -> usize {
        let texts = [&self.game, &self.leader, &self.claim, &self.verdict];
        250 + texts.into_iter().map(|text| weight(text)).sum::<usize>()
    }
}

fn claim(Lead { next, estimate, .. }: &Lead) -> String {
    let (next, Estimate { elo, low, high }) = (clipped(next, 100), *estimate);
    match [elo, low, high].map(|known| known.map(|known| decimal(known, 0))) {
        [Some(elo), Some(low), Some(high)] => {
            format!("leads {next} by {elo} Elo (95% interval {low} to {high}).")
        }
        [_, Some(low), _] => {
            format!("stands above {next}. The lead has only a 97.5% bound: more than {low} Elo.")
        }
        _ => format!("and {next} stand first, and no game compares them."),
    }
}

fn verdict(lead: &Lead) -> String {
    match (lead.is_separated, &lead.rival) {
        (false, _) => "The games do not separate them.".to_owned(),
        (true, None) => "The games separate them.".to_owned(),
        (true, Some(rival)) => {
            format!("The games separate them, but not the leader from {}.", clipped(rival, 100))
        }
    }
}

//! The agent `best`, which stands for the strongest search in a game.

use std::time::Duration;

use torneio_rules::InputError;
use torneio_rules::spec::{Options, Spec};

use crate::mcts::Net;
use crate::tree_search::limits::Timing;
use crate::{Family, Recipe, Ruleset};

pub(crate) fn recipe(options: &mut Options, game: &Ruleset) -> Result<Recipe, InputError> {
    if game.network().is_some_and(|network| network.is_strongest) {
        Net::prefer_built_in(options);
    }
    match (game.strongest(), game.alphabeta_from()) {
        (Family::Mcts, Some(time)) => by_budget(options, game, time),
        (family, _) => game.search(family, options),
    }
}

/// The budget chooses the search, unless the spec has an option that only the other search has. So
/// a full spec, which has every option of its search, always means that search.
fn by_budget(
    options: &mut Options,
    game: &Ruleset,
    alphabeta_from: Duration,
) -> Result<Recipe, InputError> {
    let time = Timing::read(&mut options.clone())?.usual();
    // A node of one search is not worth a node of the other, so a count of them stays with `mcts`.
    let (chosen, other) = match time >= Some(alphabeta_from) && !options.is_given("nodes") {
        true => (Family::AlphaBeta, Family::Mcts),
        false => (Family::Mcts, Family::AlphaBeta),
    };
    let own = option_names(game, chosen)?;
    let overrules = |name: &&str| options.is_given(name) && !own.contains(name);
    let Some(name) = option_names(game, other)?.into_iter().find(overrules) else {
        return game.search(chosen, options);
    };
    game.search(other, options).inspect(|_| options.keep_in_short_spec(name))
}

fn option_names(game: &Ruleset, family: Family) -> Result<Vec<&'static str>, InputError> {
    let bare: Spec = "best".parse()?;
    let mut options = Options::new(&bare);
    game.search(family, &mut options)?;
    Ok(options.finish()?.options.iter().map(|option| option.name).collect())
}

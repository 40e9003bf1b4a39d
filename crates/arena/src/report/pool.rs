//! The agents of one game whose ratings can be compared, and so may share a plot.

use super::plot::label;
use super::run::Run;
use crate::rating::{Estimate, Rating};
use crate::results::InGame;

pub(super) struct Pool<'a> {
    /// The game's name, and the pool's number if there are several.
    pub name: String,
    pub game: usize,
    /// Those that have a rating or a bound, best first.
    pub ratings: Vec<&'a InGame<Rating>>,
}

impl<'a> Pool<'a> {
    pub fn all(run: &Run<'a>, game: usize) -> Vec<Pool<'a>> {
        let is_known = |rating: &&InGame<Rating>| rating.line.estimate() != Estimate::default();
        let known: Vec<_> = run.ratings[game].iter().filter(is_known).collect();
        let name = label(&run.design().games[game].label.name);
        let has_pools = known.iter().any(|rating| rating.line.pool > 1);
        let pool = |ratings: &[&'a InGame<Rating>]| Pool {
            name: if has_pools {
                format!("{name}, pool {}", ratings[0].line.pool)
            } else {
                name.clone()
            },
            game,
            ratings: ratings.to_vec(),
        };
        known.chunk_by(|a, b| a.line.pool == b.line.pool).map(pool).collect()
    }
}

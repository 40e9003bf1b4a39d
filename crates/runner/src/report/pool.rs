//! The agents of one game whose ratings can be compared, and so may share a plot.

use super::input::{Estimate, Rating, Run};
use super::plot::label;

pub(super) struct Pool<'a> {
    /// The game's name, and the pool's number if there are several.
    pub name: String,
    /// Those that have a rating or a bound, best first.
    pub ratings: Vec<&'a Rating>,
}

impl Pool<'_> {
    pub fn all(run: &Run, game: usize) -> Vec<Pool<'_>> {
        let rated = run.ratings[game].iter().filter(|it| it.estimate != Estimate::default());
        let count = rated.clone().map(|rating| rating.pool + 1).max().unwrap_or(0);
        let name = label(&run.design().games[game].label.name);
        let pool = |pool| Pool {
            name: if count > 1 { format!("{name}, pool {}", pool + 1) } else { name.clone() },
            ratings: rated.clone().filter(|rating| rating.pool == pool).collect(),
        };
        (0..count).map(pool).filter(|pool| !pool.ratings.is_empty()).collect()
    }
}

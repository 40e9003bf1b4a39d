//! The memory that playing a plan takes, from what its agents declare.

use torneio_rules::InputError;
use torneio_search::{Growth, Loaded, Recipe};

use super::Plan;
use crate::memory::{self, Need, Room, STACK};

impl Plan {
    /// The most bytes that a thread's idle agents may hold.
    pub const IDLE_MEMORY: u64 = 128 << 20;

    /// The room for games at once, beside `ratings`. Refuses a plan that has room for none.
    pub fn room(&self, ratings: Need) -> Result<Room, InputError> {
        let each = |growth| self.need_of_a_thread(growth);
        let advice = match ratings.used > each(Growth::Usual).used {
            true => "most is for the ratings, so play fewer games or pairings",
            false => "give the agents a smaller `memory`, or fewer `threads`",
        };
        // One more thread watches for pauses.
        let shared = ratings + Need::thread(0);
        Room::find_growing("even with one game at a time, the run", shared, each, advice)
    }

    /// What one thread of a run needs: the two largest agents of any game, the filter of its
    /// openings, and the idle agents that the thread keeps.
    pub fn need_of_a_thread(&self, growth: Growth) -> Need {
        let of_agent = |agent: &Loaded<Recipe>| Need::from(agent.item.footprint(growth));
        let (mut playing, mut all) = (Need::default(), Need::default());
        for game in &self.games {
            let mut agents: Vec<Need> = game.agents.iter().map(of_agent).collect();
            agents.sort_by_key(|agent| agent.mapped);
            let filter = game.openings.filter().map(of_agent).unwrap_or_default();
            playing = playing.max(agents.iter().rev().take(2).fold(filter, |sum, &it| sum + it));
            all = agents.into_iter().fold(all, |sum, agent| sum + agent);
        }
        let idle = all.mapped.saturating_sub(playing.mapped).min(Plan::IDLE_MEMORY);
        // A search's threads end with it, so those of a game's two agents never add up.
        let threads = Need::thread(STACK) + memory::search_threads(self.threads_of_a_game() as u64);
        playing + Need::used(idle) + threads
    }
}

//! The agents that one thread keeps between games, to save their allocations.

use crate::design::Fixture;
use crate::experiment::Plan;
use torneio_search::{Agent, Loaded, Recipe};

const MOST_IDLE: usize = 64;

#[derive(Default)]
pub(super) struct AgentCache {
    /// The longest unused comes first.
    kept: Vec<Kept>,
}

struct Kept {
    /// The game and the agent, by their places in the plan.
    role: (usize, usize),
    agent: Box<dyn Agent>,
}

impl AgentCache {
    /// The fixture's agents by seat, ready for a new game.
    pub fn seat(&mut self, recipes: &[Loaded<Recipe>], fixture: Fixture) -> [&mut dyn Agent; 2] {
        let roles = fixture.seats.map(|agent| (fixture.game, agent));
        let found = roles.map(|role| self.take(role));
        // Old agents are dropped before new ones are made, so the peak is the idle limit and two more.
        self.dismiss_surplus();
        let idle = self.kept.len();
        for (role, found) in roles.into_iter().zip(found) {
            let recipe = &recipes[role.1].item;
            let make = || Kept { role, agent: recipe.make() };
            self.kept.push(found.unwrap_or_else(make));
        }
        let seated = self.kept.get_disjoint_mut([idle, idle + 1]).expect("both were just pushed");
        seated.map(|kept| -> &mut dyn Agent {
            kept.agent.new_game();
            &mut *kept.agent
        })
    }

    fn take(&mut self, role: (usize, usize)) -> Option<Kept> {
        let place = self.kept.iter().rposition(|kept| kept.role == role)?;
        Some(self.kept.remove(place))
    }

    fn dismiss_surplus(&mut self) {
        let held = |kept: &[Kept]| {
            kept.iter().map(|kept| kept.agent.memory()).fold(0, u64::saturating_add)
        };
        while self.kept.len() > MOST_IDLE || held(&self.kept) > Plan::IDLE_MEMORY {
            self.kept.remove(0);
        }
    }
}

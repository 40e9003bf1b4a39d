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

/// An agent in a game, which hears of the game's end however that comes.
pub(super) struct Seated(Option<Box<dyn Agent>>);

impl Seated {
    pub fn agent(&mut self) -> &mut dyn Agent {
        self.0.as_deref_mut().expect("it leaves only when it is given back or dropped")
    }

    fn leave(&mut self) -> Option<Box<dyn Agent>> {
        let mut agent = self.0.take()?;
        agent.end_game();
        Some(agent)
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        self.leave();
    }
}

impl AgentCache {
    /// The fixture's agents by seat, ready for a new game.
    pub fn take(&mut self, recipes: &[Loaded<Recipe>], fixture: Fixture) -> [Seated; 2] {
        let mut found = fixture.seats.map(|agent| self.find((fixture.game, agent)));
        // Old agents are dropped before new ones are made, so the peak is the idle limit and two more.
        self.dismiss_surplus();
        [0, 1].map(|seat| {
            let make = || recipes[fixture.seats[seat]].item.make();
            let mut agent = found[seat].take().unwrap_or_else(make);
            agent.new_game();
            Seated(Some(agent))
        })
    }

    /// Ends the agents' game, and keeps them for another.
    pub fn give_back(&mut self, fixture: Fixture, agents: [Seated; 2]) {
        for (place, mut seated) in fixture.seats.into_iter().zip(agents) {
            self.kept
                .extend(seated.leave().map(|agent| Kept { role: (fixture.game, place), agent }));
        }
    }

    fn find(&mut self, role: (usize, usize)) -> Option<Box<dyn Agent>> {
        let place = self.kept.iter().rposition(|kept| kept.role == role)?;
        Some(self.kept.remove(place).agent)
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

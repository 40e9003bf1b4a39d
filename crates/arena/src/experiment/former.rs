//! The agents with which another build began a run, where their defaults have changed since.

use torneio_rules::InputError;
use torneio_rules::spec::Spec;
use torneio_search::{Loaded, Recipe, Registry};

use super::Plan;
use crate::design::{GameDesign, Schedule};
use crate::folder::RunDesign;
use crate::sources::{self, load_from_copies};

/// An agent or an opening filter of a plan, with the options that a run has stored for it.
pub(crate) struct FormerAgent {
    game: usize,
    /// The filter has none.
    agent: Option<usize>,
    /// Its spec as the user gave it, followed by the stored options.
    given: String,
    recipe: Loaded<Recipe>,
}

impl Plan {
    /// Those of its agents and filters that differ from the `stored` ones only in options which
    /// their specs leave out. Writes the stored specs of those into `design`.
    pub fn former_agents<S: RunDesign>(
        &self,
        registry: &Registry,
        stored: &S,
        design: &mut S,
    ) -> Vec<FormerAgent> {
        let (own, mut stored, mut found) = (self.schedule.design(), stored.clone(), Vec::new());
        for (game, (planned, described)) in self.games.iter().zip(&own.games).enumerate() {
            let entrants = planned.agents.iter().zip(&planned.entrants).enumerate();
            let agents = entrants.map(|(place, (today, entrant))| {
                let registry = entrant.guest.as_ref().map_or(registry, |guest| &guest.registry);
                (Some(place), &entrant.spec, today, registry)
            });
            let filter = planned.openings.filter().map(|it| (None, &it.spec.short, it, registry));
            for (agent, given, today, registry) in agents.chain(filter) {
                let name = agent.map_or("", |place| &own.agents[place].name);
                let owner = (S::name_of(described), name);
                let Some(former) = stored.spec_mut(owner).filter(|it| **it != today.spec.full)
                else {
                    continue;
                };
                let Some(given) = completed(given, former) else { continue };
                let load = |spec: &str| registry.agent(spec, &planned.rules.item);
                if let Ok(recipe) = load_from_copies(&given, &self.copied, load)
                    && (&recipe.spec.full, &recipe.spec.files) == (former, &today.spec.files)
                    && !sources::is_program(&recipe.spec)
                    && let Some(spec) = design.spec_mut(owner)
                {
                    spec.clone_from(former);
                    found.push(FormerAgent { game, agent, given, recipe });
                }
            }
        }
        found
    }

    /// Puts the former agents in the places of today's. Gives a note about each.
    pub fn restore(&mut self, agents: Vec<FormerAgent>) -> Result<Vec<String>, InputError> {
        if agents.is_empty() {
            return Ok(Vec::new());
        }
        let (mut design, mut notes) = (self.schedule.design().clone(), Vec::new());
        for FormerAgent { game, agent, given, recipe } in agents {
            let (planned, GameDesign { label, specs, openings, .. }) =
                (&mut self.games[game], &mut design.games[game]);
            let who = agent.map_or("the opening filter".to_owned(), |place| {
                format!("`{}`", design.agents[place].name)
            });
            let former = &recipe.spec.short;
            notes.push(format!("In {}, {who} stays {former}, as the run began", label.name));
            match agent {
                Some(place) => {
                    specs[place].clone_from(&recipe.spec.full);
                    (planned.agents[place], planned.entrants[place].spec) = (recipe, given);
                }
                None => {
                    planned.openings.filter_by(recipe, openings.margin.unwrap_or_default())?;
                    *openings = planned.openings.design();
                }
            }
        }
        self.schedule = Schedule::new(design)?;
        Ok(notes)
    }
}

/// The spec `given`, with each option that it leaves out taken from `stored`.
fn completed(given: &str, stored: &str) -> Option<String> {
    let (mut given, stored): (Spec, Spec) = (given.parse().ok()?, stored.parse().ok()?);
    for (key, value) in stored.settings() {
        if given.get(key).is_none() {
            given.set(key, value);
        }
    }
    Some(given.to_string())
}

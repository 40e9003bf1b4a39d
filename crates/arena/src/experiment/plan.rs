//! An experiment whose every spec has been loaded, and which is known to be playable.

use std::sync::Arc;

use super::{DEFAULT_SEED, Entry, Experiment, Guest, Mention, Override, Terms};
use crate::{Control, memory};
use torneio_board::wording::grouped;

use crate::design::{Design, GameDesign, Label, Schedule};
use crate::openings::Openings;
use crate::sources::{self, Digests, Named, THIS_PROGRAM, Watch, load_from_copies};
use torneio_board::text::composed;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};
use torneio_search::{Loaded, Recipe, Registry, Ruleset};

use crate::sprt::Test;

const DEFAULT_PAIRS: u64 = 50;
/// Enough for a sequential test between 0 and 5 Elo to end of itself, as a rule.
const DEFAULT_SPRT_PAIRS: u64 = 20_000;
/// Each agent is loaded once for each game, which takes about 10 kB.
const MOST_RECIPES: usize = 20_000;

/// A checked experiment. Games and agents are known by their places in it.
pub(crate) struct Plan {
    pub schedule: Schedule,
    pub games: Vec<PlannedGame>,
    /// Whether each game keeps the [targets](crate::results::Target) of its moves.
    pub keeps_targets: bool,
    /// In self-play, how sure of a loss an agent must be to give up.
    pub resign: Option<f64>,
    /// The files that its agents read from copies.
    pub copied: Vec<String>,
}

/// One of a plan's games, with all that is needed to play it.
pub(crate) struct PlannedGame {
    pub rules: Loaded<Ruleset>,
    pub openings: Openings,
    /// A recipe for each of the plan's agents.
    pub agents: Vec<Loaded<Recipe>>,
    /// By agent: the files that it is made of.
    pub files: Vec<Watch>,
    /// By agent: what its recipe was loaded from.
    pub entrants: Vec<Entrant>,
}

/// An agent as it was given.
pub(crate) struct Entrant {
    pub spec: String,
    pub guest: Option<Arc<Guest>>,
}

impl Experiment {
    /// Checks the size, the names, every agent in every game, and that openings can be drawn.
    pub(crate) fn plan(&self, registry: &Registry, control: &Control) -> Result<Plan, InputError> {
        self.terms.check()?;
        self.check_size()?;
        self.check_names()?;
        self.check_sprt()?;
        let mut design = Design {
            seed: self.seed.unwrap_or(DEFAULT_SEED),
            shard: self.shard,
            anchor: self.anchor()?,
            gauntlet: self.gauntlet()?,
            sprt: self.sprt,
            figures: self.figures,
            self_play: self.agents.len() == 1,
            agents: self.agents.iter().map(|agent| agent.label.clone()).collect(),
            games: Vec::new(),
        };
        if let [Entry { label, .. }] = &self.agents[..] {
            let [name, family] = [&label.name, &label.family].map(|name| format!("{name}#2"));
            design.agents.push(Label { name, family, ..label.clone() });
        }
        let (mut games, mut warnings) = (Vec::new(), Vec::new());
        for game in &self.games {
            let (planned, described) = self.plan_game(game, design.seed, registry, control)?;
            let name = &game.label.name;
            if let Some(twin) = design.games.iter().find(|old| old.spec == described.spec) {
                let cause = format!("`{name}` is the same game as `{}`", twin.label.name);
                return Err(game.place.blame(InputError::new(cause)));
            }
            let of_specs =
                planned.agents.iter().map(|agent| &agent.spec).chain([&planned.rules.spec]);
            let own = of_specs.flat_map(|spec| spec.warnings.clone());
            let own = own.chain(planned.openings.warnings(described.pairs));
            warnings.extend(own.map(|warning| format!("{name}: {warning}")));
            games.push(planned);
            design.games.push(described);
        }
        let schedule = Schedule::new(design)?;
        control.warn(warnings);
        Ok(Plan {
            schedule,
            games,
            keeps_targets: false,
            resign: None,
            copied: self.copied.clone(),
        })
    }

    fn plan_game(
        &self,
        game: &Entry,
        seed: u64,
        registry: &Registry,
        control: &Control,
    ) -> Result<(PlannedGame, GameDesign), InputError> {
        let name = &game.label.name;

        // The more exactly a table names the game, the more say it has.
        let mut own: Vec<&Override> =
            self.overrides.iter().filter(|o| o.closeness(game) > 0).collect();
        own.sort_by_key(|table| table.closeness(game));
        let terms = own.iter().fold(self.terms.clone(), |common, table| table.terms.or(common));
        let loaded = self.load_game(game, terms.position.as_deref(), registry);
        let (rules, label) = loaded.map_err(|error| game.place.blame(error))?;
        let load_agent = |spec: &str| {
            load_from_copies(spec, &self.copied, |spec| registry.agent(spec, &rules.item))
        };
        let own_agents = || own.iter().flat_map(|table| &table.agents);
        // A lone agent fills both places.
        let entries: Vec<&Entry> = (self.agents.iter().cycle().take(self.agents.len().max(2)))
            .map(|common| {
                own_agents().rfind(|own| own.label.name == common.label.name).unwrap_or(common)
            })
            .collect();
        let load = |agent: &&Entry| {
            let loaded = match &agent.guest {
                Some(guest) => guest.registry.agent(&agent.spec, &rules.item),
                None => load_agent(&agent.spec),
            };
            loaded.map_err(|error| agent.place.blame(error.at(format_args!("in {name}"))))
        };
        let agents: Vec<_> = entries.iter().map(load).collect::<Result<_, _>>()?;
        let openings = openings(&rules, &terms, seed, load_agent, control)
            .map_err(|error| game.place.blame(error.at(name)))?;
        let described = GameDesign {
            label,
            spec: rules.spec.full.clone(),
            pairs: terms.pairs.unwrap_or(if self.sprt.is_some() {
                DEFAULT_SPRT_PAIRS
            } else {
                DEFAULT_PAIRS
            }),
            openings: openings.design(),
            specs: agents.iter().map(|agent| agent.spec.full.clone()).collect(),
        };
        let entrant =
            |entry: &Entry| Entrant { spec: entry.spec.clone(), guest: entry.guest.clone() };
        Ok((
            PlannedGame::new(rules, openings, agents, entries.into_iter().map(entrant).collect()),
            described,
        ))
    }

    /// A game, and what the results call it. A position may set a size that the spec leaves open.
    /// The game is then called by that size, so that it is never rated together with another.
    fn load_game(
        &self,
        game: &Entry,
        position: Option<&str>,
        registry: &Registry,
    ) -> Result<(Loaded<Ruleset>, Label), InputError> {
        let load = |at| load_from_copies(&game.spec, &self.copied, |spec| registry.game(spec, at));
        let (plain, mut label) = (load(None)?, game.label.clone());
        let Some(position) = position else { return Ok((plain, label)) };
        let (rules, given) = (load(Some(position))?, game.spec.parse::<Spec>()?);
        let options = plain.spec.options.iter().zip(&rules.spec.options);
        for (option, _) in options.filter(|(before, after)| before.value != after.value) {
            if given.get(option.name).is_some() {
                let (found, name) = (&rules.spec.short, &game.label.name);
                return Err(InputError::new(format!("the position is of `{found}`, not `{name}`")));
            }
            label.name.clone_from(&rules.spec.short);
        }
        Ok((rules, label))
    }

    fn check_size(&self) -> Result<(), InputError> {
        let (games, agents) = (self.games.len(), self.agents.len());
        if agents == 0 {
            return Err(InputError::new("a match needs an agent"));
        }
        Schedule::check_counts(games, agents)?;
        if games * agents <= MOST_RECIPES {
            return Ok(());
        }
        Err(InputError::new(format!(
            "the experiment has {games} game specs times {agents} agents; the limit is {}",
            grouped(MOST_RECIPES as u64)
        )))
    }

    fn check_names(&self) -> Result<(), InputError> {
        for (index, agent) in self.agents.iter().enumerate() {
            check_name(&agent.label.name, &self.agents[..index])
                .map_err(|e| agent.place.blame(e))?;
        }
        for table in &self.overrides {
            if self.games.iter().all(|game| table.closeness(game) == 0) {
                return Err(table.game.unknown("game", &self.games));
            }
            let is_known =
                |own: &&Entry| self.agents.iter().any(|a| a.label.name == own.label.name);
            if let Some(stranger) = table.agents.iter().find(|own| !is_known(own)) {
                let mention =
                    Mention { name: stranger.label.name.clone(), place: stranger.place.clone() };
                return Err(mention.unknown("agent", &self.agents));
            }
        }
        Ok(())
    }

    fn check_sprt(&self) -> Result<(), InputError> {
        self.sprt.map(Test::checked).transpose()?;
        let fault = match (self.games.len(), self.agents.len(), self.shard) {
            _ if self.sprt.is_none() => return Ok(()),
            (1, 2, None) => return Ok(()),
            (1, 2, _) => "cannot be sharded, since each pair decides whether the next is played",
            _ => "needs exactly one game and two agents",
        };
        Err(InputError::new(format!("a sequential test {fault}")))
    }

    fn anchor(&self) -> Result<Option<(String, f64)>, InputError> {
        let Some((anchor, elo)) = &self.anchor else { return Ok(None) };
        if self.agents.iter().all(|agent| agent.label.name != anchor.name) {
            return Err(anchor.unknown("anchor", &self.agents));
        } else if !(-1e9..=1e9).contains(elo) {
            return Err(anchor
                .place
                .blame(InputError::new("the anchor's Elo must be within ±1e9")));
        }
        Ok(Some((anchor.name.clone(), *elo)))
    }

    /// The challengers' names. A sweep's name stands for all its agents.
    fn gauntlet(&self) -> Result<Vec<String>, InputError> {
        let means = |mention: &Mention, agent: &Entry| {
            [&agent.label.name, &agent.label.family].contains(&&mention.name)
        };
        if let Some(stranger) =
            self.gauntlet.iter().find(|m| !self.agents.iter().any(|a| means(m, a)))
        {
            return Err(stranger.unknown("agent", &self.agents));
        }
        let challengers =
            self.agents.iter().filter(|agent| self.gauntlet.iter().any(|m| means(m, agent)));
        Ok(challengers.map(|agent| agent.label.name.clone()).collect())
    }
}

fn openings(
    rules: &Loaded<Ruleset>,
    terms: &Terms,
    seed: u64,
    load_agent: impl Fn(&str) -> Result<Loaded<Recipe>, InputError>,
    control: &Control,
) -> Result<Openings, InputError> {
    if terms.opening_flags().is_empty() {
        return Openings::level(rules, seed);
    }
    let is_drawn = terms.opening_file.is_none() && terms.opening_filter.is_some();
    let plies = terms.opening_plies.unwrap_or(if is_drawn { 2 } else { 0 });
    let mut openings = Openings::random(rules, plies, seed);
    if let Some(position) = &terms.position {
        openings.set_up(position).map_err(|error| error.at("`position`"))?;
    }
    if let Some(path) = &terms.opening_file {
        openings.read_book(path)?;
    }
    match (&terms.opening_filter, terms.opening_margin) {
        (Some(spec), margin) => load_agent(spec)
            .and_then(|agent| memory::check_agent(&agent, control).map(|()| agent))
            .and_then(|agent| openings.filter_by(agent, margin.unwrap_or(0.2)))
            .map_err(|error| error.at("the opening filter"))?,
        (None, Some(_)) => {
            return Err(InputError::new("an opening margin needs an opening filter"));
        }
        (None, None) => {}
    }
    openings.try_out().map(|()| openings)
}

impl Override {
    /// 3 if it names the game as the results do, 2 by its sweep, 1 by its bare name; else 0.
    fn closeness(&self, game: &Entry) -> usize {
        let bare = game.spec.split(':').next().unwrap_or_default();
        let names = [bare, &game.label.family, &game.label.name];
        let found =
            names.iter().rposition(|name| name.trim().eq_ignore_ascii_case(&self.game.name));
        found.map_or(0, |index| index + 1)
    }
}

impl Mention {
    fn unknown(&self, kind: &str, entries: &[Entry]) -> InputError {
        let names = entries.iter().map(|entry| entry.label.name.as_str());
        self.place.blame(InputError::unknown(kind, &self.name, names))
    }
}

fn check_name(name: &str, earlier: &[Entry]) -> Result<(), InputError> {
    let fault = if name.trim().is_empty() {
        "is blank"
    } else if name.trim() != name {
        "begins or ends with a space"
    } else if name.contains(char::is_control) {
        "holds a control character"
    } else if earlier.iter().any(|other| composed(&other.label.name) == composed(name)) {
        "is used twice"
    } else {
        return Ok(());
    };
    Err(InputError::new(format!("the agent's name `{}` {fault}", excerpt(name))))
}

impl PlannedGame {
    pub fn new(
        rules: Loaded<Ruleset>,
        openings: Openings,
        agents: Vec<Loaded<Recipe>>,
        entrants: Vec<Entrant>,
    ) -> PlannedGame {
        let watch = |(agent, entrant): (&Loaded<Recipe>, &Entrant)| {
            let mut files = sources::of_spec(&agent.spec);
            files.extend(entrant.guest.iter().flat_map(|guest| guest.named_files()));
            Watch::new(files)
        };
        let files = agents.iter().zip(&entrants).map(watch).collect();
        PlannedGame { rules, openings, agents, files, entrants }
    }

    /// Whether the agent may read its files again at any time, and not only when it is loaded.
    pub fn rereads_files(&self, agent: usize) -> bool {
        sources::is_program(&self.agents[agent].spec) || self.entrants[agent].guest.is_some()
    }
}

impl Plan {
    /// Reads the files that the agents, the games and the opening filters are made of.
    /// `name` says what to list a game under.
    pub fn digests(&self, registry: &Registry, name: fn(&GameDesign) -> &str) -> Digests {
        let of_agent = |agent: &Loaded<Recipe>| {
            let name = agent.spec.full.split(':').next().unwrap_or_default();
            let is_compiled_in = registry.is_added(name) && !sources::is_program(&agent.spec);
            let program = is_compiled_in.then(std::env::current_exe).and_then(Result::ok);
            let program = program.map(|path| Named { path, ..Named::new(THIS_PROGRAM, false) });
            sources::of_spec(&agent.spec).into_iter().chain(program).collect::<Vec<_>>()
        };
        let design = self.schedule.design();
        Digests::of(self.games.iter().zip(&design.games).flat_map(|(planned, game)| {
            let mut common = sources::of_spec(&planned.rules.spec);
            common.extend(planned.openings.filter().into_iter().flat_map(of_agent));
            let names = design.agents.iter().map(|agent| agent.name.as_str());
            let made_of = |(agent, entrant): (_, &Entrant)| {
                let mut files = of_agent(agent);
                let guest = entrant.guest.iter();
                files.extend(guest.flat_map(|guest| guest.parts().chain(guest.named_files())));
                files
            };
            let agents = names.zip(planned.agents.iter().zip(&planned.entrants).map(made_of));
            agents.chain([("", common)]).map(move |(agent, files)| ((name(game), agent), files))
        }))
    }

    /// Whatever the specs of the games, the agents and the opening filters may name as files.
    pub fn named_files(&self) -> Vec<Named> {
        let specs = self.games.iter().flat_map(|game| {
            let agents = game.agents.iter().chain(game.openings.filter());
            agents.map(|agent| &agent.spec).chain([&game.rules.spec])
        });
        specs.flat_map(sources::of_spec).collect()
    }

    /// Each agent's files in each game.
    pub fn files(&self) -> impl Iterator<Item = &Watch> {
        self.games.iter().flat_map(|game| &game.files)
    }

    /// Whether any agent is another program.
    pub fn has_program(&self) -> bool {
        self.games
            .iter()
            .flat_map(|game| &game.agents)
            .any(|agent| sources::is_program(&agent.spec))
    }

    /// See [`Design::keep_former_openings`].
    pub fn keep_former_openings(
        &mut self,
        had_them: impl Fn(&GameDesign) -> bool,
    ) -> Result<(), InputError> {
        let mut design = self.schedule.design().clone();
        design.keep_former_openings(&had_them);
        for (planned, game) in self.games.iter_mut().zip(&design.games) {
            if had_them(game) && planned.openings.design() != game.openings {
                planned.openings =
                    Openings::random(&planned.rules, game.openings.plies, design.seed);
            }
        }
        self.schedule = Schedule::new(design)?;
        Ok(())
    }

    /// Whether any agent searches for a time.
    pub fn has_time_budget(&self) -> bool {
        self.games.iter().flat_map(|game| &game.agents).any(|agent| agent.item.has_time_budget())
    }

    /// The most threads that one game can keep busy.
    pub fn threads_of_a_game(&self) -> usize {
        let agents = self.games.iter().flat_map(|game| &game.agents);
        agents.map(|agent| agent.item.threads() as usize).max().unwrap_or(1)
    }
}

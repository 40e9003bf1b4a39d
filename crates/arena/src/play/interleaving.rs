//! One thread's share of a run. It plays games one after another, except those of an agent whose
//! network wants many games: those go on side by side, and each round evaluates all their leaves.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use torneio_rules::Seat;
use torneio_search::{Decision, Fault, Gathering, Recipe};

use super::bout::{Bout, Halt};
use super::{Referee, Supervisor, Workers};
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::results::Played;
use crate::{Result, sources};

/// How many games a thread has side by side, and whose.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    pub games: usize,
    /// Whether the user asked for it. Otherwise a network is gathered only if it wants to be, because
    /// its rounding may depend on its batch.
    pub is_for_all_networks: bool,
}

impl Width {
    fn gathering(self, recipe: &Recipe) -> Option<Gathering> {
        (self.is_for_all_networks || recipe.wants_many_games()).then(|| recipe.gathering())?
    }
}

/// Plays `fixtures`, with up to `width` side by side, until they or the run end. Each finished game
/// goes to `keep`.
pub(crate) fn play_fixtures(
    (plan, workers, supervisor): (&Plan, &Workers, &Supervisor),
    width: Width,
    mut fixtures: impl Iterator<Item = Fixture>,
    mut keep: impl FnMut(Played) -> Result<()>,
) -> Result<()> {
    let (referee, (networks, waiting)) = (Referee::new(plan, workers), Default::default());
    let mut games = Interleaving { plan, workers, width, referee, networks, waiting };

    while !workers.stop.load(Relaxed) {
        match (games.waiting.len() < width.games).then(|| fixtures.next()).flatten() {
            Some(fixture) if games.takes(fixture) => {
                games.begin(fixture, &mut keep)?;
            }
            Some(fixture) => {
                let Some(_permit) = supervisor.admit(fixture, &workers.stop) else { break };
                games.referee.play(fixture)?.map(&mut keep).transpose()?;
            }
            None if games.waiting.is_empty() => break,
            None => games.round(&mut keep)?,
        }
    }
    Ok(())
}

type Keep<'a> = dyn FnMut(Played) -> Result<()> + 'a;

struct Interleaving<'a> {
    plan: &'a Plan,
    workers: &'a Workers<'a>,
    width: Width,
    referee: Referee<'a>,
    /// By the game and the agent.
    networks: BTreeMap<(usize, usize), Network>,
    waiting: Vec<Waiting<'a>>,
}

struct Network {
    gathering: Gathering,
    /// The searches that wait for its next evaluation.
    searches: u32,
    /// What each search is charged for its last evaluation, or why that failed.
    share: Result<Duration, Fault>,
}

/// A game whose mover waits for its network.
struct Waiting<'a> {
    bout: Bout<'a>,
    seat: Seat,
    /// The time of this move so far.
    spent: Duration,
}

impl<'a> Interleaving<'a> {
    /// Whether a game may wait among others. One that holds another program, or a place under an
    /// agent's limit, would keep that idle.
    fn takes(&self, fixture: Fixture) -> bool {
        let agents = fixture.seats.map(|agent| &self.plan.games[fixture.game].agents[agent]);
        agents.iter().any(|agent| self.width.gathering(&agent.item).is_some())
            && (agents.iter())
                .all(|agent| agent.item.instances().is_none() && !sources::is_program(&agent.spec))
    }

    fn begin(&mut self, fixture: Fixture, keep: &mut Keep) -> Result<()> {
        let recipes = &self.plan.games[fixture.game].agents;
        let Some(mut bout) = self.referee.open(recipes, fixture)? else { return Ok(()) };
        bout.is_gathered = fixture.seats.map(|agent| {
            let Some(gathering) = self.width.gathering(&recipes[agent].item) else { return false };
            let network = Network { gathering, searches: 0, share: Ok(Duration::ZERO) };
            self.networks.entry((fixture.game, agent)).or_insert(network);
            true
        });
        self.advance(bout, None, keep)
    }

    /// Evaluates all the leaves that wait, and lets each game go on until it waits again.
    fn round(&mut self, keep: &mut Keep) -> Result<()> {
        for network in self.networks.values_mut().filter(|network| network.searches > 0) {
            let began = Instant::now();
            let evaluated = network.gathering.evaluate();
            let share = self.workers.time_since(began) / std::mem::take(&mut network.searches);
            network.share = evaluated.map(|()| share).map_err(|it| Fault::fatal(it.to_string()));
        }
        for Waiting { bout, seat, spent } in std::mem::take(&mut self.waiting) {
            self.advance(bout, Some((seat, spent)), keep)?;
        }
        Ok(())
    }

    /// Plays on until the game waits or ends. `search` is the mover and its time so far, if the game
    /// has been waiting.
    fn advance(
        &mut self,
        mut bout: Bout<'a>,
        mut search: Option<(Seat, Duration)>,
        keep: &mut Keep,
    ) -> Result<()> {
        let halt = loop {
            let (seat, earlier) = match search.take() {
                Some((seat, spent)) => (seat, Some(spent)),
                None => match bout.advance(Instant::now) {
                    Halt::Awaits(seat) => (seat, None),
                    halt => break halt,
                },
            };
            let (found, spent) = self.search(&mut bout, seat, earlier);
            let Some(mut decision) = found else {
                self.waiting.push(Waiting { bout, seat, spent });
                return Ok(());
            };
            if let Some(halt) = bout.play(seat, &mut decision, spent) {
                break halt;
            }
        };
        let fixture = bout.fixture;
        match self.referee.close(bout, halt)? {
            Some(played) => keep(played),
            None => self.begin(fixture, keep),
        }
    }

    /// Begins the mover's search, or resumes one that has taken the time `earlier`. Gives its
    /// decision, unless it waits again, and its time so far.
    fn search(
        &mut self,
        bout: &mut Bout,
        seat: Seat,
        earlier: Option<Duration>,
    ) -> (Option<Decision>, Duration) {
        let role = (bout.fixture.game, bout.fixture.seats[seat]);
        let network = self.networks.get_mut(&role).expect("a gathered seat has a network");
        let search =
            bout.agents[seat].agent().resumable().expect("a recipe with a gathering is resumable");
        let (state, began) = (bout.line.state(), Instant::now());
        let spent = match (earlier, &network.share) {
            (Some(spent), Ok(share)) => spent + *share,
            (Some(spent), Err(fault)) => {
                return (Some(Decision::forfeit(state, fault.clone())), spent);
            }
            (None, _) => {
                search.begin(state, &mut bout.streams[seat], 0);
                Duration::ZERO
            }
        };
        let found = network.gathering.resume(search);
        network.searches += u32::from(found.is_none());
        (found, spent + self.workers.time_since(began))
    }
}

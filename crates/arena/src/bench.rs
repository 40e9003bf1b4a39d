//! Fixed searches in every registered game: their speed, and a signature of what they find.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;
use torneio_board::wording::{grouped, per_second, table};
use torneio_rules::{InputError, Key, State};
use torneio_search::{Agent, Random, Registry, Turn};

/// Every run computes the signature before it starts, so these are small.
const SIGNED: [&str; 3] = ["uct:playouts=60", "mcts:playouts=60", "alphabeta:nodes=1000"];
/// This one is signed in the games that have it.
const NETWORK: &str = "mcts:net=built-in,playouts=5";
const TIMED: [&str; 3] = ["uct:playouts=1000", "mcts:playouts=1000", "alphabeta:nodes=20000"];

/// A workload is repeated for this long, and its fastest pass counts.
const TIMING: Duration = Duration::from_millis(80);

/// The speed of one agent in one game.
#[derive(Serialize)]
struct Speed {
    game: &'static str,
    agent: &'static str,
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
}

/// The speed of each search in each game, and the [`signature`].
#[derive(Serialize)]
pub struct Bench {
    searches: Vec<Speed>,
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
    signature: String,
}

impl Bench {
    /// Times the searches on one thread, which takes a few seconds.
    pub fn run(registry: &Registry) -> Result<Bench, InputError> {
        let searches = speeds(registry)?;
        let nodes = searches.iter().map(|search| search.nodes).sum();
        let seconds = searches.iter().map(|search| search.seconds).sum();
        let (nodes_per_second, signature) = (per_second(nodes, seconds), signature(registry)?);
        Ok(Bench { searches, nodes, seconds, nodes_per_second, signature })
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |game: &str, agent: &str, nodes, speed| {
            [game.to_owned(), agent.to_owned(), grouped(nodes), grouped(speed)]
        };
        let mut rows = vec![["game", "agent", "nodes", "nodes a second"].map(String::from)];
        rows.extend(
            self.searches.iter().map(|s| row(s.game, s.agent, s.nodes, s.nodes_per_second)),
        );
        rows.push(row("all", "", self.nodes, self.nodes_per_second));
        write!(f, "{}\n\nsignature {}", table(2, rows), self.signature)
    }
}

/// A digest of the node counts, depths and moves of small searches. Builds that differ in it play
/// different games.
pub fn signature(registry: &Registry) -> Result<String, InputError> {
    let mut digests = Vec::new();
    for (game, _) in registry.games() {
        let network = registry.game(game, None)?.item.network().map(|_| NETWORK);
        for agent in SIGNED.into_iter().chain(network) {
            digests.push(Workload::new(registry, game, agent)?.pass().digest);
        }
    }
    Ok(format!("{:016x}", Key::stable(&digests[..]).low()))
}

/// Times each search in each game, on one thread.
fn speeds(registry: &Registry) -> Result<Vec<Speed>, InputError> {
    let mut speeds = Vec::new();
    for (game, _) in registry.games() {
        for agent in TIMED {
            let mut workload = Workload::new(registry, game, agent)?;
            let began = Instant::now();
            let Pass { nodes, mut seconds, .. } = workload.pass();
            while began.elapsed() < TIMING {
                seconds = seconds.min(workload.pass().seconds);
            }
            let nodes_per_second = per_second(nodes, seconds);
            speeds.push(Speed { game, agent, nodes, seconds, nodes_per_second });
        }
    }
    Ok(speeds)
}

/// An agent that plays a few moves for both seats, after a few random ones.
struct Workload {
    start: Box<dyn State>,
    agent: Box<dyn Agent>,
}

struct Pass {
    nodes: u64,
    seconds: f64,
    digest: Key,
}

impl Workload {
    const RANDOM_MOVES: usize = 4;
    const SEARCHES: usize = 4;

    fn new(registry: &Registry, game: &str, agent: &str) -> Result<Workload, InputError> {
        let rules = registry.game(game, None)?.item;
        let agent = registry.agent(agent, &rules)?.item.make();
        let (mut start, mut dice) = (rules.start(), Random::seeded(0).dice());
        for _ in 0..Self::RANDOM_MOVES {
            let mut next = start.fork();
            if next.outcome().is_none() {
                next.play(next.random_move(&mut dice));
            }
            // A very short game must still leave something to search.
            if next.outcome().is_none() {
                start = next;
            }
        }
        Ok(Workload { start, agent })
    }

    fn pass(&mut self) -> Pass {
        let (mut state, mut random) = (self.start.fork(), Random::seeded(1));
        let (mut nodes, mut digest) = (0, Key(0));
        self.agent.new_game();
        let began = Instant::now();
        for _ in 0..Self::SEARCHES {
            if state.outcome().is_some() {
                break;
            }
            let found = self.agent.choose(&*state, Turn::new(&mut random));
            nodes += found.nodes;
            digest = Key::stable(&(digest, found.nodes, found.depth, found.best, &found.line[..]));
            state.play(found.best);
        }
        Pass { nodes, seconds: began.elapsed().as_secs_f64(), digest }
    }
}

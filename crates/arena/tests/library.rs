//! Tournaments as another program runs them: several at once, each with its own control.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};

use torneio_arena::{Arena, Control, Error, Event, Experiment, RunOptions, Summary, Tournament};
use torneio_rules::spec::Options;
use torneio_rules::{InputError, State};
use torneio_search::mcts::{Evaluator, Parts};
use torneio_search::{Agent, Decision, Recipe, Registry, Ruleset, Turn};

/// A control, and the events that it has been given.
fn listener() -> (Control, Arc<Mutex<Vec<Event>>>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&events);
    (Control::new(move |event| heard.lock().unwrap().push(event)), events)
}

fn play(
    arena: &Arena,
    agents: [&str; 2],
    pairs: u64,
    out: &Path,
    control: &Control,
) -> Result<Summary, Error> {
    let mut experiment = Experiment::of_match("hex:size=4", &agents)?;
    (experiment.terms.pairs, experiment.terms.opening_plies) = (Some(pairs), Some(3));
    let options =
        RunOptions { out: Some(out.to_owned()), threads: Some(1), ..RunOptions::default() };
    Tournament::plan(arena, &experiment, control)?.play(&options)
}

/// An agent that does `choose` in every position.
struct Scripted<F>(F);

impl<F: FnMut(&dyn State) -> Decision + Send> Agent for Scripted<F> {
    fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
        self.0(state)
    }
}

fn arena_with(choose: impl FnMut(&dyn State) -> Decision + Clone + Send + Sync + 'static) -> Arena {
    Arena::new(Registry::standard().with_agent("scripted", "", move |_, _| {
        let choose = choose.clone();
        Ok(Recipe::new(move || Scripted(choose.clone())))
    }))
}

#[test]
fn stopping_one_of_two_tournaments_leaves_the_other_whole() {
    // Each run's first move waits for the other's, so both are certain to be playing at once.
    let (both_playing, mut has_met) = (Arc::new(Barrier::new(3)), false);
    let meeting = Arc::clone(&both_playing);
    let arena = arena_with(move |state| {
        if !std::mem::replace(&mut has_met, true) {
            meeting.wait();
        }
        Decision::new(state.legal_moves()[0])
    });
    let (folder, (long, long_events), (short, short_events)) =
        (tempfile::tempdir().unwrap(), listener(), listener());
    let run = |pairs, name, control| {
        play(&arena, ["scripted", "random"], pairs, &folder.path().join(name), control)
    };
    let (stopped, whole) = std::thread::scope(|scope| {
        let (stopped, whole) = (
            scope.spawn(|| run(1_000_000, "long", &long)),
            scope.spawn(|| run(300, "short", &short)),
        );
        both_playing.wait();
        long.stop();
        (stopped.join().unwrap().unwrap(), whole.join().unwrap().unwrap())
    });
    assert!(!stopped.is_complete && stopped.finished < stopped.planned);
    assert!(whole.is_complete && whole.finished == 600);
    for (events, count) in [(long_events, "2,000,000"), (short_events, "600")] {
        let events = events.lock().unwrap();
        let notes = events
            .iter()
            .filter_map(|event| if let Event::Note(note) = event { Some(note) } else { None });
        assert_eq!(Vec::from_iter(notes), [&format!("Playing {count} games on 1 thread")]);
    }
}

#[test]
fn an_agent_that_resigns_loses_and_forfeits_nothing() {
    let (arena, folder) = (
        arena_with(|state| Decision::resign(state, "it is hopeless")),
        tempfile::tempdir().unwrap(),
    );
    let summary =
        play(&arena, ["scripted", "random"], 20, folder.path(), &Control::silent()).unwrap();
    let loser = &summary.standings.ratings[1];
    assert_eq!(
        (&*loser.line.agent, loser.line.losses, loser.cost.unwrap().forfeits),
        ("scripted", 40, 0)
    );
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("games.csv").matches(",resign,").count(), 40);
    assert_eq!(read("forfeits.jsonl").matches("it is hopeless").count(), 40);
}

#[test]
fn errors_have_types() {
    let (arena, folder) =
        (arena_with(|_| panic!("a bug in the agent")), tempfile::tempdir().unwrap());
    let control = Control::silent();
    let play = |agent, pairs| play(&arena, [agent, "random"], pairs, folder.path(), &control);
    assert!(matches!(play("nobody", 1), Err(Error::Input(_))));
    assert!(matches!(play("uct", 0), Err(Error::Input(_))));
    assert!(matches!(play("scripted", 1), Err(Error::Agent(_))));
    control.stop();
    assert!(matches!(play("scripted", 1), Err(Error::Stopped)));
}

/// Its answers depend on the position alone. It notes its largest batch.
struct Counting {
    wants_many_games: bool,
    largest: Arc<AtomicUsize>,
}

impl Evaluator for Counting {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        let rows = values.len();
        self.largest.fetch_max(rows, Relaxed);
        let (planes, logits) =
            (planes.chunks(planes.len() / rows), logits.chunks_mut(logits.len() / rows));
        for ((planes, logits), value) in planes.zip(logits).zip(values) {
            let sum: f32 = planes.iter().zip(1u16..).map(|(cell, at)| cell * f32::from(at)).sum();
            logits.iter_mut().zip(0u16..).for_each(|(it, at)| *it = (sum + f32::from(at)).sin());
            *value = sum.cos();
        }
        Ok(())
    }

    fn wants_many_games(&self) -> bool {
        self.wants_many_games
    }
}

#[test]
fn games_side_by_side_are_those_played_one_by_one() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["amazons:size=5", "dots:size=3", "hex:size=5"] {
        let [(plain, one), (gathered, many)] = [false, true].map(|wants_many_games| {
            let largest = Arc::new(AtomicUsize::new(0));
            let evaluator = Counting { wants_many_games, largest: Arc::clone(&largest) };
            let parts = Parts::default().with_evaluator(evaluator);
            let read = move |options: &mut Options, game: &Ruleset| game.mcts(&parts, options);
            let arena = Arena::new(Registry::standard().with_agent("net", "", read));
            let agents =
                ["net:playouts=12,batch=2,noise=0.3", "net:playouts=8,root=gumbel", "random"];
            let mut experiment = Experiment::of_match(game, &agents).unwrap();
            (experiment.terms.pairs, experiment.terms.opening_plies) = (Some(4), Some(2));
            let out = folder.path().join(format!("{}-{wants_many_games}", &game[..3]));
            let options =
                RunOptions { out: Some(out.clone()), threads: Some(2), ..RunOptions::default() };
            let control = Control::silent();
            Tournament::plan(&arena, &experiment, &control).unwrap().play(&options).unwrap();
            let log = std::fs::read_to_string(out.join("games.csv")).unwrap();
            let without_costs = |row: &str| row.rsplitn(7, ',').last().unwrap().to_owned();
            (log.lines().map(without_costs).collect::<BTreeSet<_>>(), largest.load(Relaxed))
        });
        assert_eq!((plain.len(), one), (25, 2));
        assert!(plain == gathered && many > 2, "{game}");
    }
}

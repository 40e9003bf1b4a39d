//! Tournaments as another program runs them: several at once, each with its own control.

use std::path::Path;
use std::sync::{Arc, Barrier, Mutex};

use torneio_arena::{Arena, Control, Error, Event, Experiment, RunOptions, Summary, Tournament};
use torneio_rules::State;
use torneio_search::{Agent, Decision, Recipe, Registry, Turn};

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

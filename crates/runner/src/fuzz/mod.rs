//! A seeded mutation fuzzer, and a target for each reader.
//!
//! `cargo test -p torneio --lib fuzz` tries a fixed few inputs on each target. With
//! `TORNEIO_FUZZ_SECONDS=60` each runs that long instead, and `TORNEIO_FUZZ_SEED=N` varies them.
//! An input fails if its reader panics, hangs, holds much memory, or refuses it with a message
//! that is unfit to print. Each target asserts more about what it accepts.

mod binary;
mod files;
mod heap;
mod mutation;
mod protocols;
mod specs;

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use self::mutation::Mutator;
use crate::rules::{InputError, Key};

/// An input that takes this long is printed, since the test would otherwise just never end.
const HANG: Duration = Duration::from_secs(120);
const MOST_BYTES_HELD: isize = 256 << 20;
const LONGEST_MESSAGE: usize = 1 << 15;
const MOST_KEPT: usize = 2000;

/// What to try on one reader.
pub(crate) struct Target<'a> {
    name: &'a str,
    /// How many inputs an ordinary run of the tests tries.
    inputs: u64,
    seeds: Vec<Vec<u8>>,
    words: Vec<&'a str>,
}

impl<'a> Target<'a> {
    /// Every one of `seeds` must be accepted.
    pub fn new(name: &'a str, inputs: u64, seeds: &[impl AsRef<[u8]>]) -> Target<'a> {
        let seeds = seeds.iter().map(|seed| seed.as_ref().to_vec()).collect();
        Target { name, inputs, seeds, words: Vec::new() }
    }

    /// Adds words of the format, separated by spaces, for mutations to insert.
    pub fn with_words(mut self, words: &'a str) -> Target<'a> {
        self.words.extend(words.split(' '));
        self
    }

    pub fn run_on_text(self, mut read: impl FnMut(&str) -> Result<(), InputError>) {
        self.run(|bytes| read(&String::from_utf8_lossy(bytes)));
    }

    pub fn run_on_file(self, mut read: impl FnMut(&std::path::Path) -> Result<(), InputError>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("input");
        self.run(|bytes| {
            // Some file systems write a file to disk at once if it replaces another's contents.
            _ = std::fs::remove_file(&path);
            std::fs::write(&path, bytes).unwrap();
            read(&path)
        });
    }

    /// Panics with the shortest input found for each kind of failure.
    pub fn run(self, mut read: impl FnMut(&[u8]) -> Result<(), InputError>) {
        let Target { name, inputs, seeds, words } = self;
        for seed in &seeds {
            read(seed).unwrap_or_else(|error| panic!("a seed of {name} is refused: {error}"));
        }
        let seconds = setting("TORNEIO_FUZZ_SECONDS");
        let stream = Key::of(&(name, setting("TORNEIO_FUZZ_SEED"))).low();
        let (mut mutator, watch) = (Mutator::new(stream, seeds, &words), watch(name));
        let (mut refusals, mut failures) = (HashSet::new(), BTreeMap::new());
        let (began, mut tried, mut accepted) = (Instant::now(), 0, 0);
        while seconds.map_or(tried < inputs, |seconds| began.elapsed().as_secs() < seconds) {
            let input = mutator.next();
            watch.send(input.clone()).unwrap();
            tried += 1;
            // A refusal in new words has reached new code, so it is worth mutating further.
            match attempt(|| read(&input)) {
                Ok(Ok(())) => {
                    accepted += 1;
                    mutator.keep(input, MOST_KEPT);
                }
                Ok(Err(error))
                    if !input.contains(&b'`') && refusals.insert(kind(&error.to_string())) =>
                {
                    mutator.keep(input, MOST_KEPT);
                }
                Ok(Err(_)) => {}
                Err(failure) => {
                    let found = (input.len(), failure, input.escape_ascii().to_string());
                    let known = failures.entry(kind(&found.1)).or_insert(found.clone());
                    *known = found.min(known.clone());
                }
            }
        }
        let kinds = refusals.len();
        println!("{name}: {tried} inputs, {accepted} accepted, {kinds} kinds of refusal");
        let shown = failures.values().map(|(_, why, input)| format!("\n{why}\n  on \"{input}\""));
        assert!(failures.is_empty(), "{name} failed:{}", shown.collect::<String>());
    }
}

fn setting(name: &str) -> Option<u64> {
    let value = std::env::var(name).ok()?;
    Some(value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// The reader's answer, or how it failed to give a proper one.
fn attempt(
    read: impl FnOnce() -> Result<(), InputError>,
) -> Result<Result<(), InputError>, String> {
    let checked = || {
        let (answer, bytes) = heap::peak(read);
        assert!(bytes < MOST_BYTES_HELD, "it held {bytes} bytes");
        if let Err(error) = &answer {
            let message = error.to_string();
            assert!((1..LONGEST_MESSAGE).contains(&message.len()), "a message's length is unfit");
            assert!(!message.contains(char::is_control), "a control character is in {message:?}");
        }
        answer
    };
    catch_unwind(AssertUnwindSafe(checked)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned()
    })
}

/// A message's own words, without what it quotes from the input.
fn kind(message: &str) -> String {
    let unquoted: String = message.split('`').step_by(2).collect();
    unquoted
        .chars()
        .take_while(|&it| !"(\n\"".contains(it))
        .filter(char::is_ascii_alphabetic)
        .collect()
}

/// Ends the process, and prints the last input sent, if the next one is too long in coming.
fn watch(name: &str) -> mpsc::Sender<Vec<u8>> {
    let ((sender, receiver), name) = (mpsc::channel::<Vec<u8>>(), name.to_owned());
    std::thread::spawn(move || {
        let mut last = Vec::new();
        loop {
            match receiver.recv_timeout(HANG) {
                Ok(input) => last = input,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        crate::console::output::note(format_args!("{name} hangs on \"{}\"", last.escape_ascii()));
        std::process::exit(1);
    });
    sender
}

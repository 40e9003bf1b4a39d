//! Solves that are split into jobs, against the same solves on one thread.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use torneio_arena::files::Guard;
use torneio_arena::remote::{Executor, Reply};
use torneio_arena::solving::{self, Leaves, SolveOptions, SolveWorker, Summary};
use torneio_arena::{Arena, Control, Error, Result};
use torneio_board::Position;
use torneio_rules::Dice;
use torneio_search::Registry;
use torneio_search::solve::Method;

/// Three workers, who get no time for a job and answer in any order. Each job is said to have taken a
/// millisecond, so that a replay is the same every time. It fails after `lifetime` jobs.
struct Hurried {
    workers: Vec<SolveWorker>,
    waiting: Vec<String>,
    dice: Dice,
    done: usize,
    lifetime: usize,
}

impl Hurried {
    fn new(lifetime: usize) -> Hurried {
        let (workers, waiting, done) = Default::default();
        Hurried { workers, waiting, dice: Dice::new(1), done, lifetime }
    }
}

impl Executor for Hurried {
    fn open(&mut self, kit: Vec<u8>) -> Result<()> {
        let workers = (0..3).map(|_| SolveWorker::new(&arena(), &kit, &Control::silent()));
        (self.workers, self.waiting) = (workers.collect::<Result<_>>()?, Vec::new());
        Ok(())
    }

    fn exchange(&mut self, jobs: Vec<String>) -> Result<Reply> {
        self.waiting.extend(jobs);
        let mut results = Vec::new();
        if self.done == self.lifetime {
            return Err(Error::Agent("the cluster is gone".to_owned()));
        } else if !self.waiting.is_empty() {
            let job = self.waiting.swap_remove(self.dice.below(self.waiting.len() as u32) as usize);
            let mut job: Value = serde_json::from_str(&job).unwrap();
            job["seconds"] = json!(0);
            let report = self.workers[self.done % 3].solve(&job.to_string(), &Control::silent())?;
            let mut report: Value = serde_json::from_str(&report).unwrap();
            report["seconds"] = json!(0.001);
            results.push(report.to_string());
            self.done += 1;
        }
        Ok(Reply { results, wanted: 4 })
    }
}

fn arena() -> Arena {
    Arena::new(Registry::standard())
}

fn position(game: &str, text: Option<&str>, moves: &str) -> Position {
    Position::new(arena().registry(), game, text, moves).unwrap()
}

fn options(plain: bool) -> SolveOptions {
    SolveOptions { plain, memory: Some(8 << 20), threads: Some(1), ..SolveOptions::default() }
}

fn here(root: &Position, options: &SolveOptions) -> Result<Summary> {
    solving::solve(&arena(), root, options, Guard::default(), &Control::silent())
}

fn split(executor: &mut Hurried, root: &Position, options: &SolveOptions) -> Result<Summary> {
    solving::solve_on(executor, &arena(), root, options, Guard::default(), &Control::silent())
}

fn pawns(checkpoint: &Path) -> (Position, SolveOptions) {
    let options = SolveOptions { checkpoint: Some(checkpoint.to_owned()), ..options(true) };
    (position("pawns:size=5x6", None, ""), options)
}

#[test]
fn every_move_has_the_value_that_one_thread_finds() {
    let few_seeds = Some("2-0-1-1-2-0-2-0-1-2-0-3-22-12-S");
    for (game, text, moves, plain) in [
        ("amazons:size=4", None, "b1-b3(c3)", true),
        ("amazons:size=4x5", None, "", false),
        ("dots:size=3", None, "", false),
        ("dots:size=2x3", None, "a1-a2 a1-b1 b1-b2", true),
        ("hex:size=5,swap=none", None, "", false),
        ("hex:size=4", None, "", true),
        ("ouri", few_seeds, "", true),
        ("pawns:size=4x6", None, "", true),
    ] {
        let mut jobs = 0;
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            let (root, mut executor) = (position(game, text, moves), Hurried::new(usize::MAX));
            let options = SolveOptions { all: true, method: Some(method), ..options(plain) };
            let [one, many] =
                [here(&root, &options), split(&mut executor, &root, &options)].map(|found| {
                    let answer = found.unwrap().answer;
                    let moves = answer.moves.unwrap().into_iter();
                    let moves = moves.map(|it| (it.result, it.optimal, it.refutation.is_some()));
                    (answer.winner, answer.bounds, Vec::from_iter(moves))
                });
            assert!(one.0.is_some(), "{game}");
            assert_eq!(one, many, "{game} {method:?}");
            jobs += executor.done;
        }
        assert!(jobs > 2, "{game}: {jobs} jobs");
    }
}

#[test]
fn a_lost_coordinator_goes_on_from_the_store_alone() {
    let (scratch, mut unbroken) = (tempfile::tempdir().unwrap(), Hurried::new(usize::MAX));
    let (root, options) = pawns(scratch.path());
    let truth = split(&mut unbroken, &root, &SolveOptions { checkpoint: None, ..options.clone() });
    let (truth, share) = (truth.unwrap().answer.winner, unbroken.done / 4);
    let mut lives = 0;
    let found = loop {
        lives += 1;
        match split(&mut Hurried::new(share), &root, &options) {
            Ok(found) => break found,
            Err(error) => assert!(lives < 30 && error.to_string().contains("gone"), "{error}"),
        }
        // A kill may leave half a line.
        let path = scratch.path().join("results");
        fs::write(&path, fs::read_to_string(&path).unwrap() + "12345678 {").unwrap();
    };
    assert!(lives > 1 && found.answer.winner == truth);

    fs::remove_file(scratch.path().join("table")).unwrap();
    assert_eq!(split(&mut Hurried::new(0), &root, &options).unwrap().answer.winner, truth);
    fs::remove_file(scratch.path().join("table")).unwrap();
    let unaided = here(&root, &SolveOptions { checkpoint: None, ..options.clone() }).unwrap();
    assert!(here(&root, &options).unwrap().nodes < unaided.nodes / 2);
}

#[test]
fn a_damaged_or_foreign_store_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let ((root, options), path) = (pawns(scratch.path()), scratch.path().join("results"));
    assert!(split(&mut Hurried::new(20), &root, &options).is_err());
    let good = fs::read_to_string(&path).unwrap();
    for (old, new, fault) in [
        (r#""holds":null"#, r#""holds":true"#, "line 5: its checksum is wrong"),
        ("results 1", "results 2", "format is `2`"),
        ("plain true", "plain false", "--plain"),
        ("5x6", "5x7", "the game is"),
    ] {
        let bad = good.replacen(old, new, 1);
        fs::write(&path, &bad).unwrap();
        let error = here(&root, &options).err().unwrap().to_string();
        assert!(error.contains(fault) && error.contains("results"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), bad);
    }
    fs::write(&path, good.replace('\n', "\r\n")).unwrap();
    assert!(here(&root, &options).unwrap().answer.is_complete());
}

#[test]
fn the_jobs_are_replayed_and_the_top_tree_is_checked() {
    let (scratch, control) = (tempfile::tempdir().unwrap(), Control::silent());
    let ((root, options), file) =
        (pawns(&scratch.path().join("saved")), scratch.path().join("top"));
    assert!(split(&mut Hurried::new(5), &root, &options).is_err());
    let refusal = solving::replay(&root, &options, &[8], &control).unwrap_err().to_string();
    assert!(refusal.contains("does not hold all the jobs"), "{refusal}");

    let options = SolveOptions { top_tree: Some(file.clone()), ..options };
    split(&mut Hurried::new(usize::MAX), &root, &options).unwrap();
    let replayed = solving::replay(&root, &options, &[8, 1024], &control).unwrap();
    let [few, many] = [0, 1].map(|at| replayed.estimates[at].speed_up);
    assert!(replayed.one_core_seconds <= replayed.job_seconds * 1.001, "{replayed}");
    assert!(0.0 < few && few <= 9.0 && 1.0 < many, "{replayed}");

    let every_leaf = Leaves::Sample { count: 1_000_000, seed: 1, nodes: 1_000_000 };
    let checked = solving::check_proof(&arena(), &file, every_leaf, &control).unwrap();
    assert_eq!(checked.confirmed.map(|count| count as u64), Some(checked.knowledge["search"]));
}

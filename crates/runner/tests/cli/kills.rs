//! Long jobs, killed at random moments and started again. `TORNEIO_KILLS` sets how often.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};

use torneio::rules::Dice;

use crate::{Desk, Files, trials};

const EXPERIMENT: &str = "games = ['hex:size=4', 'dots:size=2']\npairs = 150\n\
    [agents]\nfirst = 'uct:playouts=8'\nb = 'random'\nc = 'uct:playouts=3'\n";

/// A file's whole lines, as far as two runs share them: without times, and in no order.
fn facts(name: &str, contents: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(contents);
    let whole = &text[..text.rfind('\n').map_or(0, |newline| newline + 1)];
    let mut lines: Vec<String> = whole.lines().map(str::to_owned).collect();
    if name.ends_with(".csv") && !whole.is_empty() {
        let timed: Vec<bool> = lines[0].split(',').map(|name| name.contains("seconds")).collect();
        for line in &mut lines {
            assert_eq!(line.split(',').count(), timed.len(), "{name} has a broken row: {line}");
            let cells = line.split(',').zip(&timed).filter(|(_, is_timed)| !**is_timed);
            *line = cells.map(|(cell, _)| cell).collect::<Vec<_>>().join(",");
        }
    }
    lines.sort();
    lines
}

/// What a job has stored and may never lose. An extension renumbers games, so their numbers are
/// left out.
fn stored(files: &Files) -> BTreeSet<String> {
    let lines = |name| files.get(name).map(|contents| facts(name, contents)).unwrap_or_default();
    let unnumbered = |row: String| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{} {:?}", cells[1], &cells[3..])
    };
    let tables = files.keys().filter(|name| name.ends_with(".table")).cloned();
    lines("games.csv").into_iter().map(unnumbered).chain(lines("tune.csv")).chain(tables).collect()
}

/// Files that are replaced must be whole at any moment.
fn assert_whole(files: &Files, unbroken: &Files) {
    for (name, contents) in files {
        match name.rsplit('.').next().unwrap() {
            "table" => assert!(*contents == unbroken[name], "{name} is damaged"),
            "json" => _ = serde_json::from_slice::<serde_json::Value>(contents).unwrap(),
            "html" => assert!(contents.trim_ascii_end().ends_with(b"</html>")),
            "svg" => assert!(contents.ends_with(b"</svg>\n")),
            _ => {}
        }
    }
}

fn assert_same(files: &Files, unbroken: &Files) {
    assert_eq!(Vec::from_iter(files.keys()), Vec::from_iter(unbroken.keys()));
    for (name, contents) in files {
        // The page and its plots show times.
        if !name.ends_with(".html") && !name.ends_with(".svg") {
            assert!(facts(name, contents) == facts(name, &unbroken[name]), "{name} differs");
        }
    }
}

/// Kills `job`, which fills the folder `out`, until it gets through; and then begins again from one
/// of `starts`. A third of the kills aim at the time that it takes to set out and to conclude.
fn survives(desk: &Desk, job: &str, starts: &[Files]) {
    let timed = || {
        let began = Instant::now();
        desk.text(job);
        began.elapsed()
    };
    desk.restore("out", &Files::new());
    let (whole, unbroken, idle) = (timed(), desk.files("out"), timed());
    let (mut dice, mut left, mut hurry) = (Dice::new(1), trials("TORNEIO_KILLS", 3), 1);
    for start in starts.iter().cycle() {
        desk.restore("out", start);
        let mut kept = stored(start);
        loop {
            let span = if dice.word() % 3 == 0 { idle } else { whole };
            let wait: Duration = span.mul_f64((dice.word() % 1000) as f64 / 1000.0) / hurry;
            let mut command = desk.command(job);
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let began = Instant::now();
            while (left == 0 || began.elapsed() < wait) && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(200));
            }
            let status = child.kill().and_then(|()| child.wait()).unwrap();
            let files = desk.files("out");
            let now = stored(&files);
            assert!(now.is_superset(&kept), "lost {:?}", now.symmetric_difference(&kept).next());
            assert_whole(&files, &unbroken);
            if status.success() {
                assert_same(&files, &unbroken);
                // On a busy machine, the job may have been timed at its slowest.
                hurry = if kept == stored(start) { hurry + 1 } else { 1 };
                break;
            }
            assert!(cfg!(windows) || status.code().is_none(), "`{job}` failed with {status}");
            (kept, left) = (now, left.checked_sub(1).expect("no kill was due"));
        }
        if left == 0 {
            return;
        }
    }
}

#[test]
fn a_run_survives_kills_also_while_it_is_extended() {
    let desk = Desk::new();
    let smaller =
        EXPERIMENT.replace("first = 'uct:playouts=8'\n", "").replace("'hex:size=4', ", "");
    desk.write("x.toml", smaller);
    desk.text("run x.toml --out smaller");
    desk.write("x.toml", EXPERIMENT);
    survives(&desk, "run x.toml --threads 2 --out out", &[desk.files("smaller"), Files::new()]);
}

#[test]
fn a_sequential_test_survives_kills() {
    let job = "match hex:size=4 uct:playouts=12 uct:playouts=8 --sprt 0,20 --threads 2 --out out";
    survives(&Desk::new(), job, &[Files::new()]);
}

#[cfg(unix)]
#[test]
fn the_reasons_for_forfeits_survive_kills() {
    let desk = Desk::new();
    desk.write("mock", include_str!("../data/engine.sh"));
    let job = "match hex:size=3 ugi:cmd=sh_mock_resign random --pairs 300 --threads 2 --out out";
    survives(&desk, job, &[Files::new()]);
}

#[test]
fn a_merge_survives_kills_and_leaves_its_shards_alone() {
    let desk = Desk::new();
    desk.write("x.toml", EXPERIMENT);
    for shard in 1..=2 {
        desk.text(&format!("run x.toml --shard {shard}/2 --out shards/{shard}"));
    }
    let shards = desk.files("shards");
    survives(&desk, "merge shards/1 shards/2 --out out", &[Files::new()]);
    assert!(desk.files("shards") == shards);
}

#[test]
fn tuning_survives_kills() {
    let job = "tune hex:size=4 uct:playouts=20 c --pairs 300 --threads 2 --out out";
    survives(&Desk::new(), job, &[Files::new()]);
}

#[test]
fn a_table_build_survives_kills() {
    survives(&Desk::new(), "table build ouri --seeds 8 --threads 2 --dir out", &[Files::new()]);
}

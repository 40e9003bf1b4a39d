//! Results belong to what played them: changed files, mended programs, and what `merge` is given.

use assert_cmd::assert::OutputAssertExt;

use crate::Desk;

const WEIGHED: &str = "match ouri alphabeta:depth=1,weights=w random --opening-plies 2";
const MINE: &str = "match hex:size=3 random ugi:cmd=sh_mine --opening-plies 0 --pairs 12";

fn learn(desk: &Desk, seed: u32) {
    desk.text(&format!("learn ouri --generations 1 --games 2 --seed {seed} --out w --force"));
}

/// A program that has the mock engine's `vice`, which it takes from a file that no spec names.
fn program(vice: &str) -> Desk {
    let desk = Desk::new();
    desk.write("mock", include_str!("../data/engine.sh"));
    desk.write("mine", "set -- $(cat vice); . ./mock\n");
    desk.write("vice", vice);
    desk
}

#[test]
fn changed_weights_are_refused_by_every_command_that_adds_games() {
    let (desk, tune) = (Desk::new(), "tune ouri mcts:playouts=5,weights=w c --out tuned --pairs");
    learn(&desk, 1);
    desk.text(&format!("{WEIGHED} --pairs 2 --out r"));
    desk.text(&format!("{WEIGHED} --pairs 2 --shard 1/2 --out s1"));
    desk.text(&format!("{tune} 2"));
    let (old, before) = (desk.files("")["w"].clone(), desk.files("r"));
    learn(&desk, 2);
    desk.text(&format!("{WEIGHED} --pairs 2 --shard 2/2 --out s2"));
    desk.text(&format!("{WEIGHED} --pairs 2 --out other"));
    for line in [
        format!("{WEIGHED} --pairs 4 --out r --accept-signature --force"),
        format!("{WEIGHED} --pairs 2 --out r --dry-run"),
        format!("{tune} 4"),
        "merge s1 s2 --out whole".to_owned(),
        "merge other --out r".to_owned(),
        "rate r other".to_owned(),
    ] {
        desk.refuses(&line, &["the file w of agent"]);
    }
    assert!(desk.files("r") == before);
    desk.write("w", old);
    assert_eq!(desk.json(&format!("{WEIGHED} --pairs 4 --out r"))["played"], 4);
}

#[test]
fn tables_and_the_opening_filters_files_count_too() {
    let desk = Desk::new();
    learn(&desk, 1);
    desk.text("table build ouri --seeds 2");
    let tabled = "match ouri alphabeta:depth=1,tables=tables random --pairs 1 --out a";
    let filter = "--opening-filter alphabeta:depth=1,weights=w --opening-margin 1";
    let filtered = &format!("match ouri random random --pairs 1 {filter} --out b");
    desk.text(tabled);
    desk.text(filtered);
    learn(&desk, 2);
    desk.text("table build ouri --seeds 3");
    desk.refuses(tabled, &["own-03.table"]);
    desk.refuses(filtered, &["the file w, which the openings"]);
}

#[test]
fn without_out_a_changed_agent_gets_a_new_folder() {
    let desk = Desk::new();
    desk.write(
        "x.toml",
        "games = ['ouri']\npairs = 1\n[agents]\na = 'alphabeta:depth=1,weights=w'\nb = 'random'",
    );
    let mut seen = Vec::new();
    for seed in [1, 2, 2, 1] {
        learn(&desk, seed);
        let summary = desk.json("run x.toml");
        seen.push(format!("{} {}", summary["folder"].as_str().unwrap(), summary["played"]));
    }
    assert_eq!(seen, ["runs/x 2", "runs/x-2 2", "runs/x-2 0", "runs/x 0"]);
}

#[test]
fn a_programs_script_and_options_count_but_not_its_log() {
    let desk = program("");
    desk.write("mine", "echo started >>$1; set --; . ./mock\n");
    desk.write("book", "a1");
    desk.write("notes", "from another run\n");
    let line =
        "match hex:size=3 random ugi:options=Hash_Size=book,cmd=sh_mine_notes --out r --pairs";
    desk.text(&format!("{line} 1"));
    assert_eq!(desk.json(&format!("{line} 2"))["played"], 2);
    for file in ["book", "mine"] {
        let old = desk.read(file);
        desk.write(file, format!("{old}\n"));
        desk.refuses(&format!("{line} 3"), &[&format!("the file {file} of agent")]);
        desk.write(file, old);
    }
}

#[test]
fn a_folder_that_a_program_names_counts_and_a_log_never_does() {
    let desk = program("");
    desk.restore("model", &[("layers/1".to_owned(), b"old".to_vec())].into());
    let line = "match hex:size=3 random ugi:cmd=sh_mine_model_--log_notes --out r --pairs";
    for pairs in 1..=2 {
        desk.write("notes", pairs.to_string());
        desk.text(&format!("{line} {pairs}"));
    }
    desk.write("model/layers/1", "new");
    desk.refuses(&format!("{line} 3"), &["the file model of agent"]);
}

#[test]
fn data_that_changes_under_a_running_program_stops_the_run() {
    let desk = program("");
    let edit = "uginewgame) games=x$games; [ $games = xxx ] && echo >>params ;;\n    isready)";
    desk.write("mock", desk.read("mock").replace("isready)", edit));
    desk.write("params", "1");
    let line = MINE.replace("sh_mine", "sh_mine_params") + " --threads 1 --out r";
    desk.command(&line).assert().code(1);
    assert_eq!(desk.rows("r/games.csv").len(), 2);
}

#[test]
fn a_program_that_changed_during_the_run_is_not_started_again() {
    let desk = program("exit");
    desk.write("mine", "echo >>mine; set -- exit; . ./mock\n");
    let failed = desk.command(&format!("{MINE} --threads 1 --out r")).assert().code(1);
    let said = String::from_utf8_lossy(&failed.get_output().stderr);
    assert!(said.contains("the file mine has changed since the run began"), "{said}");
}

#[test]
fn without_out_a_finished_match_with_a_program_is_played_again() {
    let desk = program("");
    let [first, second] = [(); 2].map(|()| desk.json(MINE));
    assert_ne!(first["folder"], second["folder"]);
    assert_eq!(second["played"], 24);
    assert_eq!(desk.json(&MINE.replace("12", "13"))["played"], 26);
}

#[test]
fn the_failures_that_stop_a_run_do_not_count_against_the_mended_program() {
    let tune = "tune hex:size=3 ugi:options=Seed=5,cmd=sh_mine Seed=1..9 --pairs 12 --batch 2";
    for line in [MINE, &format!("{MINE} --out r"), &format!("{MINE} --sprt 0,5 --out r"), tune] {
        for is_seen in [false, true] {
            let desk = program("exit");
            desk.command(line).assert().code(1);
            desk.write("vice", "");
            if is_seen {
                desk.write("mine", desk.read("mine") + "# mended\n");
            }
            let summary = desk.json(line);
            assert_eq!(summary["played"], summary["finished"], "{line}");
            assert!(!summary["warnings"].to_string().contains("forfeit"), "{line}: {summary}");
        }
    }
}

#[test]
fn failures_that_do_not_stop_a_run_all_count() {
    let desk = program("exit");
    let summary = desk.json(&format!("{} --out r", MINE.replace("12", "4")));
    assert_eq!([&summary["finished"], &summary["ratings"][1]["forfeits"]], [8, 8]);
}

#[test]
fn merge_refuses_a_folder_with_other_games_of_a_smaller_run() {
    let (desk, line) = (Desk::new(), "match hex:size=3 random random --opening-plies 1");
    for shard in 1..=2 {
        desk.text(&format!("{line} --pairs 6 --shard {shard}/2 --out s{shard}"));
    }
    desk.text(&format!("{line} --pairs 4 --out whole"));
    let games = desk.read("whole/games.csv");
    desk.write("whole/games.csv", games.replacen(",1-0,", ",0-1,", 1));
    let before = desk.files("whole");
    desk.refuses("merge s1 s2 --out whole --force", &["conflicts"]);
    assert!(desk.files("whole") == before);
    desk.write("whole/games.csv", games);
    assert_eq!(desk.json("merge s1 s2 --out whole")["finished"], 12);
}

#[test]
fn a_kill_during_renumbering_leaves_a_run_that_exports_and_merges() {
    let desk = Desk::new();
    let experiment =
        |agents: &str| format!("games = ['hex:size=3']\npairs = 4\n[agents]\n{agents}");
    desk.write("x.toml", experiment("a = 'random'\nb = 'random'\nc = 'random'"));
    (1..=2)
        .for_each(|shard| _ = desk.text(&format!("run x.toml --shard {shard}/2 --out s{shard}")));
    desk.text("merge s1 s2 --out before");
    let (record, games) = (desk.read("s1/run.json"), desk.read("s1/games.csv"));
    let exported = desk.text("export s1 --format jsonl");
    desk.write("x.toml", experiment("c = 'random'\na = 'random'\nb = 'random'"));
    desk.text("run x.toml --shard 1/2 --out s1");
    assert_ne!(desk.read("s1/games.csv"), games);
    // The new record is the last thing that an extension writes before it plays.
    desk.write("s1/run.json", record);
    assert_eq!(desk.text("export s1 --format jsonl"), exported);
    desk.text("merge s1 s2 --out after");
    assert_eq!(desk.rows("after/games.csv"), desk.rows("before/games.csv"));
}

#[test]
fn rate_reads_whatever_names_a_run_accepted() {
    let (desk, long) = (Desk::new(), "x".repeat(8192));
    let names = [
        "?",
        "-",
        "#",
        "1",
        "NA",
        "'",
        "\\\"",
        "first",
        "[Event \\\"x\\\"]",
        "a;b",
        "sep=;",
        &long,
    ];
    let agents: String = names.map(|name| format!("\"{name}\" = 'random'\n")).concat();
    desk.write("x.toml", format!("games = ['hex:size=3']\npairs = 2\n[agents]\n{agents}"));
    let (run, rated) = (desk.json("run x.toml --out r"), desk.json("rate r"));
    assert_eq!(rated["pairings"], run["pairings"]);
}

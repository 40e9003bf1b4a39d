//! Engines that take a swap, a position or a budget each in their own way.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Desk;
use crate::engines::{assert_says, endings, starts, stderr};

const MATCH: &str = "--pairs 1 --threads 1 --out run --engine-log log";

fn desk() -> Desk {
    let desk = crate::engines::desk();
    desk.write("gtp", include_str!("../data/gtp_engine.sh"));
    desk
}

/// The moves of the run, as `export` gives them.
fn exported(desk: &Desk) -> Vec<Value> {
    desk.text("export run --format jsonl --out moves.jsonl");
    desk.read("moves.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A position of Hex as the mock notes it in `seen`.
fn as_seen(position: &str) -> String {
    let fields: Vec<&str> = position.split(' ').collect();
    let mut stones = BTreeSet::new();
    for (row, cells) in (1..).zip(fields[0].rsplit('/')) {
        for (column, stone) in ('a'..).zip(cells.chars()).filter(|cell| cell.1 != '.') {
            stones.insert(format!(" {}:{column}{row}", stone.to_ascii_lowercase()));
        }
    }
    fields[1].to_owned() + &String::from_iter(stones)
}

#[test]
fn an_engine_sees_the_true_board_whoever_swaps_and_by_whatever_word() {
    let agents = [
        "gtp:cmd=sh_gtp_kata",
        "gtp:cmd=sh_gtp_twice",
        "gtp:cmd=sh_gtp_mohex_swap-pieces",
        "gtp:swap=mohex,cmd=sh_gtp_mohex_swap-pieces",
        "gtp:cmd=sh_gtp_wolve_swap-pieces",
    ];
    for (rule, agent) in
        ["sides", "pieces"].into_iter().flat_map(|rule| agents.map(|it| (rule, it)))
    {
        for opening in ["b1", "b1 swap"] {
            let desk = desk();
            desk.write("book", opening);
            desk.text(&format!(
                "match hex:size=3,swap={rule} {agent} random --opening-file book {MATCH}"
            ));
            assert_eq!(endings(&desk), ["normal"; 2], "{rule} {agent}");
            let moves = exported(&desk);
            assert!(!agent.contains("swap") || moves.iter().any(|ply| ply["move"] == "swap"));
            let own =
                moves.iter().filter(|ply| ply["agent"] != "random" && ply["opening"] == false);
            let boards = own.map(|ply| as_seen(ply["position"].as_str().unwrap()) + "\n");
            assert_eq!(desk.read("seen"), String::from_iter(boards), "{rule} {agent} {opening}");
        }
    }
}

#[test]
fn an_engine_that_swaps_when_it_may_not_is_asked_again_in_the_mirror() {
    for game in ["hex:size=3x2 --moves a1_swap", "hex:size=3x2,swap=none --moves a1"] {
        let desk = desk();
        let found = desk.json(&format!("analyze {game} --agent gtp:cmd=sh_gtp_kata_swap"));
        assert_eq!(desk.read("seen"), "w b:a1\nb w:a1\n");
        // The mock's first free cell is b1.
        assert_eq!(found["best"], "a2");
    }
}

#[test]
fn a_set_up_position_keeps_its_mover_and_its_right_to_swap() {
    for (dialect, position, best) in [
        ("mohex", ".../.B./..._w", "swap"),
        ("mohex", ".../.B./..._w_second", "a1"),
        ("mohex", ".../.B./..._b", "a1"),
        ("mohex", ".../.W./..._w", "a1"),
        ("kata", "WW./.W./B.._w", "b1"),
        ("turns", "BB./WW./..B_w", "a1"),
        ("turns", "BB./WW./..._b", "a1"),
    ] {
        let (desk, agent) = (desk(), format!("gtp:cmd=sh_gtp_{dialect}_swap-pieces"));
        let found = desk.json(&format!("analyze hex --position {position} --agent {agent}"));
        assert_eq!(found["best"], best, "{position}");
        assert_eq!(desk.read("seen").trim_end(), as_seen(&position.replace('_', " ")));
    }
}

#[test]
fn a_position_that_an_engine_cannot_take_is_an_error() {
    let line = "analyze hex --position BB./.../..._w --agent";
    for (agent, cause) in
        [("gtp:cmd=sh_gtp_turns", "out of turn"), ("ugi:cmd=sh_mock_no-fen", "no fen")]
    {
        let said = stderr(&desk(), &format!("{line} {agent}"), 1);
        assert_says(&said, &["cannot be given the position `BB./.../... w first`", cause]);
    }
}

#[test]
fn a_match_from_a_position_reaches_an_engine_or_stops_with_no_game_lost() {
    let line = format!("match hex --position BB./.../..._w --opening-plies 0 {MATCH} random");
    let (playing, refusing) = (desk(), desk());
    playing.text(&format!("{line} gtp:cmd=sh_gtp_kata"));
    assert_eq!(endings(&playing), ["normal"; 2]);
    assert_says(&playing.read("seen"), &["w b:a3 b:b3\n"]);
    let said = stderr(&refusing, &format!("{line} gtp:cmd=sh_gtp_turns"), 1);
    assert_says(&said, &["cannot be given the position"]);
    assert!(endings(&refusing).is_empty());
}

#[test]
fn each_gtp_engine_gets_its_budget_in_its_own_terms() {
    for (budget, dialect, told) in [
        ("time=500ms", "kata", "time_settings 0 1 2;time_left b 1 2"),
        ("clock=50s+2s", "kata", "time_settings 48 2 1;time_left b 48 0"),
        ("clock=900ms+5s", "kata", "time_settings 0 1 4;time_left b 1 4"),
        ("time=2s,clock=1h", "kata", "time_settings 0 2 1"),
        ("clock=50s", "short", "time_left b 50"),
        ("time=250ms", "wolve", "param_wolve max_time 0.25"),
        ("clock=50020ms", "wolve", "param_wolve max_time 2;time_left b 50"),
        ("playouts=900000", "mohex", "param_mohex max_games 900000;param_mohex max_time 604800"),
        ("playouts=9,time=3s", "mohex", "param_mohex max_games 9;param_mohex max_time 3"),
        ("time=200ms", "mohex", "param_mohex max_time 0.2"),
    ] {
        let (desk, agent) = (desk(), format!("gtp:{budget},cmd=sh_gtp_{dialect}"));
        desk.text(&format!("analyze hex:size=3 --agent {agent} --engine-log log"));
        let log = desk.read("log");
        let (_, game) = log.rsplit_once("> clear_board").unwrap();
        told.split(';').for_each(|command| assert_says(game, &[&format!("> {command}\n")]));
        assert!(!log.contains("not an integer"), "{log}");
    }
}

#[test]
fn a_budget_that_cannot_be_given_is_told_before_the_first_game() {
    for (budget, dialect, cause) in [
        ("time=2s", "timeless", "no command for time"),
        ("time=2s", "short", "no command for time"),
        ("clock=50s+1s", "short", "only the whole seconds"),
        ("time=1s500ms", "kata", "2 moves in 3s"),
        ("time=500ms", "mohex", "at least a second"),
    ] {
        // The first game is between the other two, and its forfeit is printed at once.
        let (desk, agent) = (desk(), format!("gtp:{budget},cmd=sh_gtp_{dialect}"));
        let line = format!("match hex:size=3 ugi:cmd=sh_mock_exit random {agent} {MATCH}");
        let (said, phrases) =
            (stderr(&desk, &line, 0), [&format!("cannot be given {budget}"), cause]);
        assert_says(said.split_once("forfeits a game").unwrap().0, &phrases);
        assert_says(&desk.read("run/warnings.txt"), &phrases);
    }
    let line = "analyze hex:size=3 --agent gtp:time=2s,cmd=sh_gtp_timeless";
    assert_says(&stderr(&desk(), line, 0), &["cannot be given time=2s"]);
    let (desk, agents) = (desk(), "random uct:playouts=5 gtp:playouts=5,cmd=sh_gtp_wolve");
    assert_says(&stderr(&desk, &format!("match hex:size=3 {agents} {MATCH}"), 1), &["`playouts`"]);
    assert!(endings(&desk).is_empty());
}

#[test]
fn a_budget_that_our_own_engine_lacks_is_warned_of() {
    let desk = desk();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_torneio"), desk.path("torneio")).unwrap();
    let agent = "ugi:depth=2,cmd=./torneio_engine_hex_--agent_random";
    let said = stderr(&desk, &format!("match hex:size=3 random {agent} {MATCH}"), 0);
    assert_eq!(said.matches("has no budget `depth`").count(), 1, "{said}");
}

#[test]
fn aalina_is_told_its_side_and_is_held_to_its_budget() {
    for (moves, budget, side, go) in [
        ("A_b", "depth=3", "south", "go movetime 604800000 depth 3"),
        ("A", "clock=50020ms", "north", "go wtime 50020 btime 50020 winc 0 binc 0 movetime 2000"),
        ("A", "depth=3,options=EngineTurn=south", "south", "go movetime 604800000 depth 3"),
    ] {
        let (desk, agent) = (desk(), format!("uci:{budget},cmd=sh_mock_oware"));
        let line = format!("analyze ouri:rules=abapa --moves {moves} --agent {agent}");
        let found = desk.json(&format!("{line} --engine-log log"));
        assert_eq!(found["line"], if moves == "A" { json!(["c", "D"]) } else { json!(["C", "d"]) });
        let log = desk.read("log");
        assert!(log.rsplit_once("EngineTurn value ").unwrap().1.starts_with(side), "{log}");
        assert_says(&log, &[&format!("> {go}\n")]);
    }
}

#[test]
fn a_slow_first_search_is_off_the_clock() {
    for protocol in ["ugi", "gtp"] {
        let (desk, agent) = (desk(), format!("{protocol}:clock=2900ms,cmd=sh_mock_cold"));
        desk.text(&format!("match hex:size=3 {agent} random {MATCH}"));
        assert_eq!((endings(&desk), starts(&desk)), (vec!["normal".to_owned(); 2], 1));
        let searches =
            desk.read("log").matches(if protocol == "ugi" { "> go" } else { "> genmove" }).count();
        let is_own = |ply: &&Value| ply["agent"] != "random" && ply["opening"] == false;
        assert_eq!(searches, 1 + exported(&desk).iter().filter(is_own).count());
    }
}

#[test]
fn a_failed_warm_up_loses_no_game() {
    let desk = desk();
    let said = stderr(
        &desk,
        &format!("match hex:size=3 ugi:time=9s,cmd=sh_mock_exit-once random {MATCH}"),
        0,
    );
    assert_says(&said, &["failed its warm-up", "status: 7"]);
    assert_eq!((endings(&desk), starts(&desk)), (vec!["normal".to_owned(); 2], 2));
}

#[test]
fn a_move_that_nobody_asked_for_is_no_reply() {
    for vice in ["twice", "eager", "late-copy"] {
        let desk = desk();
        desk.text(&format!("match hex:size=3,swap=none ugi:cmd=sh_mock_{vice} random {MATCH}"));
        assert_eq!(endings(&desk), ["normal"; 2], "{vice}");
    }
    let desk = desk();
    desk.text(&format!(
        "match hex:size=3,swap=none ugi:cmd=sh_mock_stuck random --opening-plies 0 {MATCH}"
    ));
    assert_eq!(endings(&desk), ["illegal"; 2]);
}

/// In Ouri the last move is often legal again. One mock sends its copy from a search that blocks its
/// input, and the other goes on answering `isready` while it searches.
#[test]
fn a_late_copy_is_no_reply_even_where_it_is_legal() {
    for ending in ["", "&"] {
        let desk = desk();
        let torneio = env!("CARGO_BIN_EXE_torneio");
        let script = format!(
            r#"while read -r command rest; do case $command in
            ugi) echo ugiok ;; isready) echo readyok ;; quit) exit ;; position) position=$rest ;;
            go) [ -z "$move" ] || echo "bestmove $move"
                move=$(printf 'position %s\ngo\nisready\n' "$position" |
                    '{torneio}' engine ouri:rules=abapa --agent alphabeta:depth=1 | sed -n 's/^bestmove //p')
                echo "$move" >>chosen
                (sleep 0.02; echo "bestmove $move") {ending} ;;
            esac; done"#
        );
        desk.write("late", script);
        let line = format!(
            "match ouri:rules=abapa ugi:time=8s,cmd=sh_late random --opening-plies 0 {MATCH}"
        );
        desk.text(&line);
        let moves =
            Vec::from_iter(exported(&desk).into_iter().filter(|it| it["agent"] != "random"));
        let played = Vec::from_iter(moves.iter().map(|it| it["move"].as_str().unwrap().to_owned()));
        assert!(moves.windows(2).any(|two| {
            let shown = desk.json(&format!(
                "show ouri:rules=abapa --position {}",
                two[1]["position"].as_str().unwrap()
            ));
            shown["legal"].as_array().unwrap().contains(&two[0]["move"])
        }));
        // The warm-up comes first.
        assert_eq!(played, Vec::from_iter(desk.read("chosen").lines().skip(1)), "{ending}");
    }
}

#[test]
fn the_figures_keep_a_programs_score_and_line() {
    let desk = desk();
    let agents = "ugi:cmd=sh_mock alphabeta:depth=2";
    desk.text(&format!("match hex:size=3 {agents} --opening-plies 0 --figures {MATCH}"));
    let moves = exported(&desk);
    let first =
        moves.iter().find(|ply| ply["ply"] == 0 && ply["agent"] == "ugi:cmd=sh mock").unwrap();
    assert_eq!((&first["value"], &first["line"]), (&json!(-0.125), &json!(["a1", "c3"])));
    assert_says(&desk.read("run/games.csv"), &[";42;2;-0.1250; a1> c3> "]);
}

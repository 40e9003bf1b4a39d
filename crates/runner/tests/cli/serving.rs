//! `torneio engine`, driven as a controller would drive it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use crate::Desk;

fn printed(arguments: &str, input: impl Into<Vec<u8>>) -> String {
    let desk = Desk::new();
    let mut command = assert_cmd::Command::from_std(desk.command(&format!("engine {arguments}")));
    let assert = command.timeout(Duration::from_secs(60)).write_stdin(input).assert().success();
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

/// The `info` line with which each search ends. One that takes a while has others before it.
fn last_infos(text: &str) -> Vec<&str> {
    let pairs = text.lines().zip(text.lines().skip(1));
    pairs.filter(|(_, next)| next.starts_with("bestmove")).map(|(info, _)| info).collect()
}

/// The `nodes` of each search.
fn nodes(agent: &str, input: &str) -> Vec<u64> {
    let text = printed(&format!("hex:size=7 --agent {agent}"), input);
    let count = |line: &str| line.split_once(" nodes ")?.1.split(' ').next()?.parse().ok();
    last_infos(&text).into_iter().filter_map(count).collect()
}

/// Sends the part of each line before `|`, and expects a reply that starts with the rest.
#[track_caller]
fn gtp(game: &str, script: &[&str]) {
    let script: Vec<_> = script.iter().map(|line| line.split_once('|').unwrap()).collect();
    let input: String = script.iter().map(|line| format!("{}\r\n", line.0)).collect();
    let text = printed(&format!("{game} --agent alphabeta:depth=3 --protocol gtp"), input);
    let replies: Vec<&str> = text.split_terminator("\n\n").collect();
    assert_eq!(replies.len(), script.len(), "{text}");
    for ((command, expected), reply) in script.into_iter().zip(replies) {
        assert!(format!("{reply}$").starts_with(expected), "`{command}` gave `{reply}`");
    }
}

struct Dialogue(Child, BufReader<ChildStdout>);

impl Dialogue {
    fn start(desk: &Desk, arguments: &str) -> Dialogue {
        let mut command = desk.command(&format!("engine {arguments}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Dialogue(child, output)
    }

    /// The next line that is not `info`.
    fn ask(&mut self, lines: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{lines}").unwrap();
        let mut replies = (&mut self.1).lines().map(Result::unwrap);
        replies.find(|reply| !reply.starts_with("info")).unwrap()
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn ugi_plays_every_game_as_show_referees_it() {
    let desk = Desk::new();
    let mut engine = Dialogue::start(&desk, "hex --agent random --protocol ugi");
    for game in ["hex:size=4", "amazons", "dots:size=2", "ouri", "pawns", "geometric"] {
        let start = desk.json(&format!("show {game}"));
        let legal = engine.ask(&format!("setoption name Game value {game}\nquery legal"));
        let legal: Vec<&str> = legal.split(' ').skip(1).collect();
        assert_eq!(serde_json::json!(legal), start["legal"]);
        let position = format!("position fen {} moves", start["position"].as_str().unwrap());
        let mut moves = String::new();
        while engine.ask(&format!("{position}{moves}\nquery gameover")) == "response false" {
            moves += engine.ask("go").strip_prefix("bestmove").unwrap();
        }
        let end = desk.json(&format!("show {game} --moves {}", moves.replace(' ', "_")));
        let winner = end["winner"].as_str().unwrap();
        let result = winner.replace("first", "p1win").replace("second", "p2win");
        assert_eq!(engine.ask("query result"), format!("response {result}"));
        assert_eq!(engine.ask("query legal"), "response");
        assert_eq!(engine.ask("go"), "bestmove none");
    }
}

#[test]
fn ugi_announces_its_options_and_a_seed_repeats_a_game() {
    let text = printed("hex --agent random", "ugi\nisready\n");
    assert!(text.contains("option name Game ") && text.contains("option name Seed "));
    assert!(text.ends_with("ugiok\nreadyok\n"));
    let game = |seed| format!("setoption name Seed value {seed}\nuginewgame\ngo\ngo\ngo\n");
    let text = printed("hex --agent random", [game(u64::MAX), game(u64::MAX), game(2)].concat());
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[..3] == lines[3..6] && lines[..3] != lines[6..], "{text}");
}

#[test]
fn limits_replace_the_budgets_that_the_agent_has() {
    assert_eq!(nodes("uct:playouts=50", "go\ngo nodes 70\ngo depth 3\ngo\n"), [50, 70, 50, 50]);
    let timed = "go movetime 0\ngo p1time -5 p2time 9\ngo p1time 50 p2time 50 p1inc 1 p2inc 1\n";
    assert_eq!(nodes("mcts:playouts=1e9", timed).len(), 3);
    let text = printed("ouri --agent alphabeta:depth=2", "go depth 5\n");
    assert!(last_infos(&text)[0].starts_with("info depth 5 "));
}

#[test]
fn what_a_search_learned_lasts_until_a_new_game() {
    let ask = "position startpos moves a1 b2\ngo depth 3\n";
    let counts = nodes("alphabeta", &format!("{ask}{ask}uginewgame\n{ask}"));
    assert!(counts[1] < counts[0] && counts[2] == counts[0], "{counts:?}");
}

#[test]
fn a_search_hears_isready_and_stop() {
    for agent in ["mcts", "alphabeta", "random"] {
        let desk = Desk::new();
        let mut engine = Dialogue::start(&desk, &format!("hex --agent {agent}"));
        assert_eq!(engine.ask("stop\ngo infinite\nisready"), "readyok");
        assert_ne!(engine.ask("stop"), "bestmove none");
        assert_ne!(engine.ask("go movetime 9000000\nstop"), "bestmove none");
    }
    assert!(printed("hex --agent mcts", "go infinite\n").contains("bestmove"));
    assert!(printed("hex --agent mcts", "go movetime 9000000\nquit\n").contains("bestmove"));
}

#[test]
fn bad_ugi_is_reported_and_never_leaves_the_old_position() {
    let long = format!("position startpos{}moves a1", " ".repeat(300_000));
    let refused: [&[u8]; 7] = [
        b"position startpos moves a1 a1",
        b"position startpos moves a1b1",
        b"position startpos a1",
        b"position fen x",
        b"position startpos moves \xff",
        b"setoption name Game value hax",
        long.as_bytes(),
    ];
    for line in refused {
        let input = [b"position startpos moves a1\n", line, b"\nquery p1turn\ngo\n"].concat();
        let text = printed("hex --agent random", input);
        let replies: Vec<_> = text.lines().filter(|line| !line.starts_with("info")).collect();
        assert!(text.starts_with("info string error: "), "{text}");
        assert_eq!(replies, ["response error", "bestmove none"]);
    }
    let input = "go depth\ngo nodes -1\ngo depth 0\ngo ponder\ngo p2time 5\ngo depth 1 depth 2\n\
                 query\nugi now\nstop it\nhello\nsetoption name Seed value x\nsetoption\n";
    let text = printed("hex --agent alphabeta", input);
    assert_eq!(text.matches("info string error: ").count(), input.lines().count(), "{text}");
}

#[test]
fn nothing_of_an_old_gtp_board_remains() {
    let script = [
        "boardsize 4 4|= $",
        "play b a1|= $",
        "play w d4|= $",
        "boardsize 4 2|= $",
        "all_legal_moves|= a1 b1 c1 d1 a2 b2 c2 d2$",
        "undo|? cannot undo",
        "play b d4|? illegal move",
        "boardsize 20|? unacceptable size",
        "play b a1|= $",
        "play b a2|= $",
        "final_score|= B+$",
    ];
    gtp("hex", &script);
}

#[test]
fn gtp_takes_stones_in_any_order() {
    let script = [
        "7 protocol_version # a comment|=7 2$",
        "8 dance|?8 unknown command$",
        "known_command genmove|= true$",
        "list_commands|= all_legal_moves\nboardsize",
        "play|? syntax error",
        "time_settings 1 0 0|= $",
        "time_left w 1 0|= $",
        "play WHITE A1|= $",
        "play w b1|= $",
        "play b b1|? illegal move",
        "final_score|? cannot score",
        "genmove w|= c1$",
        "play b c3|= $",
        "final_score|= W+$",
        "genmove b|= resign$",
        "undo|= $",
        "undo|= $",
        "play w resign|= $",
        "final_score|= B+$",
        "showboard|= \n",
        "quit|= $",
    ];
    gtp("hex:size=3", &script);
}

#[test]
fn gtp_takes_both_swaps_and_scores_by_colour() {
    let script = [
        "play w swap-sides|? illegal move",
        "play b b1|= $",
        "play w swap-pieces|= $",
        "all_legal_moves|= a1 b1 b2$",
        "undo|= $",
        "play w swap-sides|= $",
        "play w swap-sides|? illegal move",
        "all_legal_moves|= a1 a2 b2$",
        "play b b2|= $",
        "final_score|= B+$",
        "clear_board|= $",
        "play b b1|= $",
    ];
    for rule in ["sides", "pieces"] {
        let swap = format!("genmove w|= swap-{rule}$");
        gtp(&format!("hex:size=2,swap={rule}"), &[&script[..], &[&swap]].concat());
    }
    gtp("hex:swap=none", &["play b a1|= $", "play w swap-pieces|? illegal move"]);
    Desk::new().refuses("engine ouri --agent random --protocol gtp", &["`hex`"]);
}

#[test]
fn a_byte_order_mark_is_no_part_of_a_command_and_only_one_side_resigns() {
    gtp("hex", &["\u{feff}name|= Torneio", "play b resign|= $", "play w resign|? illegal move"]);
}

#[test]
fn a_budget_that_the_agent_lacks_is_warned_of_once() {
    let said = printed("hex --agent random", "go movetime 1\ngo movetime 2\n");
    assert_eq!(said.matches("has no budget `time`").count(), 1, "{said}");
}

#[test]
fn gtp_answers_komi_and_a_pass() {
    let script = [
        "komi 6.5|= $",
        "komi much|? syntax error",
        "play b a1|= $",
        "all_legal_moves|= b1 a2 b2 swap-sides$",
        "play w PASS|= $",
        "all_legal_moves|= b1 a2 b2$",
        "undo|= $",
        "all_legal_moves|= b1 a2 b2 swap-sides$",
    ];
    gtp("hex:size=2", &script);
}

/// What HexGui sends to a program that it has connected to, with an empty board of 2x2.
const HEXGUI: [&str; 7] = [
    "name|= Torneio",
    "version|= ",
    "hexgui-analyze_commands|= $",
    "boardsize 2 2|= $",
    "clear_board|= $",
    "clear_board|= $",
    SHOW,
];
const SHOW: &str = "showboard|= \n";
/// HexGui never asks this. It shows that the board is empty.
const IS_EMPTY: &str = "all_legal_moves|= a1 b1 a2 b2$";

#[test]
fn hexgui_takes_back_our_swap_of_sides_without_a_word() {
    let swap = ["play black b1|= $", SHOW, "genmove white|= swap-sides$"];
    let answer = ["play white a1|= $", SHOW];
    let back_three = ["undo|= $", SHOW, SHOW, "undo|= $", SHOW, IS_EMPTY];
    gtp("hex", &[&HEXGUI[..], &swap, &answer, &back_three].concat());
    let back_two = [SHOW, "undo|= $", SHOW];
    gtp("hex", &[&HEXGUI[..], &swap, &back_two, &swap, &back_two, &[IS_EMPTY]].concat());
    // Any other controller takes the swap back as it does every move.
    let undone = ["undo|= $", "all_legal_moves|= a1 a2 b2 swap-sides$"];
    gtp("hex:size=2", &[&swap[..], &undone].concat());
}

#[test]
fn hexgui_rebuilds_the_board_for_a_swap_of_pieces() {
    let ours = ["play black b1|= $", SHOW, "genmove white|= swap-pieces$"];
    let back = ["clear_board|= $", "play black b1|= $", SHOW, "undo|= $", SHOW, IS_EMPTY];
    gtp("hex:swap=pieces", &[&HEXGUI[..], &ours, &back].concat());
    let theirs = ["genmove black|= ", "clear_board|= $", "play white a2|= $", SHOW];
    gtp("hex", &[&HEXGUI[..], &theirs, &["all_legal_moves|= a1 b1 b2$"]].concat());
}

#[test]
fn a_swap_that_hexgui_does_not_mention_is_not_answered_by_another() {
    let names = |script: &[&str]| {
        String::from_iter(
            script.iter().map(|line| format!("{}\n", line.split('|').next().unwrap())),
        )
    };
    // Its user swaps our stone, swaps a stone of their own, and connects us after a swap.
    for before in [
        [&HEXGUI[..], &["genmove black", SHOW]].concat(),
        [&HEXGUI[..], &["play black b1", SHOW, SHOW]].concat(),
        [&HEXGUI[..6], &["play black b1", SHOW]].concat(),
    ] {
        let input = names(&before).replace("2 2", "3 3").replace("b1", "b2") + "genmove white\n";
        let text = printed("hex --agent alphabeta:depth=9 --protocol gtp", input);
        let reply = text.trim_end().rsplit_once("= ").unwrap().1;
        assert!(reply.len() == 2 && !text.contains("\n? "), "{text}");
    }
}

#[test]
fn isready_changes_no_search_and_info_has_the_whole_line() {
    let searches = "go nodes 300\nposition startpos moves A\ngo nodes 300\n";
    for agent in ["mcts", "alphabeta"] {
        let [plain, ready] = ["", "isready\n"].map(|ready| {
            let text = printed(&format!("ouri --agent {agent}"), format!("{ready}{searches}"));
            // A search that takes a while has other `info` lines before its last.
            let last = |search: &str| Some(search.rsplit_once(" nodes ")?.1.to_owned());
            Vec::from_iter(text.split("bestmove").filter_map(last))
        });
        assert_eq!(plain, ready);
        assert!(plain.len() == 2 && plain[0].split(' ').count() > 3, "{plain:?}");
    }
}

#[cfg(unix)]
#[test]
fn isready_gets_the_agent_ready() {
    let desk = crate::engines::desk();
    let mut engine = Dialogue::start(&desk, "hex:size=3 --agent ugi:cmd=sh_mock");
    assert_eq!(engine.ask("isready"), "readyok");
    assert_eq!(desk.read("pids").lines().count(), 1);
    assert_eq!(engine.ask("uginewgame\nisready"), "readyok");
    assert_eq!(engine.ask("go"), "bestmove a1");
    assert_eq!(desk.read("pids").lines().count(), 1);
}

#[test]
fn an_endless_search_sends_its_best_lines_as_it_goes() {
    for agent in ["mcts", "alphabeta"] {
        let desk = Desk::new();
        let mut engine = Dialogue::start(&desk, &format!("amazons --agent {agent}"));
        writeln!(engine.0.stdin.as_ref().unwrap(), "setoption name MultiPV value 2\ngo infinite")
            .unwrap();
        let mut seconds =
            (&mut engine.1).lines().map(Result::unwrap).filter(|it| it.contains(" multipv 2 "));
        let line = seconds.nth(1).unwrap();
        assert!(
            line.starts_with("info") && line.contains(" score cp ") && line.contains(" pv "),
            "{line}"
        );
        assert!(engine.ask("stop").starts_with("bestmove "));
    }
}

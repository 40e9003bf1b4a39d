//! Input past a limit is refused with its place and the limit.

use crate::Desk;

const HEADER: &str = "first,second,result\n";

#[test]
fn results() {
    let desk = Desk::new();
    let games: String = (0..1001).map(|game| format!("g{game},a,b,1\n")).collect();
    for (text, place, limit) in [
        (format!("{HEADER}a,b,1{}", ",".repeat(20_000)), "line 2", "16,384 cells"),
        (format!("{HEADER}{},b,1", "a".repeat(20_000)), "line 2", "16384 bytes"),
        (format!("game,{HEADER}{games}"), "line 1002", "1,000 values"),
        ("title\n".repeat(101) + HEADER, "line 1", "100 lines of titles"),
        (",".repeat(2 << 20), "line 1", "1 MiB"),
    ] {
        desk.write("big", text);
        desk.refuses("rate big", &[&format!("big: {place}:"), limit]);
    }
}

#[test]
fn experiments() {
    let desk = Desk::new();
    let list = |last: u32| format!("{:?}", Vec::from_iter(1..=last));
    let experiment = |game: &str, agent: &str| format!("games = '{game}'\n[agents]\n{agent}");
    let sweep = |options: String| experiment("hex", &format!("a = 'uct:{options}'"));
    let sweeps = |count| (0..count).map(|name| format!("a{name} = 'uct:nodes={}'\n", list(400)));
    for (text, place, limit) in [
        (format!("games = {}", "[".repeat(100_000)), "line 1", "80 levels"),
        (sweep(format!("c={},nodes={}", list(20), list(21))), "line 3", "400 combinations"),
        (sweep("c=[1],".repeat(33)), "line 3", "32 lists"),
        (sweep(format!("c={},x={}", list(400), "x".repeat(900_000))), "line 3", "8192 bytes"),
        (experiment("hex", &format!("{} = 'uct'", "a".repeat(9000))), "line 3", "8192 bytes"),
        (experiment("hex", &String::from_iter(sweeps(26))), "line 28", "10,000 specs"),
        (experiment("hex", &String::from_iter(sweeps(2))), "800 agents", "limit is 400"),
        (
            experiment(&format!("geometric:limit={}", list(51)), &String::from_iter(sweeps(1))),
            "51 game specs times 400 agents",
            "limit is 20,000",
        ),
    ] {
        desk.write("big.toml", text);
        desk.refuses("run big.toml", &[place, limit]);
    }
}

#[test]
fn an_opening() {
    let desk = Desk::new();
    desk.write("big", format!("a1 # {0}\n{0}", "a1 ".repeat(30_000)));
    desk.refuses("match hex random random --opening-file big", &["big, line 2:", "64 KiB"]);
}

#[test]
fn a_game_in_sgf() {
    let desk = Desk::new();
    desk.write("big", format!("(;{})", ";B[]".repeat(100_001)));
    desk.refuses("show --record big", &["big: line 1:", "100,000 values"]);
}

/// White has 1,232 moves at the start, and here each is answered by a rule of its own.
#[test]
fn the_rules_that_a_proof_names() {
    let desk = Desk::new();
    let rules: String = (0..1232).map(|rule| format!("!rule{rule}\n")).collect();
    desk.write(
        "big",
        format!("torneio proof 1\ngame amazons\nvalue -1\nclaim second 1\n*\n{rules}"),
    );
    desk.refuses("check big", &["big: line 1006:", "1000 rules"]);
}

#[test]
fn arguments() {
    let desk = Desk::new();
    desk.refuses(&format!("show hex:size={}", "0".repeat(9000)), &["spec", "8192 bytes"]);
    desk.refuses("perft hex --depth 501", &["--depth", "500"]);
    desk.refuses("perft hex --depth 20", &["--depth", "1e14"]);
    desk.refuses("analyze hex --agent uct:threads=257", &["`threads`", "256"]);
    desk.refuses("analyze hex --agent uct:time=18446744073709551615s1000000000ns", &["7days"]);
}

#[test]
fn a_checkpoint_with_more_entries_than_its_table_had_room_for() {
    let desk = Desk::new();
    let solve = "solve pawns:size=2x5 --memory 16MiB --checkpoint kept";
    desk.text(solve);
    let saved = std::fs::read(desk.path("kept/table")).unwrap();
    let header: usize = saved.split_inclusive(|&byte| byte == b'\n').take(5).map(<[u8]>::len).sum();
    let one_bucket = [&saved[..header + 8], &1u64.to_le_bytes(), &[0; 24 * 100]].concat();
    desk.write("kept/table", one_bucket);
    desk.refuses(solve, &["table: it is damaged: it has too many entries"]);
}

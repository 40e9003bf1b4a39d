//! The report's files. `tests/browser` in the checkout tests the page in a browser.

use std::fs;

use serde_json::json;

use crate::{Desk, assert_keys};

const MATCH: &str = "match hex:size=4 random uct:playouts=5 --pairs 60 --out run";
const GAMES: &str = "id,game,pair,opening,first,second,result,ending,moves,first_moves,first_nodes,\
                     first_seconds,second_moves,second_nodes,second_seconds\n";

fn played(line: &str) -> Desk {
    let desk = Desk::new();
    desk.text(line);
    desk
}

/// A folder with only `run.json`, whose games are all Hex.
fn described(games: &[String], agents: &[String]) -> Desk {
    let game = |name| {
        json!({
            "name": name, "family": name, "swept": {}, "spec": "hex:size=11", "pairs": 5,
            "openings": {"plies": 0}, "specs": vec!["random"; agents.len()],
        })
    };
    let agent = |name| json!({"name": name, "family": name, "swept": {}});
    let record = json!({
        "format": 1, "version": "0", "signature": "0", "seed": 1, "gauntlet": [],
        "agents": Vec::from_iter(agents.iter().map(agent)),
        "games": Vec::from_iter(games.iter().map(game)),
    });
    let desk = Desk::new();
    fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/run.json", record.to_string());
    desk
}

fn one_game() -> Desk {
    described(&["hex".to_owned()], &["a", "b", "c"].map(String::from))
}

/// A row of `games.csv`. The game and the agents are given by their names and their places.
fn row(game: (&str, u64), seats: [(&str, u64); 2], opening: u64, rest: &str) -> String {
    let [(first, a), (second, b)] = seats;
    let pairing = a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
    let pair = (game.1 * 100_000 + pairing) * 10_000_000 + opening;
    let id = 2 * pair - u64::from(a < b);
    format!("{id},{},{pair},{opening},{first},{second},{rest},1,1,0.1,1,1,0.1\n", game.0)
}

/// A game of `hex` between two of the agents `a`, `b`, `c` and `d`.
fn game(seats: &str, opening: u64, rest: &str) -> String {
    let seat = |at: usize| (&seats[at..=at], u64::from(seats.as_bytes()[at] - b'a'));
    row(("hex", 0), [seat(0), seat(1)], opening, rest)
}

fn page(desk: &Desk) -> String {
    desk.text("report run");
    desk.read("run/report.html")
}

/// The games of the page's first viewer.
fn held(page: &str) -> Vec<serde_json::Value> {
    let data = page.split("<script type=\"application/json\">").nth(1).unwrap();
    let data: serde_json::Value =
        serde_json::from_str(data.split("</script>").next().unwrap()).unwrap();
    data["games"].as_array().unwrap().clone()
}

/// The top of the page, without its markup.
fn answer(page: &str) -> String {
    let list = page.split("<dd>").nth(1).unwrap().split("</dd>").next().unwrap();
    let text = list.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1));
    Vec::from_iter(text.flat_map(str::split_whitespace)).join(" ")
}

/// `pairs` pairs of different games, of which the first agent wins both in all but `lost`.
fn pairing(seats: [&str; 2], pairs: u64, lost: u64) -> String {
    let pair = |opening: u64| {
        let results = if opening <= lost { ["0-1", "1-0"] } else { ["1-0", "0-1"] };
        let cell =
            |index: u64| format!("{}{}", char::from(b'a' + (index % 11) as u8), 1 + index / 11);
        let moves = format!("{} {}", cell(opening % 60), cell(60 + opening / 60 % 60));
        [0, 1].map(|side| game(seats[side], opening, &format!("{},normal,{moves}", results[side])))
    };
    (1..=pairs).flat_map(pair).collect()
}

fn with_pairs(desk: &Desk, pairs: u64) {
    let record = desk.read("run/run.json").replace("\"pairs\":5", &format!("\"pairs\":{pairs}"));
    desk.write("run/run.json", record);
}

#[test]
fn the_page_opens_with_the_lead_and_its_own_interval() {
    let desk = one_game();
    with_pairs(&desk, 400);
    let answer_to = |rows: &[String]| {
        desk.write("run/games.csv", GAMES.to_owned() + &rows.concat());
        answer(&page(&desk))
    };
    // 60% in 400 independent pairs is 70 Elo, with a standard error of 17.7.
    let clear = answer_to(&[pairing(["ab", "ba"], 400, 160), pairing(["bc", "cb"], 400, 100)]);
    assert_eq!(clear, "a leads b by 70 Elo (95% interval 36 to 105). The games separate them.");
    let close = answer_to(&[pairing(["ba", "ab"], 40, 18), pairing(["ac", "ca"], 400, 100)]);
    assert!(
        close.starts_with("b leads a by 35 Elo") && close.contains("do not separate"),
        "{close}"
    );
    // The best two have never met.
    let apart = answer_to(&[pairing(["ac", "ca"], 400, 40), pairing(["bc", "cb"], 400, 160)]);
    assert!(
        apart.starts_with("a leads b by 311 Elo") && apart.contains("games separate"),
        "{apart}"
    );
    let rival = answer_to(&[pairing(["ab", "ba"], 400, 160), pairing(["ac", "ca"], 3, 1)]);
    assert!(rival.contains("but not the leader from c."), "{rival}");
    let swept = answer_to(&[pairing(["ab", "ba"], 2, 0)]);
    // Two wins of two leave a score of at least √0.025, which is −290.5 Elo.
    assert!(swept.contains("more than −291 Elo. The games do not separate them."), "{swept}");
}

#[test]
fn a_full_viewer_prefers_forfeits_upsets_and_the_leaders() {
    let desk = one_game();
    with_pairs(&desk, 9000);
    let ordinary = [(["ab", "ba"], 4000), (["ac", "ca"], 50), (["bc", "cb"], 60)];
    let rows = String::from_iter(ordinary.map(|(seats, lost)| pairing(seats, 8999, lost)));
    desk.write("run/games.csv", GAMES.to_owned() + &rows + &game("ca", 9000, "0-1,crash,a1"));
    let page = page(&desk);
    let games = held(&page);
    let count = |interest: &str| games.iter().filter(|game| game["interest"] == interest).count();
    assert_eq!([count("forfeit"), count("upset")], [1, 220]);
    // The agents are all `random`, so the games that are left are the least wanted.
    assert_eq!(count("leaders"), 17_998);
    assert!((100..17_998).contains(&count("routine")), "{}", count("routine"));
    assert!((4_000_000..5_000_000).contains(&page.len()) && page.contains("of 53,995 games"));
}

#[test]
fn the_page_is_made_again_whatever_the_order_of_the_rows() {
    let desk = played(MATCH);
    let (first, games) = (desk.read("run/report.html"), desk.read("run/games.csv"));
    assert_eq!(held(&first).len(), 120);
    let mut lines: Vec<_> = games.lines().collect();
    lines[1..].reverse();
    desk.write("run/games.csv", lines.join("\n") + "\n" + lines[1]);
    fs::remove_file(desk.path("run/report.html")).unwrap();
    let made = desk.json("report run");
    assert_keys(&made, "report plots");
    assert_eq!((&made["games"], &made["warnings"]), (&json!(120), &json!([])));
    assert!(first == desk.read("run/report.html"));
}

#[test]
fn sweeps_and_sequential_tests_are_plotted() {
    let desk = played("match hex:size=[3,4] random uct:playouts=[2,20,200] --pairs 4 --out run");
    let playouts = desk.read("run/plots/sweep-playouts-hex-size-4.svg");
    assert!(playouts.contains(">playouts (log scale)<"), "{playouts}");
    assert!(playouts.contains(">uct<"), "{playouts}");
    assert!(desk.read("run/plots/sweep-size-hex.svg").contains(">uct:playouts=20<"));
    assert!(desk.read("run/plots/score-playouts-hex-size-4.svg").contains(">Score in %"));
    assert!(desk.read("run/plots/time-hex-size-3.svg").contains("Time a move"));

    let desk = played("match hex:size=4 uct:playouts=50 random --sprt 0,100 --out run");
    let page = desk.read("run/report.html");
    assert!(page.contains("It accepted H1") && page.contains("so it leans that way"));
    assert!(desk.read("run/plots/sprt.svg").contains("H0 (0 Elo) is accepted at −2.94"));
}

#[test]
fn seats_and_lengths_are_counted() {
    let desk = one_game();
    let rows = [
        game("ab", 1, "1-0,resign,a1 b1 c1"),
        game("ba", 1, "1/2-1/2,normal,a1 a1"),
        game("ac", 1, "1-0,time,"),
        game("ca", 1, "1-0,normal,a1").replace(",c,", ",nobody,"),
        "4,hex\n".to_owned(),
    ];
    desk.write("run/games.csv", GAMES.to_owned() + &rows.concat());
    let page = page(&desk).replace("&#x2f;", "/");
    for phrase in [
        "3 games of 0 to 3 moves, 1.7 on average. 1 ended by resignation. 1 ended on time.",
        "All games</td><td>83.3%</td><td>2 / 1 / 0</td><td>16.7%</td>",
        "a</td><td>100.0%</td><td>2 / 0 / 0</td><td>50.0%</td>",
        "leaves out 2 rows of games.csv that it cannot read, from line 5",
        "Move 2 cannot be shown",
        "3 of 30",
    ] {
        assert!(page.contains(phrase), "{phrase}");
    }
}

#[test]
fn a_bound_is_never_a_point() {
    let desk = one_game();
    let sweeps =
        ["ab", "bc"].map(|seats| (1..=5).map(move |n| game(seats, n, &format!("1-0,normal,a{n}"))));
    desk.write(
        "run/games.csv",
        GAMES.to_owned() + &String::from_iter(sweeps.into_iter().flatten()),
    );
    let page = page(&desk);
    assert!(["sets the scale", "below −"].iter().all(|text| page.contains(text)));
    let plot = desk.read("run/plots/ratings-hex.svg");
    assert_eq!(plot.matches("<circle").count(), 1, "{plot}");
}

#[test]
fn pools_that_never_met_are_plotted_apart() {
    let desk = described(&["hex".to_owned()], &["a", "b", "c", "d"].map(String::from));
    let rows = ["ac", "ca", "db", "bd"].map(|seats| game(seats, 1, "1-0,normal,a1"));
    desk.write("run/games.csv", GAMES.to_owned() + &rows.concat());
    assert!(page(&desk).contains(">Pool<"));
    for (pool, own, other) in [(1, ">c<", ">b<"), (2, ">d<", ">a<")] {
        let plot = desk.read(&format!("run/plots/ratings-hex-pool-{pool}.svg"));
        assert!(plot.contains(own) && !plot.contains(other), "{plot}");
    }
}

#[test]
fn the_ratings_are_those_of_the_games_that_are_there_now() {
    let desk = played(MATCH);
    let games = desk.read("run/games.csv");
    desk.write("run/games.csv", String::from_iter(games.split_inclusive('\n').take(8)));
    let page = page(&desk);
    assert!(page.contains("<td>7</td>") && !page.contains("<td>120</td>"));
}

#[test]
fn only_stale_plots_are_removed() {
    let desk = played(MATCH);
    let plot = desk.read("run/plots/lengths-hex-size-4.svg");
    desk.write("run/plots/figure-1.svg", &plot);
    desk.write("run/games.csv", GAMES);
    assert!(page(&desk).contains("No game has been played."));
    assert!(!desk.path("run/plots/lengths-hex-size-4.svg").exists());
    assert_eq!(desk.read("run/plots/figure-1.svg"), plot);
}

#[test]
fn a_folder_that_is_no_run_is_refused() {
    let desk = one_game();
    desk.refuses("report nowhere", &["not a run's folder"]);
    desk.write("run/games.csv", "id,game\n");
    desk.refuses("report run", &["games.csv", "no column `pair`"]);
    desk.write("run/run.json", "{}");
    desk.refuses("report run", &["not a run's record"]);
    assert_eq!(fs::read_dir(desk.path("run")).unwrap().count(), 2);
}

#[test]
fn the_largest_runs_give_a_page_under_5_mb() {
    let names = |count| Vec::from_iter((0..count).map(|n| format!("{n}{}", "<b>&".repeat(40))));
    for (games, agents) in [(names(400), names(12)), (names(12), names(400))] {
        let desk = described(&games, &agents);
        let mut rows = GAMES.to_owned();
        for (game, number) in games.iter().zip(0..) {
            for (agent, place) in agents.iter().zip(0..).skip(1) {
                rows +=
                    &row((game, number), [(agent, place), (&agents[0], 0)], 1, "1/2-1/2,normal,a1");
            }
        }
        desk.write("run/games.csv", rows);
        let mut record: serde_json::Value =
            serde_json::from_str(&desk.read("run/run.json")).unwrap();
        record["warnings"] = (0..60).map(|n| format!("{n}{}", agents.concat())).collect();
        desk.write("run/run.json", record.to_string());
        let page = page(&desk);
        assert!(page.len() < 5_000_000, "{}", page.len());
        assert!(page.contains("class=\"viewer\"") && !page.contains("<b>"));
        assert_eq!(fs::read_dir(desk.path("run/plots")).unwrap().count(), 3 * games.len());
    }
}

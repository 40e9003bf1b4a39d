//! A `games.csv` that a spreadsheet has saved again.

use crate::Desk;

const RUN: &str = "run x.toml --out run";
const READERS: [&str; 4] =
    [RUN, "merge run --out merged", "export run --format text", "report run"];

fn experiment(pairs: u32) -> String {
    format!(
        "games = ['hex:size=3']\npairs = {pairs}\n[agents]\n'João' = 'random'\n'=b' = 'uct:playouts=2'"
    )
}

fn played() -> (Desk, String) {
    let desk = Desk::new();
    desk.write("x.toml", experiment(2));
    desk.text(RUN);
    let games = desk.read("run/games.csv");
    (desk, games)
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn another_dialect_means_the_same_and_the_run_goes_on() {
    let (desk, games) = played();
    let (before, exported) = (desk.files("run"), desk.text(READERS[2]));
    desk.write("x.toml", experiment(3));
    desk.text("run x.toml --out longer");
    let portuguese = games.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    for saved in [
        portuguese.chars().map(|letter| letter as u8).collect(),
        games.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{games}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        games.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{}\n,,,\n", games.replace("'=", "=")).into_bytes(),
        each_line(&games, |line| format!("\"{}\"\t\t", line.replace(',', "\"\t\""))).into_bytes(),
        each_line(&games, |line| Vec::from_iter(line.rsplit(',')).join(",")).into_bytes(),
    ] {
        desk.restore("run", &before);
        desk.restore("merged", &Default::default());
        desk.write("run/games.csv", saved);
        assert_eq!(desk.text(READERS[2]), exported);
        assert_eq!(desk.json("report run")["games"], 4);
        desk.text(READERS[1]);
        assert_eq!(desk.read("merged/games.csv"), games);
        assert_eq!(desk.json(RUN)["played"], 2);
        assert_eq!(desk.rows("run/games.csv"), desk.rows("longer/games.csv"));
    }
}

#[test]
fn what_cannot_be_continued_is_refused_and_kept() {
    let (desk, games) = played();
    let dated =
        games.replace(",1-0,", ",Jan-00,").replace(",0-1,", ",Jan-00,").replace('\n', "\r\n");
    for (saved, phrase, readers) in [
        (games.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16", 4),
        (format!("My games\n{games}").into_bytes(), "no column `id`", 4),
        (dated.clone().into_bytes(), "a spreadsheet may have changed", 3),
        (dated.into_bytes(), "line 2 has `Jan-00` under `result`", 3),
        (games.replace("\n2,", "\n2E+00,").into_bytes(), "`2E+00` under `id`", 3),
        (each_line(&games, |line| format!("{line},note")).into_bytes(), "column `note`", 1),
    ] {
        desk.write("run/games.csv", &saved);
        READERS[..readers].iter().for_each(|line| desk.refuses(line, &["games.csv", phrase]));
        assert!(desk.files("run")["games.csv"] == saved);
    }
}

#[test]
fn a_last_row_that_has_lost_its_newline_earns_a_warning() {
    let (desk, games) = played();
    desk.write("run/games.csv", games.trim_end().replace('\n', "\r\n"));
    let said = desk.command(READERS[2]).output().unwrap().stderr;
    assert_eq!(String::from_utf8(said).unwrap().matches("has no newline").count(), 1);
}

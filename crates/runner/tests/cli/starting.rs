//! `init` and `completions`.

use crate::Desk;

#[test]
fn the_starter_runs_and_so_do_the_settings_that_it_suggests() {
    let desk = Desk::new();
    assert!(desk.text("init").contains("torneio run experiment.toml"));
    let starter = desk.read("experiment.toml").replace("pairs = 50", "pairs = 1");
    desk.write("short.toml", &starter);
    assert_eq!(desk.json("run short.toml")["finished"], 2 * 3 * 2);

    let turned_on = starter.lines().map(|line| match line.starts_with("# ") {
        true => line,
        false => line.trim_start_matches('#'),
    });
    desk.write("all.toml", turned_on.collect::<Vec<_>>().join("\n"));
    assert_eq!(desk.json("run all.toml --dry-run")["pairings"], 5);
}

#[test]
fn init_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("mine.toml", "precious");
    desk.refuses("init mine.toml", &["mine.toml already exists"]);
    assert_eq!(desk.read("mine.toml"), "precious");
    desk.refuses("init missing/new.toml", &["cannot write"]);
    assert_eq!(desk.json("init new.toml")["file"], "new.toml");
}

#[test]
fn every_shell_is_told_the_commands_and_flags() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = desk.text(&format!("completions {shell}"));
        assert!(["torneio", "probe", "opening-plies"].iter().all(|word| script.contains(word)));
    }
    assert_eq!(desk.json("completions zsh")["shell"], "zsh");
    desk.refuses("completions dos", &["bash"]);
}

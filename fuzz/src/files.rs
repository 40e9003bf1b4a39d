//! The text files that users write.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::json;
use torneio::arena::import::Import;
use torneio::arena::{Arena, Control, Experiment, RunOptions, Tournament, bench};
use torneio::board::Position;
use torneio::board::text::{self, Lines};
use torneio::rating::{RatingOptions, rate};
use torneio::rules::proof::{Header, Reader};
use torneio::rules::{InputError, Outcome, Seat};
use torneio::search::Registry;
use torneio::search::solve::{Extent, Limits, Scope, Settings};

use super::{Target, Verdict, replace};

/// Checks that a record, written in each format that can hold it, reads back as the same game.
fn reopen(registry: &Registry, path: &Path, given: Option<&str>) -> Verdict {
    let Position { state, record, .. } = Position::open(registry, path, None, given)?;
    let again = |text: String| {
        replace(path, text);
        Position::open(registry, path, None, None).unwrap()
    };
    assert_eq!(again(record.to_text()).record, record);
    if let Ok(sgf) = record.to_sgf() {
        let read = again(sgf);
        assert_eq!((read.state.key(), &read.record.game), (state.key(), &record.game));
        assert_eq!(read.record.result, record.result.filter(|&result| result != Outcome::Draw));
    }
    if let Ok(ogn) = record.to_ogn() {
        let read = again(ogn);
        assert_eq!((read.state.key(), read.record.result), (state.key(), record.result));
    }
    Ok(())
}

pub fn text_records() -> Target {
    let registry = Registry::standard();
    let seeds = [
        "torneio-record 1\ngame: hex:size=5\nfirst: João\nsecond: a:b=1\nresult: 1-0\n\
         ending: resign\nmoves:\nb2 swap c3\n2. d2 c2\n",
        "Title\ntorneio-record 1\ngame: hex:swap=pieces\nposition: .../.B./... w\nmoves: swap a1",
        "torneio-record 1\n# note\ngame: ouri\nposition: 4-4-4-4-4-4-4-4-4-4-4-4-0-0-N\nmoves: c F",
        "[Variant \"Oware Abapa\"]\n[South \"a\"]\n[North \"b\"]\n[Result \"25-3\"]\n\
         [FEN \"1-5-5-0-6-2-3-7-1-4-4-2-5-3-S\"]\n\n1. B+2 {x\ny} (1. C) d 25-3\n\n[Event \"\"]\nEcB",
        "#[AM][a][b][先手胜][x][y];\r\n1 D1D6(F6) G10G5(I5)\r\n2\r\n#[AM][b][a][];\n1 A4C4(C8)",
        "Title\nhttps://hexworld.org/board/#5r9c1,b4:sa1:p,c3:rw\n6x5c1,a1:Sb2:fb",
    ];
    Target::of_file(
        &seeds,
        "0-1 1/2-1/2 * time normal second none (; result: moves:",
        move |path| reopen(&registry, path, None),
    )
}

pub fn sgf() -> Target {
    let registry = Registry::standard();
    let seeds = [
        include_str!("../../crates/runner/tests/data/records/hexgui-0.9.sgf"),
        include_str!("../../crates/runner/tests/data/records/hexgui-0.10.sgf"),
        include_str!("../../crates/runner/tests/data/records/setup.sgf"),
        "(;SZ[3]RU[swap=sides,swapped]RE[W+T];AB[a1:b1]PL[W](;W[c3]C[\\]];B[pass])(;W[a2]))(;)",
        "(;FF[4]EV[hex.1]PB[a]]SZ[5]CA[Shift_JIS]RE[B];W[bc];B[swap];W[dd];B[resign])",
        "(;GM[18]SZ[4]AB[ad][bd]AW[aa]AA[cc:dd]PL[W]RE[B+R];W[aabaca];B[adacab];W[])",
    ];
    Target::of_file(
        &seeds,
        ";B[a1] ;W[b2] ;W[swap] swap-sides swap-pieces resign AE[a1] AW[c1] PL[B] (;",
        move |path| reopen(&registry, path, None),
    )
}

const LIST_WORDS: &str = "1. 2) 3... … – resigns 1-0 ½-½ * swap Final (c7) a1";

pub fn move_lists() -> Target {
    let registry = Registry::standard();
    let seeds = [
        "Final, Évora\n\n1. f1-c4(c7), a6-e6(e3)\n2. c1-c2 (c3); h6-h5/h4 0-1\n",
        "No;White;Black\r\n1;F1-C4(C7);A6-E6(E3)\r\n# over\r\nresigns",
        "FEN: .BB./B..B/W..W/.WW. w\n1.b1–b2,b1; b4–b3,b4;\n2\n\nSize: 8\n1. c1 c2 c3",
    ];
    Target::of_file(&seeds, LIST_WORDS, move |path| reopen(&registry, path, Some("amazons")))
}

pub fn opening_files() -> Target {
    let arena = Arena::new(Registry::standard());
    let seeds = [
        "Openings\n1. a1 swap # sharp\nb2,c3;\n\nc1 a2 b2\n",
        "\u{feff}\"a1\"\tb1\r\n",
        ".../.B./... w moves a1\n",
    ];
    Target::of_file(&seeds, LIST_WORDS, move |path| {
        let (mut experiment, control) =
            (Experiment::of_match("hex:size=3", &["random"])?, Control::silent());
        (experiment.terms.opening_file, experiment.terms.pairs) = (Some(path.to_owned()), Some(4));
        let tournament = Tournament::plan(&arena, &experiment, &control)?;
        let options = RunOptions { out: Some(path.with_file_name("run")), ..RunOptions::default() };
        _ = fs::remove_dir_all(path.with_file_name("run"));
        assert_eq!(tournament.play(&options).unwrap().finished, 8);
        Ok(())
    })
}

/// Checks that whatever is read can be rated, in numbers that are finite and add up.
fn read_and_rate(path: &Path) -> Verdict {
    for (_, results) in Import::read(&[path.to_owned()])?.results {
        for first_move in [false, true] {
            let mut options = RatingOptions::default();
            options.first_move = first_move;
            let table = rate(&results, &options).unwrap();
            let balance = table.ratings.iter().map(|line| line.wins as i64 - line.losses as i64);
            assert_eq!(balance.sum::<i64>(), 0);
            for line in &table.ratings {
                let numbers = || [line.low, line.elo, line.high].into_iter().flatten();
                assert!(numbers().all(f64::is_finite) && numbers().is_sorted(), "{line:?}");
                assert!(!line.agent.is_empty() && !line.agent.contains(char::is_control));
            }
        }
    }
    Ok(())
}

pub fn csv() -> Target {
    let plain = "first,second,result\na,b,1-0\nb,c,1/2-1/2\nc,a,1\nb,a,0\n";
    let seeds = [
        plain.into(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"sep=;\r\nTitle\r\nWhite;Black;Result;x\r\nJo\xe3o;\"b\"\"\";0,5;\"y\r\nz\"\r\n".to_vec(),
        "id,game,pair,opening,first,second,result,ending,moves\n1,hex,1,1,a,'=b,1-0,normal,a1\n\
         2,hex,1,1,'=b,a,0-1,time,a1 b2\n3,hex,2,2,a,'=b,0-1,normal,c1\n4,ouri,3,x,a,c,*,,\n"
            .into(),
    ];
    Target::of_file(
        &seeds,
        "a b c d 1-0 0-1 ½-½ * n/a game pair opening moves sep= | \"\"",
        read_and_rate,
    )
}

pub fn pgn() -> Target {
    let seeds = [
        "[Event \"e\"]\n[Round \"1.1\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n\
         1. e4 {x\ny} (1. d4 $1) e5! ; z\n1-0\n\n[Event \"e\"]\n[Round \"1.2\"]\n[White \"b\"]\n\
         [Black \"a\"]\n[Result \"1/2-1/2\"]\n[ECO \"A1\"]\n\n1. c4 1/2-1/2\n",
        "Title\n% x\n[White \"\\\"c\"] [Black \"a\"] [FEN \"8/8 w - - 0 1\"] [Variant \"v\"] 0-1",
        "[Event \"x\\\"]\n[Site \"CuteGames\"]\n[Round \"1\"]\n[Red \"a\"]\n[Blue \"b\"]\n\
         [Result \"1-0\"]\n[Winner \"a\"]\n[Date 1\n\n1-0\n[South \"a\"]\n[North \"b\"]\nD+3 25-3",
    ];
    Target::of_file(&seeds, "a b c 1-0 0-1 * % ? Opening", read_and_rate)
}

pub fn experiments() -> Target {
    const FILTER: &str = "opening_filter = \"alphabeta:depth=1,memory=1kB\"\n";
    // With the agents that are other programs replaced, no input can run a command.
    let refuse = |registry: Registry, name| {
        registry.with_agent(name, "", |_, _| Err(InputError::new("no programs")))
    };
    let arena = Arena::new(["ugi", "gtp", "uci"].into_iter().fold(Registry::standard(), refuse));
    let signature = bench::signature(arena.registry()).unwrap();
    let seeds = [
        "games = [\"hex:size=[3,4]\", { spec = \"ouri\", cycle = \"split\" }]\npairs = 2\n\
         gauntlet = \"base\"\nanchor = \"base=1000\"\nfigures = true\n[agents]\n\
         base = \"uct:playouts=20\"\ntuned = { spec = \"mcts\", c = [0.5, 1], rave = [true] }\n\
         [game.hex]\nopening_plies = 1\n[game.\"hex:size=4\".agents]\nbase = \"random\"\n"
            .to_owned(),
        format!(
            "games = \"pawns\"\nseed = 0x10\nanchor = {{ a = -1.5 }}\n{FILTER}opening_margin = 1\n\
             sprt = {{ elo0 = 0, elo1 = 5, alpha = 0.1, model = \"normalized\" }}\n\
             agents.a = \"random\"\nagents.b = 'uct'\n"
        ),
    ];
    let words = "[1,2] [[ ]] {} cmd spec agents game games sprt beta true \"\" ''' \\u001b \\n";
    Target::of_file(&seeds, words, move |path| {
        let experiment = Experiment::read(path)?;
        // Planning tries a filter out, which takes as long as its budget says.
        if text::read(path, 1 << 20)?.replace(FILTER, "").contains("opening_filter") {
            return Ok(());
        }
        // A folder that has the experiment as its record must accept that same experiment.
        let (control, mut options) = (Control::silent(), RunOptions::default());
        let preview = Tournament::plan(&arena, &experiment, &control)?.preview(&options)?;
        let mut record = serde_json::to_value(&preview).unwrap();
        (record["format"], record["version"], record["signature"]) =
            (json!(2), json!(""), json!(signature));
        replace(&path.with_file_name("run.json"), record.to_string());
        options.out = path.parent().map(Path::to_owned);
        let again = Tournament::plan(&arena, &experiment, &control)?.preview(&options).unwrap();
        assert_eq!((again.planned, again.finished), (preview.planned, Some(0)));
        Ok(())
    })
}

pub fn proofs() -> Target {
    let (registry, stop) = (Registry::standard(), AtomicBool::new(false));
    let mut settings = Settings::with_memory(1 << 20);
    settings.plain = true;
    let prove = |(spec, position, moves): (&str, Option<&str>, &str)| {
        let game = registry.game(spec, None).unwrap().item;
        let mut root = position.map_or(game.start(), |text| game.start_at(text).unwrap());
        root.play_text(moves).unwrap();
        let solver = game.solver(&settings).unwrap();
        let value = solver.solve(&*root, Scope::Best, &stop).bounds[0];
        let (position, moves) = (position.map(str::to_owned), Some(moves.to_owned()));
        let mut proof = Header { game: spec.to_owned(), position, moves, value }.to_string().into();
        solver
            .write_proof(&*root, value, Extent::Whole, &mut proof as &mut Vec<u8>, &stop)
            .unwrap();
        proof
    };
    let seeds = [
        ("hex:size=2", None, "b1"),
        ("dots:size=2x1", None, "a1-a2 c1-c2 a1-b1"),
        ("pawns:size=2x5", Some("../pp/../PP/.. b -"), "a4a3"),
    ];
    let words = "* =1 =2 !rule end claim first second value a1 swap";
    Target::new(&seeds.map(prove), words, move |bytes| {
        let (header, reader) = Reader::open(Lines::new(bytes))?;
        let position = header.position.as_deref();
        let game = registry.game(&header.game, position)?.item;
        let mut root = position.map_or(Ok(game.start()), |text| game.start_at(text))?;
        root.play_text(header.moves.as_deref().unwrap_or_default())?;
        if reader.check(&*root)?.knowledge.is_empty() {
            let winners = [Outcome::Win(Seat::Second), Outcome::Draw, Outcome::Win(Seat::First)];
            let proved = winners[(header.value.signum() + 1) as usize];
            let limits = Limits { work: 10_000, until: None, stop: &stop };
            let solved = game.solver(&settings)?.attempt(&*root, limits);
            assert!(solved.is_none_or(|(winner, _)| winner == proved), "a false proof passes");
        }
        Ok(())
    })
}

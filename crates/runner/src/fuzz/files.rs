//! The text files that users write.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::Target;
use crate::board::Position;
use crate::board::text;
use crate::board::text::Lines;
use crate::experiment::{Design, Experiment};
use crate::import;
use crate::rating::{RatingOptions, rate};
use crate::rules::proof::{Header, Reader};
use crate::rules::{InputError, Outcome, Seat};
use crate::search::Registry;
use crate::search::solve::{Limits, Scope, Settings};
use crate::tournament::{Openings, Schedule};

/// Checks that a record, written in each format that can hold it, reads back as the same game.
fn reopen(registry: &Registry, path: &Path, given: Option<&str>) -> Result<(), InputError> {
    let Position { state, record, .. } = Position::open(registry, path, given)?;
    let again = |text: String| {
        fs::remove_file(path).and_then(|()| fs::write(path, text)).unwrap();
        Position::open(registry, path, None).unwrap()
    };
    assert_eq!(again(record.to_text()).record, record);
    if let Ok(sgf) = record.to_sgf() {
        let read = again(sgf);
        assert_eq!((read.state.key(), &read.record.game), (state.key(), &record.game));
        assert_eq!(read.record.result, record.result.filter(|&result| result != Outcome::Draw));
    }
    Ok(())
}

#[test]
fn text_records() {
    let registry = Registry::standard();
    let seeds = [
        "torneio-record 1\ngame: hex:size=5\nfirst: João\nsecond: a:b=1\nresult: 1-0\n\
         ending: resign\nmoves:\nb2 swap c3\n2. d2 c2\n",
        "Title\ntorneio-record 1\ngame: hex:swap=pieces\nposition: .../.B./... w\nmoves: swap a1",
        "torneio-record 1\n# note\ngame: ouri\nposition: 4-4-4-4-4-4-4-4-4-4-4-4-0-0-N\nmoves: c F",
    ];
    Target::new("text records", 600, &seeds)
        .with_words("0-1 1/2-1/2 * time normal second none (; result: moves:")
        .run_on_file(|path| reopen(&registry, path, None));
}

#[test]
fn sgf() {
    let registry = Registry::standard();
    let seeds = [
        include_str!("../../tests/data/records/hexgui-0.9.sgf"),
        include_str!("../../tests/data/records/hexgui-0.10.sgf"),
        include_str!("../../tests/data/records/setup.sgf"),
        "(;SZ[3]RU[swap=sides,swapped]RE[W+T];AB[a1:b1]PL[W](;W[c3]C[\\]];B[pass])(;W[a2]))(;)",
    ];
    Target::new("SGF", 1000, &seeds)
        .with_words(";B[a1] ;W[b2] ;W[swap] swap-sides swap-pieces resign AE[a1] AW[c1] PL[B] (;")
        .run_on_file(|path| reopen(&registry, path, None));
}

const LIST_WORDS: &str = "1. 2) 3... … – resigns 1-0 ½-½ * swap Final (c7) a1";

#[test]
fn move_lists() {
    let registry = Registry::standard();
    let seeds = [
        "Final, Évora\n\n1. f1-c4(c7), a6-e6(e3)\n2. c1-c2 (c3); h6-h5/h4 0-1\n",
        "No;White;Black\r\n1;F1-C4(C7);A6-E6(E3)\r\n# over\r\nresigns",
    ];
    Target::new("move lists", 400, &seeds)
        .with_words(LIST_WORDS)
        .run_on_file(|path| reopen(&registry, path, Some("amazons")));
}

#[test]
fn opening_files() {
    let game = Registry::standard().game("hex:size=3", None).unwrap();
    let seeds = ["Openings\n1. a1 swap # sharp\nb2,c3;\n\nc1 a2 b2\n", "\u{feff}\"a1\"\tb1\r\n"];
    Target::new("opening files", 600, &seeds).with_words(LIST_WORDS).run_on_file(|path| {
        let mut openings = Openings::random(&game, 0, 1);
        openings.read_book(path)?;
        assert!(
            (1..5).all(|number| openings
                .get(number, number + 1)
                .unwrap()
                .state()
                .outcome()
                .is_none())
        );
        Ok(())
    });
}

/// Checks that whatever is read can be rated, in numbers that are finite and add up.
fn read_and_rate(path: &Path) -> Result<(), InputError> {
    for (_, results) in import::read(&[path.to_owned()])?.results {
        for first_move in [false, true] {
            let table =
                rate(&results, &RatingOptions { first_move, ..Default::default() }).unwrap();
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

#[test]
fn csv() {
    let plain = "first,second,result\na,b,1-0\nb,c,1/2-1/2\nc,a,1\nb,a,0\n";
    let seeds = [
        plain.into(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"sep=;\r\nTitle\r\nWhite;Black;Result;x\r\nJo\xe3o;\"b\"\"\";0,5;\"y\r\nz\"\r\n".to_vec(),
        "id,game,pair,opening,first,second,result,ending,moves\n1,hex,1,1,a,'=b,1-0,normal,a1\n\
         2,hex,1,1,'=b,a,0-1,time,a1 b2\n3,hex,2,2,a,'=b,0-1,normal,c1\n4,ouri,3,x,a,c,*,,\n"
            .into(),
    ];
    Target::new("CSV", 500, &seeds)
        .with_words("a b c d 1-0 0-1 ½-½ * n/a game pair opening moves sep= | \"\"")
        .run_on_file(read_and_rate);
}

#[test]
fn pgn() {
    let seeds = [
        "[Event \"e\"]\n[Round \"1.1\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n\
         1. e4 {x\ny} (1. d4 $1) e5! ; z\n1-0\n\n[Event \"e\"]\n[Round \"1.2\"]\n[White \"b\"]\n\
         [Black \"a\"]\n[Result \"1/2-1/2\"]\n[ECO \"A1\"]\n\n1. c4 1/2-1/2\n",
        "Title\n% x\n[White \"\\\"c\"] [Black \"a\"] [FEN \"8/8 w - - 0 1\"] [Variant \"v\"] 0-1",
    ];
    Target::new("PGN", 500, &seeds)
        .with_words("a b c 1-0 0-1 * % ? Opening")
        .run_on_file(read_and_rate);
}

#[test]
fn experiments() {
    const FILTER: &str = "opening_filter = \"alphabeta:depth=1,memory=1kB\"\n";
    // Without the agents that are other programs, no mutation can run a command.
    let registry = Registry::standard();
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
    Target::new("experiments", 500, &seeds).with_words(words).run_on_file(|path| {
        let experiment = Experiment::read(path)?;
        // Planning tries a filter out, which takes as long as its budget says.
        if text::read(path, 1 << 20)?.replace(FILTER, "").contains("opening_filter") {
            return Ok(());
        }
        let plan = experiment.plan(&registry, None)?;
        let stored = serde_json::to_string(plan.schedule.design()).unwrap();
        let design: Design = serde_json::from_str(&stored).unwrap();
        assert_eq!(plan.schedule.design().check_extended_by(&design), Ok(()));
        assert_eq!(Schedule::new(design).unwrap().len(), plan.schedule.len());
        Ok(())
    });
}

#[test]
fn proofs() {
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
        solver.write_proof(&*root, value, &mut proof as &mut Vec<u8>, &stop).unwrap();
        proof
    };
    let seeds = [
        ("hex:size=2", None, "b1"),
        ("dots:size=2x1", None, "a1-a2 c1-c2 a1-b1"),
        ("pawns:size=2x5", Some("../pp/../PP/.. b -"), "a4a3"),
    ];
    let words = "* =1 =2 !rule end claim first second value a1 swap";
    Target::new("proofs", 1000, &seeds.map(prove)).with_words(words).run(|bytes| {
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
    });
}

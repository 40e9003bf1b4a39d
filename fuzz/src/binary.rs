//! The binary files that the program writes for itself.

use std::fs;
use std::path::Path;

use torneio::arena::files::Guard;
use torneio::arena::ouri_tables::Tables;
use torneio::arena::solving::{SolveOptions, solve};
use torneio::arena::{Arena, Control};
use torneio::board::Position;
use torneio::search::Registry;

use super::specs::search;
use super::{Target, replace, scratch};

/// Damage must be refused. With its checksum made good, any numbers must still give legal play.
pub fn weights(folder: &str, game: &str) -> Target {
    let (registry, path) = (Registry::standard(), scratch().join("weights"));
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/search/src/games");
    let sound = fs::read(games.join(folder).join("weights.bin")).unwrap();
    let seeds = [sound.clone()];
    let game = registry.game(game, None).unwrap().item;
    Target::new(&seeds, "", move |bytes| {
        let load = |agent: &str, bytes: &[u8]| {
            replace(&path, bytes);
            registry.agent(&format!("{agent},memory=99kB,weights={}", path.display()), &game)
        };
        let mut sealed = bytes.to_vec();
        sealed.resize(sound.len() - 4, [0x7f, 0x80][bytes.len() % 2]);
        sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
        for agent in ["mcts:playouts=20", "alphabeta:nodes=50"] {
            search(&load(agent, &sealed)?.item, &*game.start(), false);
        }
        load("mcts:playouts=1", bytes)?;
        assert!(bytes == sound, "damage passes");
        Ok(())
    })
}

/// With its checksum made good, a residual network is refused for its sizes, or plays legally.
pub fn residual_networks() -> Target {
    const PLANES: u32 = 5;
    const CHANNELS: u32 = 16;
    let mut body = b"torneio resnet 1\n".to_vec();
    body.extend([PLANES, CHANNELS, 1, 1, 1].into_iter().flat_map(u32::to_le_bytes));
    let (block, pool) = ((9 * CHANNELS, CHANNELS), 2 * CHANNELS);
    for (inputs, outputs) in
        [(9 * PLANES, CHANNELS), block, block, (CHANNELS, 1), (pool, pool), (pool, 1), (pool, 1)]
    {
        body.extend(14u32.to_le_bytes());
        body.extend((0..4 * outputs + 2 * inputs * outputs).map(|at| (at % 7) as u8));
    }
    let (registry, path) = (Registry::standard(), scratch().join("network"));
    let game = registry.game("hex:size=3", None).unwrap().item;
    Target::new(&[body], "", move |body| {
        replace(&path, [body, &crc32fast::hash(body).to_le_bytes()].concat());
        let spec = format!("mcts:playouts=5,memory=99kB,net={}", path.display());
        search(&registry.agent(&spec, &game)?.item, &*game.start(), false);
        Ok(())
    })
}

pub fn checkpoints() -> Target {
    let (arena, folder) = (Arena::new(Registry::standard()), scratch());
    let (root, path) = (
        Position::new(arena.registry(), "pawns:size=3x5", None, "").unwrap(),
        folder.join("table"),
    );
    let winner_with = move |memory| {
        let checkpoint = Some(folder.clone());
        let options =
            SolveOptions { plain: true, memory: Some(memory), checkpoint, ..Default::default() };
        solve(&arena, &root, &options, Guard::default(), &Control::silent())
            .map(|it| it.answer.winner)
    };
    let (winner, sound) = (winner_with(1 << 20).unwrap(), fs::read(&path).unwrap());
    // The header's version and size are advice, and any value will do for them.
    let entries = sound.splitn(6, |&byte| byte == b'\n').last().unwrap().to_vec();
    Target::new(&[sound], "", move |bytes| {
        _ = fs::remove_file(path.with_extension((3u64 << 19).to_string()));
        replace(&path, bytes);
        assert_eq!(winner_with(3 << 19)?, winner);
        assert!(bytes.windows(entries.len()).any(|part| part == entries), "damage passes");
        Ok(())
    })
}

/// With its checksum made good, a line of results is refused for what it says, or is taken on trust.
pub fn results() -> Target {
    const HEADER: &str = "torneio results 1\nversion 0\ngame pawns:size=3x5\nplain true\n";
    let (arena, folder) = (Arena::new(Registry::standard()), scratch());
    let root = Position::new(arena.registry(), "pawns:size=3x5", None, "").unwrap();
    let finding = format!(r#""position":"{}","at_least":1"#, root.state.position_text());
    let seeds = [r#""holds":null,"numbers":[2,3]"#, r#""moves":"a2a3","holds":true"#]
        .map(|rest| format!(r#"{{"seconds":0.5,"findings":[{{{finding},{rest},"nodes":9}}]}}"#));
    Target::new(&seeds, "true false null", move |json| {
        let (sum, checkpoint) = (format!("{:08x} ", crc32fast::hash(json)), Some(folder.clone()));
        _ = fs::remove_file(folder.join("table"));
        replace(&folder.join("results"), [HEADER.as_bytes(), sum.as_bytes(), json, b"\n"].concat());
        let options =
            SolveOptions { plain: true, memory: Some(1 << 20), checkpoint, ..Default::default() };
        solve(&arena, &root, &options, Guard::default(), &Control::silent())?;
        Ok(())
    })
}

pub fn ouri_tables() -> Target {
    let (arena, control, folder) = (Arena::new(Registry::standard()), Control::silent(), scratch());
    Tables::new(&arena, "ouri", &folder, Some(1), &control).unwrap().build(1).unwrap();
    let path = folder.join("ouri-cnjm-own-01.table");
    let sound = fs::read(&path).unwrap();
    let seeds = [sound.clone()];
    Target::new(&seeds, "", move |bytes| {
        replace(&path, bytes);
        Tables::new(&arena, "ouri", &folder, Some(1), &control)?.verify(false)?;
        assert!(bytes == sound, "damage passes");
        Ok(())
    })
}

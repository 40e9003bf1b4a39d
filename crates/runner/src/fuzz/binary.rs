//! The binary files that the program writes for itself.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::Target;
use super::specs::search;
use crate::rules::InputError;
use crate::rules::ouri::{Cycle, Ouri, Rules};
use crate::search::Registry;
use crate::search::games::ouri::tables::{Crew, Folder};
use crate::search::solve::{Scope, Settings};
use crate::solving::Checkpoints;

fn replace(path: &Path, bytes: &[u8]) {
    _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
}

/// Damage must be refused. With its checksum made good, any numbers must still give legal play.
#[test]
fn weights() {
    let (registry, folder) = (Registry::standard(), tempfile::tempdir().unwrap());
    let path = folder.path().join("weights");
    for (game, file) in [("amazons:size=5", "amazons"), ("hex:size=5", "hex"), ("ouri", "ouri")] {
        let built_in = format!("{}/../search/src/games/{file}", env!("CARGO_MANIFEST_DIR"));
        let sound = fs::read(Path::new(&built_in).join("weights.bin")).unwrap();
        let game = registry.game(game, None).unwrap().item;
        let load = |agent: &str, bytes: &[u8]| {
            replace(&path, bytes);
            registry.agent(&format!("{agent},memory=99kB,weights={}", path.display()), &game)
        };
        Target::new(&format!("{file} weights"), 60, &[&sound]).run(|bytes| {
            let mut sealed = bytes.to_vec();
            sealed.resize(sound.len() - 4, [0x7f, 0x80][bytes.len() % 2]);
            sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
            for agent in ["mcts:playouts=20", "alphabeta:nodes=50"] {
                search(&load(agent, &sealed)?.item, &*game.start(), false);
            }
            load("mcts:playouts=1", bytes)?;
            assert!(bytes == sound, "damage passes");
            Ok(())
        });
    }
}

#[test]
fn checkpoints() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let game = Registry::standard().game("pawns:size=3x5", None).unwrap();
    let solver = |bytes| {
        let mut settings = Settings::with_memory(bytes);
        settings.plain = true;
        game.item.solver(&settings).unwrap()
    };
    let checkpoints = Checkpoints::claim(folder.path(), true).unwrap();
    let (table, path) = (checkpoints.table(&game.spec.short, false), folder.path().join("table"));
    let first = solver(1 << 20);
    let winner = first.solve(&*game.item.start(), Scope::Best, &stop).winner;
    table.save(&*first).unwrap();
    let sound = fs::read(&path).unwrap();
    Target::new("checkpoints", 200, &[&sound]).run(|bytes| {
        replace(&path, bytes);
        let resumed = solver(3 << 19);
        table.load(&*resumed)?;
        assert!(bytes.starts_with(&sound), "damage passes");
        assert_eq!(resumed.solve(&*game.item.start(), Scope::Best, &stop).winner, winner);
        Ok(())
    });
}

#[test]
fn ouri_tables() {
    let (game, folder) =
        (Ouri { rules: Rules::Cnjm, cycle: Cycle::Own }, tempfile::tempdir().unwrap());
    let (mut tables, mut sound) = (Folder::empty(game, folder.path()), Vec::new());
    for seeds in 0..=1 {
        sound.clear();
        tables.build_next(Crew::ALONE).unwrap().write(&mut sound).unwrap();
        replace(&tables.path(seeds), &sound);
        tables.map_next().unwrap();
    }
    let path = tables.path(1);
    drop(tables);
    Target::new("Ouri tables", 500, &[&sound]).run(|bytes| -> Result<(), InputError> {
        replace(&path, bytes);
        Folder::open(game, folder.path())?.check()?;
        assert!(bytes == sound, "damage passes");
        Ok(())
    });
}

//! Tables on disk.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use torneio_rules::ouri::Ouri;
use torneio_search::games::ouri::tables::{Control, Endgames, Folder, positions};
use torneio_search::threads::Threads;

use crate::{GAMES, all_houses};

fn build(game: Ouri, directory: &Path, most: u32, control: Control) -> Folder {
    let mut folder = Folder::empty(game, directory);
    for seeds in 0..=most {
        let table = folder.build_next(control).unwrap();
        table.write(&mut fs::File::create(folder.path(seeds)).unwrap()).unwrap();
        folder.map_next().unwrap();
    }
    folder
}

#[test]
fn threads_change_no_byte_and_the_files_verify() {
    for (game, spec) in GAMES {
        let directory = tempfile::tempdir().unwrap();
        let control = Control::new(Threads::new(4), &|_| {});
        let mut folder = build(game, directory.path(), 8, control);
        assert_eq!(folder.verify(true, Control::ALONE), Ok(()), "{spec}");
        let in_memory = Endgames::in_memory(game, 8);
        for houses in all_houses(7).into_iter().step_by(101) {
            let probe = folder.probe(houses).unwrap();
            assert_eq!(Some(probe.value), in_memory.value(houses));
            assert_eq!(probe.best, in_memory.best(houses));
        }
    }
}

#[test]
fn work_that_is_stopped_midway_gives_no_table_and_no_verdict() {
    for (game, spec) in GAMES {
        let directory = tempfile::tempdir().unwrap();
        let mut folder = build(game, directory.path(), 4, Control::ALONE);
        let stop = AtomicBool::new(false);
        let advance = |_| stop.store(true, Relaxed);
        let control = Control::new(Threads::new(2), &advance).until(&stop);
        assert!(folder.build_next(control).is_err(), "{spec}");
        stop.store(false, Relaxed);
        assert!(folder.verify(false, control).unwrap_err().to_string().contains("stopped"));
    }
}

#[test]
fn any_changed_byte_or_length_is_refused_by_name() {
    let (game, directory) = (GAMES[0].0, tempfile::tempdir().unwrap());
    let path = build(game, directory.path(), 2, Control::ALONE).path(2);
    let sound = fs::read(&path).unwrap();
    let flipped = (0..sound.len()).map(|index| {
        let mut bytes = sound.clone();
        bytes[index] ^= 4;
        bytes
    });
    let cut = (0..sound.len()).map(|len| sound[..len].to_vec());
    for bytes in flipped.chain(cut).chain([[&sound[..], &[0]].concat()]) {
        fs::write(&path, bytes).unwrap();
        let probed = Folder::open(game, directory.path()).and_then(|f| f.probe(all_houses(2)[9]));
        let opened = Endgames::open(game, directory.path(), 2);
        for error in [probed.unwrap_err(), opened.unwrap_err()] {
            assert!(error.to_string().contains("ouri-cnjm-own-02.table"), "{error}");
        }
    }
}

#[test]
fn verifying_finds_a_wrong_entry_under_sound_checksums() {
    let (game, directory) = (GAMES[0].0, tempfile::tempdir().unwrap());
    let path = build(game, directory.path(), 3, Control::ALONE).path(3);
    let sound = fs::read(&path).unwrap();
    for rank in (0..positions(3) as usize).step_by(7) {
        let mut bytes = sound.clone();
        bytes[24 + 2 * rank] ^= 2;
        let block = crc32fast::hash(&bytes[24..]).to_le_bytes();
        let seal = crc32fast::hash(&[&bytes[..16], &block].concat()).to_le_bytes();
        bytes[16..24].copy_from_slice(&[seal, block].concat());
        fs::write(&path, bytes).unwrap();
        let error = Folder::open(game, directory.path()).unwrap().verify(false, Control::ALONE);
        assert!(error.unwrap_err().to_string().contains("disagrees with its successors"));
    }
}

//! A copy of an experiment that needs no file outside its folder, for jobs that wait in a queue.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::DeTable;
use torneio_board::text;

use super::Experiment;
use super::file::LARGEST_FILE;
use super::source::Source;
use crate::{Error, Result};

impl Experiment {
    /// Copies an experiment's file into `folder` as `experiment.toml`, with its opening files beside
    /// it as `openings-1.txt` and so on, and returns the copy's path. No file is replaced.
    pub fn copy(path: &Path, folder: &Path) -> Result<PathBuf> {
        let text = text::read(path, LARGEST_FILE)?;
        let source = Source::new(path, &text);
        let table = DeTable::parse(&text).map_err(|error| source.syntax(&error))?.into_inner();
        let games = table.get("game").and_then(|games| games.get_ref().as_table());
        let games = games.into_iter().flatten().filter_map(|(_, game)| game.get_ref().as_table());
        let mut settings: Vec<_> =
            games.chain([&table]).filter_map(|it| it.get_key_value("opening_file")).collect();
        settings.sort_by_key(|(_, value)| value.span().start);

        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let (mut copy, mut copied) = (String::new(), 0);
        for (index, (key, value)) in settings.into_iter().enumerate() {
            let (from, name) = (source.file(key, value)?, format!("openings-{}.txt", index + 1));
            let reading = Error::trying(format!("read {}", from.display()));
            create(&folder.join(&name), File::open(from).map_err(reading)?)?;
            copy += &format!("{}\"{name}\"", &text[copied..value.span().start]);
            copied = value.span().end;
        }
        let file = folder.join("experiment.toml");
        create(&file, (copy + &text[copied..]).as_bytes())?;
        Ok(file)
    }
}

fn create(path: &Path, mut content: impl Read) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| io::copy(&mut content, &mut file));
    written.map(drop).map_err(Error::writing(path))
}

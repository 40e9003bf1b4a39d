//! The costly results of a game's solves, in a checkpoint's file `results`.
//!
//! The file is a header like that of a table, and then only grows. Each further line is a [`Report`]
//! as JSON, after the CRC-32 of that JSON in hexadecimal and a space. A wrong result here would become
//! a wrong proof, so a damaged line is refused. Only the last may be cut short, as a kill leaves it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use torneio_rules::InputError;

use super::finding::Report;
use super::header::{Subject, refusal};
use crate::{Control, Error, Result, files, lock};

const MAGIC: &str = "torneio results";
const FORMAT: &str = "1";

pub(super) struct Store {
    path: PathBuf,
    subject: Subject,
    end: Mutex<End>,
}

#[derive(Default)]
struct End {
    /// The bytes of the file's whole lines. It is 0 until there is a file.
    whole: u64,
    /// The lines that belong after those, and could not be written yet.
    unwritten: String,
}

/// A night's work is not thrown away for a disk that may have room again by morning.
pub(super) fn warn_of_failed_save(error: &Error, control: &Control) {
    control.warn([format!("{error}; the solve goes on, and will try again")]);
}

impl Store {
    pub fn new(path: PathBuf, subject: Subject) -> Store {
        Store { path, subject, end: Mutex::default() }
    }

    /// Shows `visit` each report in turn. This must come before any is added.
    pub fn read(
        &self,
        visit: impl FnMut(Report) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let read = |file: Option<File>| file.map_or(Ok(0), |file| self.read_file(file, visit));
        lock(&self.end).whole =
            files::open(&self.path).and_then(read).map_err(|error| refusal(&self.path, &error))?;
        Ok(())
    }

    fn read_file(
        &self,
        file: File,
        mut visit: impl FnMut(Report) -> Result<(), InputError>,
    ) -> io::Result<u64> {
        let mut input = BufReader::new(file);
        self.subject.read_header(&mut input, MAGIC, &[FORMAT])?;
        let (mut whole, mut line) = (input.stream_position()?, Vec::new());
        for number in Subject::HEADER_LINES + 1.. {
            line.clear();
            input.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                break;
            }
            let damaged = |cause| {
                io::Error::new(io::ErrorKind::InvalidData, format!("line {number}: {cause}"))
            };
            if !line.trim_ascii().is_empty() {
                let report =
                    parse(&line).ok_or_else(|| damaged("its checksum is wrong".to_owned()))?;
                visit(report).map_err(|error| damaged(error.to_string()))?;
            }
            whole += line.len() as u64;
        }
        Ok(whole)
    }

    /// Adds reports. If that fails, the next call writes them too, over whatever this one left.
    pub fn add(&self, reports: &[Report]) -> Result<()> {
        let (End { whole, unwritten }, path) = (&mut *lock(&self.end), &self.path);
        for report in reports.iter().filter(|report| !report.findings.is_empty()) {
            let json = serde_json::to_string(report).expect("a report is plain data");
            *unwritten += &format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes()));
        }
        if unwritten.is_empty() {
            return Ok(());
        }

        if *whole == 0 {
            let header = self.subject.header(MAGIC, FORMAT);
            files::replace(path, path, |out| Ok(out.write_all(header.as_bytes())?))?;
            *whole = header.len() as u64;
        }
        let append = |mut file: File| file.write_all(unwritten.as_bytes());
        files::continue_log(path, *whole).and_then(append).map_err(Error::writing(path))?;
        *whole += std::mem::take(unwritten).len() as u64;
        Ok(())
    }
}

fn parse(line: &[u8]) -> Option<Report> {
    let (sum, json) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let is_whole = u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    serde_json::from_str(json).ok().filter(|_| is_whole)
}

#[cfg(test)]
mod tests {
    use super::super::finding::Finding;
    use super::*;

    #[test]
    fn a_report_that_could_not_be_written_is_written_with_the_next() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, subject) =
            (scratch.path().join("later"), Subject { game: "hex".into(), plain: false });
        let store = Store::new(folder.join("results"), subject);
        let report = |nodes| Report {
            findings: vec![Finding { nodes, ..Finding::default() }],
            ..Report::default()
        };
        std::fs::write(&folder, "a file is in the folder's way").unwrap();
        assert!(store.add(&[report(1)]).is_err());
        std::fs::remove_file(&folder).and_then(|()| std::fs::create_dir(&folder)).unwrap();
        store.add(&[report(2)]).unwrap();
        let mut read = Vec::new();
        let note = |report: Report| {
            read.push(report.findings[0].nodes);
            Ok(())
        };
        store.read(note).unwrap();
        assert_eq!(read, [1, 2]);
    }
}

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
use crate::{Error, Result, files, lock};

const MAGIC: &str = "torneio results";
const FORMAT: &str = "1";

pub(super) struct Store {
    path: PathBuf,
    subject: Subject,
    /// The bytes of the file's whole lines. It is 0 until there is a file.
    whole: Mutex<u64>,
}

impl Store {
    pub fn new(path: PathBuf, subject: Subject) -> Store {
        Store { path, subject, whole: Mutex::new(0) }
    }

    /// Shows `visit` each report in turn. This must come before any is added.
    pub fn read(
        &self,
        visit: impl FnMut(Report) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let read = |file: Option<File>| file.map_or(Ok(0), |file| self.read_file(file, visit));
        *lock(&self.whole) =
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
            let report = parse(&line).ok_or_else(|| damaged("its checksum is wrong".to_owned()))?;
            visit(report).map_err(|error| damaged(error.to_string()))?;
            whole += line.len() as u64;
        }
        Ok(whole)
    }

    /// Adds reports. If that fails, the next call writes over whatever it left.
    pub fn add(&self, reports: &[Report]) -> Result<()> {
        let mut lines = String::new();
        for report in reports.iter().filter(|report| !report.findings.is_empty()) {
            let json = serde_json::to_string(report).expect("a report is plain data");
            lines += &format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes()));
        }
        if lines.is_empty() {
            return Ok(());
        }
        let (mut whole, path) = (lock(&self.whole), &self.path);
        if *whole == 0 {
            let header = self.subject.header(MAGIC, FORMAT);
            files::replace(path, path, |out| Ok(out.write_all(header.as_bytes())?))?;
            *whole = header.len() as u64;
        }
        let append = |mut file: File| file.write_all(lines.as_bytes());
        files::continue_log(path, *whole).and_then(append).map_err(Error::writing(path))?;
        *whole += lines.len() as u64;
        Ok(())
    }
}

fn parse(line: &[u8]) -> Option<Report> {
    let (sum, json) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let is_whole = u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    serde_json::from_str(json).ok().filter(|_| is_whole)
}

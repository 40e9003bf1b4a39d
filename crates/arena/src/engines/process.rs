//! Lines to and from a program that may stall, die or flood at any moment.
//!
//! Each pipe has a thread and a bounded buffer, so the caller never blocks past its deadline.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use super::crash;
use super::group::Group;
use super::transcript::Transcript;
use crate::lock;
use crate::sources::Copies;
use torneio_rules::excerpt;
use torneio_search::{Fault, FaultKind};

const LONGEST_LINE: usize = 64 << 10;
const QUEUED_LINES: usize = 256;
/// More output than either of these, for one move or one start, is a flood.
const MOST_LINES: usize = 200_000;
const MOST_BYTES: usize = 32 << 20;
const KEPT_ERROR_BYTES: usize = 2048;
/// A program that floods its error output must not fill the disk through the engine log.
const LOGGED_ERROR_BYTES: usize = 16 << 20;
/// How often a wait looks at the stop flag, and for a program that died with its pipes left open.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a wait stays awake before it sleeps.
const AWAKE: Duration = Duration::from_micros(150);
/// How long a dying program's status and last words are waited for.
const LAST_WORDS: Duration = Duration::from_millis(250);

pub(super) struct Process {
    group: Group,
    input: SyncSender<String>,
    output: Receiver<Vec<u8>>,
    errors: Arc<Mutex<VecDeque<u8>>>,
    error_reader: JoinHandle<()>,
    last_sent: String,
    transcript: Arc<Transcript>,
}

/// The time and the output that one exchange may take.
pub(super) struct Wait<'a> {
    began: Instant,
    allowed: Duration,
    /// The option that set `allowed`.
    limit: &'static str,
    stop: &'a AtomicBool,
    lines: usize,
    bytes: usize,
}

impl<'a> Wait<'a> {
    pub fn new(allowed: Duration, limit: &'static str, stop: &'a AtomicBool) -> Wait<'a> {
        Wait { began: Instant::now(), allowed, limit, stop, lines: 0, bytes: 0 }
    }
}

impl Process {
    pub fn start(
        words: &[String],
        copies: Option<&Copies>,
        transcript: Arc<Transcript>,
    ) -> io::Result<Process> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command =
            copies.map_or_else(|| Ok(Command::new(program)), |it| it.command(program))?;
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(&mut command)?;
        let child = &mut group.program;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (input, to_write) = mpsc::sync_channel::<String>(QUEUED_LINES);
        let (read, output) = mpsc::sync_channel(QUEUED_LINES);
        let errors = Arc::new(Mutex::default());
        let (tail, log, id) = (Arc::clone(&errors), Arc::clone(&transcript), child.id());
        Builder::new()
            .spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        Builder::new().spawn(move || read_lines(stdout, &read))?;
        let error_reader = Builder::new()
            .spawn(move || read_errors(stderr, |text| log.write(id, '!', text), &tail))?;
        let process = Process {
            group,
            input,
            output,
            errors,
            error_reader,
            last_sent: String::new(),
            transcript,
        };
        process.log('*', &words.join(" "));
        Ok(process)
    }

    /// Sends one line or several. The last needs no newline.
    pub fn send(&mut self, lines: &str) -> Result<(), Fault> {
        self.log('>', lines);
        lines.lines().next_back().unwrap_or_default().clone_into(&mut self.last_sent);
        match self.input.try_send(format!("{lines}\n")) {
            Err(TrySendError::Full(_)) => Err(crash("it does not read its input")),
            // If it has gone, the wait for its reply finds out how.
            _ => Ok(()),
        }
    }

    /// The next line, trimmed, or `None` if `moment` comes first.
    pub fn receive(
        &mut self,
        wait: &mut Wait,
        moment: Option<Instant>,
    ) -> Result<Option<String>, Fault> {
        let mut exited = false;
        let bytes = loop {
            let left = wait.allowed.saturating_sub(wait.began.elapsed());
            if wait.stop.load(Relaxed) {
                return Err(Fault::new(FaultKind::Time, "it was interrupted"));
            } else if left.is_zero() {
                let (asked, Wait { allowed, limit, .. }) = (excerpt(&self.last_sent), &wait);
                let reason = format!("no reply to `{asked}` in the {allowed:.1?} of its `{limit}`");
                return Err(Fault::new(FaultKind::Time, reason));
            }
            let until_moment = moment.map_or(left, |moment| moment.duration_since(Instant::now()));
            if until_moment.is_zero() {
                return Ok(None);
            }
            match self.next_line(left.min(until_moment).min(POLL_INTERVAL)) {
                Ok(bytes) => break bytes,
                // One more look after the exit collects what was still in the pipe.
                Err(RecvTimeoutError::Timeout) if !exited => {
                    exited = self.group.status_by(Instant::now()).is_some();
                }
                Err(_) => return Err(self.gone()),
            }
        };
        (wait.lines, wait.bytes) = (wait.lines + 1, wait.bytes + bytes.len());
        if bytes.len() > LONGEST_LINE {
            return Err(crash(format!(
                "it flooded its output: a line of over {LONGEST_LINE} bytes"
            )));
        } else if wait.lines > MOST_LINES || wait.bytes > MOST_BYTES {
            let Wait { lines, bytes, .. } = wait;
            return Err(crash(format!("it flooded its output: {lines} lines, {bytes} bytes")));
        }
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        self.log('<', &line);
        Ok(Some(line))
    }

    /// Waking a core that has gone idle costs more than a quick engine's whole reply, so this
    /// yields for a moment before it sleeps.
    fn next_line(&self, patience: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        let began = Instant::now();
        while began.elapsed() < AWAKE.min(patience) {
            match self.output.try_recv() {
                Ok(line) => return Ok(line),
                Err(_) => std::thread::yield_now(),
            }
        }
        self.output.recv_timeout(patience.saturating_sub(AWAKE))
    }

    fn gone(&mut self) -> Fault {
        let what = match self.group.status_by(Instant::now() + LAST_WORDS) {
            Some(status) => format!("it exited ({status})"),
            None => "it closed its output".to_owned(),
        };
        crash(format!("{what} with no reply to `{}`", excerpt(&self.last_sent)))
    }

    /// Kills the program, and adds the end of its error output to the fault that it is killed for.
    pub fn kill_for(mut self, mut fault: Fault) -> Fault {
        self.group.kill();
        let began = Instant::now();
        while !self.error_reader.is_finished() && began.elapsed() < LAST_WORDS {
            std::thread::sleep(Duration::from_millis(1));
        }
        let mut tail = lock(&self.errors);
        fault.error_output = printable(String::from_utf8_lossy(tail.make_contiguous()).trim());
        fault.reason = printable(&fault.reason);
        self.log('*', &format!("killed: {fault}"));
        fault
    }

    /// Gives the program until `deadline` to exit, and then kills what is left.
    pub fn finish(mut self, deadline: Instant) {
        drop(self.input);
        self.group.status_by(deadline);
    }

    fn log(&self, mark: char, lines: &str) {
        self.transcript.write(self.group.program.id(), mark, lines);
    }
}

fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

fn read_lines(pipe: impl Read, lines: &SyncSender<Vec<u8>>) {
    let mut pipe = BufReader::new(pipe);
    loop {
        let mut line = Vec::new();
        let read = pipe.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
            return;
        }
    }
}

/// Logs the start of a program's error output, and keeps its end.
fn read_errors(mut pipe: impl Read, log: impl Fn(&str), tail: &Mutex<VecDeque<u8>>) {
    let (mut block, mut logged) = ([0; 8192], 0);
    loop {
        let length = match pipe.read(&mut block) {
            Ok(length @ 1..) => length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            _ => return,
        };
        if logged < LOGGED_ERROR_BYTES {
            let text = printable(&String::from_utf8_lossy(&block[..length]));
            log(text.trim_end());
            logged += length;
        }
        let mut tail = lock(tail);
        tail.extend(&block[..length]);
        let surplus = tail.len().saturating_sub(KEPT_ERROR_BYTES);
        tail.drain(..surplus);
    }
}

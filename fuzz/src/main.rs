//! A libFuzzer target for each reader. `fuzz/run` drives them.
//!
//! `READER` names the one to fuzz, and without it the program lists them. The reader's seeds and its
//! dictionary are written under `CORPUS` before libFuzzer looks for them there. An input fails if the
//! reader panics, or refuses it in words that are unfit to print. Each target asserts more about
//! what it accepts, and libFuzzer itself watches time and memory.
#![no_main]

mod binary;
mod files;
mod protocols;
mod specs;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use torneio::arena::Error;

/// What a reader makes of one input. Only `Error::Input` is a proper refusal.
type Verdict = Result<(), Error>;
/// Makes a target, so that a run builds only the seeds that it needs.
type Maker = fn() -> Target;

const READERS: [(&str, Maker); 25] = [
    ("game-specs", specs::game_specs),
    ("agent-specs", specs::agent_specs),
    ("positions", specs::positions),
    ("moves", specs::moves),
    ("parts", specs::parts),
    ("text-records", files::text_records),
    ("sgf", files::sgf),
    ("move-lists", files::move_lists),
    ("opening-files", files::opening_files),
    ("csv", files::csv),
    ("pgn", files::pgn),
    ("experiments", files::experiments),
    ("proofs", files::proofs),
    ("amazons-weights", || binary::weights("amazons", "amazons:size=5")),
    ("hex-weights", || binary::weights("hex", "hex:size=5")),
    ("ouri-weights", || binary::weights("ouri", "ouri")),
    ("residual-networks", binary::residual_networks),
    ("checkpoints", binary::checkpoints),
    ("results", binary::results),
    ("ouri-tables", binary::ouri_tables),
    ("gtp-commands", protocols::gtp_commands),
    ("ugi-commands", protocols::ugi_commands),
    ("ugi-replies", || protocols::replies("ugi", "hex:size=3", protocols::UGI)),
    ("uci-replies", || protocols::replies("uci", "ouri:rules=abapa", protocols::UCI)),
    ("gtp-replies", || protocols::replies("gtp", "hex:size=3", protocols::GTP)),
];

/// Words for every dictionary: the edges of the number types and of the boards, and letters that
/// change their length or their kind in Unicode.
const AWKWARD: &str = "0 19 20 26 27 48 49 128 256 65536 2147483648 4294967296 18446744073709551615 \
    -1 -0 0.5 1e308 1e-320 NaN inf é ½ İ ß \u{301} \u{a0} \u{85} \u{feff} １ 😀";

/// One reader, and good inputs for libFuzzer to start from.
struct Target {
    /// Each must be accepted.
    seeds: Vec<Vec<u8>>,
    /// The format's words, separated by spaces.
    words: String,
    read: Box<Read>,
}

type Read = dyn FnMut(&[u8]) -> Verdict;

impl Target {
    fn new(
        seeds: &[impl AsRef<[u8]>],
        words: &str,
        read: impl FnMut(&[u8]) -> Verdict + 'static,
    ) -> Target {
        let seeds = seeds.iter().map(|seed| seed.as_ref().to_vec()).collect();
        Target { seeds, words: words.to_owned(), read: Box::new(read) }
    }

    fn of_text(
        seeds: &[impl AsRef<[u8]>],
        words: &str,
        read: impl Fn(&str) -> Verdict + 'static,
    ) -> Target {
        Target::new(seeds, words, move |bytes| read(&String::from_utf8_lossy(bytes)))
    }

    fn of_file(
        seeds: &[impl AsRef<[u8]>],
        words: &str,
        read: impl Fn(&Path) -> Verdict + 'static,
    ) -> Target {
        let path = scratch().join("input");
        Target::new(seeds, words, move |bytes| {
            replace(&path, bytes);
            read(&path)
        })
    }
}

fn corpus() -> PathBuf {
    env::var_os("CORPUS").expect("CORPUS names a folder").into()
}

/// An empty folder for the files that a reader needs.
fn scratch() -> PathBuf {
    let folder = corpus().join("scratch");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Some file systems write a file to disk at once if it replaces another's contents.
fn replace(path: &Path, bytes: impl AsRef<[u8]>) {
    _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
}

fn prepare() -> Box<Read> {
    let Ok(name) = env::var("READER") else {
        READERS.iter().for_each(|(name, _)| println!("{name}"));
        std::process::exit(0);
    };
    let (_, make) = READERS.iter().find(|reader| reader.0 == name).expect("READER names a reader");
    let (Target { seeds, words, mut read }, inputs) = (make(), corpus().join("inputs"));
    fs::create_dir_all(&inputs).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        read(seed).unwrap_or_else(|error| panic!("seed {number} is refused: {error}"));
        fs::write(inputs.join(format!("seed-{number}")), seed).unwrap();
    }
    let entry = |word: &str| {
        format!("\"{}\"\n", word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
    };
    let words = words.split(' ').chain(AWKWARD.split(' ')).filter(|word| !word.is_empty());
    fs::write(corpus().join("words"), words.map(entry).collect::<String>()).unwrap();
    read
}

thread_local! {
    static READ: RefCell<Option<Box<Read>>> = const { RefCell::new(None) };
}

libfuzzer_sys::fuzz_target!(init: READ.set(Some(prepare())), |bytes: &[u8]| {
    match READ.with_borrow_mut(|read| read.as_mut().expect("it is prepared")(bytes)) {
        Ok(()) => {}
        Err(Error::Input(refusal)) => {
            let message = refusal.to_string();
            assert!((1..1 << 15).contains(&message.len()), "a message's length is unfit");
            assert!(!message.contains(char::is_control), "a control character is in {message:?}");
        }
        Err(other) => panic!("bad input is not called that: {other}"),
    }
});

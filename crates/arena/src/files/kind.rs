//! The kinds of file that commands write, and how to know one that is already there.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use torneio_board::text::Lines;

/// Enough for the first record of an export, and so for the line after it.
const HEAD_BYTES: u64 = 1 << 20;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A board, as SVG.
    Picture,
    /// A solver's proof.
    Proof,
    /// A network's weights.
    Weights,
    /// A table like `elo.csv`.
    Ratings,
    /// A table like `pairings.csv`.
    Pairings,
    /// One game, as `save` writes it.
    Record,
    /// A run's games, as text records.
    TextExport,
    /// A run's games, as SGF.
    SgfExport,
    /// A run's games, in Oware Game Notation.
    OgnExport,
    /// A run's moves, as JSON Lines.
    JsonExport,
}

impl Kind {
    /// What a file begins as, if that is one of these kinds.
    pub(super) fn of(path: &Path) -> io::Result<Option<Kind>> {
        let lines = Lines::new(File::open(path)?.take(HEAD_BYTES)).map_while(Result::ok);
        let head = &*lines.map(|line| line + "\n").collect::<String>();
        let first_line = head.lines().next().unwrap_or_default();
        let has = |parts: &[&str]| parts.iter().all(|part| first_line.contains(part));
        Ok(Some(match head {
            _ if head.starts_with("<svg ")
                || head.starts_with("<?xml") && head.contains("<svg") =>
            {
                Kind::Picture
            }
            _ if head.starts_with("torneio proof ") => Kind::Proof,
            _ if head.starts_with("torneio weights ") => Kind::Weights,
            _ if head.starts_with("game,agent,elo,low,high,") => Kind::Ratings,
            _ if head.starts_with("game,agent,opponent,games,score,") => Kind::Pairings,
            _ if head.starts_with("(;") && has(&["AP[Torneio:"]) => {
                match has(&["PB[human]"]) || has(&["PW[human]"]) {
                    true => Kind::Record,
                    false => Kind::SgfExport,
                }
            }
            _ if head.starts_with(r#"{"id":"#) && has(&[r#""ply":"#, r#""to_move":"#]) => {
                Kind::JsonExport
            }
            // An export has a blank line after each record.
            _ if head.starts_with("torneio-record ") => {
                match head.contains("\n\n") || head.contains("\ntorneio-record ") {
                    true => Kind::TextExport,
                    false => Kind::Record,
                }
            }
            _ if head.starts_with("[Variant ") && head.contains("\n[Site \"Torneio\"]\n") => {
                match head.ends_with("\n\n") || head.contains("\n[Variant ") {
                    true => Kind::OgnExport,
                    false => Kind::Record,
                }
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Kind::Picture => "an SVG picture",
            Kind::Proof => "a proof",
            Kind::Weights => "a file of weights",
            Kind::Ratings => "a table of ratings",
            Kind::Pairings => "a table of pairings",
            Kind::Record => "a saved game",
            Kind::TextExport => "an export of text records",
            Kind::SgfExport => "an SGF export",
            Kind::OgnExport => "an OGN export",
            Kind::JsonExport => "a JSON Lines export",
        }
    }
}

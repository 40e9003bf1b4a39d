//! Checking a proof's file with nothing but the rules.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::path::Path;
use std::time::Instant;

use indicatif::HumanBytes;
use serde::Serialize;
use torneio_board::text::{Lines, unreadable};
use torneio_board::wording::{counted, grouped, table};
use torneio_rules::proof::{Header, Reader};
use torneio_rules::{InputError, Stakes, State};
use torneio_search::{Loaded, Registry, Ruleset};

use super::leaves::{Leaves, Picker, SolvedLeaf};
use crate::{Arena, Control, Error, Result};

/// A proof that has been replayed, and found right and complete.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The game's spec.
    pub game: String,
    /// The text of the position that is proved.
    pub position: String,
    /// The moves that led to it, since its text does not hold a game's history.
    pub moves: Vec<String>,
    /// `first`, `second` or `draw`.
    pub winner: &'static str,
    /// What the position is worth to the first seat.
    pub value: i32,
    /// The same, in a game that is played for a margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i32>,
    /// Whether the proof takes any rule of a game's theory on trust.
    pub conditional: bool,
    /// Each such rule, with the number of leaves that rest on it.
    pub knowledge: BTreeMap<String, u64>,
    /// The positions that were replayed.
    pub positions: u64,
    /// The time that this took.
    pub seconds: f64,
    /// Of a sample of the trusted leaves, those that a search by the rules alone has confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<usize>,
    /// Those of the sample that it could not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_hard: Option<usize>,
    /// The one leaf that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaf: Option<SolvedLeaf>,
}

/// Replays the proof in a file, and refuses it if it is wrong or incomplete.
pub fn check_proof(
    arena: &Arena,
    path: &Path,
    leaves: Leaves,
    control: &Control,
) -> Result<Checked> {
    let mut picker = Picker::new(leaves);
    let replayed = replay(arena.registry(), path, &mut picker, control);
    control.check()?;
    let (mut checked, game) = replayed.map_err(|error| error.at(path.display()))?;
    let solved = picker.solve(&game, control).map_err(|error| match error {
        Error::Input(error) => error.at(path.display()).into(),
        other => other,
    })?;
    match leaves {
        Leaves::Trusted => {}
        Leaves::Sample { .. } => {
            let confirmed = solved.iter().flatten().count();
            (checked.confirmed, checked.too_hard) =
                (Some(confirmed), Some(solved.len() - confirmed));
        }
        Leaves::Line(_) => {
            checked.leaf = Some(solved.into_iter().flatten().next().ok_or(Error::Unsolved)?)
        }
    }
    Ok(checked)
}

fn replay(
    registry: &Registry,
    path: &Path,
    picker: &mut Picker,
    control: &Control,
) -> Result<(Checked, Ruleset), InputError> {
    const BYTES_BETWEEN_EVENTS: u64 = 1 << 20;
    let (began, file) = (Instant::now(), File::open(path).map_err(unreadable)?);
    let (size, mut read, mut told) = (file.metadata().map_or(0, |found| found.len()), 0, 0);
    let lines = Lines::new(file).take_while(|_| !control.is_stopped()).inspect(|line| {
        read += line.as_ref().map_or(0, |line| line.len() as u64 + 1);
        if read > told + BYTES_BETWEEN_EVENTS {
            told = read;
            control.progress(
                (size > 0).then_some([read, size]),
                format!("{} checked", HumanBytes(read)),
            );
        }
    });
    let (header, reader) = Reader::open(lines)?;
    let (game, root) = load(registry, &header, control)?;
    let tally = reader.check_showing(&*root, &mut |leaf| picker.see(leaf))?;
    let moves = header.moves.iter().flat_map(|moves| moves.split_whitespace());
    let checked = Checked {
        game: game.spec.full,
        position: root.position_text(),
        moves: moves.map(str::to_owned).collect(),
        winner: ["second", "draw", "first"][(header.value.signum() + 1) as usize],
        value: header.value,
        margin: matches!(root.stakes(), Stakes::Margin(_)).then_some(header.value),
        conditional: !tally.knowledge.is_empty(),
        knowledge: tally.knowledge,
        positions: tally.positions,
        seconds: began.elapsed().as_secs_f64(),
        confirmed: None,
        too_hard: None,
        leaf: None,
    };
    Ok((checked, game.item))
}

/// The game, and the position that the proof is about.
fn load(
    registry: &Registry,
    header: &Header,
    control: &Control,
) -> Result<(Loaded<Ruleset>, Box<dyn State>), InputError> {
    let in_header = |error: InputError| error.at("the header");
    let game = registry.game(&header.game, header.position.as_deref()).map_err(in_header)?;
    // A reader of the header must not be told of one board while another is proved.
    if let (Some(warning), Some(_)) = (game.spec.warnings.first(), &header.position)
        && registry.game(&header.game, None).is_ok_and(|bare| !bare.spec.warnings.contains(warning))
    {
        return Err(in_header(InputError::new(warning)));
    }
    control.warn(&game.spec.warnings);
    let mut root = match &header.position {
        Some(text) => game.item.start_at(text).map_err(in_header)?,
        None => game.item.start(),
    };
    root.play_text(header.moves.as_deref().unwrap_or_default()).map_err(in_header)?;
    Ok((game, root))
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "game       {}\nposition   {}", self.game, self.position)?;
        if !self.moves.is_empty() {
            writeln!(f, "after      {}", self.moves.join(" "))?;
        }
        let result = match (self.value, self.margin) {
            (0, _) => "it is a draw".to_owned(),
            (_, Some(margin)) => format!("{} wins by {}", self.winner, margin.abs()),
            (_, None) => format!("{} wins", self.winner),
        };
        let condition =
            if self.conditional { ", if the rules of knowledge below hold" } else { "" };
        writeln!(f, "proved     {result}{condition}")?;
        writeln!(f, "positions  {} replayed in {:.3} s", grouped(self.positions), self.seconds)?;
        if !self.conditional {
            return write!(f, "knowledge  none: the proof rests on the rules of the game alone");
        }
        let leaves = grouped(self.knowledge.values().sum());
        writeln!(f, "knowledge  the proof is conditional; leaves taken on trust: {leaves}")?;
        let rows = self.knowledge.iter().map(|(rule, &count)| [rule.clone(), grouped(count)]);
        f.write_str(&table(1, rows))?;
        if let (Some(confirmed), Some(too_hard)) = (self.confirmed, self.too_hard) {
            let drawn = confirmed + too_hard;
            write!(
                f,
                "\nsample     of {drawn} drawn and searched by the rules alone: {confirmed} confirmed, {too_hard} too hard"
            )?;
        }
        if let Some(SolvedLeaf { line, moves, nodes, seconds, .. }) = &self.leaf {
            let (moves, nodes) = (moves.join(" "), counted(*nodes, "node"));
            write!(
                f,
                "\nleaf       line {line} is confirmed, with {nodes} in {seconds:.3} s\nat         {moves}"
            )?;
        }
        Ok(())
    }
}

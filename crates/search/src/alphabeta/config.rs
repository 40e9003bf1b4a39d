//! The options of `alphabeta`.

use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, Options};

use crate::budget::{self, Timing};

/// The deepest search, in whole moves.
pub(super) const MAX_DEPTH: u32 = 1000;

#[derive(Clone, Debug)]
pub(super) struct Config {
    pub depth: u32,
    pub nodes: u64,
    pub timing: Timing,
    /// The size of the table: zero if it is off.
    pub memory: u64,
    pub deepening: bool,
    pub pvs: bool,
    pub killers: bool,
    pub history: bool,
    pub ordering: bool,
    pub eval: bool,
}

impl Config {
    pub fn read(options: &mut Options, plain: bool) -> Result<Config, InputError> {
        budget::refuse_foreign(options, "playouts", "depth, nodes, time and clock")?;
        let depth =
            options.optional_number("depth", None, 1..=MAX_DEPTH, "Budget: whole moves ahead")?;
        let nodes = options.optional_number(
            "nodes",
            (depth.is_none() && !Timing::is_given(options)).then_some(100_000),
            1..=1_000_000_000_000_000,
            "Budget: positions for a move",
        )?;
        let timing = Timing::read(options)?;
        budget::read_threads(options)?;
        let Bytes(memory) = options.number(
            "memory",
            Bytes(16 << 20),
            Bytes(1000)..=Bytes(64 << 30),
            "The size of the table",
        )?;
        // A search that may be cut short needs an earlier iteration to fall back on.
        let open_ended = nodes.is_some() || Timing::is_given(options);
        let deepening =
            options.value("deepening", !plain || open_ended, "Search each depth in turn")?;
        if !deepening && depth.is_none() {
            return Err(InputError::new("deepening=false needs the budget `depth`"));
        }
        let table = options.value("table", !plain, "Transposition table")?;
        Ok(Config {
            depth: depth.unwrap_or(MAX_DEPTH),
            nodes: nodes.unwrap_or(u64::MAX),
            timing,
            memory: if table { memory } else { 0 },
            deepening,
            pvs: options.value("pvs", !plain, "Principal-variation search")?,
            killers: options.value("killers", !plain, "Try first what cut off at the same ply")?,
            history: options.value("history", !plain, "Try first what has cut off most")?,
            ordering: options.value("ordering", !plain, "Use the game's own move ordering")?,
            eval: options.value("eval", true, "Use the game's evaluation, even under plain")?,
        })
    }
}

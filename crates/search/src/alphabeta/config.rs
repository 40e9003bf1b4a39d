//! The options of `alphabeta`.

use std::array::from_fn;
use std::ops::RangeInclusive;
use std::sync::Arc;

use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, OptionValue, Options};

use crate::hardware::pages::Pages;
use crate::tree_search::limits::{self, Timing};

/// The deepest search, in whole moves.
pub(super) const MAX_DEPTH: u32 = 1000;

/// The deepest quiescence search.
pub(super) const MOST_QUIET_MOVES: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub depth: u32,
    pub nodes: Option<u64>,
    pub timing: Timing,
    /// The size of the table: zero if it is off.
    pub memory: u64,
    pub deepening: bool,
    pub pvs: bool,
    pub killers: bool,
    pub history: bool,
    pub ordering: bool,
    pub eval: bool,
    /// Nodes with less remaining depth than this do not use the table, which would cost more than
    /// it saves.
    pub table_depth: u32,
    /// Threads divide the steps of a node with at least this depth.
    pub split_depth: u32,
    pub priors: bool,
    pub lookahead: bool,
    /// The most moves followed past the horizon: zero if it is off.
    pub quiescence: u32,
    /// Late move reductions, which are all zero if they are off.
    pub reductions: Reductions,
    /// The steps that a node tries for each move of its depth.
    pub narrowing: Option<u32>,
    /// The margin of reverse futility pruning, for each move of remaining depth.
    pub futility: Option<i32>,
}

impl Config {
    pub fn read(options: &mut Options, plain: bool) -> Result<Config, InputError> {
        limits::refuse_foreign(options, "playouts", "depth, nodes, time and clock")?;
        let depth =
            options.optional_number("depth", None, 1..=MAX_DEPTH, "Budget: whole moves ahead")?;
        let nodes = options.optional_number(
            "nodes",
            (depth.is_none() && !Timing::is_given(options)).then_some(100_000),
            1..=1_000_000_000_000_000,
            "Budget: positions for a move",
        )?;
        let timing = Timing::read(options)?;
        if depth.is_some() {
            // A depth is searched in full, and no further, unless the spec says otherwise.
            options.set_defaults("reductions=false,narrowing=false,futility=false,exact=false");
        }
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
        if table {
            Pages::<u8>::for_table(memory)?;
        }
        options.mark_as_added(&["split_depth"]);
        Ok(Config {
            depth: depth.unwrap_or(MAX_DEPTH),
            nodes,
            timing,
            memory: if table { memory } else { 0 },
            deepening,
            pvs: options.value("pvs", !plain, "Principal-variation search")?,
            killers: options.value("killers", !plain, "Try first what cut off at the same ply")?,
            history: options.value("history", !plain, "Try first what has cut off most")?,
            ordering: options.value("ordering", !plain, "Use the game's own move ordering")?,
            eval: options.value("eval", true, "Use the game's evaluation, even under plain")?,
            table_depth: options.number(
                "table_depth",
                1,
                1..=20,
                "The least depth kept in the table",
            )?,
            split_depth: options.number(
                "split_depth",
                4,
                1..=100,
                "The least depth at which threads divide a node's moves",
            )?,
            priors: options.value(
                "priors",
                false,
                "Let the game's policy choose and order moves",
            )?,
            lookahead: options.value("lookahead", false, "Order moves by their evaluations")?,
            quiescence: technique(
                options,
                ("quiescence", "Follow captures and scoring moves past the horizon"),
                ("quiet_moves", 4, 1..=MOST_QUIET_MOVES, "The most such moves in a row"),
            )?
            .unwrap_or(0),
            reductions: Reductions::new(
                technique(
                    options,
                    ("reductions", "Search late moves less deeply at first"),
                    (
                        "reduction",
                        0.5f64,
                        0.0..=10.0,
                        "The moves cut, over ln(depth) × ln(moves tried)",
                    ),
                )?
                .unwrap_or(0.0) as f32,
            ),
            narrowing: technique(
                options,
                ("narrowing", "Leave out late moves below the root"),
                ("width", 8, 1..=1000, "The moves tried, for each move of depth"),
            )?,
            futility: technique(
                options,
                ("futility", "Trust an evaluation that is far above what is needed"),
                ("margin", 200u32, 0..=20_000, "How far, for each move of depth"),
            )?
            .map(|margin| margin as i32),
        })
    }
}

/// Reads a switch that is off by default, and its parameter.
fn technique<T: OptionValue + PartialOrd>(
    options: &mut Options,
    (switch, about): (&'static str, &'static str),
    (name, default, range, help): (&'static str, T, RangeInclusive<T>, &'static str),
) -> Result<Option<T>, InputError> {
    let is_on = options.value(switch, false, about)?;
    Ok(is_on.then_some(options.number(name, default, range, help)?))
}

/// The table of reductions covers depths and counts of steps below this. Larger ones use its last
/// row or column.
const SIDE: usize = 64;

/// Late move reductions: how many moves less deeply a step is searched at first, by the remaining
/// depth and by its place in the order.
#[derive(Clone, Debug)]
pub(crate) struct Reductions(Arc<[[u8; SIDE]; SIDE]>);

impl Reductions {
    /// The reduction is `factor` × ln(depth) × ln(place), where the first step has place 1.
    pub fn new(factor: f32) -> Reductions {
        let logs: [f32; SIDE] = from_fn(|number| libm::logf(number.max(1) as f32));
        Reductions(Arc::new(logs.map(|depth| logs.map(|tried| (factor * depth * tried) as u8))))
    }

    #[inline]
    pub fn of(&self, depth: i32, tried_before: u32) -> i32 {
        self.0[(depth as usize).min(SIDE - 1)][(tried_before as usize + 1).min(SIDE - 1)].into()
    }
}

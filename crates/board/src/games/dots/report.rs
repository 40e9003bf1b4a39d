//! The analysis of a board with its lines, boxes and seats named: what `--json` prints.

use serde::Serialize;
use serde_json::Value;

use super::parts::{self, Endgame, Reply};
use crate::Position;
use crate::wording::seat_name;
use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Lattice};
use torneio_rules::{Diagram, InputError, Outcome, Seat, Square, State};
use torneio_search::games::dots::chains::{
    Analysis, Boxes, Control, Finish, Lines, Nimber, Region, Run,
};

/// The analysis of a board, as JSON or for people. Its alternate form, `{:#}`, has a terminal's
/// colours.
#[derive(Serialize)]
pub struct Report {
    pub(super) game: String,
    pub(super) position: String,
    #[serde(serialize_with = "seat_name")]
    pub(super) to_move: Option<Seat>,
    pub(super) score: [u32; 2],
    pub(super) chains: Vec<u32>,
    pub(super) loops: Vec<u32>,
    parts: Vec<NamedRun>,
    pub(super) joints: Vec<String>,
    pub(super) on_offer: Vec<String>,
    pub(super) handout: Option<NamedHandout>,
    pub(super) captures: Vec<String>,
    pub(super) safe: Vec<String>,
    pub(super) sacrifices: Vec<String>,
    pub(super) loony: Vec<String>,
    pub(super) long_chain_rule: Option<Rule>,
    pub(super) nimstring: Option<NimstringReport>,
    pub(super) endgame: Option<Ending>,
    /// The file in which the caller has drawn the [figure](Report::figure).
    pub svg: Option<String>,
    #[serde(skip)]
    pub(super) analysis: Analysis,
    #[serde(skip)]
    pub(super) diagram: Diagram,
}

#[derive(Serialize)]
struct NamedRun {
    part: String,
    boxes: Vec<String>,
    independent: bool,
}

#[derive(Serialize)]
pub(super) struct NamedHandout {
    pub boxes: u32,
    pub line: String,
}

#[derive(Serialize)]
pub(super) struct Rule {
    long_chains: u32,
    pub wants_odd: &'static str,
    pub wants_even: &'static str,
    /// Only where the rule applies.
    pub control: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct NimstringReport {
    value: Value,
    pub control: Option<&'static str>,
    pub moves: Option<Vec<String>>,
    regions: Vec<NamedRegion>,
    positions: u64,
    pub budget: u64,
}

#[derive(Serialize)]
struct NamedRegion {
    boxes: Vec<String>,
    lines: u32,
    value: Value,
}

#[derive(Serialize)]
pub(super) struct Ending {
    #[serde(flatten)]
    pub unopened: Endgame,
    /// What to do with the boxes on offer.
    pub reply: Option<Reply>,
    pub best: String,
    pub final_score: [u32; 2],
    margin: i32,
    pub winner: &'static str,
}

pub(super) fn line_name(lattice: Lattice, line: u32) -> String {
    let [from, to] = lattice.ends(line);
    format!("{from}-{to}")
}

/// A box is named by the dot at its lower left corner.
pub(super) fn box_name(lattice: Lattice, number: u32) -> String {
    Square::from_index(number, lattice.size.width).to_string()
}

fn line_names(lattice: Lattice, lines: Lines) -> Vec<String> {
    lines.members().map(|line| line_name(lattice, line)).collect()
}

fn box_names(lattice: Lattice, boxes: Boxes) -> Vec<String> {
    boxes.members().map(|number| box_name(lattice, number)).collect()
}

impl Report {
    /// Analyses a position of Dots-and-Boxes. Nimstring gives up on a region after searching
    /// `budget` positions.
    pub fn new(position: &Position, budget: u64) -> Result<Report, InputError> {
        let (lattice, free) = Report::board(position)?;
        let (game, state) = (position.game.spec.full.clone(), &*position.state);
        Ok(Report::of(game, state, Analysis::of(lattice, free, budget), budget))
    }

    /// Refuses a position of another game.
    pub fn check_game(position: &Position) -> Result<(), InputError> {
        Report::board(position).map(drop)
    }

    /// The board, and the lines that are not yet drawn.
    fn board(Position { game, state, .. }: &Position) -> Result<(Lattice, Lines), InputError> {
        fn stored_in<B: Bits>(state: &dyn State) -> Option<(Lattice, Lines)> {
            let typed = state.downcast::<Dots<B>>()?;
            Some((typed.game().lattice(), Lines::of(typed.position().free().members())))
        }
        let (name, state) = (&game.spec.short, &**state);
        stored_in::<u64>(state).or_else(|| stored_in::<u128>(state)).ok_or_else(|| {
            InputError::new(format!("`chains` explains Dots-and-Boxes (`dots`), not `{name}`"))
        })
    }

    fn of(game: String, state: &dyn State, analysis: Analysis, budget: u64) -> Report {
        let Analysis { lattice, offer, moves, .. } = analysis;
        let (to_move, score) = (state.to_move(), state.score().unwrap_or_default());
        let parts: Vec<_> = analysis.runs.iter().map(|run| run.part).collect();
        let [chains, loops] = parts::lengths(&parts);
        let named = |run: &Run| NamedRun {
            part: run.part.to_string(),
            boxes: box_names(lattice, run.boxes),
            independent: run.is_independent,
        };
        let ending = |(mover, finish)| {
            Ending::new(&analysis, finish, Endgame::of(parts.clone()), mover, score)
        };
        Report {
            game,
            position: state.position_text(),
            to_move,
            score,
            chains,
            loops,
            parts: analysis.runs.iter().map(named).collect(),
            joints: box_names(lattice, analysis.joints),
            on_offer: box_names(lattice, offer.boxes),
            handout: offer.handout.map(|handout| NamedHandout {
                boxes: handout.boxes,
                line: line_name(lattice, handout.line),
            }),
            captures: line_names(lattice, moves.captures),
            safe: line_names(lattice, moves.safe),
            sacrifices: line_names(lattice, moves.sacrifices),
            loony: line_names(lattice, moves.loony),
            long_chain_rule: to_move.map(|mover| Rule::new(&analysis, mover)),
            nimstring: to_move.map(|mover| NimstringReport::new(&analysis, mover, budget)),
            endgame: to_move.zip(analysis.finish).map(ending),
            svg: None,
            diagram: state.diagram(),
            analysis,
        }
    }
}

fn mover_if(holds: bool, mover: Seat) -> &'static str {
    if holds { mover.name() } else { mover.other().name() }
}

impl Rule {
    fn new(Analysis { rule, .. }: &Analysis, mover: Seat) -> Rule {
        let applies = matches!(rule.control, Control::Mover | Control::Opponent);
        Rule {
            long_chains: rule.long_chains,
            wants_odd: mover_if(rule.mover_wants_odd, mover),
            wants_even: mover_if(!rule.mover_wants_odd, mover),
            control: applies.then(|| mover_if(rule.control == Control::Mover, mover)),
        }
    }
}

impl NimstringReport {
    fn new(
        Analysis { lattice, nimstring, .. }: &Analysis,
        mover: Seat,
        budget: u64,
    ) -> NimstringReport {
        let json = |value| match value {
            Some(Nimber::Heap(size)) => Value::from(size),
            Some(Nimber::Loony) => Value::from("loony"),
            None => Value::Null,
        };
        let named = |region: &Region| NamedRegion {
            boxes: box_names(*lattice, region.boxes),
            lines: region.lines.count(),
            value: json(region.value),
        };
        NimstringReport {
            value: json(nimstring.value),
            control: nimstring.value.map(|value| mover_if(value.mover_wins(), mover)),
            moves: nimstring.winning.map(|lines| line_names(*lattice, lines)),
            regions: nimstring.regions.iter().map(named).collect(),
            positions: nimstring.positions,
            budget,
        }
    }
}

impl Ending {
    fn new(
        Analysis { lattice, offer, .. }: &Analysis,
        finish: Finish,
        unopened: Endgame,
        mover: Seat,
        [first, second]: [u32; 2],
    ) -> Ending {
        let gain = if mover == Seat::First { finish.gain } else { -finish.gain };
        let margin = first as i32 - second as i32 + gain;
        let final_score = [margin, -margin].map(|lead| (lattice.boxes() as i32 + lead) as u32 / 2);
        let handout = offer.handout.map(|handout| handout.boxes).zip(finish.declining);
        Ending {
            unopened,
            reply: offer.boxes.any().then(|| Reply::best(finish.taking_all, handout)),
            best: line_name(*lattice, finish.best),
            final_score,
            margin,
            winner: Outcome::by_score(final_score).name(),
        }
    }
}

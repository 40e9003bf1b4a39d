//! The analysis of a board with its lines, boxes and seats named: what `--json` prints.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::parts::{self, Endgame, Reply};
use crate::rules::bits::Bits;
use crate::rules::dots::Lattice;
use crate::rules::{Diagram, Outcome, Seat, Square, State};
use crate::search::games::dots::chains::{
    Analysis, Boxes, Control, Finish, Lines, Nimber, Region, Run,
};

#[derive(Serialize)]
pub(super) struct Report {
    pub game: String,
    pub position: String,
    #[serde(serialize_with = "seat_name")]
    pub to_move: Option<Seat>,
    pub score: [u32; 2],
    pub chains: Vec<u32>,
    pub loops: Vec<u32>,
    parts: Vec<NamedRun>,
    pub joints: Vec<String>,
    pub on_offer: Vec<String>,
    pub handout: Option<NamedHandout>,
    pub captures: Vec<String>,
    pub safe: Vec<String>,
    pub sacrifices: Vec<String>,
    pub loony: Vec<String>,
    pub long_chain_rule: Option<Rule>,
    pub nimstring: Option<NimstringReport>,
    pub endgame: Option<Ending>,
    pub svg: Option<String>,
    #[serde(skip)]
    pub analysis: Analysis,
    #[serde(skip)]
    pub diagram: Diagram,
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

fn seat_name<S: Serializer>(seat: &Option<Seat>, out: S) -> Result<S::Ok, S::Error> {
    seat.map(Seat::name).serialize(out)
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
    pub fn new(game: String, state: &dyn State, analysis: Analysis, budget: u64) -> Report {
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

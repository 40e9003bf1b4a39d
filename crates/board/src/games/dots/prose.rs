//! The analysis of a board in words. Control and boxes have separate sections, as the player who
//! gets control can still lose.

use super::parts::Reply;
use super::report::{Ending, NimstringReport, Report, Rule, box_name};
use crate::wording::{counted, grouped, signed};

use torneio_rules::Seat;
use torneio_rules::bits::Bits;
use torneio_search::games::dots::chains::{Control, Finish, Region};

/// A heading, and its labelled statements.
pub(super) struct Section {
    pub heading: &'static str,
    pub rows: Vec<(&'static str, String)>,
}

/// What there is to say: nothing when the game is over. A list stops after `most` items.
pub(super) fn sections(report: &Report, most: usize) -> Vec<Section> {
    let (Some(mover), Some(rule), Some(control)) =
        (report.to_move, &report.long_chain_rule, &report.nimstring)
    else {
        return Vec::new();
    };
    let prose = Prose { report, mover, most };
    vec![prose.parts(), prose.moves(), prose.control(rule, control), prose.boxes()]
}

struct Prose<'a> {
    report: &'a Report,
    mover: Seat,
    most: usize,
}

impl Prose<'_> {
    fn list(&self, items: &[impl ToString]) -> String {
        let shown: Vec<String> = items.iter().take(self.most).map(ToString::to_string).collect();
        match items.len() - shown.len() {
            _ if items.is_empty() => "none".to_owned(),
            0 => shown.join(" "),
            more => format!("{} and {more} more", shown.join(" ")),
        }
    }

    fn parts(&self) -> Section {
        let report = self.report;
        let mut rows = vec![
            ("chains", self.list(&report.chains)),
            ("loops", self.list(&report.loops)),
            ("joints", self.list(&report.joints)),
            ("on offer", self.list(&report.on_offer)),
        ];
        rows.extend(report.handout.as_ref().map(|handout| {
            let (line, boxes) = (&handout.line, handout.boxes);
            ("handout", format!("{line} leaves the last {boxes} boxes, once any others are taken"))
        }));
        Section { heading: "Parts", rows }
    }

    fn moves(&self) -> Section {
        let Report { captures, safe, sacrifices, loony, .. } = self.report;
        let kinds =
            [("captures", captures), ("safe", safe), ("sacrifices", sacrifices), ("loony", loony)];
        let rows = kinds.map(|(kind, moves)| (kind, self.list(moves))).into();
        Section { heading: "Moves", rows }
    }

    fn control(&self, rule: &Rule, control: &NimstringReport) -> Section {
        let (mover, nimstring) = (self.mover, &self.report.analysis.nimstring);
        let mut rows = vec![("long chains", self.rule(rule))];
        rows.extend(nimstring.regions.iter().map(|region| ("region", self.region(region))));
        let budget = format!("the budget of {} (--budget)", counted(control.budget, "position"));
        rows.push(match nimstring.value.zip(control.control) {
            Some((value, seat)) => {
                ("Nimstring", format!("{value} in all, so {seat} can have control"))
            }
            None => ("Nimstring", format!("unknown: a region is too large for {budget}")),
        });
        if control.control == Some(mover.name()) {
            rows.push(match &control.moves {
                Some(moves) => ("keep control", self.list(moves)),
                None => ("keep control", format!("unknown: the moves exceed {budget}")),
            });
        }
        Section { heading: "Control (not who wins)", rows }
    }

    fn region(&self, region: &Region) -> String {
        let corner = box_name(self.report.analysis.lattice, region.boxes.lowest());
        let (boxes, lines) = (region.boxes.count(), counted(region.lines.count().into(), "line"));
        let boxes = if boxes == 1 { "1 box".to_owned() } else { format!("{boxes} boxes") };
        let value = region.value.map_or("too large".to_owned(), |value| value.to_string());
        format!("at {corner}, {boxes} and {lines}: {value}")
    }

    fn rule(&self, Rule { wants_odd, wants_even, control, .. }: &Rule) -> String {
        let (mover, rule) = (self.mover, self.report.analysis.rule);
        let count = grouped(rule.long_chains.into());
        let wants = format!("{wants_odd} wants an odd number and {wants_even} an even one");
        match (rule.control, control) {
            (_, Some(seat)) => format!("{count}; {wants}, so the rule gives {seat} control"),
            (Control::Loony, _) => {
                format!("{count}; the rule does not apply, as {mover} may take all or decline")
            }
            (Control::NothingLong, _) => "0, and no loop: the rule does not apply".to_owned(),
            _ => format!("{count} so far; {wants}. The rule does not apply yet: joints remain"),
        }
    }

    fn boxes(&self) -> Section {
        let rows = match (&self.report.endgame, self.report.analysis.finish) {
            (Some(ending), Some(finish)) => self.ending(ending, finish),
            _ => vec![("result", "not known while joints remain; `solve` searches for it".into())],
        };
        Section { heading: "Boxes (who wins)", rows }
    }

    fn ending(&self, ending: &Ending, finish: Finish) -> Vec<(&'static str, String)> {
        let (mover, unopened, mut rows) = (self.mover, &ending.unopened, Vec::new());
        if let Some(reply) = ending.reply {
            let (advice, all) = (reply.advice(), signed(finish.taking_all));
            rows.push(match finish.declining.map(signed) {
                Some(gain) => {
                    let gains = format!("{all} by taking all, {gain} by declining");
                    ("the offer", format!("{advice}: {mover} nets {gains}"))
                }
                None => ("the offer", format!("{advice}: {mover} nets {all}")),
            });
        }
        if !unopened.parts.is_empty() {
            let (waiter, opener) = match ending.reply {
                Some(Reply::LeaveTwo | Reply::LeaveFour) => (mover, mover.other()),
                _ => (mover.other(), mover),
            };
            let (parts, value) = (unopened.parts.join(" "), signed(unopened.value));
            rows.push((
                "exact value",
                format!("{value} for {waiter}, when {opener} opens one of {parts}"),
            ));
            rows.push(("controlled", unopened.controlled()));
            for opening in unopened.openings.iter().filter(|it| unopened.open.contains(&it.part)) {
                let how = if opening.part == "2" { ", between its boxes" } else { "" };
                let advice = opening.reply.advice();
                rows.push(("open", format!("{}{how}; the reply is to {advice}", opening.part)));
            }
        }
        rows.push(("best line", ending.best.clone()));
        let [first, second] = ending.final_score;
        let result =
            if first == second { "a draw".into() } else { format!("{} wins", ending.winner) };
        rows.push(("final score", format!("first {first}, second {second}: {result}")));
        rows
    }
}

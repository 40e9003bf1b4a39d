//! The experiment, its warnings and the outcome of its sequential test.

use super::table::{Cell, Table};
use torneio_board::wording::{counted, grouped};

use crate::design::{Design, GameDesign, OpeningDesign, Shard};
use crate::folder::History;
use crate::report::run::Run;
use crate::report::totals::Totals;
use crate::report::wording::{clipped, decimal};
use crate::results::{LEANING, Verdict};

const WARNINGS: usize = 50;

/// The first warnings of a part of the page.
pub(super) fn warnings<'a>(mut all: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut shown: Vec<_> = all.by_ref().take(WARNINGS).map(|line| clipped(line, 600)).collect();
    if let more @ 1.. = all.count() {
        shown.push(format!("… and {} more, in warnings.txt", grouped(more as u64)));
    }
    shown
}

pub(super) fn settings(run: &Run) -> Table {
    let Design { seed, shard, anchor, gauntlet, .. } = run.design();
    let History { version, signature, .. } = &run.stored.history;
    let schedule = match gauntlet.is_empty() {
        true => "Round robin".to_owned(),
        false => format!("Gauntlet of {}", gauntlet.join(", ")),
    };
    let scale = match anchor {
        Some((name, elo)) => format!("{name} has {elo} Elo"),
        None => "In each game and connected pool, the finite ratings have mean 0".to_owned(),
    };
    let shard =
        shard.map(|Shard(index, count)| format!("{index} of {count}: only a part of the run"));
    let rows = [
        ("Schedule", Some(schedule)),
        ("Shard", shard),
        ("Scale", Some(scale)),
        ("Seed", Some(seed.to_string())),
        ("Program", Some(format!("Torneio {version}, bench signature {signature}"))),
    ];
    let row = |(name, value): (&str, Option<String>)| {
        Some(vec![Cell::text(name).class("text key"), Cell::text(&value?)])
    };
    Table::new("", Vec::new(), rows.into_iter().filter_map(row).collect(), "")
}

pub(super) fn games(run: &Run) -> Table {
    let Design { games, shard, sprt, .. } = run.design();
    let pairings = run.stored.schedule.pairings() as u64;
    let row = |(game, played): (&GameDesign, &Totals)| {
        let OpeningDesign { level, position, plies, file, filter, margin, .. } = &game.openings;
        let settings = [
            ("level", level.then(|| "chosen by a search".to_owned())),
            ("position", position.clone()),
            ("plies", (!level).then(|| plies.to_string())),
            ("file", file.clone()),
            ("filter", filter.clone()),
            ("margin", margin.map(|margin| margin.to_string())),
        ];
        let setting = |(key, value): (&str, Option<String>)| Some(format!("{key}: {}", value?));
        let openings: Vec<_> = settings.into_iter().filter_map(setting).collect();
        let (finished, planned) = (played.first_seat.games(), 2 * game.pairs * pairings);
        let finished = match finished < planned && shard.is_none() && sprt.is_none() {
            true => format!("{} of {}", grouped(finished), grouped(planned)),
            false => grouped(finished),
        };
        let texts = [&game.label.name, &game.spec, &openings.join("; ")].map(|t| Cell::text(t));
        texts.into_iter().chain([grouped(game.pairs), finished].map(Cell::number)).collect()
    };
    let pairs = if sprt.is_some() { "Pairs at most" } else { "Pairs a pairing" };
    let head = ["Game", "Rules", "Openings"].map(Cell::text);
    let head = head.into_iter().chain([pairs, "Games played"].map(Cell::number)).collect();
    let note = "A pair is one opening played twice, with the seats exchanged.";
    Table::new("", head, games.iter().zip(&run.played).map(row).collect(), note)
}

pub(super) fn specs(run: &Run, game: usize) -> Table {
    let specs = run.design().agents.iter().zip(&run.design().games[game].specs);
    let rows = specs.map(|(agent, spec)| vec![Cell::text(&agent.name), Cell::text(spec)]).collect();
    Table::new("The agents’ settings", ["Agent", "Spec"].map(Cell::text).into(), rows, "").folded()
}

pub(super) fn verdict(run: &Run) -> Option<String> {
    let last @ Verdict { test, agent, opponent, .. } = run.standings.sprt.as_ref()?;
    let ([first, second], model) = ([agent, opponent].map(|name| clipped(name, 100)), test.model);
    let question = format!(
        "The test is whether {first} leads {second} by {} (H0) or by {} (H1), in {model} Elo.",
        test.elo0, test.elo1
    );
    if last.pairs == 0 {
        return Some(question + " No pair is finished.");
    }
    let answer = match last.decision {
        "H0" => "It accepted H0",
        "H1" => "It accepted H1",
        "inconclusive" => "It ended inconclusive",
        _ => "It has not yet decided",
    };
    let (pairs, llr) = (counted(last.pairs, "pair"), decimal(last.llr, 2));
    let caveat = match last.decision {
        "H0" | "H1" => format!(" {LEANING}."),
        "inconclusive" => " More pairs extend it.".to_owned(),
        _ => String::new(),
    };
    Some(format!("{question} {answer} after {pairs}, at a log-likelihood ratio of {llr}.{caveat}"))
}

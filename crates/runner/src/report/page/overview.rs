//! The experiment, its warnings and the outcome of its sequential test.

use serde_json::Value;

use super::table::{Cell, Table};
use crate::output::{counted, grouped};
use crate::report::input::{Game, Manifest, Played, Run};
use crate::report::wording::{clipped, decimal};

const WARNINGS: usize = 50;

pub(super) fn warnings(run: &Run) -> Vec<String> {
    let all = run.faults.iter().chain(&run.warnings);
    let mut shown: Vec<_> = all.clone().take(WARNINGS).map(|line| clipped(line, 600)).collect();
    if let more @ 1.. = all.count() - shown.len() {
        shown.push(format!("… and {} more, in warnings.txt", grouped(more as u64)));
    }
    shown
}

pub(super) fn settings(run: &Run) -> Table {
    let Manifest { version, signature, seed, shard, anchor, gauntlet, .. } = &run.manifest;
    let schedule = match gauntlet.is_empty() {
        true => "Round robin".to_owned(),
        false => format!("Gauntlet of {}", gauntlet.join(", ")),
    };
    let scale = match anchor {
        Some((name, elo)) => format!("{name} has {elo} Elo"),
        None => "In each game and connected pool, the finite ratings have mean 0".to_owned(),
    };
    let shard = shard.map(|(index, count)| format!("{index} of {count}: only a part of the run"));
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
    let Manifest { agents, gauntlet, games, shard, sprt, .. } = &run.manifest;
    let meetings = |agents: usize| (agents * agents.saturating_sub(1) / 2) as u64;
    let others = if gauntlet.is_empty() { 0 } else { agents.len().saturating_sub(gauntlet.len()) };
    let pairings = meetings(agents.len()) - meetings(others);
    let row = |(game, played): (&Game, &Played)| {
        let setting = |(key, value): (&String, &Value)| match value {
            Value::Null => None,
            Value::String(text) => Some(format!("{key}: {text}")),
            _ => Some(format!("{key}: {value}")),
        };
        let openings: Vec<_> = game.openings.iter().filter_map(setting).collect();
        let (finished, planned) =
            (played.first_seat.games(), game.pairs.saturating_mul(2 * pairings));
        let finished = match finished < planned && shard.is_none() && sprt.is_none() {
            true => format!("{} of {}", grouped(finished), grouped(planned)),
            false => grouped(finished),
        };
        let texts = [&game.entrant.name, &game.spec, &openings.join("; ")].map(|t| Cell::text(t));
        texts.into_iter().chain([grouped(game.pairs), finished].map(Cell::number)).collect()
    };
    let pairs = if sprt.is_some() { "Pairs at most" } else { "Pairs a pairing" };
    let head = ["Game", "Rules", "Openings"].map(Cell::text);
    let head = head.into_iter().chain([pairs, "Games played"].map(Cell::number)).collect();
    let note = "A pair is one opening played twice, with the seats exchanged.";
    Table::new("", head, games.iter().zip(&run.played).map(row).collect(), note)
}

pub(super) fn specs(run: &Run, game: usize) -> Table {
    let specs = run.manifest.agents.iter().zip(&run.manifest.games[game].specs);
    let rows = specs.map(|(agent, spec)| vec![Cell::text(&agent.name), Cell::text(spec)]).collect();
    Table::new("The agents’ settings", ["Agent", "Spec"].map(Cell::text).into(), rows, "").folded()
}

pub(super) fn verdict(run: &Run) -> Option<String> {
    let test = run.manifest.sprt.as_ref()?;
    let [first, second, ..] = &run.manifest.agents[..] else { return None };
    let [first, second, model] = [&first.name, &second.name, &test.model].map(|t| clipped(t, 100));
    let question = format!(
        "The test is whether {first} leads {second} by {} (H0) or by {} (H1), in {model} Elo.",
        test.elo0, test.elo1
    );
    let Some(last) = run.steps.last() else { return Some(question + " No pair is finished.") };
    let answer = match last.decision.as_str() {
        "H0" => "It accepted H0",
        "H1" => "It accepted H1",
        "inconclusive" => "It ended inconclusive",
        _ => "It has not yet decided",
    };
    let (pairs, llr) = (counted(last.pairs, "pair"), decimal(last.llr, 2));
    Some(format!("{question} {answer} after {pairs}, at a log-likelihood ratio of {llr}."))
}

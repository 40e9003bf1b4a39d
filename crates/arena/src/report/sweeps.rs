//! Plots against a swept option, of agents or of a game. Each comes as Elo and as score, because an
//! agent that wins every game has only a bound on its Elo, which can look like a decline.

use std::collections::HashMap;
use std::time::Duration;

use super::plot::{self, Axis, Dot, Measure, Plot, STYLES, Series, label};
use super::pool::Pool;
use super::run::Run;
use super::wording::{clipped, stem};
use crate::design::Label;
use crate::rating::{Estimate, Rating};
use torneio_rules::Size;
use torneio_rules::spec::{Bytes, OptionValue};

/// The most plots among which one option's series are shared out.
const PARTS: usize = 4;

/// An estimate at one value of an option.
struct Reading<'a> {
    option: &'a str,
    value: &'a str,
    /// What stays the same along its line.
    series: String,
    estimates: [Estimate; 2],
}

/// By [`Measure`].
fn estimates(run: &Run, game: usize, rating: &Rating) -> [Estimate; 2] {
    [rating.estimate(), run.scores.get(&(game, run.agent(rating).0)).copied().unwrap_or_default()]
}

/// For each option that the agents sweep, their Elo in one pool.
pub(super) fn of_agents(run: &Run, pool: &Pool) -> Vec<Plot> {
    let mut ratings = pool.ratings.clone();
    ratings.sort_by_cached_key(|rating| run.agent(&rating.line).0);
    let readings = ratings.into_iter().flat_map(|rating| {
        let agent = run.agent(&rating.line).1;
        readings(agent, &stem(agent), estimates(run, pool.game, &rating.line))
    });
    plots(&pool.name, readings.collect(), None)
}

/// For each option that a game sweeps, every agent's Elo. Where a value's agents fall into
/// several pools, only the largest is shown.
pub(super) fn of_games(run: &Run) -> Vec<Plot> {
    let games = run.design().games.iter().map(|game| &game.label).enumerate();
    let scale = match &run.design().anchor {
        Some((name, _)) => format!("Each value is rated apart, against {}.", label(name)),
        None => "Each value is rated apart, with its own mean as 0.".to_owned(),
    };
    let family = |games: Vec<(usize, &Label)>| {
        let mut all = Vec::new();
        for &(index, game) in games.iter().filter(|(_, game)| !game.swept.is_empty()) {
            let pools = Pool::all(run, index).into_iter().map(|pool| pool.ratings);
            let mut ratings = pools.rev().max_by_key(Vec::len).unwrap_or_default();
            ratings.sort_by_cached_key(|rating| run.agent(&rating.line).0);
            for rating in ratings {
                all.extend(readings(game, &rating.line.agent, estimates(run, index, &rating.line)));
            }
        }
        plots(&label(&stem(games[0].1)), all, Some(&scale))
    };
    grouped(games, |(_, game)| game.family.as_str()).into_iter().flat_map(family).collect()
}

/// One for each option that `owner` sweeps. Its other swept values are added to `series`.
fn readings<'a>(owner: &'a Label, series: &str, estimates: [Estimate; 2]) -> Vec<Reading<'a>> {
    let reading = |(option, value): (&'a String, &'a String)| {
        let others = owner.swept.iter().filter(|(other, _)| *other != option);
        let others: String = others.map(|(other, value)| format!(", {other}={value}")).collect();
        Reading { option, value, series: format!("{series}{others}"), estimates }
    };
    owner.swept.iter().map(reading).collect()
}

fn plots(place: &str, readings: Vec<Reading>, note: Option<&str>) -> Vec<Plot> {
    let mut plots = Vec::new();
    let options = grouped(readings, |reading| reading.option);
    for (readings, measure) in
        options.iter().flat_map(|it| [(it, Measure::Elo), (it, Measure::Score)])
    {
        let (quantity, file, note) = match measure {
            Measure::Elo => ("Elo", "sweep", note),
            Measure::Score => {
                ("Score", "score", Some("The share of the points in all of an agent's games."))
            }
        };
        let option = label(readings[0].option);
        let values = grouped(readings.iter().map(|reading| reading.value), |value| *value);
        let values: Vec<_> = values.into_iter().map(|same| same[0]).collect();
        if values.len() < 2 {
            continue;
        }
        let amounts = amounts(&values);
        let is_joined = amounts.is_some();
        let places = amounts.unwrap_or_else(|| (0..values.len()).map(|at| at as f64).collect());
        let mut ticks: Vec<_> = places.into_iter().zip(values).collect();
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let series = |readings: Vec<&Reading>| {
            let dot = |&(x, value): &(f64, &str)| {
                let estimate = readings.iter().find(|reading| reading.value == value)?.estimates
                    [measure as usize];
                Some(Dot { x, estimate, tag: String::new() })
            };
            let dots = ticks.iter().filter_map(dot).collect();
            Series { name: readings[0].series.clone(), dots, is_joined }
        };
        let lines = grouped(readings, |reading| reading.series.as_str());
        let series: Vec<_> = lines.into_iter().map(series).collect();
        let parts = series.len().div_ceil(STYLES.len());
        for (part, series) in (1..=PARTS).zip(series.chunks(STYLES.len())) {
            let ticks = ticks.iter().map(|&(at, value)| (at, clipped(value, 16))).collect();
            let part = if parts > 1 { format!(" ({part} of {parts})") } else { String::new() };
            let title = format!("{quantity} against {option} in {place}{part}");
            let dodge = (36.0 / series.len() as f64).min(9.0);
            let mut frame =
                plot::curves(&title, (Axis::at(&option, ticks), measure), series, dodge);
            if let Some(note) = note {
                frame.footnote(0.0, 10.0, note);
            }
            plots.push(frame.finish(format!("{file} {option} {place}{part}")));
        }
    }
    plots
}

/// The values as amounts, if all are of one kind: numbers, times, square boards or memory.
fn amounts(values: &[&str]) -> Option<Vec<f64>> {
    let kinds: [fn(&str) -> Option<f64>; 4] = [
        |text| text.replace('_', "").parse().ok().filter(|number: &f64| number.abs() < 1e30),
        |text| Duration::parse(text).map(|time| time.as_secs_f64()),
        |text| Size::parse(text).filter(|size| size.width == size.height).map(|s| s.width.into()),
        |text| Bytes::parse(text).map(|bytes| bytes.0 as f64),
    ];
    kinds.into_iter().find_map(|read| values.iter().map(|value| read(value)).collect())
}

/// Items with equal keys together, in the order in which the keys first appear.
fn grouped<'k, T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> &'k str) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::amounts;

    #[test]
    fn values_are_amounts_only_if_all_are() {
        assert_eq!(amounts(&["1_000", "1e4"]), Some(vec![1e3, 1e4]));
        assert_eq!(amounts(&["500ms", "2s"]), Some(vec![0.5, 2.0]));
        assert_eq!(amounts(&["5", "7x7"]), Some(vec![5.0, 7.0]));
        assert_eq!(amounts(&["5x5", "5x6"]), None);
        assert_eq!(amounts(&["true", "false"]), None);
    }
}

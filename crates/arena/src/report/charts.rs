//! The plots of ratings, time, game lengths and the sequential test.

use std::collections::BTreeMap;

use super::plot::{self, Axis, Dot, FONT, Frame, Measure, Plot, STYLES, Series, label};
use super::pool::Pool;
use super::run::Run;
use super::wording::{decimal, stem, time};
use crate::design::Label;
use crate::rating::{Lead, Rating};
use torneio_board::drawing::canvas::INK;

/// The most agents in a plot of ratings.
const RANKED: usize = 60;
/// The most bars in a histogram.
const BARS: usize = 40;

/// The most points of a sequential test's path.
const STEPS: usize = 2000;

pub(super) fn ratings(Pool { name, ratings, .. }: &Pool, lead: Option<&Lead>) -> Plot {
    let (shown, all) = (&ratings[..ratings.len().min(RANKED)], ratings.len());
    let title = match all {
        ..=RANKED => format!("Ratings in {name}"),
        _ => format!("Ratings in {name}: the first {RANKED} of {all}"),
    };
    let estimates: Vec<_> = shown.iter().map(|rating| rating.line.estimate()).collect();
    let across = Axis::linear("Elo, with 95% interval", plot::span(&estimates), 1.0);
    let rows = shown.len() as f64;
    let mut up = Axis::between("", [0.4 - rows, 0.6], 1.0);
    let names = shown.iter().map(|rating| {
        label(&rating.line.agent) + if rating.line.ranked { "" } else { " (not ranked)" }
    });
    up.ticks = (0..).map(|row| -f64::from(row)).zip(names).collect();
    let mut frame = Frame::new(&title, across, up, 20.0 + rows * (160.0 / rows).clamp(16.0, 28.0));
    for (row, &estimate) in (0..).zip(&estimates) {
        frame.draw(|canvas, frame| {
            let place = |elo| frame.place(elo, -f64::from(row));
            plot::estimate(canvas, estimate, STYLES[0], place, [1.0, 0.0], frame.corners);
        });
    }
    frame.explain_arrows(&estimates);
    if let Some(Lead { estimate, .. }) = lead.filter(|lead| lead.is_separated)
        && let [Some(elo), Some(low), Some(high)] =
            [estimate.elo, estimate.low, estimate.high].map(|it| it.map(|it| decimal(it, 0)))
    {
        let note = format!(
            "The first leads the second by {elo} ({low} to {high}). Bars can overlap despite a clear lead."
        );
        frame.footnote(0.0, 10.0, &note);
    }
    frame.finish(format!("ratings {name}"))
}

/// Elo against time a move. Each family is a series, while there are styles enough.
pub(super) fn cost(run: &Run, Pool { name, ratings, .. }: &Pool) -> Option<Plot> {
    let mut timed: Vec<_> = ratings
        .iter()
        .filter_map(|&rating| {
            Some((&rating.line, rating.cost?.seconds_per_move.filter(|&time| time > 1e-12)?))
        })
        .collect();
    if timed.len() < 2 {
        return None;
    }
    // Sweeps first and in the experiment's order, so that each keeps its look from plot to plot.
    timed.sort_by_cached_key(|(rating, _)| {
        let (place, agent) = run.agent(rating);
        (agent.swept.is_empty(), place)
    });
    let dots = |members: &[(&Rating, f64)], tag: fn(&Label) -> String| {
        let dot = |&(rating, x): &(&Rating, f64)| Dot {
            x,
            estimate: rating.estimate(),
            tag: tag(run.agent(rating).1),
        };
        let mut dots: Vec<_> = members.iter().map(dot).collect();
        dots.sort_by(|a, b| a.x.total_cmp(&b.x));
        dots
    };
    let agent = |(rating, _): &(&Rating, f64)| run.agent(rating).1;
    let values = |agent: &Label| agent.swept.values().cloned().collect::<Vec<_>>().join(", ");
    let family = |members: &[(&Rating, f64)]| {
        let (stem, swept) = (stem(agent(&members[0])), &agent(&members[0]).swept);
        let options = swept.keys().cloned().collect::<Vec<_>>().join(", ");
        let name = if swept.is_empty() { stem } else { format!("{stem}, by {options}") };
        Series { name, dots: dots(members, values), is_joined: swept.len() == 1 }
    };
    let mut series: Vec<_> =
        timed.chunk_by(|a, b| agent(a).family == agent(b).family).map(family).collect();
    if series.len() > STYLES.len() {
        let dots = dots(&timed, |agent| agent.name.clone());
        series = vec![Series { name: String::new(), dots, is_joined: false }];
    }
    let round = |seconds| time(seconds).replace(".00 ", " ").replace(".0 ", " ");
    let across = Axis::log("Time a move", timed.iter().map(|&(_, seconds)| seconds), round);
    let frame =
        plot::curves(&format!("Elo against time in {name}"), (across, Measure::Elo), &series, 0.0);
    Some(frame.finish(format!("time {name}")))
}

pub(super) fn lengths(run: &Run, game: usize) -> Option<Plot> {
    let lengths = &run.played[game].lengths;
    let (&least, &most) = (lengths.keys().next()?, lengths.keys().next_back()?);
    // The winner often fixes a length's parity, which bars of an odd width would show as ripples.
    let width = match (most - least + 1).div_ceil(BARS) {
        1 => 1,
        width => width.next_multiple_of(2),
    };
    let mut bars = BTreeMap::new();
    for (length, games) in lengths {
        *bars.entry(length / width * width).or_insert(0) += games;
    }
    let edges = |start: usize| [start, start + width].map(|edge| edge as f64 - 0.5);
    let across = bars.keys().flat_map(|&start| edges(start));
    let across = Axis::linear("Moves in the game, opening included", across, 1.0);
    let games = if width == 1 { "Games".to_owned() } else { format!("Games per {width} moves") };
    let up = Axis::between(&games, [0.0, 1.05 * *bars.values().max()? as f64], 1.0);
    let name = label(&run.design().games[game].label.name);
    let mut frame = Frame::new(&format!("Game lengths in {name}"), across, up, 160.0);
    for (&start, &games) in &bars {
        let ([from, to], top) = (edges(start), games as f64);
        let corners = [(from, 0.0), (from, top), (to, top), (to, 0.0)];
        let corners = corners.map(|(x, y)| frame.place(x, y));
        frame.canvas.polygon(&corners, "#c4ccd4", "#444444");
    }
    Some(frame.finish(format!("lengths {name}")))
}

/// The path of the sequential test between its two bounds.
pub(super) fn test(run: &Run) -> Option<Plot> {
    let last = run.standings.sprt.as_ref().filter(|verdict| verdict.pairs > 0)?;
    let (test, stride) = (last.test, last.path.len().div_ceil(STEPS));
    let is_drawn =
        |&(pairs, _): &(usize, &f64)| (pairs - 1) % stride == 0 || pairs == last.path.len();
    let steps: Vec<_> = (1..).zip(&last.path).filter(is_drawn).collect();
    let across = Axis::between("Pairs of games", [0.0, 1.03 * last.pairs as f64], 1.0);
    let room = 0.08 * (last.upper - last.lower);
    let heights = steps.iter().map(|step| *step.1).chain([last.lower - room, last.upper + room]);
    let up = Axis::linear("Log-likelihood ratio", heights, 0.01);
    let mut frame = Frame::new("Sequential test", across, up, Frame::HEIGHT);
    let bounds = [(last.lower, "H0", test.elo0, 15.0), (last.upper, "H1", test.elo1, -6.0)];
    for (bound, hypothesis, elo, shift) in bounds {
        frame.level(bound);
        let [x, y] = frame.place(0.0, bound);
        let (elo, bound) = (elo.to_string().replace('-', "−"), decimal(bound, 2));
        let text = format!("{hypothesis} ({elo} Elo) is accepted at {bound}");
        frame.canvas.text([x + 6.0, y + shift], FONT, INK, "", &text);
    }
    let path = steps.iter().map(|&(pairs, &llr)| frame.place(pairs as f64, llr));
    let path: Vec<_> = [frame.place(0.0, 0.0)].into_iter().chain(path).collect();
    frame.canvas.line(&path, 1.4, STYLES[1].ink);
    STYLES[0].marker(&mut frame.canvas, *path.last()?);
    frame.footnote(0.0, FONT, &format!("{} minus {}", label(&last.agent), label(&last.opponent)));
    let terms = format!("α = {}, β = {}, {} Elo", test.alpha, test.beta, test.model);
    frame.footnote(0.0, FONT, &label(&terms));
    Some(frame.finish("sprt".to_owned()))
}

//! Says in words why a number is missing, or should not be taken at face value.

use super::fit::Fit;
use super::groups::{Groups, Pool};
use super::seat::Advantage;
use super::tally::{Meeting, Tally};
use torneio_board::wording::counted;

/// Lists of names, and warnings of one kind, are cut off after this many.
const SHOWN: usize = 5;

pub(super) fn collect(
    tally: &Tally,
    groups: &Groups,
    fit: &Fit,
    baselines: &[String],
) -> Vec<String> {
    let mut warnings = unrated(tally);
    if groups.pools.len() > 1 {
        let pools = groups.pools.iter().map(|pool| format!("({})", names(tally, pool.agents())));
        warnings.push(format!(
            "{} pools never met, so each is rated apart and their Elo cannot be compared: {}",
            groups.pools.len(),
            list(pools.collect()),
        ));
    }
    let sweeps = groups
        .pools
        .iter()
        .flat_map(|pool| sweeps(tally, groups, pool, fit.anchors.first(), baselines));
    warnings.extend(cut(sweeps, "agents or groups have no finite Elo"));
    warnings.extend(seats(tally, fit.advantage));
    let repeats = tally.meetings.iter().filter_map(|meeting| repeats(tally, meeting));
    warnings.extend(cut(repeats, "pairings repeat games"));
    warnings.extend(openings(tally));
    warnings
}

fn unrated(tally: &Tally) -> Vec<String> {
    let agents = || 0..tally.names.len();
    let mut warnings = Vec::new();
    let self_play: u64 = tally.self_play.iter().sum();
    if self_play > 0 {
        let who = names(tally, agents().filter(|&agent| tally.self_play[agent] > 0));
        warnings.push(format!(
            "left out {} of an agent against itself ({who})",
            counted(self_play, "game")
        ));
    }
    let idle = || agents().filter(|&agent| tally.records[agent].games() == 0);
    if tally.meetings.is_empty() {
        warnings.push("there are no games to rate".to_owned());
    } else if idle().next().is_some() {
        warnings.push(format!(
            "no rating for {}: no games against another agent",
            names(tally, idle())
        ));
    }
    warnings
}

/// One warning for each group of the pool that is off its scale, except for a baseline that lost
/// every game.
fn sweeps(
    tally: &Tally,
    groups: &Groups,
    pool: &Pool,
    anchor: Option<(usize, f64)>,
    baselines: &[String],
) -> Vec<String> {
    let reference = pool.reference();
    let anchor = anchor.filter(|(anchor, _)| reference.contains(anchor));
    let is_news = |group: &&Vec<usize>| {
        let record = tally.records[group[0]];
        let is_baseline = baselines.iter().any(|name| name == tally.names[group[0]]);
        *group != reference && !(record.losses == record.games() && is_baseline)
    };
    let off_scale: Vec<_> = pool.groups.iter().filter(is_news).collect();
    let mut warnings = Vec::new();
    // A lone agent's exact rating would pass for a measurement unless it is explained.
    if reference.len() == 1 && !off_scale.is_empty() {
        let elo = anchor.map_or(0.0, |(_, elo)| elo);
        let mut warning = format!(
            "{}, so no difference from it is finite: it is fixed at {elo} Elo only to set the scale",
            cause(tally, groups, reference),
        );
        if let Some(group) = pool.groups.iter().find(|group| group.len() > 1) {
            warning += &format!("; an anchor such as {} would give ratings", tally.names[group[0]]);
        }
        warnings.push(warning);
    }
    for group in off_scale {
        let (agent, origin) = (group[0], reference[0]);
        let subject = if group.len() == 1 { "its Elo has" } else { "their Elo has" };
        let effect = match (groups.reaches(agent, origin), groups.reaches(origin, agent)) {
            (true, _) => "only a lower bound".to_owned(),
            (_, true) => "only an upper bound".to_owned(),
            _ => format!("no bound relative to {}", names(tally, reference.iter().copied())),
        };
        let cause = cause(tally, groups, group);
        warnings.push(format!("{cause}, so {subject} {effect}; add closer opponents"));
    }
    warnings
}

/// The sweeps that cut a group off from the rest of its pool.
fn cause(tally: &Tally, groups: &Groups, group: &[usize]) -> String {
    let who = names(tally, group.iter().copied());
    let record = tally.records[group[0]];
    for (verb, games) in [("won", record.wins), ("lost", record.losses)] {
        match games {
            _ if games < record.games() => {}
            1 => return format!("{who} {verb} its only game"),
            _ => return format!("{who} {verb} all {games} games"),
        }
    }
    let (mut beaten, mut lost_to) = (Vec::new(), Vec::new());
    for (a, b) in tally.meetings.iter().map(Meeting::agents) {
        for (member, other) in [(a, b), (b, a)] {
            if groups.together(member, group[0]) && !groups.together(member, other) {
                if groups.reaches(member, other) { &mut beaten } else { &mut lost_to }.push(other);
            }
        }
    }
    let mut clauses = Vec::new();
    for (verb, mut others) in [("won every game against", beaten), ("lost every game to", lost_to)]
    {
        others.sort_unstable();
        others.dedup();
        if !others.is_empty() {
            clauses.push(format!("{verb} {}", names(tally, others.into_iter())));
        }
    }
    format!("{who} {}", clauses.join(" but "))
}

fn seats(tally: &Tally, advantage: Option<Advantage>) -> Option<String> {
    let games: u64 = tally.cells().map(|cell| cell.record.games()).sum();
    let first: u64 = tally.cells().map(|cell| cell.record.wins).sum();
    let second: u64 = tally.cells().map(|cell| cell.record.losses).sum();
    let (seat, wins, bound) = match advantage {
        Some(Advantage::AtLeast(_)) => ("first", first, "a lower"),
        Some(Advantage::AtMost(_)) => ("second", second, "an upper"),
        Some(Advantage::Unknown) if games > 0 => {
            return Some(
                "these games cannot tell the first-move advantage from the agents' strength, so \
                 it has no estimate and the ratings are fitted without it"
                    .to_owned(),
            );
        }
        // Fewer than six games go to one seat by chance too often to mention.
        None if games >= 6 && first.max(second) == games => {
            let seat = if first == games { "first" } else { "second" };
            return Some(format!("the {seat} seat won every game, whichever agent had it"));
        }
        _ => return None,
    };
    let cause = if wins == games {
        format!("the {seat} seat won every game")
    } else {
        format!("no result limits how much the {seat} seat is worth")
    };
    Some(format!(
        "{cause}, so the first-move advantage has only {bound} bound and the ratings are fitted \
         without it"
    ))
}

fn repeats(tally: &Tally, meeting: &Meeting) -> Option<String> {
    let games = meeting.record().games();
    // A few games coincide by chance, and the intervals allow for that.
    (meeting.distinct * 10 < games * 9).then(|| {
        format!(
            "{} played only {} in {games}; repeated pairs count once in the intervals, so give \
             them more varied openings",
            both(tally, meeting),
            counted(meeting.distinct, "distinct game"),
        )
    })
}

fn openings(tally: &Tally) -> Vec<String> {
    let all_split =
        |m: &Meeting| m.pairs > 0 && m.pairs_won_by_seat + m.pairs_drawn_twice == m.pairs;
    let split = |whose: String, pairs: u64, drawn: u64| {
        let how = if drawn == pairs { " in two draws" } else { "" };
        format!(
            "every pair{whose} split 1-1{how} ({pairs} pairs): the openings decide the result, \
             and may hide a difference in strength; try other openings or a larger board"
        )
    };
    let pairs: u64 = tally.meetings.iter().map(|meeting| meeting.pairs).sum();
    if pairs > 1 && tally.meetings.iter().all(all_split) {
        let drawn = tally.meetings.iter().map(|meeting| meeting.pairs_drawn_twice).sum();
        return vec![split(String::new(), pairs, drawn)];
    }
    let warning = |meeting: &Meeting| {
        let &Meeting { pairs, pairs_won_by_seat: by_seat, pairs_drawn_twice: drawn, .. } = meeting;
        // Equal agents on fair openings split up to half their pairs this way, so the share must
        // be both large and three standard deviations above a half.
        let usual = (0.75 * pairs as f64).max(0.5 * pairs as f64 + 1.5 * (pairs as f64).sqrt());
        if pairs >= 5 && all_split(meeting) {
            Some(split(format!(" between {}", both(tally, meeting)), pairs, drawn))
        } else {
            (by_seat as f64 > usual).then(|| {
                format!(
                    "the openings are one-sided: one seat won both games in {by_seat} of {pairs} \
                     pairs between {}, so few pairs tell them apart; try more level openings",
                    both(tally, meeting),
                )
            })
        }
    };
    cut(tally.meetings.iter().filter_map(warning), "pairings have one-sided openings")
}

/// The first few warnings of a kind, and a count of the rest.
fn cut(warnings: impl Iterator<Item = String>, summary: &str) -> Vec<String> {
    let mut warnings: Vec<_> = warnings.collect();
    if warnings.len() > SHOWN + 1 {
        let rest = warnings.drain(SHOWN..).count();
        warnings.push(format!("{rest} more {summary}"));
    }
    warnings
}

fn both(tally: &Tally, meeting: &Meeting) -> String {
    let (a, b) = meeting.agents();
    names(tally, [a, b].into_iter())
}

fn names(tally: &Tally, agents: impl Iterator<Item = usize>) -> String {
    list(agents.map(|agent| tally.names[agent].to_owned()).collect())
}

fn list(mut items: Vec<String>) -> String {
    if items.len() > SHOWN + 1 {
        let rest = items.drain(SHOWN..).count();
        items.push(format!("{rest} others"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

//! The tables of one game's results.

use std::collections::HashMap;

use super::table::{Cell, Table};
use torneio_board::wording::{counted, grouped};

use crate::rating::{Estimate, Pairing, Rating};
use crate::report::run::Run;
use crate::report::totals::{Results, Totals};
use crate::report::wording::{clipped, decimal, percent, time};
use crate::results::InGame;

/// The most agents down and across a cross-table.
const CROSS_ROWS: usize = 100;
const CROSS_COLUMNS: usize = 24;
const MISSING: &str = "–";

/// The number of games, their lengths and their endings, in words.
pub(super) fn summary(played: &Totals) -> String {
    let (games, lengths) = (played.first_seat.games(), &played.lengths);
    let Some((least, most)) = lengths.keys().next().zip(lengths.keys().next_back()) else {
        return "No game has been played.".to_owned();
    };
    let moves: f64 = lengths.iter().map(|(&length, &games)| length as f64 * games as f64).sum();
    let range = match least == most {
        true => counted(*most as u64, "move"),
        false => {
            format!("{least} to {most} moves, {} on average", decimal(moves / games as f64, 1))
        }
    };
    let endings = played.endings.iter().map(|(how, &n)| format!(" {} ended {how}.", grouped(n)));
    format!("{} of {range}.{}", counted(games, "game"), endings.collect::<String>())
}

/// The value and the interval.
fn written(Estimate { elo, low, high }: Estimate) -> [String; 2] {
    let is_fixed = low == high;
    match [elo, low, high].map(|known| known.map(|known| decimal(known, 0))) {
        [Some(elo), Some(_), _] if is_fixed => [elo, "sets the scale".to_owned()],
        [elo, Some(low), Some(high)] => [elo.unwrap_or(MISSING.into()), format!("{low} to {high}")],
        [elo, Some(low), None] => [elo.unwrap_or(MISSING.into()), format!("above {low}")],
        [elo, None, Some(high)] => [elo.unwrap_or(MISSING.into()), format!("below {high}")],
        [elo, None, None] => [elo.unwrap_or(MISSING.into()), MISSING.to_owned()],
    }
}

fn known(text: Option<String>) -> Cell {
    Cell::number(text.unwrap_or(MISSING.to_owned()))
}

fn head(first: &str, numbers: &[&str]) -> Vec<Cell> {
    [Cell::text(first)].into_iter().chain(numbers.iter().copied().map(Cell::number)).collect()
}

pub(super) fn ratings(run: &Run, game: usize) -> Table {
    let has_pools = run.ratings[game].iter().any(|it| it.line.games > 0 && it.line.pool > 1);
    let row = |InGame { line: rating, cost, .. }: &InGame<Rating>| {
        let cost = cost.unwrap_or_default();
        let Rating { games, wins, draws, losses, .. } = *rating;
        let [elo, interval] = written(rating.estimate());
        let elo = if rating.ranked { elo } else { "not ranked".to_owned() };
        let [elo, interval] = [elo, interval].map(Cell::number);
        let mut row = vec![Cell::text(&rating.agent), elo.class("key"), interval];
        row.extend([games, wins, draws, losses].map(|count| Cell::number(grouped(count))));
        let nodes = cost.nodes_per_move.map(|nodes| grouped(nodes.round() as u64));
        let costs = [cost.seconds_per_move.map(time), nodes, Some(grouped(cost.forfeits))];
        let pool = has_pools.then(|| known((games > 0).then(|| rating.pool.to_string())));
        row.into_iter().chain(costs.map(known)).chain(pool).collect()
    };
    let results = ["Elo", "95% interval", "Games", "Wins", "Draws", "Losses"];
    let costs = ["Time a move", "Nodes a move", "Forfeits"];
    let head =
        head("Agent", &[&results[..], &costs, has_pools.then_some("Pool").as_slice()].concat());
    let ratings = &run.ratings[game];
    let note = match ratings.iter().all(|rating| rating.line.elo.is_some()) {
        true => "",
        false => {
            "Where the games give no finite Elo, “above” or “below” is a 97.5% bound, and the \
                  Elo may lie any way beyond it. An agent whose bound does not place it above or below \
                  the others is not ranked, and stands last."
        }
    };
    Table::new("Ratings and costs", head, ratings.iter().map(row).collect(), note)
}

pub(super) fn cross(run: &Run, game: usize) -> Table {
    let gauntlet = &run.design().gauntlet;
    let ranked = (1..).zip(run.ratings[game].iter().map(|rating| &rating.line.agent));
    let mut rows: Vec<(usize, &String)> = ranked.collect();
    // In a gauntlet, only those who run it need a column.
    let mut columns = rows.clone();
    columns.retain(|(_, name)| gauntlet.is_empty() || gauntlet.contains(name));
    let most_rows = if gauntlet.is_empty() { CROSS_COLUMNS } else { CROSS_ROWS };
    let is_cut = rows.len() > most_rows || columns.len() > CROSS_COLUMNS;
    rows.truncate(if run.pairings[game].is_empty() { 0 } else { most_rows });
    columns.truncate(CROSS_COLUMNS);

    let pairings =
        run.pairings[game].iter().map(|it| ((&it.line.agent, &it.line.opponent), &it.line));
    let pairings: HashMap<_, _> = pairings.collect();
    let column = |&(rank, name): &(usize, &String)| {
        let cell = Cell::number(rank.to_string()).hint(clipped(name, 100)).class("middle");
        if columns.len() <= 8 { cell.below(clipped(name, 20)) } else { cell }
    };
    let row = |&(rank, name): &(usize, &String)| {
        let place = |name: &str| run.design().agent(name).unwrap_or_default();
        let cells = columns.iter().map(|&(_, opponent)| {
            let link =
                || format!("#game={}&agent={}&opponent={}", game + 1, place(name), place(opponent));
            pairings
                .get(&(name, opponent))
                .map_or_else(Cell::default, |met| pairing(met).link(link()))
        });
        [Cell::text(&format!("{rank}. {name}"))].into_iter().chain(cells).collect()
    };
    let head = [Cell::text("Agent")].into_iter().chain(columns.iter().map(column)).collect();
    let rows = rows.iter().map(row).collect();
    let note = format!(
        "The row’s score against the column, and its lead in Elo as a 95% interval. Where one side \
         won every game, “above” or “below” is a 97.5% bound. A cell leads to its \
         games, and its tooltip has the likelihood of superiority.{}",
        if is_cut { " Only the first agents are here; pairings.csv has all." } else { "" }
    );
    Table::new("Cross-table", head, rows, &note)
}

fn pairing(met: &Pairing) -> Cell {
    let (&Pairing { games, score, los, .. }, lead) = (met, met.estimate());
    let shades = ["lost2", "lost1", "even", "won1", "won2"];
    let shade = [score > 0.25, score > 0.45, score >= 0.55, score >= 0.75];
    let los = los.map(|los| format!("; likelihood of superiority {}", percent(los)));
    let [_, interval] = written(lead);
    let interval = if lead.low == lead.high { String::new() } else { interval };
    Cell::number(percent(score))
        .below(interval)
        .hint(counted(games, "game") + &los.unwrap_or_default())
        .class(shades[shade.into_iter().filter(|&is_above| is_above).count()])
}

pub(super) fn seats(run: &Run, game: usize) -> Table {
    let played = &run.played[game];
    let score = |results: Results| {
        let Results { wins, draws, losses } = results;
        let [wins, draws, losses] = [wins, draws, losses].map(grouped);
        [known(results.score().map(percent)), Cell::number(format!("{wins} / {draws} / {losses}"))]
    };
    let row = |name: Cell, seats: [Results; 2]| -> Vec<Cell> {
        [name].into_iter().chain(seats.into_iter().flat_map(score)).collect()
    };
    let mut agents: Vec<_> = played.agents.iter().collect();
    let rank =
        |agent| run.ratings[game].iter().position(|it| it.line.agent == run.agent_name(agent));
    agents.sort_by_cached_key(|&(&agent, _)| rank(agent).unwrap_or(usize::MAX));
    let all = [played.first_seat, played.first_seat.reversed()];
    let all = (!agents.is_empty()).then(|| row(Cell::text("All games").class("text key"), all));
    let each = agents.iter().map(|&(&agent, &seats)| row(Cell::text(run.agent_name(agent)), seats));
    let head = head("Agent", &["As first", "W / D / L", "As second", "W / D / L"]);
    Table::new("Each seat’s score", head, all.into_iter().chain(each).collect(), "")
}

//! The games that the page holds, played again for its viewers.

use std::collections::HashMap;

use serde::Serialize;
use torneio_board::web::Look;
use torneio_board::wording::grouped;
use torneio_search::Registry;
use torneio_search::threads::Threads;

use super::run::Run;
use super::selection::{Interest, by_interest};
use crate::folder::Entry;
use crate::results::{Played, ShownGame, is_baseline};
use crate::{Result, memory};

/// No game, and no move of one, takes fewer bytes than these.
const LEAST_A_GAME: usize = 100;
const LEAST_A_MOVE: usize = 14;
/// The games that each thread plays again before the room is looked at.
const BATCH: usize = 32;

/// One kind of game's part of the page.
#[derive(Default, Serialize)]
pub(super) struct Viewer {
    /// JSON that is safe inside a `<script>` element. It is empty if there is no viewer.
    data: String,
    /// What it leaves out, or why there is none.
    note: String,
}

#[derive(Serialize)]
struct Held {
    interest: Interest,
    #[serde(flatten)]
    game: ShownGame,
}

/// JSON for a `<script>` element.
pub(super) fn embedded(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data").replace('<', "\\u003c")
}

/// A viewer for each game of the design, of at most `room` bytes together.
pub(super) fn all(run: &Run, registry: &Registry, mut room: usize) -> Result<Vec<Viewer>> {
    let mut kinds = vec![Vec::new(); run.design().games.len()];
    run.index.entries.iter().for_each(|entry| kinds[usize::from(entry.game)].push(entry));
    // Those with the fewest moves go first, and leave what they do not need to the others.
    let mut order = Vec::from_iter(0..kinds.len());
    order.sort_by_cached_key(|&game| kinds[game].iter().map(|it| least_bytes(it)).sum::<usize>());
    let mut viewers = Vec::from_iter(kinds.iter().map(|_| Viewer::default()));
    for (done, game) in order.into_iter().enumerate().filter(|it| !kinds[it.1].is_empty()) {
        viewers[game] = one(run, registry, (game, &kinds[game]), room / (kinds.len() - done))?;
        room -= viewers[game].data.len();
    }
    Ok(viewers)
}

fn least_bytes(entry: &Entry) -> usize {
    LEAST_A_GAME + LEAST_A_MOVE * entry.moves as usize
}

fn one(
    run: &Run,
    registry: &Registry,
    (game, entries): (usize, &[&Entry]),
    room: usize,
) -> Result<Viewer> {
    let none = |cause| {
        Ok(Viewer { data: String::new(), note: format!("There is no viewer, as {cause}.") })
    };
    let design = &run.design().games[game];
    let Ok(rules) = registry.game(&design.spec, None).map(|loaded| loaded.item) else {
        return none("the program that made this page lacks the game");
    };
    let look = Look::new(&rules);
    let mut data = format!("{{\"look\":{},\"games\":[", embedded(&look));

    let baselines = Vec::from_iter(design.specs.iter().map(|spec| is_baseline(registry, spec)));
    let (mut wanted, mut left) = (by_interest(run, game, entries, &baselines), room);
    wanted.retain(|(entry, _)| {
        left.checked_sub(least_bytes(entry)).map(|rest| left = rest).is_some()
    });
    let played = run.index.fetch(run.stored, &Vec::from_iter(wanted.iter().map(|it| it.0)))?;
    let interests: HashMap<u64, Interest> =
        wanted.iter().map(|(entry, interest)| (entry.place.into(), *interest)).collect();

    let written = |played: &Played| {
        let game = ShownGame::new(&rules, &look, played).ok()?;
        Some(embedded(&Held { interest: interests[&played.game.fixture.index], game }) + ",")
    };
    let (threads, mut held) = (Threads::new(memory::cores().min(played.len() / BATCH).max(1)), 0);
    // The batches do not depend on the threads, so neither does the page.
    for batch in played.chunks(8 * BATCH) {
        let (before, texts) = (held, threads.map(batch, written));
        for text in texts.iter().flatten() {
            if data.len() + text.len() < room {
                (data, held) = (data + text, held + 1);
            }
        }
        if held - before < batch.len() / 2 {
            break;
        }
    }
    if data.pop() != Some(',') {
        return none("the page has no room for these games");
    }
    let note = match held < entries.len() {
        true => format!(
            "The page has room for {} of {} games. It prefers forfeits, upsets and games between the \
             leaders, so they are no fair sample. “torneio ui” opens them all.",
            grouped(held as u64),
            grouped(entries.len() as u64),
        ),
        false => String::new(),
    };
    Ok(Viewer { data: data + "]}", note })
}

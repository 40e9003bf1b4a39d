//! The page, whose parts share out a fixed number of bytes.

mod overview;
mod results;
mod table;

use crate::Result;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use self::table::{Table, weight};
use super::gallery::Gallery;
use super::plot::Plot;
use super::pool::Pool;
use super::replay::Viewer;
use super::run::Run;
use super::wording::clipped;
use super::{charts, sweeps};
use torneio_board::wording::{counted, grouped};

use torneio_search::Registry;

/// The bytes for the top of the page, the games' sections and their viewers: under 5 MB together.
const TOP_ROOM: usize = 500_000;
const SECTIONS_ROOM: usize = 2_700_000;
const VIEWERS_ROOM: usize = 1_500_000;
/// No less than the template spends on a section, a viewer and a figure, apart from their contents.
const SECTION_MARKUP: usize = 700;
const VIEWER_MARKUP: usize = 1_500;
const FIGURE_MARKUP: usize = 150;

#[derive(Serialize)]
struct Page {
    title: String,
    lead: String,
    warnings: Vec<String>,
    experiment: Vec<Table>,
    verdict: Option<String>,
    test: Vec<Figure>,
    sweeps: Vec<Figure>,
    is_cut: bool,
    sections: Vec<Section>,
    style: &'static str,
    script: &'static str,
}

/// One game's part of the page.
#[derive(Serialize)]
struct Section {
    name: String,
    lead: String,
    /// Tables, and the figures that follow them.
    blocks: Vec<(Vec<Table>, Vec<Figure>)>,
    viewer: Option<Viewer>,
    /// What the viewer holds, or why there is none.
    viewer_note: String,
    is_cut: bool,
}

#[derive(Serialize)]
struct Figure {
    file: String,
    svg: String,
}

/// The bytes that a part of the page has left.
struct Room {
    left: usize,
    /// Whether something did not fit.
    is_cut: bool,
}

impl Room {
    fn new(left: usize) -> Room {
        Room { left, is_cut: false }
    }

    fn take(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.left;
        self.left -= if fits { bytes } else { 0 };
        self.is_cut |= !fits;
        fits
    }

    /// The tables, with as many of their rows as fit.
    fn tables(&mut self, tables: impl IntoIterator<Item = Table>) -> Vec<Table> {
        let fitted = |mut table: Table| {
            if table.rows.is_empty() || !self.take(table.overhead()) {
                return None;
            }
            let fitting = table.rows.iter().take_while(|row| self.take(Table::row_weight(row)));
            table.keep(fitting.count());
            (!table.rows.is_empty()).then_some(table)
        };
        tables.into_iter().filter_map(fitted).collect()
    }

    /// Saves all the plots, and gives those that fit.
    fn figures(
        &mut self,
        plots: impl IntoIterator<Item = Plot>,
        gallery: &mut Gallery,
    ) -> Result<Vec<Figure>> {
        let mut figures = Vec::new();
        for plot in plots {
            let (file, svg) = gallery.save(&plot)?;
            if self.take(FIGURE_MARKUP + 2 * weight(&file) + svg.len()) {
                figures.push(Figure { file, svg });
            }
        }
        Ok(figures)
    }
}

/// Gives the page, and saves every plot in `gallery`, whether the page has room for it or not.
pub(super) fn render(run: &Run, registry: &Registry, gallery: &mut Gallery) -> Result<String> {
    let count = run.design().games.len();
    let (mut sections, mut left, mut viewers_left) = (Vec::new(), SECTIONS_ROOM, VIEWERS_ROOM);
    for game in 0..count {
        let share = left / (count - game);
        let mut room = Room::new(share);
        let mut section = section(run, game, &mut room, gallery)?;
        left -= share - room.left;
        // An equal share among many games would be too little for any board.
        let share = viewers_left / (count - game).min(4);
        match viewer(run, game, registry, share) {
            Ok(viewer) => {
                viewers_left -= viewer.bytes() + VIEWER_MARKUP;
                let (held, all) = (viewer.games as u64, run.played[game].first_seat.games());
                if held < all {
                    section.viewer_note = format!("A sample: {held} of {} games.", grouped(all));
                }
                section.viewer = Some(viewer);
            }
            Err(reason) => section.viewer_note = reason.to_owned(),
        }
        sections.push(section);
    }

    let mut room = Room::new(TOP_ROOM);
    let mut warnings = overview::warnings(run);
    warnings.retain(|warning| room.take(20 + weight(warning)));
    let agents = run.design().agents.len() as u64;
    let page = Page {
        title: clipped(&run.name, 100),
        lead: format!("{} between {}.", counted(run.finished(), "game"), counted(agents, "agent")),
        warnings,
        verdict: overview::verdict(run),
        test: room.figures(charts::test(run), gallery)?,
        experiment: room.tables([overview::settings(run), overview::games(run)]),
        sweeps: room.figures(sweeps::of_games(run), gallery)?,
        is_cut: room.is_cut,
        sections,
        style: include_str!("style.css"),
        script: include_str!("viewer.js"),
    };
    Ok(fill(&page).expect("the templates fit the page"))
}

fn fill(page: &Page) -> Result<String, minijinja::Error> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    // The names end in `.html`, which turns escaping on.
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("tables.html", include_str!("tables.html"))?;
    templates.add_template("figures.html", include_str!("figures.html"))?;
    templates.add_template("viewer.html", include_str!("viewer.html"))?;
    templates.get_template("page.html")?.render(page)
}

/// Gives out the room in the order of importance, which is not that of the page.
fn section(run: &Run, game: usize, room: &mut Room, gallery: &mut Gallery) -> Result<Section> {
    let name = clipped(&run.design().games[game].label.name, 100);
    let lead = results::summary(&run.played[game]);
    room.take(SECTION_MARKUP + 2 * weight(&name) + weight(&lead));
    let ratings = room.tables([results::ratings(run, game)]);
    let plots = Pool::all(run, game).into_iter().flat_map(|pool| {
        let (ranking, sweeps) = (charts::ratings(&pool), sweeps::of_agents(run, &pool));
        [ranking].into_iter().chain(sweeps).chain(charts::cost(run, &pool))
    });
    let plots = room.figures(plots, gallery)?;
    let lengths = room.figures(charts::lengths(run, game), gallery)?;
    let seats = room.tables([results::seats(run, game)]);
    let cross = room.tables([results::cross(run, game)]);
    let specs = room.tables([overview::specs(run, game)]);
    let blocks = vec![(ratings, plots), (cross, Vec::new()), (seats, lengths), (specs, Vec::new())];
    Ok(Section {
        name,
        lead,
        blocks,
        viewer: None,
        viewer_note: String::new(),
        is_cut: room.is_cut,
    })
}

fn viewer(
    run: &Run,
    game: usize,
    registry: &Registry,
    room: usize,
) -> Result<Viewer, &'static str> {
    if run.played[game].first_seat.games() == 0 {
        return Err("");
    }
    let rules = registry
        .game(&run.design().games[game].spec, None)
        .map_err(|_| "There is no viewer, as the program that made this page lacks the game.")?;
    Viewer::new(run, game, &rules.item, room.saturating_sub(VIEWER_MARKUP))
        .ok_or("There is no viewer, as the page has no room for these games.")
}

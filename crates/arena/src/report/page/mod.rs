//! The page, whose parts share out a fixed number of bytes.

mod answer;
mod overview;
mod results;
mod table;

use crate::Result;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use self::answer::Answer;
use self::table::{Table, weight};
use super::gallery::Gallery;
use super::plot::Plot;
use super::pool::Pool;
use super::run::Run;
use super::viewer::{self, Viewer};
use super::wording::clipped;
use super::{charts, sweeps};
use torneio_board::web;
use torneio_board::wording::counted;
use torneio_search::Registry;

/// The bytes for the top of the page, the games' sections and their viewers: under 5 MB together,
/// with the script. The viewers also get what the others leave.
const TOP_ROOM: usize = 700_000;
const SECTIONS_ROOM: usize = 2_700_000;
const VIEWERS_ROOM: usize = 1_300_000;
/// No less than the template spends on a section and on a figure, apart from their contents.
const SECTION_MARKUP: usize = 1_000;
const FIGURE_MARKUP: usize = 150;

#[derive(Serialize)]
struct Page {
    title: String,
    lead: String,
    answers: Vec<Answer>,
    /// What could not be read.
    faults: Vec<String>,
    /// Those that concern no one game.
    warnings: Vec<String>,
    experiment: Vec<Table>,
    verdict: Option<String>,
    test: Vec<Figure>,
    sweeps: Vec<Figure>,
    is_cut: bool,
    sections: Vec<Section>,
    /// One for each section.
    viewers: Vec<Viewer>,
    /// The agents' names, as JSON.
    names: String,
    style: String,
    script: String,
}

/// One game's part of the page.
#[derive(Serialize)]
struct Section {
    name: String,
    lead: String,
    ratings: Vec<Table>,
    warnings: Vec<String>,
    plots: Vec<Figure>,
    cross: Vec<Table>,
    seats: Vec<Table>,
    lengths: Vec<Figure>,
    specs: Vec<Table>,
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

    fn warnings<'a>(&mut self, all: impl Iterator<Item = &'a str>) -> Vec<String> {
        let fitting = overview::warnings(all).into_iter().filter(|it| self.take(20 + weight(it)));
        fitting.collect()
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
    let (mut sections, mut left) = (Vec::new(), SECTIONS_ROOM);
    for game in 0..count {
        let share = left / (count - game);
        let mut room = Room::new(share);
        sections.push(section(run, game, &mut room, gallery)?);
        left -= share - room.left;
    }

    let mut room = Room::new(TOP_ROOM);
    let answers = (0..count).map(|game| Answer::new(run, game));
    let agents = &run.design().agents;
    let names = viewer::embedded(&Vec::from_iter(agents.iter().map(|it| clipped(&it.name, 100))));
    room.take(names.len());
    let general = run.standings.general_warnings(run.design()).map(String::as_str);
    let games = counted(run.finished(), "game");
    let page = Page {
        title: clipped(&run.stored.name(), 100),
        lead: format!("{games} between {}.", counted(agents.len() as u64, "agent")),
        answers: answers.take_while(|answer| room.take(answer.weight())).collect(),
        faults: room.warnings(run.faults.iter().map(String::as_str)),
        warnings: room.warnings(general),
        verdict: overview::verdict(run),
        test: room.figures(charts::test(run), gallery)?,
        experiment: room.tables([overview::settings(run), overview::games(run)]),
        sweeps: room.figures(sweeps::of_games(run), gallery)?,
        is_cut: room.is_cut,
        sections,
        viewers: viewer::all(run, registry, VIEWERS_ROOM + left + room.left)?,
        names,
        style: [web::STYLE, include_str!("style.css")].concat(),
        script: script(),
    };
    Ok(fill(&page).expect("the templates fit the page"))
}

/// The modules as one script, since a mailed page has nowhere to import them from. Each of their
/// imports takes one line, and no two declare the same name.
fn script() -> String {
    let own = [include_str!("tables.js"), include_str!("report.js")];
    let modules = web::MODULES.into_iter().map(|(_, text)| text).chain(own);
    let lines = modules.flat_map(str::lines).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect()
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
    templates.add_template("warnings.html", include_str!("warnings.html"))?;
    templates.get_template("page.html")?.render(page)
}

/// Gives out the room in the order of importance, which is not that of the page.
fn section(run: &Run, game: usize, room: &mut Room, gallery: &mut Gallery) -> Result<Section> {
    let full_name = &run.design().games[game].label.name;
    let (name, lead) = (clipped(full_name, 100), results::summary(&run.played[game]));
    room.take(SECTION_MARKUP + weight(&name) + weight(&lead));
    let ratings = room.tables([results::ratings(run, game)]);
    let warnings = room.warnings(run.standings.warnings_of(full_name));
    let plots = Pool::all(run, game).into_iter().flat_map(|pool| {
        let (ranking, sweeps) =
            (charts::ratings(&pool, run.lead(game)), sweeps::of_agents(run, &pool));
        [ranking].into_iter().chain(sweeps).chain(charts::cost(run, &pool))
    });
    Ok(Section {
        name,
        lead,
        ratings,
        warnings,
        plots: room.figures(plots, gallery)?,
        lengths: room.figures(charts::lengths(run, game), gallery)?,
        seats: room.tables([results::seats(run, game)]),
        cross: room.tables([results::cross(run, game)]),
        specs: room.tables([overview::specs(run, game)]),
        is_cut: room.is_cut,
    })
}

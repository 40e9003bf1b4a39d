//! The requests that need only the rules: games, positions and records.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use torneio_arena::Result;
use torneio_board::web::{Editor, Look, path};
use torneio_board::{Position, Record};
use torneio_rules::{InputError, Language, Outcome, Seat};

use torneio_search::Registry;

use crate::agents::LEVELS;
use crate::replies::reply;
use crate::site::{Line, Site};

const FIRST_GAME: &str = "hex";

/// The endings of the files that a record can be saved in.
const FORMATS: [&str; 3] = ["txt", "sgf", "ogn"];

pub(crate) fn start(site: &Site, _: IgnoredAny) -> Result<Value> {
    let games = Vec::from_iter(site.games.games().map(|(name, _)| name));
    // A program that has added a game of its own is about that game.
    let added = games.get(Registry::standard().games().count());
    Ok(json!({
        "games": games,
        "first": added.unwrap_or(&FIRST_GAME),
        "levels": LEVELS,
        "opening": site.opening.as_ref().map(opened),
        "hasRun": site.run.is_some(),
    }))
}

/// All that does not depend on the position.
pub(crate) fn game(site: &Site, line: Line) -> Result<Value> {
    let Position { game, state, record, .. } = site.load(&line)?;
    let rules = |language| match state.rules(language) {
        whole if whole.is_empty() => vec![state.rules_in_brief()],
        whole => whole,
    };
    let options = game.spec.options.iter().map(
        |it| json!({"name": it.name, "help": it.help, "allowed": it.allowed, "value": it.value}),
    );
    let formats = FORMATS.into_iter().filter(|format| text_of(&record, format).is_ok());
    Ok(json!({
        "spec": game.spec.short,
        "options": Vec::from_iter(options),
        "rules": {"en": rules(Language::English), "pt": rules(Language::Portuguese)},
        "editor": Editor::new(&game.item),
        "formats": Vec::from_iter(formats),
        "agents": site.agents.own_in(site.arena.registry(), &game.item),
    }))
}

/// The line as the game itself writes it, and its course on the board.
pub(crate) fn line(site: &Site, line: Line) -> Result<Value> {
    let Position { game, state, record, .. } = site.load(&line)?;
    let look = Look::new(&game.item);
    Ok(json!({
        "game": game.spec.short,
        "position": record.position.unwrap_or_default(),
        "replay": look.replay(&mut *state.rewound(), record.moves.iter().map(String::as_str)),
        "moves": record.moves,
        "look": look,
        "winner": state.outcome().map(Outcome::name),
    }))
}

/// The end of the line, with the cells of each legal move.
pub(crate) fn position(site: &Site, line: Line) -> Result<Value> {
    let state = site.load(&line)?.state;
    let diagram = state.diagram();
    let legal = state.legal_moves().into_iter().map(|legal| {
        let notation = state.notation(legal);
        json!({"path": path(&*state, &diagram, legal, &notation), "move": notation})
    });
    Ok(json!({
        "text": state.position_text(),
        "mover": state.to_move().map(|seat| seat as u8),
        "legal": Vec::from_iter(legal),
    }))
}

#[derive(Deserialize)]
pub(crate) struct SetUp {
    game: String,
    marks: BTreeMap<u32, String>,
    mover: usize,
}

pub(crate) fn set_up(site: &Site, SetUp { game, marks, mover }: SetUp) -> Result<Value> {
    let game = site.games.game(&game, None)?.item;
    let editor = Editor::new(&game);
    let editor =
        editor.ok_or_else(|| InputError::new("this game's positions can only be typed"))?;
    Ok(json!(editor.position_text(&marks, Seat::BOTH[mover.min(1)])))
}

#[derive(Deserialize)]
pub(crate) struct Save {
    #[serde(flatten)]
    line: Line,
    format: String,
    players: Option<[String; 2]>,
    winner: Option<String>,
    ending: Option<String>,
}

pub(crate) fn save(
    site: &Site,
    Save { line, format, players, winner, ending }: Save,
) -> Result<Value> {
    let Position { state, record, .. } = site.load(&line)?;
    let outcomes = [Outcome::Win(Seat::First), Outcome::Win(Seat::Second), Outcome::Draw];
    let recorded = outcomes.into_iter().find(|outcome| winner.as_deref() == Some(outcome.name()));
    let record = Record { players, result: recorded.or(state.outcome()), ending, ..record };
    Ok(json!(text_of(&record, &format)?))
}

fn text_of(record: &Record, format: &str) -> Result<String, InputError> {
    record.text_for(Path::new(&format!("game.{format}")))
}

#[derive(Deserialize)]
pub(crate) struct Open {
    /// The game on the page, for a record that names none.
    game: String,
    number: NonZeroUsize,
}

/// The body is the file as it was saved, in whatever encoding.
pub(crate) async fn open(
    State(site): State<Arc<Site>>,
    Query(Open { game, number }): Query<Open>,
    file: Bytes,
) -> Response {
    reply(move || Ok(opened(&Position::read(&site.games, &file, number, &game)?))).await
}

fn opened(Position { game, record, warnings, games_in_file, .. }: &Position) -> Value {
    json!({
        "game": game.spec.short,
        "position": record.position.as_deref().unwrap_or_default(),
        "moves": record.moves,
        "players": record.players,
        "winner": record.result.map(Outcome::name),
        "ending": record.ending,
        "warnings": warnings,
        "games": games_in_file,
    })
}

//! The page's files, which are part of the program.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use torneio_board::web;

macro_rules! embedded {
    ($($name:literal,)*) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "address.js",
    "analyse.js",
    "api.js",
    "app.js",
    "explore.js",
    "header.js",
    "play.js",
    "portuguese.js",
    "preferences.js",
    "records.js",
    "review.js",
    "run.js",
    "set-up.js",
    "stage.js",
    "tree.js",
    "widgets.js",
    "icon.svg",
    "page.css",
];

pub(crate) async fn page() -> Html<&'static str> {
    Html(include_str!("../page/index.html"))
}

pub(crate) async fn file(Path(name): Path<String>) -> Response {
    let mut files = FILES.iter().chain(&web::MODULES).chain(&[("viewer.css", web::STYLE)]);
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    match files.find(|file| file.0 == name) {
        Some(&(_, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

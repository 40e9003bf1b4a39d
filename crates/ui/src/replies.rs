//! Turns plain functions into routes. Each runs on a thread of its own, away from the connections.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::spawn_blocking;
use torneio_arena::{Error, Result};

use crate::site::Site;

const PANIC: &str = "the game or the agent panicked; the terminal has its message";

/// A request in JSON, and one reply in JSON. A refusal is plain text.
pub(crate) fn at_once<R: DeserializeOwned + Send + 'static>(
    answer: fn(&Site, R) -> Result<Value>,
) -> MethodRouter<Arc<Site>> {
    post(move |State(site): State<Arc<Site>>, Json(request): Json<R>| {
        reply(move || answer(&site, request))
    })
}

pub(crate) async fn reply(answer: impl FnOnce() -> Result<Value> + Send + 'static) -> Response {
    match spawn_blocking(answer).await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(Error::Input(error))) => {
            (StatusCode::BAD_REQUEST, error.to_string()).into_response()
        }
        Ok(Err(error)) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, PANIC).into_response(),
    }
}

/// A search's hold on the page that asked for it.
#[derive(Clone)]
pub(crate) struct Listener {
    lines: UnboundedSender<String>,
    /// Set once the page has gone, or wants no more.
    pub stop: Arc<AtomicBool>,
}

impl Listener {
    pub fn tell(&self, news: &impl serde::Serialize) {
        _ = self.lines.send(format!("{}\n", json!(news)));
    }
}

/// The body of a reply owns this, and is dropped when the connection closes.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// A request in JSON, and a line of JSON for each piece of news. A failure is `{"error": …}`.
/// Only so many such searches run `at_once`, so that many tabs do not take all the memory.
pub(crate) fn streamed<R: DeserializeOwned + Send + 'static>(
    search: fn(&Site, R, &Listener) -> Result<()>,
    at_once: usize,
) -> MethodRouter<Arc<Site>> {
    let turns = Arc::new(Semaphore::new(at_once));
    post(move |State(site): State<Arc<Site>>, Json(request): Json<R>| async move {
        let (lines, mut news) = unbounded_channel();
        let listener = Listener { lines, stop: Arc::default() };
        let hold = StopOnDrop(Arc::clone(&listener.stop));
        tokio::spawn(async move {
            let _turn = turns.acquire_owned().await;
            if listener.stop.load(Relaxed) {
                return;
            }
            let own = listener.clone();
            match spawn_blocking(move || search(&site, request, &own)).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => listener.tell(&json!({"error": error.to_string()})),
                Err(_) => listener.tell(&json!({"error": PANIC})),
            }
        });
        let body = futures_util::stream::poll_fn(move |context| {
            let _held = &hold;
            news.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(body))
    })
}

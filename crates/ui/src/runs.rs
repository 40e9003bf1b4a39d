//! The requests about the run that the command line named.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use torneio_arena::Result;
use torneio_arena::browsing::{Filter, RunBrowser};
use torneio_rules::InputError;

use crate::site::Site;

fn run(site: &Site) -> Result<&RunBrowser, InputError> {
    site.run.as_ref().ok_or_else(|| InputError::new("no run is open; give `ui` its folder"))
}

pub(crate) fn overview(site: &Site, _: IgnoredAny) -> Result<Value> {
    Ok(run(site)?.overview())
}

pub(crate) fn find(site: &Site, filter: Filter) -> Result<Value> {
    Ok(json!(run(site)?.find(&filter)))
}

#[derive(Deserialize)]
pub(crate) struct Stored {
    id: u64,
}

pub(crate) fn stored(site: &Site, Stored { id }: Stored) -> Result<Value> {
    run(site)?.game(site.arena.registry(), id)
}

//! The page of `torneio ui`, and the server behind it.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use torneio_arena::{Arena, Control};
//! use torneio_ui::{Server, Settings};
//!
//! let arena = Arc::new(Arena::new(torneio_search::Registry::standard()));
//! let server = Server::bind(arena, Settings::default(), Arc::new(Control::silent()))?;
//! println!("{}", server.address());
//! server.run()?;
//! # Ok::<(), torneio_arena::Error>(())
//! ```
//!
//! The page, in `page/`, is plain JavaScript whose types are in its comments, so there is nothing to
//! build. It keeps the game in its address, and each request says which position it is about.
//! `page/routes.d.ts` declares the requests and their replies.

mod agents;
mod files;
mod guard;
mod positions;
mod replies;
mod runs;
mod searches;
mod site;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use torneio_arena::solving::SolveOptions;
use torneio_arena::{Arena, Control, Result};
use torneio_board::{Position, record};
use torneio_rules::InputError;
use torneio_search::threads::SEARCH_STACK;

pub use self::agents::{HINTS, REVIEWS};
use self::replies::{at_once, streamed};
use self::site::Site;

/// The same port each time keeps links and the page's settings valid from day to day.
const USUAL_PORT: u16 = 7464;

/// All that the server may read or start. No request can add to it.
#[derive(Default)]
#[non_exhaustive]
pub struct Settings {
    /// By default it is 7464, or any other if that is taken.
    pub port: Option<u16>,
    /// The game that the page opens with.
    pub opening: Option<Position>,
    /// A run's folder to browse.
    pub run: Option<PathBuf>,
    /// The specs of agents to offer, beside the levels and the registry's added agents.
    pub agents: Vec<String>,
    /// How to solve. A checkpoint is one of the opening game.
    pub solver: SolveOptions,
}

/// A server that has its port on the loopback interface.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    site: Arc<Site>,
}

impl Server {
    /// Checks the settings and takes the port.
    pub fn bind(arena: Arc<Arena>, settings: Settings, control: Arc<Control>) -> Result<Server> {
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match settings.port {
            Some(port) => bind(port).map_err(|error| {
                InputError::new(format!("cannot listen on port {port}: {error}"))
            })?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        listener.set_nonblocking(true)?;
        let site = Arc::new(Site::new(arena, settings, control)?);
        Ok(Server { address: listener.local_addr()?, listener, site })
    }

    /// The page's address.
    pub fn address(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until its control is stopped.
    pub fn run(self) -> Result<()> {
        let Server { listener, site, .. } = self;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().thread_stack_size(SEARCH_STACK).build()?;
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(axum::serve(listener, routes(Arc::clone(&site))).into_future());
            while !site.control.is_stopped() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            if let Some(run) = &site.run {
                scope.spawn(|| run.follow(site.arena.registry(), &site.control));
            }
            // Dropping the runtime closes the connections, and so stops their searches.
            let served = runtime.block_on(serve);
            site.control.stop();
            served
        })
    }
}

fn routes(site: Arc<Site>) -> Router {
    let whole_file = DefaultBodyLimit::max(record::LARGEST_FILE as usize);
    Router::new()
        .route("/", get(files::page))
        .route("/{name}", get(files::file))
        .route("/api/start", at_once(positions::start))
        .route("/api/game", at_once(positions::game))
        .route("/api/line", at_once(positions::line))
        .route("/api/position", at_once(positions::position))
        .route("/api/set-up", at_once(positions::set_up))
        .route("/api/save", at_once(positions::save))
        .route("/api/open", post(positions::open).layer(whole_file))
        .route("/api/search", streamed(searches::search, 4))
        .route("/api/review", streamed(searches::review, 2))
        .route("/api/solve", streamed(searches::solve, 2))
        .route("/api/run", at_once(runs::overview))
        .route("/api/find", at_once(runs::find))
        .route("/api/stored", at_once(runs::stored))
        .layer(axum::middleware::from_fn(guard::admit))
        .with_state(site)
}

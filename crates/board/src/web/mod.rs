//! Games for a web page: the data that its board draws, and the script and styles that draw it.
//! The report and `torneio ui` share both. `web/types.d.ts` declares the same data for the script.
//!
//! ```
//! use torneio_board::web::Look;
//!
//! let hex = torneio_search::Registry::standard().game("hex:size=3", None)?.item;
//! let replay = Look::new(&hex).replay(&mut *hex.start(), ["b1"]);
//! let json = serde_json::to_string(&replay)?;
//! assert_eq!(json, r#"{"frames":[["",0,[],{}],["b1",0,[1],{"1":"kB"}]]}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod editor;
mod replay;
mod scene;

pub use editor::Editor;
pub use replay::{Look, Replay};
pub use scene::{cell_number, colour_letter, path};

/// The names and texts of the script's modules. Each imports only those before it.
pub const MODULES: [(&str, &str); 8] = [
    ("dom.js", include_str!("../../web/dom.js")),
    ("phrases.js", include_str!("../../web/phrases.js")),
    ("layouts.js", include_str!("../../web/layouts.js")),
    ("pieces.js", include_str!("../../web/pieces.js")),
    ("board.js", include_str!("../../web/board.js")),
    ("replay.js", include_str!("../../web/replay.js")),
    ("graph.js", include_str!("../../web/graph.js")),
    ("viewer.js", include_str!("../../web/viewer.js")),
];

/// The themes, and the styles of the board and the viewer.
pub const STYLE: &str = include_str!("../../web/viewer.css");

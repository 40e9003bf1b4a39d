//! The commands that serve every game. Each parses its arguments, calls a library and prints.

pub(crate) mod analyze;
pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod engine;
pub(crate) mod export;
pub(crate) mod init;
pub(crate) mod learn;
pub(crate) mod list;
pub(crate) mod r#match;
pub(crate) mod merge;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod rate;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod run;
pub(crate) mod selfplay;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod sprt;
pub(crate) mod tune;
pub(crate) mod ui;

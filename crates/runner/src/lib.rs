//! Tournaments, ratings and solvers for research on game-playing programs.

pub mod rating;

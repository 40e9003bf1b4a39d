//! Game-tree searches and solvers, generic over Torneio's games.

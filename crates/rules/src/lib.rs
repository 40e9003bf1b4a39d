//! Rules and notation of Amazons, Dots-and-Boxes, Hex, Ouri, Pawns and Geometric Chess.

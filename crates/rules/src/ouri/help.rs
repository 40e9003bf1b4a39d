//! Help for players of Ouri.

use super::{Ouri, Position, seeds_in};
use crate::{Help, Seat};

impl Help<Position> for Ouri {
    fn rules_in_brief(&self) -> &'static str {
        "Sow one of your houses by its letter. A last seed that makes 2 or 3 in your \
         opponent's row captures, and 25 seeds win."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["South, with houses A to F", "North, with houses a to f"][seat]
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let names = ["a", "b", "c", "d", "e", "f"];
        let house = names.iter().position(|name| name.eq_ignore_ascii_case(text))? as u32;
        let houses = position.houses();
        let cause = match seeds_in(houses.own, house) {
            0 => "That house is empty.",
            seeds if houses.other == 0 && house + seeds < 6 => {
                "You must feed your opponent's empty row."
            }
            _ => "A single seed may be sown only when none of your houses has more.",
        };
        Some(cause.to_owned())
    }
}

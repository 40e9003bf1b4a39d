//! Each side's territories, and who is nearer to the squares that both can still reach.

use torneio_rules::Colour;
use torneio_rules::bits::Grid;

use super::distance::Distances;
use super::field::{Field, flood};
use super::territory::{Count, Territories};
use crate::solve::Reason;

/// `field` is White's.
pub(super) fn explain<B: Grid>(territories: &mut Territories<B>, field: Field<B>) -> Reason {
    let squares = |set: B| set.members().map(B::square);
    let walled_off = field.regions().filter(|region| region.is_territory());
    let walled_off = walled_off.fold(B::EMPTY, |all, region| all | region.squares());
    let contested = field.live().within(!walled_off);
    let nearer = Distances::by_queens(contested, None).ahead;

    let mut reason = Reason::default();
    let sides = [
        ("White", field, [("O", Colour::Yellow), ("o", Colour::Yellow)]),
        ("Black", field.turned(), [("X", Colour::Blue), ("x", Colour::Blue)]),
    ];
    for ((name, field, [sure, likely]), nearer) in sides.into_iter().zip(nearer) {
        let Field { own, empty, .. } = field.within(walled_off);
        let territory = flood(own, own | empty) & empty;
        let Count { least, most } = territories.count(own, territory);
        let moves = if least == most { least.to_string() } else { format!("{least}–{most}") };
        reason.say(format!("Moves in {name}'s own territory: {moves}."));
        reason.mark(sure, format!("{name}'s territory"), squares(territory));
        reason.mark(likely, format!("Contested, and {name} is nearer"), squares(nearer));
    }
    reason.say(match contested.empty.count() {
        0 => {
            "Whoever has more moves wins. With equal numbers, the player to move loses.".to_owned()
        }
        count => format!("Squares that are still contested: {count}."),
    });
    reason
}

//! What HexGui leaves unsaid about an exchange of sides.
//!
//! HexGui sends nothing when its user swaps sides, and no `undo` when a swap of sides is taken back.
//! It does send `showboard` after every change that its user makes, and that tells a first stone
//! which has just been played from one which may have been swapped since.

/// The commands that HexGui sends when its user plays a stone and it then asks for the answer.
const FRESH_STONE: [&str; 4] = ["showboard", "play", "showboard", "genmove"];

/// Follows a controller's commands.
#[derive(Default)]
pub(super) struct HexGui {
    is_connected: bool,
    /// The names of the last commands, oldest first.
    recent: [&'static str; FRESH_STONE.len()],
}

impl HexGui {
    pub fn hear(&mut self, command: &'static str) {
        // HexGui asks this of every program that it connects to.
        self.is_connected |= command == "hexgui-analyze_commands";
        self.recent.rotate_left(1);
        self.recent[FRESH_STONE.len() - 1] = command;
    }

    /// Whether the controller may have swapped without a word before the `genmove` just heard.
    pub fn may_have_swapped(&self) -> bool {
        self.is_connected && self.recent != FRESH_STONE
    }

    /// Whether the controller will send no `undo` for this move of ours.
    pub fn skips_undo_of(&self, word: &str) -> bool {
        self.is_connected && word == "swap-sides"
    }
}

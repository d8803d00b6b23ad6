//! The colours of a diagram. Kinds of rule also differ in their lines, for print and for eyes
//! that see fewer colours.

use super::{Card, Kind, View};

/// Names.
pub const INK: &str = "#1f2933";
/// Remarks and doc comments.
pub const FAINT: &str = "#52606d";
/// The line under a name.
pub const RULE: &str = "#b6bfc9";
/// The page.
pub const PAPER: &str = "#ffffff";
/// The inside of a group of states.
pub const GROUP: &str = "#f7f9fb";
/// The border of a group.
pub const GROUP_BORDER: &str = "#7b8794";

/// A stub, and the line that answers it in its target.
pub const STUB: &str = "#e2d6f5";

/// The fill and the border of a box.
pub fn card(is_inherited: bool) -> (&'static str, &'static str) {
    if is_inherited {
        ("#e9ecf0", "#7b8794")
    } else {
        ("#fff3cf", "#8d6b12")
    }
}

/// The same for a box that may be out of focus.
pub fn of(content: &Card) -> (&'static str, &'static str) {
    match content.view {
        View::Outside => (PAPER, RULE),
        _ => card(content.is_inherited),
    }
}

/// The fill of a group's name tab.
pub fn tab(is_inherited: bool) -> &'static str {
    if is_inherited { "#d5dbe2" } else { "#f6dd9a" }
}

/// The colour of an arrow and its words.
pub fn ink(kind: Kind) -> &'static str {
    match kind {
        Kind::Event => "#1259b8",
        Kind::Polled => INK,
        Kind::Timed => "#b4460a",
        Kind::Plain => "#46535f",
    }
}

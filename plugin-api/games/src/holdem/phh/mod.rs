//! Hand histories in the PHH format (Kim 2024), of which we know no-limit hold'em (`NT`).
//!
//! Lists of players start left of the button, at `p1`, and end at the button. Heads-up, the lists of
//! blinds and antes apply in reverse.

mod check;
mod history;
mod write;

pub use super::money::Money;
pub use check::{Checked, check};
pub use history::History;
pub(super) use write::write;

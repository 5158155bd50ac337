//! Prints results as a table, JSON, CSV, Markdown or LaTeX. Whatever bots and users wrote stays text.

mod analysis;
mod caption;
mod columns;
mod combined;
mod costs;
mod figures;
mod game_name;
mod grid;
mod rounds;
mod standings;
mod styles;
mod text;
mod worst;

pub(crate) use caption::{
    BOUNDED, FORFEITED_ALL, GAUNTLET, ONE_SIDED, PARTIAL, PROVISIONAL, round_notes,
};
pub use caption::{headline, rounds_of};
pub use combined::combined;
pub use costs::{SPENT, cost_cells, costs};
pub(crate) use figures::percent;
pub use figures::{amount, blank_or, decimals, rounded};
pub use game_name::game_caption;
pub(crate) use grid::csv_text;
pub use grid::{Column, Grid, spreadsheet_text};
pub use standings::{crosstable, fuel, standings};
pub use text::{Format, WIDTH, count, grouped, json, paragraph, printable, shell_word};
pub use worst::worst_matches;

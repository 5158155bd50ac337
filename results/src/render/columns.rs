//! Builds a grid a column at a time.

use super::{Column, Grid};

/// A grid with a row for each of some lines.
pub(super) struct Columns<'a, L> {
    pub(super) lines: Vec<&'a L>,
    pub(super) grid: Grid,
}

impl<'a, L> Columns<'a, L> {
    pub(super) fn of(lines: impl IntoIterator<Item = &'a L>) -> Self {
        let lines = Vec::from_iter(lines);
        Self { grid: Grid { columns: Vec::new(), rows: vec![Vec::new(); lines.len()] }, lines }
    }

    pub(super) fn text<T: ToString>(&mut self, heading: &str, cell: impl Fn(&'a L) -> T) {
        self.add(Column::text(heading), cell);
    }

    pub(super) fn figures<T: ToString>(&mut self, heading: &str, cell: impl Fn(&'a L) -> T) {
        self.add(Column::figures(heading), cell);
    }

    pub(super) fn any(&self, holds: impl Fn(&L) -> bool) -> bool {
        self.lines.iter().any(|line| holds(line))
    }

    fn add<T: ToString>(&mut self, column: Column, cell: impl Fn(&'a L) -> T) {
        self.grid.columns.push(column);
        for (row, line) in self.grid.rows.iter_mut().zip(&self.lines) {
            row.push(cell(line).to_string());
        }
    }
}

//! Rows and columns, in every format.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};
use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator};

use super::text::{Format, WIDTH, latex, markdown, printable};

/// A column's heading and kind.
#[derive(Clone, Debug)]
pub enum Column {
    /// Anybody's text. It is escaped, and wrapped if the table is too wide.
    Text(String),
    /// Figures that we wrote.
    Figures(String),
}

impl Column {
    /// A [`Column::Text`].
    pub fn text(heading: impl Into<String>) -> Self {
        Self::Text(heading.into())
    }

    /// A [`Column::Figures`].
    pub fn figures(heading: impl Into<String>) -> Self {
        Self::Figures(heading.into())
    }

    fn heading(&self) -> &str {
        let (Self::Text(heading) | Self::Figures(heading)) = self;
        heading
    }

    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }
}

/// A table.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The columns.
    pub columns: Vec<Column>,
    /// A cell for each column in each.
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// Prints the grid. JSON has its own shapes, so that format gives a table too.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table | Format::Json => {
                let table = self.table(self.fitted()).with(Style::psql()).to_string();
                table.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
            }
            Format::Markdown => {
                format!("{}\n", self.table(self.escaped(markdown)).with(Style::markdown()))
            }
            Format::Latex => self.tabular(),
            Format::Csv => csv_text(self.escaped(spreadsheet_text)),
        }
    }

    /// Takes out columns with these headings, in order, for as long as the table is too wide for a
    /// terminal. Text is counted as if it were wrapped a little already.
    pub(super) fn shed(&mut self, headings: &[&str]) {
        const ROOMY: usize = 20;
        for heading in headings {
            let widths = self.widths(&self.escaped(printable)).into_iter().zip(&self.columns);
            let needed: Vec<_> = widths
                .map(|(width, column)| if column.is_text() { width.min(ROOMY) } else { width })
                .collect();
            let index = self.columns.iter().position(|column| column.heading() == *heading);
            if let Some(index) = index.filter(|_| !fits(&needed)) {
                self.columns.remove(index);
                self.rows.iter_mut().for_each(|row| drop(row.remove(index)));
            }
        }
    }

    fn widths(&self, rows: &[Vec<String>]) -> Vec<usize> {
        let widest = |column: usize| rows.iter().map(|row| display_width(&row[column])).max();
        (0..self.columns.len()).map(|column| widest(column).unwrap_or(0).min(WIDTH)).collect()
    }

    /// The headings and then the rows, with all text passed through `escape`.
    fn escaped(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let headings = self.columns.iter().map(|column| escape(column.heading()));
        let rows = self.rows.iter().map(|row| {
            let cells = self.columns.iter().zip(row);
            cells.map(|(column, cell)| if column.is_text() { escape(cell) } else { cell.clone() })
        });
        [headings.collect()].into_iter().chain(rows.map(Iterator::collect)).collect()
    }

    /// The cells for a terminal. The widest text gives way until the table fits.
    fn fitted(&self) -> Vec<Vec<String>> {
        const NARROWEST: usize = 8;
        const NARROWEST_HEADING: usize = 12;

        let mut rows = self.escaped(printable);
        let mut widths = self.widths(&rows);
        let figures = self.widths(&rows[1..]);
        // Figures are never wrapped, but a long heading above them is.
        let narrowest = |column: usize| match self.columns[column] {
            Column::Text(_) => NARROWEST,
            Column::Figures(_) => figures[column].max(NARROWEST_HEADING),
        };
        while !fits(&widths) {
            let loose = (0..widths.len()).filter(|&column| widths[column] > narrowest(column));
            let Some(column) = loose.max_by_key(|&column| widths[column]) else { break };
            widths[column] -= 1;
        }
        for (index, row) in rows.iter_mut().enumerate() {
            for ((cell, column), &width) in row.iter_mut().zip(&self.columns).zip(&widths) {
                if column.is_text() || index == 0 {
                    *cell = wrap(cell, width);
                }
            }
        }
        rows
    }

    fn tabular(&self) -> String {
        let alignments =
            String::from_iter(self.columns.iter().map(|it| if it.is_text() { 'l' } else { 'r' }));
        let cell = |(column, cell): (&Column, &String)| match cell.strip_prefix('-') {
            Some(size) if !column.is_text() && !size.is_empty() => format!("$-${}", latex(size)),
            _ => latex(cell),
        };
        let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let headings = line(self.columns.iter().map(|it| latex(it.heading())).collect());
        let rows =
            self.rows.iter().map(|row| line(self.columns.iter().zip(row).map(cell).collect()));
        let rows = String::from_iter(rows);
        format!(
            "\\begin{{tabular}}{{{alignments}}}\n\\hline\n{headings}\\hline\n{rows}\\hline\n\\end{{tabular}}\n"
        )
    }

    fn table(&self, rows: Vec<Vec<String>>) -> tabled::Table {
        let mut table = Builder::from(rows).build();
        for (index, _) in self.columns.iter().enumerate().filter(|(_, column)| !column.is_text()) {
            table.modify(Columns::one(index), Alignment::right());
        }
        table
    }
}

fn fits(widths: &[usize]) -> bool {
    const GAP: usize = 3;
    widths.iter().map(|width| width + GAP).sum::<usize>() <= WIDTH + 1
}

/// Breaks lines at spaces, and between the parts of a label such as `edks:memory=7,gamma=0.5`.
fn wrap(text: &str, width: usize) -> String {
    fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
        let (mut words, mut start) = (Vec::new(), 0);
        for (at, next) in line.char_indices() {
            let before = &line[..at];
            if before.ends_with(' ') || before.ends_with([':', ',']) && next.is_alphabetic() {
                words.push(Word::from(&line[start..at]));
                start = at;
            }
        }
        words.push(Word::from(&line[start..]));
        Box::new(words.into_iter())
    }
    textwrap::fill(text, Options::new(width).word_separator(WordSeparator::Custom(words)))
}

/// `rows` of one length as CSV. Their cells are taken as they are.
pub(crate) fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows are alike and memory takes any write");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(text: &str) -> Grid {
        let columns = vec![Column::text("bot"), Column::figures("score")];
        Grid { columns, rows: vec![vec![text.to_owned(), "-1".to_owned()]] }
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(grid("=1+1,\"").render(Format::Csv), "bot,score\n\"'=1+1,\"\"\",-1\n");
        assert!(grid("<b>|*").render(Format::Markdown).contains(r"| &lt;b&gt;\|\* |"));
        let tabular = grid(r"[\input{a_b}&50%").render(Format::Latex);
        let row = r"{[}\textbackslash{}input\{a\_b\}\&50\% & $-$1 \\";
        assert_eq!(tabular.lines().nth(4), Some(row), "{tabular}");
        assert!(grid("\x1b[2J\n").render(Format::Table).contains(r"\u{1b}[2J\n"));
    }

    #[test]
    fn a_label_breaks_between_its_parameters_and_a_number_stays_whole() {
        assert_eq!(wrap("edks:memory=7,gamma=0.5", 12), "edks:\nmemory=7,\ngamma=0.5");
        assert_eq!(wrap("took over 1,000 ms", 12), "took over\n1,000 ms");
    }

    #[test]
    fn long_text_wraps_and_none_is_lost() {
        let table = grid(&"象".repeat(100)).render(Format::Table);
        assert!(table.lines().all(|line| display_width(line) <= WIDTH), "{table}");
        assert_eq!(table.matches('象').count(), 100);
    }
}

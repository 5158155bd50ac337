//! Connect Four, as a game plugin. It uses only what any author can.
//!
//! Each side's discs are the bits of one word, a column after another from the bottom left. An empty
//! bit above each column keeps lines from wrapping, so a line is found with a few shifts.

#![forbid(unsafe_code)]

#[cfg(test)]
mod tests;

use arena_sdk::game::{Facts, Game, Json, Layout, Seats, Setup, json};
use arena_sdk::{Action, Refusal, Rng, Seat};

const WIDEST: u32 = 9;
const SIDES: [&str; 2] = ["x", "o"];

arena_sdk::params! {
    struct Settings {
        /// The width of the board.
        columns: u32 = 7, in 4..=WIDEST;
        /// Its height.
        rows: u32 = 6, in 4..=15;
    }
}

#[derive(Clone, Copy)]
struct ConnectFour {
    /// By seat.
    discs: [u64; 2],
    columns: u32,
    rows: u32,
    played: u32,
    /// Whether the last disc made four.
    is_won: bool,
}

impl ConnectFour {
    fn empty(&Settings { columns, rows }: &Settings) -> Self {
        Self { discs: [0; 2], columns, rows, played: 0, is_won: false }
    }

    fn mover(&self) -> usize {
        self.played as usize % 2
    }

    fn cell(&self, column: u32, row: u32) -> u64 {
        1 << (column * (self.rows + 1) + row)
    }

    /// For each direction, the bits from one cell to the next, and the first disc of each four.
    #[inline]
    fn fours(&self, discs: u64) -> [(u32, u64); 4] {
        [1, self.rows, self.rows + 1, self.rows + 2].map(|step| {
            let pairs = discs & discs >> step;
            (step, pairs & pairs >> (2 * step))
        })
    }

    fn has_four(&self, discs: u64) -> bool {
        self.fours(discs).iter().fold(0, |all, (_, firsts)| all | firsts) != 0
    }

    /// The column and the row from the top of every disc that is in a four.
    fn winning_cells(&self) -> Vec<[u32; 2]> {
        let fours = self.discs.iter().flat_map(|&discs| self.fours(discs));
        let lines = fours.flat_map(|(step, firsts)| (0..4).map(move |nth| firsts << (nth * step)));
        let winning = lines.fold(0, |all, discs| all | discs);
        let cells = (0..self.columns).flat_map(|x| (0..self.rows).map(move |y| [x, y]));
        cells.filter(|&[x, y]| winning & self.cell(x, self.rows - 1 - y) != 0).collect()
    }

    /// From the top, with a letter for each disc and `.` for an empty cell.
    fn board(&self) -> Vec<String> {
        let letter = |cell: u64| {
            (0..2).find(|&seat| self.discs[seat] & cell != 0).map_or(".", |it| SIDES[it])
        };
        let line = |row| (0..self.columns).map(|column| letter(self.cell(column, row))).collect();
        (0..self.rows).rev().map(line).collect()
    }
}

/// An action is the number of a column, from 1.
impl Game for ConnectFour {
    const NAME: &str = "connect-four";
    const ABOUT: &str = "\
        Connect Four: drop discs in turn, and be the first with four in a line.\n\
        An action is the number of a column, from 1 on the left. Your disc falls to the lowest empty cell there. \
        The side x begins, and a dot is an empty cell. You win with four of your own discs next to each other in a \
        row, a column or a diagonal. If the board fills up first, the game is drawn.";
    type Settings = Settings;

    fn facts(&Settings { columns, rows }: &Settings) -> Result<Facts, Refusal> {
        if columns * (rows + 1) > u64::BITS {
            let most = u64::BITS / columns - 1;
            return Err(Refusal::of("rows", format!("{columns} columns can have at most {most}")));
        }
        let facts = Facts::new(2..=2, -1.0..=1.0).zero_sum().perfect_information();
        Ok(facts.sides(&SIDES).elo().most_steps(columns * rows))
    }

    fn new(setup: &Setup<Self>, _: &mut Rng) -> Self {
        Self::empty(setup.settings)
    }

    #[inline]
    fn to_act(&self) -> Seats {
        let is_over = self.is_won || self.played == self.columns * self.rows;
        if is_over { Seats::NONE } else { Seat::new(self.mover()).into() }
    }

    #[inline]
    fn legal(&self, _: Seat, actions: &mut Vec<Action>) {
        let taken = self.discs[0] | self.discs[1];
        // Every column is written and only an open one kept, since a branch here is hard to predict.
        let (mut open, mut count, mut top) =
            ([Action(0); WIDEST as usize], 0, self.cell(0, self.rows - 1));
        for column in 1..=self.columns {
            open[count] = Action(column.into());
            count += usize::from(taken & top == 0);
            top <<= self.rows + 1;
        }
        actions.extend(open);
        actions.truncate(count);
    }

    #[inline]
    fn play(&mut self, actions: &[Action], _: &mut Rng) {
        let (mover, taken) = (self.mover(), self.discs[0] | self.discs[1]);
        // Adding the column's lowest bit carries up to its first empty cell.
        self.discs[mover] |= (taken + self.cell(actions[mover].0 as u32 - 1, 0)) & !taken;
        self.is_won = self.has_four(self.discs[mover]);
        self.played += 1;
    }

    fn view(&self, seat: Seat) -> Json {
        json!({ "side": SIDES[seat.index()], "board": self.board() })
    }

    fn result(&self, seat: Seat) -> f64 {
        match (self.is_won, seat.index() == self.mover()) {
            (false, _) => 0.0,
            (true, true) => -1.0,
            (true, false) => 1.0,
        }
    }

    fn layout(setup: &Setup<Self>) -> Option<Layout> {
        let Settings { columns, rows } = *setup.settings;
        Some(Layout::new(&[2, rows as usize, columns as usize], 1..=columns).within(0.0..=1.0))
    }

    /// The seat's own discs and then the other's, each by rows from the top.
    fn tensor(&self, seat: Seat, values: &mut [f32]) {
        let (columns, rows) = (self.columns, self.rows);
        for (plane, side) in (0..).zip([seat.index(), 1 - seat.index()]) {
            for column in 0..columns {
                let mut discs = self.discs[side] >> (column * (rows + 1)) & ((1 << rows) - 1);
                while discs != 0 {
                    let row = rows - 1 - discs.trailing_zeros();
                    values[((plane * rows + row) * columns + column) as usize] = 1.0;
                    discs &= discs - 1;
                }
            }
        }
    }

    fn action_index(&self, _: Seat, Action(column): Action) -> usize {
        column as usize - 1
    }

    fn draw(&self, _: Option<Seat>) -> Option<String> {
        let numbers = (1..=self.columns).map(|column| column.to_string()).collect();
        let spaced = |line: String| String::from_iter(line.chars().flat_map(|cell| [' ', cell]));
        Some(Vec::from_iter(self.board().into_iter().chain([numbers]).map(spaced)).join("\n"))
    }

    fn scene(&self, _: Option<Seat>) -> Option<Json> {
        let columns = Vec::from_iter((1..=self.columns).map(|column| column.to_string()));
        let grid = json!({
            "shape": "grid", "rows": self.board(), "pieces": { SIDES[0]: 0, SIDES[1]: 1 },
            "column_names": columns,
        });
        let marks =
            self.winning_cells().into_iter().map(|at| json!({ "shape": "highlight", "at": at }));
        Some(json!({ "shapes": Vec::from_iter([grid].into_iter().chain(marks)) }))
    }
}

arena_sdk::export_game!(ConnectFour);

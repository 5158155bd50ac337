//! Positions and moves as text, and the drawn board.

use std::fmt::{self, Write};
use std::str::FromStr;

use arena_core::params::Refusal;
use arena_core::text;

use super::{Move, Point, Points, Position, Side};

/// Gives both forms of a type the text that its `Display` writes.
macro_rules! debug_as_display {
    ($($type:ty),*) => {$(
        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_display!(Move, Point, Position);

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Jaguar => "jaguar",
            Self::Dogs => "dogs",
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points: Vec<_> = self.path().map(|point| point.to_string()).collect();
        f.pad(&points.join(if self.captures().is_empty() { "-" } else { "x" }))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Points::ALL.iter().try_for_each(|point| f.write_char(self.letter(point)))?;
        f.write_str(if self.turn() == Side::Jaguar { " j" } else { " d" })
    }
}

/// Letter case, white space, and `/` between the ranks make no difference.
impl FromStr for Position {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        read_position(typed).map_err(|reason| {
            let (typed, start) = (text::excerpt(typed.trim()), Self::START);
            Refusal::new(format!("`{typed}` is not a position: {reason} (the start is `{start}`)"))
        })
    }
}

fn read_position(typed: &str) -> Result<Position, String> {
    let mut words: Vec<_> = typed.split_whitespace().collect();
    // A lone last letter is the side to move, even if the board before it is a point short.
    let apart = words.pop_if(|last| last.chars().count() == 1).and_then(|last| last.chars().next());
    let mut board: Vec<_> = words.concat().chars().filter(|&letter| letter != '/').collect();
    let turn = apart.or_else(|| (board.len() == Point::COUNT + 1).then(|| board.pop())?);
    if board.len() != Point::COUNT {
        return Err(format!("the board has {} points, not {}", Point::COUNT, board.len()));
    }
    let (mut dogs, mut jaguars) = (Points::NONE, Vec::new());
    for (point, letter) in Points::ALL.iter().zip(board) {
        match letter {
            'd' | 'D' => dogs = dogs | point.into(),
            'j' | 'J' => jaguars.push(point),
            '.' => {}
            _ => return Err(format!("{point} holds `{letter}`, not `d`, `j` or `.`")),
        }
    }
    let turn = match turn {
        Some('j' | 'J') => Side::Jaguar,
        Some('d' | 'D') => Side::Dogs,
        Some(other) => return Err(format!("the side to move is `j` or `d`, not `{other}`")),
        None => return Err("the side to move, `j` or `d`, must follow the board".to_owned()),
    };
    let [jaguar] = jaguars[..] else {
        return Err(format!("there must be one jaguar, not {}", jaguars.len()));
    };
    Position::new(dogs, jaguar, turn).ok_or_else(|| {
        let (fewest, most) = (Position::DOGS - Position::CAPTURES_TO_WIN, Position::DOGS);
        format!("there must be {fewest} to {most} dogs, not {}", dogs.len())
    })
}

impl Position {
    /// Reads a legal move, such as `c3-c4` or `c3xc5xe3`. Letter case and the marks between the
    /// points make no difference, and a beginning that fits only one move is enough.
    ///
    /// # Errors
    /// If it is not a legal move. The reason lists those that are.
    pub fn parse_move(self, typed: &str) -> Result<Move, Refusal> {
        let bare = |text: &str| text.trim().to_lowercase().replace(['-', 'x', ' '], "");
        let wanted = bare(typed);
        let begun: Vec<_> =
            self.moves().filter(|each| bare(&each.to_string()).starts_with(&wanted)).collect();
        match begun[..] {
            // A chain comes before its continuations.
            [first, ..] if bare(&first.to_string()) == wanted => Ok(first),
            [only] if !wanted.is_empty() => Ok(only),
            _ => Err(Refusal::new(self.refuse(&format!("`{}`", text::excerpt(typed.trim()))))),
        }
    }

    /// Says that `what` is not legal here, and what is.
    pub(super) fn refuse(self, what: &str) -> String {
        let legal: Vec<_> = self.moves().map(|each| each.to_string()).collect();
        if legal.is_empty() {
            return format!("{what} is not legal in `{self}`, where the game is over");
        }
        format!("{what} is not legal in `{self}`; the legal moves are {}", text::join(&legal))
    }

    /// The board, drawn in 14 lines of text with the dogs' home at the top.
    pub fn diagram(self) -> String {
        let place = |point: Point| (2 * point.rank(), 4 * point.file());
        let mut canvas = [[' '; 17]; 13];
        for point in Points::ALL.iter() {
            let (row, column) = place(point);
            // A capital stands out among the dogs.
            canvas[row][column] = if point == self.jaguar() { 'J' } else { self.letter(point) };
            for later in point.neighbours().iter().filter(|&other| other > point) {
                match place(later) {
                    (same, right) if same == row => canvas[row][column + 1..right].fill('-'),
                    (_, left) if left < column => canvas[row + 1][column - 2] = '/',
                    (_, right) if right > column => canvas[row + 1][column + 2] = '\\',
                    _ => canvas[row + 1][column] = '|',
                }
            }
        }
        let rows = canvas.iter().enumerate().map(|(row, marks)| {
            let rank = if row % 2 == 0 { (row / 2 + 1).to_string() } else { String::new() };
            format!("\n{rank:4}{}", String::from_iter(marks).trim_end())
        });
        format!("    a   b   c   d   e{}", String::from_iter(rows))
    }

    fn letter(self, point: Point) -> char {
        if point == self.jaguar() {
            'j'
        } else if self.dogs().contains(point) {
            'd'
        } else {
            '.'
        }
    }
}

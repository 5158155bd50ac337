//! The board's 31 points, sets of them as bitboards, and the tables that its lines imply.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

const NAMES: [&str; Point::COUNT] = [
    "a1", "b1", "c1", "d1", "e1", "a2", "b2", "c2", "d2", "e2", "a3", "b3", "c3", "d3", "e3", "a4",
    "b4", "c4", "d4", "e4", "a5", "b5", "c5", "d5", "e5", "b6", "c6", "d6", "a7", "c7", "e7",
];

/// The straight lines. Two points in a row are a step, and three are a jump.
const LINES: [&str; 18] = [
    "a1 b1 c1 d1 e1",
    "a2 b2 c2 d2 e2",
    "a3 b3 c3 d3 e3",
    "a4 b4 c4 d4 e4",
    "a5 b5 c5 d5 e5",
    "b6 c6 d6",
    "a7 c7 e7",
    "a1 a2 a3 a4 a5",
    "b1 b2 b3 b4 b5",
    "c1 c2 c3 c4 c5 c6 c7",
    "d1 d2 d3 d4 d5",
    "e1 e2 e3 e4 e5",
    "a1 b2 c3 d4 e5",
    "e1 d2 c3 b4 a5",
    "c1 b2 a3",
    "c1 d2 e3",
    "a3 b4 c5 d6 e7",
    "e3 d4 c5 b6 a7",
];

/// Tables have a spare row, so that five bits index them without a bounds check.
const ROWS: usize = 32;
const DIRECTIONS: usize = 8;

struct Tables {
    neighbours: [u32; ROWS],
    /// The neighbours of each value of each byte of a set.
    byte_neighbours: [[u32; 256]; 4],
    /// The point that a jump between two points passes over.
    between: [[u32; ROWS]; ROWS],
    /// For each jump from a point, what it passes over and where it lands. The rest is zero.
    over: [[u32; DIRECTIONS]; ROWS],
    landing: [[u32; DIRECTIONS]; ROWS],
}

static TABLES: Tables = Tables::new();

impl Tables {
    const fn new() -> Self {
        let mut tables = Self {
            neighbours: [0; ROWS],
            byte_neighbours: [[0; 256]; 4],
            between: [[0; ROWS]; ROWS],
            over: [[0; DIRECTIONS]; ROWS],
            landing: [[0; DIRECTIONS]; ROWS],
        };
        let mut line = 0;
        while line < LINES.len() {
            tables.add_line(LINES[line].as_bytes());
            line += 1;
        }
        let mut entry = 0;
        while entry < 4 * 256 {
            let (byte, value) = (entry / 256, entry % 256_usize);
            if value > 0 {
                let lowest = tables.neighbours[8 * byte + value.trailing_zeros() as usize];
                let row = &mut tables.byte_neighbours[byte];
                row[value] = row[value & (value - 1)] | lowest;
            }
            entry += 1;
        }
        tables
    }

    const fn add_line(&mut self, line: &[u8]) {
        const fn nth(line: &[u8], n: usize) -> usize {
            Point::named(line[3 * n], line[3 * n + 1]).expect("lines hold points").index()
        }
        let mut n = 1;
        while 3 * n < line.len() {
            let (previous, point) = (nth(line, n - 1), nth(line, n));
            self.neighbours[previous] |= 1 << point;
            self.neighbours[point] |= 1 << previous;
            if n >= 2 {
                self.add_jump(nth(line, n - 2), previous, point);
                self.add_jump(point, previous, nth(line, n - 2));
            }
            n += 1;
        }
    }

    const fn add_jump(&mut self, from: usize, over: usize, to: usize) {
        let mut free = 0;
        while self.over[from][free] != 0 {
            free += 1;
        }
        self.over[from][free] = 1 << over;
        self.landing[from][free] = 1 << to;
        self.between[from][to] = 1 << over;
    }
}

/// A point of the board. They count from 0 in reading order: a1 to e1, and so on down to e5, then
/// the den's b6, c6, d6, a7, c7 and e7.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(super) u8);

impl Point {
    /// How many points the board has.
    pub const COUNT: usize = 31;

    /// The point at `index`, if there is one.
    #[inline]
    pub const fn new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    const fn named(file: u8, rank: u8) -> Option<Self> {
        let mut index = 0;
        while index < Self::COUNT {
            let name = NAMES[index].as_bytes();
            if name[0] == file && name[1] == rank {
                break;
            }
            index += 1;
        }
        Self::new(index)
    }

    /// The point's position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % ROWS
    }

    /// The column, from 0 for a to 4 for e.
    pub const fn file(self) -> usize {
        (NAMES[self.index()].as_bytes()[0] - b'a') as usize
    }

    /// The row, from 0 at the dogs' home to 6 at the end of the den.
    pub const fn rank(self) -> usize {
        (NAMES[self.index()].as_bytes()[1] - b'1') as usize
    }

    /// The points one step away.
    #[inline]
    pub fn neighbours(self) -> Points {
        Points(TABLES.neighbours[self.index()])
    }

    /// Where a jaguar on this point could land with one jump, if the dogs stood on `dogs`.
    #[inline]
    pub fn landings(self, dogs: Points) -> Points {
        // Always eight directions and no branch, which compiles to vector instructions.
        let jumps = TABLES.over[self.index()].iter().zip(&TABLES.landing[self.index()]);
        Points(
            jumps.fold(0, |open, (&over, &landing)| {
                open | if dogs.0 & over == 0 { 0 } else { landing }
            }),
        ) & !dogs
    }

    /// The point that a jump from here to `landing` passes over. Empty if there is no such jump.
    #[inline]
    pub fn between(self, landing: Self) -> Points {
        Points(TABLES.between[self.index()][landing.index()])
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES.get(self.index()).unwrap_or(&"??"))
    }
}

/// A set of points, as a bitboard. `&`, `|` and `!` are intersection, union and complement.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Points(u32);

impl Points {
    /// No point.
    pub const NONE: Self = Self(0);

    /// The whole board.
    pub const ALL: Self = Self((1 << Point::COUNT) - 1);

    /// The points whose [`Point::index`] is that of a set bit. The top bit is ignored.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The inverse of [`Points::from_bits`].
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// How many points there are.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `point` is one of them.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        self.0 >> point.index() & 1 != 0
    }

    /// Every point that is one step from one of these.
    #[inline]
    pub fn neighbours(self) -> Self {
        let bytes = self.0.to_le_bytes().into_iter().zip(&TABLES.byte_neighbours);
        Self(bytes.fold(0, |all, (byte, table)| all | table[usize::from(byte)]))
    }

    /// The points, in order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Point> + Clone {
        std::iter::from_fn(move || self.pop())
    }

    /// Removes the first point.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Point> {
        let first = (self.0 != 0).then(|| Point(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl From<Point> for Points {
    #[inline]
    fn from(point: Point) -> Self {
        Self(1 << point.index())
    }
}

impl BitAnd for Points {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Points {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Points {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_bits(!self.0)
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

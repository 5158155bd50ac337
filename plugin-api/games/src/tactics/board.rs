//! The grid: distance, walking distance and sight.

use std::collections::VecDeque;
use std::sync::OnceLock;

use serde::Serialize;

/// A square of the board. `x` grows to the right and `y` downwards, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Cell {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Cell {
    /// `|dx| + |dy|`, which is what ranges and areas are measured in.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }

    #[inline]
    pub(super) fn offset_to(self, other: Self) -> [i32; 2] {
        [i32::from(other.x) - i32::from(self.x), i32::from(other.y) - i32::from(self.y)]
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    /// It can be stood on and aimed at.
    Floor,
    /// It blocks movement and sight.
    Wall,
    /// It blocks movement only.
    Hole,
}

impl Terrain {
    pub(super) const ALL: [Self; 3] = [Self::Floor, Self::Wall, Self::Hole];

    pub(super) fn symbol(self) -> char {
        ['.', '#', 'o'][self as usize]
    }
}

/// A map whose floor is all connected.
#[derive(Clone, Debug)]
pub struct Board {
    width: usize,
    /// Row by row.
    pub(super) terrain: Vec<Terrain>,
    /// For each cell, worked out when it is first needed.
    outlooks: Vec<OnceLock<Outlook>>,
}

/// Every cell, as seen from one.
#[derive(Clone, Debug)]
struct Outlook {
    steps: Vec<u16>,
    is_visible: Vec<bool>,
}

const UNREACHED: u16 = u16::MAX;

impl Board {
    pub(super) const LONGEST_SIDE: usize = 32;

    pub(super) fn new(width: usize, terrain: Vec<Terrain>) -> Result<Self, String> {
        let sides = [width, terrain.len().checked_div(width).unwrap_or(0)];
        if sides.iter().any(|side| !(2..=Self::LONGEST_SIDE).contains(side))
            || sides[0] * sides[1] != terrain.len()
        {
            return Err(format!("each side must have from 2 to {} cells", Self::LONGEST_SIDE));
        }
        let board = Self { width, outlooks: vec![OnceLock::new(); terrain.len()], terrain };
        let centre = board.centre();
        if !board.is_floor(centre) {
            return Err(format!("the centre, {centre}, must be floor"));
        }
        let cut_off = board.floor().find(|&cell| board.walk(centre, cell) == u32::from(UNREACHED));
        cut_off.map_or(Ok(board), |cell| Err(format!("no walk leads from {cell} to the centre")))
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.terrain.len() / self.width
    }

    /// What the storm closes on, and the raider makes for.
    #[inline]
    pub fn centre(&self) -> Cell {
        Cell { x: (self.width / 2) as u8, y: (self.height() / 2) as u8 }
    }

    /// `None` off the board.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.terrain.get(self.index(cell)).copied().filter(|_| usize::from(cell.x) < self.width)
    }

    /// The floor cells, row by row.
    pub fn floor(&self) -> impl Iterator<Item = Cell> + Clone {
        self.cells().filter(|&cell| self.is_floor(cell))
    }

    /// The fewest steps between two floor cells, with nobody in the way.
    #[inline]
    pub fn walk(&self, from: Cell, to: Cell) -> u32 {
        self.outlook(from).steps[self.index(to)].into()
    }

    /// Whether no wall stands between two cells. Fighters block nothing.
    #[inline]
    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        self.outlook(from).is_visible[self.index(to)]
    }

    #[inline]
    pub(super) fn is_floor(&self, cell: Cell) -> bool {
        self.terrain(cell) == Some(Terrain::Floor)
    }

    /// The floor cell that lies `[dx, dy]` from `cell`, if there is one.
    #[inline]
    pub(super) fn beside(&self, cell: Cell, [dx, dy]: [i8; 2]) -> Option<Cell> {
        let next = Cell { x: cell.x.checked_add_signed(dx)?, y: cell.y.checked_add_signed(dy)? };
        self.is_floor(next).then_some(next)
    }

    #[inline]
    pub(super) fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.width + usize::from(cell.x)
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let width = self.width;
        (0..self.terrain.len()).map(move |at| Cell { x: (at % width) as u8, y: (at / width) as u8 })
    }

    #[inline]
    fn outlook(&self, from: Cell) -> &Outlook {
        self.outlooks[self.index(from)].get_or_init(|| {
            let walls: Vec<_> =
                self.cells().filter(|&cell| self.terrain(cell) == Some(Terrain::Wall)).collect();
            let is_visible = |to| !walls.iter().any(|&wall| blocks(wall, from, to));
            Outlook { steps: self.flood(from), is_visible: self.cells().map(is_visible).collect() }
        })
    }

    fn flood(&self, from: Cell) -> Vec<u16> {
        let mut steps = vec![UNREACHED; self.terrain.len()];
        steps[self.index(from)] = 0;
        let mut frontier = VecDeque::from([from]);
        while let Some(cell) = frontier.pop_front() {
            for next in [[1, 0], [-1, 0], [0, 1], [0, -1]]
                .into_iter()
                .filter_map(|way| self.beside(cell, way))
            {
                if steps[self.index(next)] == UNREACHED {
                    steps[self.index(next)] = steps[self.index(cell)] + 1;
                    frontier.push_back(next);
                }
            }
        }
        steps
    }
}

/// Whether the line between the middles of two cells passes through the inside of `wall`.
fn blocks(wall: Cell, from: Cell, to: Cell) -> bool {
    let ([dx, dy], [wx, wy]) = (from.offset_to(to), from.offset_to(wall));
    let is_between = from.distance(wall) + wall.distance(to) == from.distance(to);
    is_between && 2 * (dx * wy - dy * wx).abs() < dx.abs() + dy.abs()
}

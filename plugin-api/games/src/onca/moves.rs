//! Moves, and the iterators that generate them. None allocates or has a limit on their number.

use arena_core::{Action, Word};

use super::{Point, Points, Position};

/// A step, or a chain of jumps. Chains that differ in their path are different moves.
///
/// As an [`Action`] it has a byte for each point of its path, the start in the lowest. The byte is
/// the point's index plus one, and the unused bytes are zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub(super) Word);

impl Move {
    /// The beginning of a path.
    #[inline]
    fn at(start: Point) -> Self {
        Self(Word::from(start.0) + 1)
    }

    /// The path with `point` in the place `place`, which must be the first unused one.
    #[inline]
    fn then(self, place: usize, point: Point) -> Self {
        Self(self.0 | Self::at(point).0 << (8 * place))
    }

    #[inline]
    fn point(self, place: u32) -> Point {
        Point(((self.0 >> (8 * place)) as u8).wrapping_sub(1))
    }

    /// Where the piece stands.
    #[inline]
    pub fn start(self) -> Point {
        self.point(0)
    }

    /// Where the piece ends. A chain can end on its start.
    #[inline]
    pub fn end(self) -> Point {
        self.point((self.0 | 1).ilog2() / 8)
    }

    /// The start, then each point on which the piece lands.
    #[inline]
    pub fn path(self) -> impl Iterator<Item = Point> + Clone {
        (0..=(self.0 | 1).ilog2() / 8).map(move |place| self.point(place))
    }

    /// The dogs that the move jumps over.
    #[inline]
    pub fn captures(self) -> Points {
        let (mut rest, mut captures) = (self, Points::NONE);
        while rest.0 > 0xFF {
            captures = captures | rest.point(0).between(rest.point(1));
            rest.0 >>= 8;
        }
        captures
    }
}

impl From<Move> for Action {
    #[inline]
    fn from(chosen: Move) -> Self {
        Self(chosen.0)
    }
}

/// Every step of some pieces onto `empty`.
#[derive(Clone)]
pub(super) struct Steps {
    empty: Points,
    waiting: Points,
    start: Point,
    ends: Points,
}

impl Steps {
    #[inline]
    pub(super) fn new(pieces: Points, empty: Points) -> Self {
        Self { empty, waiting: pieces, start: Point(0), ends: Points::NONE }
    }
}

impl Iterator for Steps {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        loop {
            if let Some(end) = self.ends.pop() {
                return Some(Move::at(self.start).then(1, end));
            }
            self.start = self.waiting.pop()?;
            self.ends = self.start.neighbours() & self.empty;
        }
    }
}

/// Every chain of jumps, depth first, each before its continuations.
#[derive(Clone)]
pub(super) struct Jumps {
    /// The chain that is being continued, its number of jumps, and the dogs that it leaves.
    chain: Move,
    length: usize,
    dogs: Points,
    longest: usize,
    /// The landings not yet tried after each number of jumps.
    untried: [Points; Position::CAPTURES_TO_WIN + 1],
}

impl Jumps {
    /// The chains of at most `longest` jumps.
    #[inline]
    pub(super) fn new(jaguar: Point, dogs: Points, longest: usize) -> Self {
        let mut untried = [Points::NONE; _];
        if longest > 0 {
            untried[0] = jaguar.landings(dogs);
        }
        Self { chain: Move::at(jaguar), length: 0, dogs, longest, untried }
    }
}

impl Iterator for Jumps {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        loop {
            let end = self.chain.point(self.length as u32);
            if let Some(landing) = self.untried[self.length].pop() {
                self.length += 1;
                self.chain = self.chain.then(self.length, landing);
                self.dogs = self.dogs & !end.between(landing);
                if self.length < self.longest {
                    self.untried[self.length] = landing.landings(self.dogs);
                }
                return Some(self.chain);
            }
            let shorter = self.length.checked_sub(1)?;
            self.dogs = self.dogs | self.chain.point(shorter as u32).between(end);
            self.chain.0 &= !(0xFF << (8 * self.length));
            self.length = shorter;
        }
    }
}

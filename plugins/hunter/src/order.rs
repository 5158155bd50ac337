//! Move ordering: the sooner the best move is tried, the less is searched.

use std::ops::Range;

use arena_sdk::onca::{Move, Point, Position, Side};

/// Above this, the credit of all steps is halved.
const MOST_CREDIT: i32 = 1 << 20;

/// The moves of every position on the present line, and what is known of good moves.
pub(crate) struct Orderer {
    /// Each move with its priority.
    stack: Vec<(i32, Move)>,
    /// The credit of each step for its cut-offs, by the jaguar's point, the start and the end.
    credit: Vec<i32>,
}

impl Orderer {
    pub(crate) fn new() -> Self {
        Self { stack: Vec::new(), credit: vec![0; Point::COUNT.pow(3)] }
    }

    /// Lets what earlier searches learned count for less.
    pub(crate) fn age(&mut self) {
        self.credit.iter_mut().for_each(|credit| *credit /= 2);
    }

    /// Lists the moves of `position`, and returns their places. The order will be: `hint`, captures
    /// by their size, steps by their credit, and last the steps that leave a dog to be captured.
    pub(crate) fn open(&mut self, position: Position, hint: Option<Move>) -> Range<usize> {
        let first = self.stack.len();
        position.moves().for_each(|each| {
            let priority = match position.turn() {
                _ if Some(each) == hint => i32::MAX,
                Side::Jaguar if !each.captures().is_empty() => {
                    2 * MOST_CREDIT + each.captures().len() as i32
                }
                Side::Dogs if is_threatened(position.after(each)) => -1,
                _ => self.credit[index(position, each)],
            };
            self.stack.push((priority, each));
        });
        first..self.stack.len()
    }

    /// The next move of the latest list, to be asked for each of its places in turn.
    pub(crate) fn pick(&mut self, place: usize) -> Move {
        let rest = &mut self.stack[place..];
        let top = (1..rest.len())
            .fold(0, |top, next| if rest[next].0 > rest[top].0 { next } else { top });
        rest.swap(0, top);
        rest[0].1
    }

    /// Drops the latest list.
    pub(crate) fn close(&mut self, places: Range<usize>) {
        self.stack.truncate(places.start);
    }

    /// Notes that `refutation` caused a cut-off in a search of `depth` plies.
    pub(crate) fn reward(&mut self, position: Position, refutation: Move, depth: i16) {
        let credit = &mut self.credit[index(position, refutation)];
        *credit += i32::from(depth).pow(2);
        if *credit > MOST_CREDIT {
            self.age();
        }
    }
}

fn index(position: Position, step: Move) -> usize {
    let points = [position.jaguar(), step.start(), step.end()];
    points.iter().fold(0, |index, point| index * Point::COUNT + point.index())
}

/// Whether the jaguar could capture if it were its turn.
pub(crate) fn is_threatened(position: Position) -> bool {
    !position.jaguar().landings(position.dogs()).is_empty()
}

//! Principal variation search, deepened until its nodes are spent.

use std::ops::Range;

use arena_sdk::onca::{Move, Onca, Position, Side, View};

use crate::evaluate::{Evaluator, WIN};
use crate::line::Line;
use crate::order::{Orderer, is_threatened};
use crate::params::Params;
use crate::transpositions::{Bound, Entry, TranspositionTable};

const DEEPEST: i16 = 100;

/// Values beyond this are forced wins.
const DECISIVE: i32 = WIN - 1000;

/// The values between which a search must be exact.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    /// The same window, as the opponent sees it.
    fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The window that asks only whether `alpha` is beaten.
    fn narrowed(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// A move at the root, and what is added to its searched value unless that is a win or a loss.
pub(crate) struct Choice {
    pub(crate) candidate: Move,
    pub(crate) bonus: i32,
}

/// One side's search for one match. Values are for the side to move, and are `None` once the nodes
/// are spent.
pub(crate) struct Search {
    side: Side,
    params: Params,
    ply_limit: u32,
    /// How often a position can occur without ending the match.
    most_occurrences: usize,
    evaluator: Evaluator,
    table: TranspositionTable,
    orderer: Orderer,
    line: Line,
    nodes_left: u32,
    /// What a draw is worth to this side.
    draw: i32,
    /// The ply of the root, and the plies from there to the present node.
    ply: u32,
    height: i32,
}

impl Search {
    pub(crate) fn new(params: &Params, rules: &Onca, side: Side) -> Self {
        Self {
            side,
            params: params.clone(),
            ply_limit: rules.ply_limit(),
            most_occurrences: rules.drawing_occurrence().map_or(usize::MAX, |n| n as usize - 1),
            evaluator: Evaluator::new(params),
            table: TranspositionTable::new(params.nodes),
            orderer: Orderer::new(),
            line: Line::new(),
            nodes_left: 0,
            draw: 0,
            ply: 0,
            height: 0,
        }
    }

    /// Readies the search for a move.
    pub(crate) fn prepare(&mut self, view: &View) {
        self.nodes_left = self.params.nodes;
        self.ply = view.ply();
        self.line.reset(view.history());
        self.orderer.age();
        // Captures alone win nothing, so they make a draw neither better nor worse.
        let captures = self.params.capture * view.position().captured() as i32;
        if self.side == Side::Jaguar {
            self.draw = captures - self.params.contempt;
            self.evaluator.pace(view.position(), (self.ply_limit - self.ply) as i32);
        } else {
            self.draw = -captures - self.params.contempt;
        }
    }

    pub(crate) fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    pub(crate) fn prefers_a_draw_to(&self, root: Position) -> bool {
        self.evaluator.value(root) < self.draw
    }

    /// Searches ever deeper, and leaves the best choice first.
    pub(crate) fn deepen(&mut self, root: Position, choices: &mut [Choice]) {
        for depth in 1..=DEEPEST {
            match self.search_root(root, choices, depth) {
                // A win or loss within the depth is the last word.
                Some(value) if WIN - value.abs() > depth.into() => {}
                _ => break,
            }
        }
    }

    /// Brings each better choice to the front as it is found, so that a search cut short counts.
    fn search_root(&mut self, root: Position, choices: &mut [Choice], depth: i16) -> Option<i32> {
        let plus = |value: i32, bonus| if value.abs() > DECISIVE { value } else { value + bonus };
        let mut best = -WIN;
        for index in 0..choices.len() {
            let Choice { candidate, bonus } = choices[index];
            let window = Window { alpha: plus(best, -bonus), beta: WIN };
            let reduction = (index > 0).then_some(0);
            let value = self.try_move(root.after(candidate), depth - 1, reduction, window)?;
            if value > window.alpha {
                best = plus(value, bonus);
                choices[..=index].rotate_right(1);
            }
        }
        Some(best)
    }

    /// The mover's value of moving to `next`. With a `reduction`, the move is expected to fail, and
    /// gets a full search only if a narrow one, that much shallower, says otherwise.
    fn try_move(
        &mut self,
        next: Position,
        depth: i16,
        reduction: Option<i16>,
        window: Window,
    ) -> Option<i32> {
        if let Some(reduction) = reduction {
            let value = self.reply(next, depth - reduction, window.narrowed())?;
            if value <= window.alpha || (reduction == 0 && value >= window.beta) {
                return Some(value);
            }
        }
        self.reply(next, depth, window)
    }

    /// Searches a ply further down. The window and the value are those of the side that moved.
    fn reply(&mut self, next: Position, depth: i16, window: Window) -> Option<i32> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        self.height += 1;
        let value = self.search(next, depth, window.flipped());
        self.height -= 1;
        value.map(|value| -value)
    }

    fn search(&mut self, position: Position, depth: i16, window: Window) -> Option<i32> {
        if position.winner().is_some() {
            // Both sides win with a move of their own.
            return Some(self.height - WIN);
        }
        let is_last = self.ply + self.height as u32 >= self.ply_limit;
        if is_last || self.line.holds(position, self.most_occurrences) {
            return Some(if position.turn() == self.side { self.draw } else { -self.draw });
        }
        if depth <= 0 {
            return self.settle(position, window);
        }
        let known = self.table.get(position);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth && entry.ply == self.ply) {
            let value = shift_win(entry.value, -self.height);
            match entry.bound {
                Bound::AtLeast if value < window.beta => {}
                Bound::AtMost if value > window.alpha => {}
                _ => return Some(value),
            }
        }
        self.line.push(position);
        let places = self.orderer.open(position, known.map(|entry| entry.best));
        let found = self.search_moves(position, places.clone(), depth, window);
        self.orderer.close(places);
        self.line.pop();
        let (value, best) = found?;
        let bound = match value {
            _ if value >= window.beta => Bound::AtLeast,
            _ if value <= window.alpha => Bound::AtMost,
            _ => Bound::Exact,
        };
        let (stored, ply) = (shift_win(value, self.height), self.ply);
        self.table.put(Entry { position, best, value: stored, depth, bound, ply });
        Some(value)
    }

    fn search_moves(
        &mut self,
        position: Position,
        places: Range<usize>,
        depth: i16,
        mut window: Window,
    ) -> Option<(i32, Move)> {
        let mut best = None;
        for (tried, place) in places.enumerate() {
            let each = self.orderer.pick(place);
            let next = position.after(each);
            let reduction = match position.turn() {
                _ if tried == 0 => None,
                Side::Jaguar => Some(0),
                Side::Dogs => {
                    // Never while they stand to lose, so that a forced win is really forced.
                    let may_skip = best.is_some_and(|(top, _)| top > -DECISIVE);
                    if may_skip && depth <= 2 && tried >= 3 && is_idle(each, next) {
                        continue;
                    }
                    Some(dog_reduction(next, depth, tried))
                }
            };
            let value = self.try_move(next, depth - 1, reduction, window)?;
            if best.is_none_or(|(top, _)| value > top) {
                best = Some((value, each));
                window.alpha = window.alpha.max(value);
            }
            if value >= window.beta {
                self.orderer.reward(position, each, depth);
                break;
            }
        }
        best
    }

    /// Past the depth, follows captures and the dogs' answers to the threat of one until the
    /// position is quiet. It ends, because every second ply captures.
    fn settle(&mut self, position: Position, window: Window) -> Option<i32> {
        if !is_threatened(position) {
            return Some(self.evaluator.value(position));
        }
        if position.turn() == Side::Jaguar {
            let most = longest_chain(position);
            let longest = position.jumps().filter(|chain| chain.captures().len() == most);
            return self.improve(position, longest, self.evaluator.value(position), window);
        }
        let mut saving = position.steps().filter(|&step| !is_threatened(position.after(step)));
        match saving.next() {
            Some(first) => self.improve(position, [first].into_iter().chain(saving), -WIN, window),
            // Following every step that fails would spend all the nodes on one lost dog.
            None => {
                let cheapest =
                    position.steps().min_by_key(|&step| longest_chain(position.after(step)));
                self.improve(position, cheapest.into_iter(), -WIN, window)
            }
        }
    }

    /// The best of `value` and the settled values of `moves`.
    fn improve(
        &mut self,
        position: Position,
        moves: impl Iterator<Item = Move>,
        mut value: i32,
        window: Window,
    ) -> Option<i32> {
        for each in moves {
            if value >= window.beta {
                break;
            }
            let window = Window { alpha: window.alpha.max(value), ..window };
            value = value.max(self.reply(position.after(each), 0, window)?);
        }
        Some(value)
    }
}

/// Whether a dog's `step` to `next` gives a dog away, or ends too far from the jaguar to matter soon.
fn is_idle(step: Move, next: Position) -> bool {
    let beside = next.jaguar().neighbours();
    is_threatened(next) || !(beside | beside.neighbours()).contains(step.end())
}

/// How much less deeply a dog's step to `next` is tried at first, after `tried` others. The dogs have
/// some 25 steps to the jaguar's 4, and most of them change little.
fn dog_reduction(next: Position, depth: i16, tried: usize) -> i16 {
    match (depth, tried) {
        _ if is_threatened(next) => depth - 1,
        (6.., 8..) => 4,
        (3.., 3..) => 2,
        _ => 0,
    }
}

/// Brings a win or loss nearer by `plies`, and leaves other values alone.
fn shift_win(value: i32, plies: i32) -> i32 {
    if value.abs() > DECISIVE { value + plies * value.signum() } else { value }
}

fn longest_chain(position: Position) -> usize {
    position.jumps().map(|chain| chain.captures().len()).max().unwrap_or(0)
}

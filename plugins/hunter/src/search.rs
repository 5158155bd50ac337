//! Principal variation search, deepened until its nodes are spent.

use arena_sdk::Rng;
use arena_sdk::onca::{Move, Onca, Position, Side, View};

use crate::Params;
use crate::evaluate::{Evaluator, WIN};
use crate::line::Line;
use crate::order::{Orderer, is_threatened};
use crate::table::{Bound, Entry, Table};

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

/// One side's engine for one match. Values are for the side to move, and a search gives `None`
/// once the nodes are spent.
pub(crate) struct Engine {
    side: Side,
    budget: u32,
    contempt: i32,
    ply_limit: u32,
    evaluator: Evaluator,
    table: Table,
    orderer: Orderer,
    line: Line,
    choices: Vec<Move>,
    nodes_left: u32,
    /// The plies from the root to the end of the match, and to the present node.
    plies_left: i32,
    height: i32,
}

impl Engine {
    pub(crate) fn new(params: &Params, rules: &Onca, side: Side) -> Self {
        Self {
            side,
            budget: params.nodes,
            contempt: params.contempt,
            ply_limit: rules.ply_limit(),
            evaluator: Evaluator::new(params),
            table: Table::new(params.nodes),
            orderer: Orderer::new(),
            line: Line::new(),
            choices: Vec::new(),
            nodes_left: 0,
            plies_left: 0,
            height: 0,
        }
    }

    pub(crate) fn choose(&mut self, view: &View, rng: &mut Rng) -> Move {
        let root = view.position();
        self.nodes_left = self.budget;
        self.plies_left = (self.ply_limit - view.ply()) as i32;
        self.line.reset(view.history());
        self.orderer.age();
        self.choices.clear();
        self.choices.extend(root.moves());
        rng.shuffle(&mut self.choices);
        self.choices.sort_by_key(|choice| std::cmp::Reverse(choice.captures().len()));
        if self.choices.len() > 1 {
            for depth in 1..=DEEPEST {
                // A result within the depth searched is the quickest that there is.
                let Some(value) = self.search_root(root, depth) else { break };
                if WIN - value.abs() <= depth.into() {
                    break;
                }
            }
        }
        self.choices[0]
    }

    /// Brings each better move to the front as it is found, so that a search cut short still counts.
    fn search_root(&mut self, root: Position, depth: i16) -> Option<i32> {
        let mut window = Window { alpha: -WIN, beta: WIN };
        for index in 0..self.choices.len() {
            let next = root.after(self.choices[index]);
            let value = self.try_move(next, depth - 1, (index > 0).then_some(0), window)?;
            if value > window.alpha {
                window.alpha = value;
                self.choices[..=index].rotate_right(1);
            }
        }
        Some(window.alpha)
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
        // Whoever can repeat a position once can usually do so again, so once counts as the draw.
        if self.height >= self.plies_left || self.line.contains(position) {
            return Some(if position.turn() == self.side { -self.contempt } else { self.contempt });
        }
        if depth <= 0 {
            return self.settle(position, window);
        }
        let known = self.table.get(position);
        if let Some(entry) = known.filter(|entry| entry.depth >= depth) {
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
        self.table.put(Entry {
            position,
            best,
            value: shift_win(value, self.height),
            depth,
            bound,
        });
        Some(value)
    }

    fn search_moves(
        &mut self,
        position: Position,
        places: std::ops::Range<usize>,
        depth: i16,
        mut window: Window,
    ) -> Option<(i32, Move)> {
        let mut best = None;
        for (tried, place) in places.enumerate() {
            let each = self.orderer.pick(place);
            let next = position.after(each);
            let reduction = match position.turn() {
                _ if tried == 0 => None,
                // A step that gives a dog away is seldom good, and so is one late in the order.
                Side::Dogs if depth >= 3 && (tried >= 4 || is_threatened(next)) => Some(2),
                _ => Some(0),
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
        match position.turn() {
            _ if !is_threatened(position) => Some(self.evaluator.value(position)),
            Side::Jaguar => {
                self.improve(position, position.jumps(), self.evaluator.value(position), window)
            }
            Side::Dogs => {
                let saves = move |step: &Move| !is_threatened(position.after(*step));
                if position.steps().any(|step| saves(&step)) {
                    self.improve(position, position.steps().filter(saves), -WIN, window)
                } else {
                    self.improve(position, position.steps(), -WIN, window)
                }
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

/// Brings a win or loss nearer by `plies`, and leaves other values alone.
fn shift_win(value: i32, plies: i32) -> i32 {
    if value.abs() > DECISIVE { value + plies * value.signum() } else { value }
}

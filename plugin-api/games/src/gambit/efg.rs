//! `.efg`: a tree, node by node in pre-order.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use arena_core::Seat;
use arena_core::params::Refusal;

use super::common::{distinct, header, payoffs};
use super::tokens::{Place, Token, Tokens};
use crate::matrix::check_payoff;
use crate::tree::{ChanceMove, InfoSet, MOST_NODES, NameLists, NodeKind, Outline};

/// The most moves from the root to a leaf. Bots may well walk the tree by recursion.
const DEEPEST: usize = 5000;
/// The most by which rounded probabilities may miss a total of 1.
const LARGEST_ROUNDING: f64 = 0.02;

/// Whose set it is (nobody's for chance), and its number.
type SetKey = (Option<Seat>, u64);

/// A set or an outcome, as it was first described.
struct Described<T> {
    place: Place,
    label: Box<str>,
    contents: T,
}

/// The moves of a set. Those of a player have no probabilities.
#[derive(PartialEq)]
struct Moves {
    labels: Arc<[String]>,
    probabilities: Box<[f64]>,
}

/// A node of which some children are still to come.
struct Unfinished {
    children_left: usize,
    /// What the outcomes down to this node pay.
    paid: Vec<f64>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    outline: Outline,
    sets: BTreeMap<SetKey, (NodeKind, Described<Moves>)>,
    outcomes: HashMap<u64, Described<Box<[f64]>>>,
    lists: NameLists,
}

pub(super) fn extensive_form(text: &str) -> Result<Outline, Refusal> {
    let mut tokens = Tokens::new(text);
    let (title, players) = header(&mut tokens, "EFG", "2")?;
    let _comment = tokens.optional_label();
    let outline = Outline { title, players, ..Outline::default() };
    let (sets, outcomes, lists) = Default::default();
    let mut parser = Parser { tokens, outline, sets, outcomes, lists };
    parser.nodes()?;
    parser.tokens.expect(Token::End, "the end of the file, as the tree is complete")?;
    Ok(parser.finish())
}

impl Parser<'_> {
    fn nodes(&mut self) -> Result<(), Refusal> {
        let mut path = vec![Unfinished { children_left: 1, paid: vec![0.0; self.seats()] }];
        let mut promised = 1;
        loop {
            let depth = path.len();
            let Some(parent) = path.last_mut() else { return Ok(()) };
            if parent.children_left == 0 {
                path.pop();
                continue;
            }
            parent.children_left -= 1;
            let (place, mut paid) = (self.tokens.place(), parent.paid.clone());
            let inner = self.node()?;
            self.add_outcome(&mut paid)?;
            let Some((kind, children_left)) = inner else {
                self.outline.push_leaf(&paid);
                continue;
            };
            promised += children_left;
            if depth > DEEPEST {
                let reason = format!("the tree is deeper than the limit of {DEEPEST} moves");
                return Err(self.tokens.error_at(place, reason));
            }
            if promised > MOST_NODES {
                let reason = format!("the tree has more nodes than the limit of {MOST_NODES}");
                return Err(self.tokens.error_at(place, reason));
            }
            self.outline.nodes.push(kind);
            path.push(Unfinished { children_left, paid });
        }
    }

    fn seats(&self) -> usize {
        self.outline.players.len()
    }

    /// Reads a node up to its outcome. Unless it is a leaf, returns it and its number of children.
    fn node(&mut self) -> Result<Option<(NodeKind, usize)>, Refusal> {
        let letter = self.tokens.word("a node (`c`, `p` or `t`)", |word| {
            ["c", "p", "t"].into_iter().find(|letter| letter.eq_ignore_ascii_case(word))
        })?;
        self.tokens.label("the node's name")?;
        let seats = self.seats();
        let mover = match letter {
            "t" => return Ok(None),
            "c" => None,
            _ => Some(self.tokens.word(format_args!("a player from 1 to {seats}"), |word| {
                Seat::all(seats).nth(word.parse::<usize>().ok()?.checked_sub(1)?)
            })?),
        };
        self.set(mover).map(Some)
    }

    fn set(&mut self, mover: Option<Seat>) -> Result<(NodeKind, usize), Refusal> {
        let place = self.tokens.place();
        let number = self.tokens.whole("the number of an information set")?;
        let label = self.tokens.optional_label().unwrap_or_default();
        let moves = (self.tokens.peek() == Token::Open).then(|| self.moves(mover)).transpose()?;
        let what = || match mover {
            Some(seat) => format!("information set {number} of player {}", seat.index() + 1),
            None => format!("information set {number} of chance"),
        };
        if let Some((kind, first)) = self.sets.get(&(mover, number)) {
            first.agree(&self.tokens, place, &label, moves, what)?;
            return Ok((*kind, first.contents.labels.len()));
        }
        let Some(moves) = moves.filter(|moves| !moves.labels.is_empty()) else {
            return Err(self.tokens.error_at(place, format!("{} has no actions", what())));
        };
        let (names, count) = (distinct(moves.labels.iter().cloned().zip(1..)), moves.labels.len());
        let Outline { sets, draws, .. } = &mut self.outline;
        let kind = if let Some(seat) = mover {
            sets.push(InfoSet::new(seat, String::new(), self.lists.share(names)));
            NodeKind::Decision(sets.len() - 1)
        } else {
            draws.push(ChanceMove { names, probabilities: moves.probabilities.to_vec() });
            NodeKind::Chance(draws.len() - 1)
        };
        self.sets.insert(
            (mover, number),
            (kind, Described { place, label: label.into(), contents: moves }),
        );
        Ok((kind, count))
    }

    fn moves(&mut self, mover: Option<Seat>) -> Result<Moves, Refusal> {
        let place = self.tokens.place();
        let (mut probabilities, mut rounding) = (Vec::new(), 0.0);
        let labels = self.tokens.list("actions", MOST_NODES, |tokens| {
            let label = tokens.readable_label("an action's name")?;
            if mover.is_none() {
                let place = tokens.place();
                let probability = tokens.number("the action's probability")?;
                if probability.value < 0.0 {
                    return Err(tokens.error_at(place, "a probability cannot be negative"));
                }
                probabilities.push(probability.value);
                rounding += probability.precision;
            }
            Ok(label)
        })?;
        let total: f64 = probabilities.iter().sum();
        if !probabilities.is_empty() && (total - 1.0).abs() > LARGEST_ROUNDING.min(rounding) + 1e-9
        {
            let reason = format!("the probabilities add up to {}, not 1", total as f32);
            return Err(self.tokens.error_at(place, reason));
        }
        probabilities.iter_mut().for_each(|probability| *probability /= total);
        Ok(Moves { labels: self.lists.share(labels), probabilities: probabilities.into() })
    }

    /// Reads a node's outcome, and adds its payoffs to `paid`.
    fn add_outcome(&mut self, paid: &mut [f64]) -> Result<(), Refusal> {
        let tokens = &mut self.tokens;
        let place = tokens.place();
        let number = tokens.whole("the number of an outcome (0 for none)")?;
        let label = tokens.optional_label().unwrap_or_default();
        let given = tokens.accept(Token::Open).then(|| payoffs(tokens, paid.len())).transpose()?;
        if number == 0 {
            if given.into_iter().flatten().all(|payoff| payoff == 0.0) {
                return Ok(());
            }
            return Err(tokens.error_at(place, "outcome 0 pays nothing; number this one from 1"));
        }
        if let Some(first) = self.outcomes.get(&number) {
            first.agree(tokens, place, &label, given.map(Into::into), || {
                format!("outcome {number}")
            })?;
        } else {
            let missing = || tokens.error_at(place, format!("outcome {number} has no payoffs"));
            let contents = given.ok_or_else(missing)?.into();
            self.outcomes.insert(number, Described { place, label: label.into(), contents });
        }
        for (sum, payoff) in paid.iter_mut().zip(&self.outcomes[&number].contents) {
            *sum = check_payoff(*sum + payoff).map_err(|reason| tokens.error_at(place, reason))?;
        }
        Ok(())
    }

    /// Orders the sets by player and number, and names them.
    fn finish(self) -> Outline {
        let Self { mut outline, sets, outcomes, .. } = self;
        drop(outcomes);
        let mut labels = vec![Vec::new(); outline.players.len()];
        let mut order = Vec::new();
        for ((mover, number), (kind, first)) in sets {
            if let (Some(seat), NodeKind::Decision(set)) = (mover, kind) {
                labels[seat.index()].push((first.label.into(), number));
                order.push(set);
            }
        }
        outline.reorder_sets(order.into_iter());
        for (set, name) in outline.sets.iter_mut().zip(labels.into_iter().flat_map(distinct)) {
            set.name = name;
        }
        outline
    }
}

impl<T: PartialEq> Described<T> {
    /// Checks whatever is said of the same thing again at `place`.
    fn agree(
        &self,
        tokens: &Tokens<'_>,
        place: Place,
        label: &str,
        contents: Option<T>,
        what: impl FnOnce() -> String,
    ) -> Result<(), Refusal> {
        let difference = if contents.is_some_and(|contents| contents != self.contents) {
            "differs from its description"
        } else if !label.is_empty() && *label != *self.label {
            "has another name"
        } else {
            return Ok(());
        };
        Err(tokens
            .error_at(place, format!("{} {difference} at {}", what(), tokens.name(self.place))))
    }
}

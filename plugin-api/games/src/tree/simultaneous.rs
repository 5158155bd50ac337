//! A game in strategic form, as a tree: the seats move in turn, and none sees another's move.

use arena_core::Seat;

use super::{InfoSet, NodeKind, Outline, Tree};
use crate::matrix::Matrix;

/// A game in which every player picks one strategy, all at once.
pub(crate) struct StrategicForm {
    pub(crate) title: String,
    pub(crate) players: Vec<String>,
    /// The names of each player's strategies.
    pub(crate) strategies: Vec<Vec<String>>,
    /// For each profile, one for each player. The first player's strategy changes fastest.
    pub(crate) payoffs: Vec<f64>,
}

impl From<StrategicForm> for Outline {
    fn from(form: StrategicForm) -> Self {
        let StrategicForm { title, players, strategies, payoffs } = form;
        let set =
            |(seat, actions): (_, Vec<_>)| InfoSet::new(seat, "move".to_owned(), actions.into());
        let sets = Seat::all(players.len()).zip(strategies).map(set).collect();
        let mut outline = Self { title, players, sets, ..Self::default() };
        outline.unfold(&payoffs, 0, 0, 1);
        outline
    }
}

impl Outline {
    /// Adds what follows once the seats before `seat` have moved. Their moves come to `profile`,
    /// to which each step among this seat's moves adds `stride`.
    fn unfold(&mut self, payoffs: &[f64], seat: usize, profile: usize, stride: usize) {
        let seats = self.players.len();
        if seat == seats {
            return self.push_leaf(&payoffs[profile * seats..][..seats]);
        }
        self.nodes.push(NodeKind::Decision(seat));
        let count = self.sets[seat].actions().len();
        for action in 0..count {
            self.unfold(payoffs, seat + 1, profile + action * stride, stride * count);
        }
    }
}

impl Tree {
    /// One round of a matrix game, for solvers. It cannot be played.
    #[doc(hidden)]
    pub fn of_round(matrix: &Matrix, players: [String; 2]) -> Self {
        let sides @ [rows, columns] = [0, 1].map(|seat| matrix.side(Seat::new(seat)));
        let cell = |row, column| [rows.payoff(row, column), columns.payoff(column, row)];
        let cells =
            columns.moves().flat_map(|column| rows.moves().map(move |row| cell(row, column)));
        let names = sides.map(|side| side.moves().map(|each| side.name(each).to_owned()).collect());
        let form = StrategicForm {
            title: String::new(),
            players: players.into(),
            strategies: names.into(),
            payoffs: cells.flatten().collect(),
        };
        Self::new(form.into(), 1).expect("a matrix makes a whole tree")
    }
}

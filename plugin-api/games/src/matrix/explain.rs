//! A matrix game's rules in words.

use arena_core::Seat;
use arena_core::text::number;

use super::Matrix;

/// A table with more cells does not fit a prompt.
const MOST_CELLS: usize = 400;

/// Up to so many cells get a sentence each.
const MOST_SENTENCES: usize = 9;

pub(super) fn rules(matrix: &Matrix, seat: Seat) -> String {
    let rounds = matrix.rounds();
    let length = match matrix.has_random_length() {
        true => format!("After each round, the match ends with a chance of 1 in {rounds}."),
        false => format!("The number of rounds is {rounds}."),
    };
    let mut lines = vec![format!(
        "You play rounds against one opponent. In each, both choose an action at the same time, and then \
         both see the actions and are paid. {length} Your aim is to be paid as much as you can."
    )];
    lines.extend((matrix.noise() > 0.0).then(|| {
        let percent = number(100.0 * matrix.noise());
        format!("With a chance of {percent}%, a player's action comes out as another one.")
    }));
    lines.extend(payoffs(matrix, seat));
    lines.push(
        "Each line of the history has a round's number, both actions with their payoffs, and the totals."
            .to_owned(),
    );
    lines.join("\n")
}

fn payoffs(matrix: &Matrix, seat: Seat) -> Vec<String> {
    let (own, other) = (matrix.side(seat), matrix.other_side(seat));
    let paid = |mine, theirs| [own.payoff(mine, theirs), other.payoff(theirs, mine)].map(number);
    let cells = own.move_count() * other.move_count();
    if cells <= MOST_SENTENCES {
        let pairs = own.moves().flat_map(|mine| other.moves().map(move |theirs| (mine, theirs)));
        let sentence = |(mine, theirs)| {
            let ([gets, gives], mine, theirs) =
                (paid(mine, theirs), own.name(mine), other.name(theirs));
            format!(
                "If you play {mine} and they play {theirs}, you get {gets} and they get {gives}."
            )
        };
        return pairs.map(sentence).collect();
    }
    if cells > MOST_CELLS {
        let [worst, best] = [own.bounds().worst, own.bounds().best].map(number);
        return vec![format!(
            "A round pays you from {worst} to {best}. The table of payoffs is too large to tell."
        )];
    }
    let theirs = Vec::from_iter(other.moves().map(|each| other.name(each))).join(", ");
    let row = |mine| {
        let cells = other.moves().map(|theirs| paid(mine, theirs).join("/"));
        format!("{}: {}", own.name(mine), Vec::from_iter(cells).join(", "))
    };
    let heading = format!("For each of your actions, what you/they get if they play {theirs}:");
    [heading].into_iter().chain(own.moves().map(row)).collect()
}

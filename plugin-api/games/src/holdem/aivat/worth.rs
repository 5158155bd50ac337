//! A forecast of what a seat will win in a hand for two, from its chance against the other's range.
//!
//! It is what a showdown would give now, and a guess at the bets to come. A poor guess adds noise, and no bias.

use crate::holdem::Street;
use crate::holdem::betting::Betting;

/// For each street, the guess has three terms. A middling hand loses by being bet at, a strong one wins further bets, and
/// the very best win large ones. The weights are least squares over 68,000 hands of `cfr-holdem` against itself, `fuzzy`,
/// `smart` and `pot-odds`.
const WEIGHTS: [[f64; 3]; Street::ALL.len()] =
    [[-0.47, 0.12, 1.18], [-0.91, 0.66, 0.27], [-0.67, 0.31, 0.18], [-0.45, 0.09, 0.12]];

/// The weight of a fourth, for having the button.
const BUTTON: f64 = 0.11;

/// A large bet is so many pots, if the stacks allow.
const LARGE: f64 = 5.0;

/// The betting, from one seat.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    street: Street,
    has_button: bool,
    /// What the seat is paid, if either has folded.
    payoff: Option<f64>,
    /// The same if the seat folds, where it faces a bet.
    fold: Option<f64>,
    /// Its own part of the pot and the whole, once any bet is called.
    staked: f64,
    pot: f64,
    /// What can be bet after that.
    behind: f64,
}

impl Spot {
    pub(super) fn of(betting: &Betting, seat: usize) -> Self {
        let stakes = [seat, 1 - seat].map(|seat| betting.stakes[seat]);
        let [own, theirs] = stakes.map(|it| it.wager - it.dead);
        let most = (own + stakes[0].stack).min(theirs + stakes[1].stack);
        let level = own.max(theirs).min(most);
        let [lost, won] = stakes.map(|it| (own.min(theirs) + it.dead) as f64);
        let payoff = if betting.unfolded.contains(seat) { won } else { -lost };
        Self {
            street: betting.street,
            has_button: betting.button == seat,
            payoff: (!betting.is_contested()).then_some(payoff),
            fold: (own < level).then_some(-lost),
            staked: (level + stakes[0].dead) as f64,
            pot: (2 * level + stakes[0].dead + stakes[1].dead) as f64,
            behind: if betting.is_over() { 0.0 } else { (most - level) as f64 },
        }
    }

    /// It is exact once the betting is over.
    pub(super) fn worth(self, chance: f64) -> f64 {
        let Self { street, has_button, payoff, fold, staked, pot, behind } = self;
        let ([middling, strong, best], fourth) =
            (WEIGHTS[street as usize], num_traits::pow(chance, 4));
        let usual =
            (middling * (1.0 - chance) + BUTTON * f64::from(has_button)) * chance + strong * fourth;
        let to_come = behind.min(pot) * usual + behind.min(LARGE * pot) * best * fourth * fourth;
        payoff.unwrap_or((chance * pot - staked).max(fold.unwrap_or(f64::MIN)) + to_come)
    }
}

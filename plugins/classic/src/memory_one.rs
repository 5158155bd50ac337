//! Strategies whose chance of cooperating depends on the last round alone.

use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, TWO_BY_TWO, View};
use arena_sdk::{Bot, Preset, Refusal, Rng, Setup};

arena_sdk::params! {
    pub(crate) struct Chances {
        /// Chance of cooperating after both cooperated.
        cc: f64, in 0.0..=1.0;
        /// The same after only this bot cooperated.
        cd: f64, in 0.0..=1.0;
        /// The same after only the opponent cooperated.
        dc: f64, in 0.0..=1.0;
        /// The same after both defected.
        dd: f64, in 0.0..=1.0;
        /// The same in the first round.
        first: f64 = 1.0, in 0.0..=1.0;
    }
}

pub(crate) struct MemoryOne(Chances);

impl Bot for MemoryOne {
    const NAME: &str = "memory-one";
    const ABOUT: &str = "Cooperates with a chance that depends on the last round.";
    const GAMES: &[&str] = &[TWO_BY_TWO];
    type Game = Matrix;
    type Params = Chances;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(setup.params.clone()))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        let Chances { cc, cd, dc, dd, first } = self.0;
        let after = [[cc, cd], [dc, dd]];
        let chance =
            view.last().map_or(first, |last| after[last.mine.index()][last.theirs.index()]);
        if rng.chance(chance) { COOPERATE } else { DEFECT }
    }

    fn presets() -> Vec<Preset> {
        let preset = |name, about, [cc, cd, dc, dd]: [f64; 4]| {
            Preset::new(name, about).with("cc", cc).with("cd", cd).with("dc", dc).with("dd", dd)
        };
        let third = 1.0 / 3.0;
        vec![
            preset(
                "generous-tit-for-tat",
                "Copies, but forgives one defection in three.",
                [1.0, third, 1.0, third],
            )
            .alias("gtft"),
            preset("joss", "Copies, but sneaks a defection one time in ten.", [0.9, 0.0, 0.9, 0.0]),
        ]
    }
}

arena_sdk::params! {
    pub(crate) struct Relation {
        /// This bot's gain over the baseline, as a multiple of the opponent's.
        factor: f64, in 1.0..=1000.0;
        /// From 0, the payoff of mutual defection (extortion), to 1, that of mutual cooperation
        /// (generosity).
        baseline: f64 = 0.0, in 0.0..=1.0;
        /// How fast the relation takes hold, as a share of the fastest possible.
        speed: f64 = 0.5, in 0.001..=1.0;
    }
}

/// The strategies of Press and Dyson (2012), which tie the two long-run payoffs by
/// `mine - baseline = factor * (theirs - baseline)` whatever the opponent does.
pub(crate) struct ZeroDeterminant(MemoryOne);

impl Bot for ZeroDeterminant {
    const NAME: &str = "zero-determinant";
    const ABOUT: &str = "Forces a linear relation between the two payoffs.";
    const GAMES: &[&str] = &["ipd"];
    type Game = Matrix;
    type Params = Relation;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let side = setup.rules.side(setup.seat);
        let [reward, sucker, temptation, punishment] =
            [0, 1, 2, 3].map(|cell| side.payoff(Move::new(cell / 2), Move::new(cell % 2)));
        if !(temptation > reward && reward > punishment && punishment > sucker) {
            return Err(Refusal::new("the payoffs must have T > R > P > S"));
        }
        Ok(Self(MemoryOne(setup.params.chances([reward, sucker, temptation, punishment]))))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        self.0.act(view, rng)
    }

    fn presets() -> Vec<Preset> {
        vec![
            Preset::new("extort-2", "Takes twice the opponent's gain over mutual defection.")
                .with("factor", 2),
            Preset::new("generous-2", "Bears twice the opponent's loss from mutual cooperation.")
                .with("factor", 2)
                .with("baseline", 1)
                .with("speed", 1),
        ]
    }
}

impl Relation {
    fn chances(&self, [reward, sucker, temptation, punishment]: [f64; 4]) -> Chances {
        let baseline = punishment + self.baseline * (reward - punishment);
        let excess = |mine: f64, theirs: f64| mine - baseline - self.factor * (theirs - baseline);
        let excesses = [
            excess(reward, reward),
            excess(sucker, temptation),
            excess(temptation, sucker),
            excess(punishment, punishment),
        ];
        let largest = excesses.iter().fold(0.0, |largest, excess| excess.abs().max(largest));
        let [cc, cd, dc, dd] = excesses.map(|excess| self.speed * excess / largest);
        Chances { cc: 1.0 + cc, cd: 1.0 + cd, dc, dd, first: 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_published_vectors() {
        // Extort-2 and ZDGTFT-2 of Stewart and Plotkin (2012).
        for (baseline, speed, expected) in
            [(0.0, 0.5, [8.0 / 9.0, 0.5, 1.0 / 3.0, 0.0]), (1.0, 1.0, [1.0, 0.125, 1.0, 0.25])]
        {
            let found = Relation { factor: 2.0, baseline, speed }.chances([3.0, 0.0, 5.0, 1.0]);
            for (found, expected) in [found.cc, found.cd, found.dc, found.dd].iter().zip(expected) {
                assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
            }
        }
    }
}

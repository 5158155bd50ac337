//! The trainer on Leduc poker, where the exact solver can judge it.

use super::*;
use crate::solving::leduc::{self, Leduc};
use crate::solving::{Evaluation, Policy, SequenceForm};

const RANKS: [char; 3] = ['J', 'Q', 'K'];

impl Leduc {
    fn train(&self, batches: u64) -> Tables {
        let (roots, mut tables) = ([Root { node: 0, period: 1 }], Tables::new(&self.tree));
        let mut trainer = Trainer::new(
            &self.tree,
            &roots,
            Settings { seed: 7, tremble: 0.0, deals_in_batch: 64 },
        );
        (0..batches).for_each(|_| trainer.train_batch(&mut tables, deal));
        tables
    }

    /// The average strategy, for a set named like `Kh:pbb/Js:b`.
    fn mixture(&self, tables: &Tables, set: &str) -> Vec<f64> {
        let rank = |round: &str| RANKS.iter().position(|&rank| round.starts_with(rank)).unwrap();
        let bucket = set.split('/').fold(0, |bucket, round| 3 * bucket + rank(round));
        let history = Vec::from_iter(set.split('/').map(|round| round.get(3..).unwrap_or("")));
        tables.average(self.tree.turn(self.turns[&history.join("/")]).unwrap().slots(bucket as u8))
    }
}

fn deal(rng: &mut Rng) -> Deal {
    let mut deck = [0, 0, 1, 1, 2, 2];
    rng.shuffle(&mut deck);
    let [first, second, public, ..] = deck;
    let lead = (first == public, first).cmp(&(second == public, second));
    Deal {
        buckets: [first, second].map(|own| [own, 3 * own + public, 0, 0]),
        lead: f32::from(lead as i8),
    }
}

#[test]
fn it_solves_leduc_as_the_exact_solver_sees_it() {
    let (leduc, tree) = (Leduc::after("", [1.0; 2]), leduc::tree());
    let judge = |batches| {
        let (tables, mut weights) = (leduc.train(batches), Vec::new());
        let mut policy = Policy::uniform(&tree);
        for set in tree.sets() {
            let first = weights.len();
            weights.extend(leduc.mixture(&tables, set.name()));
            policy.follow(first..weights.len(), &weights);
        }
        Evaluation::of(&SequenceForm::new(&tree), &policy)
    };
    let [early, late] = [1000, 30_000].map(judge);
    // Random play can be exploited for 2.37. The game's value is OpenSpiel's.
    assert!(
        late.exploitability() < 0.05_f64.min(early.exploitability() / 3.0),
        "{early:?} {late:?}"
    );
    assert!((late.values[0] + 0.085_606).abs() < 0.003, "{late:?}");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Leduc::after("", [1.0; 2]).train(10))
    };
    assert_eq!(on(1), on(3));
}

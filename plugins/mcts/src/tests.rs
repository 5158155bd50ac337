//! The search on small games whose best play is known, with what Jogo da Onça lacks: chance, a third
//! seat, general payoffs and several actions in a turn.

use std::ops::RangeInclusive;

use arena_sdk::simulation::{Simulation, Turn};
use arena_sdk::{Action, Rng, Seat};

use crate::params::Params;
use crate::search::Search;

enum Tree {
    Choice(usize, Vec<Tree>),
    Lottery(Vec<(f64, Tree)>),
    Paid([f64; 3]),
}

use Tree::{Choice, Lottery, Paid};

impl Simulation for &Tree {
    fn seats(&self) -> usize {
        3
    }

    fn turn(&self) -> Turn {
        match self {
            Choice(seat, _) => Turn::Seat(Seat::new(*seat)),
            Lottery(_) => Turn::Chance,
            Paid(_) => Turn::Over,
        }
    }

    fn actions(&self, actions: &mut Vec<Action>) {
        let count = match self {
            Choice(_, branches) => branches.len(),
            Lottery(branches) => branches.len(),
            Paid(_) => 0,
        };
        *actions = (0..count as u64).map(Action).collect();
    }

    fn weight(&self, action: Action) -> f64 {
        let Lottery(branches) = self else { panic!("chance is not to act") };
        branches[action.0 as usize].0
    }

    fn play(&mut self, action: Action) {
        *self = match self {
            Choice(_, branches) => &branches[action.0 as usize],
            Lottery(branches) => &branches[action.0 as usize].1,
            Paid(_) => panic!("the game is over"),
        };
    }

    fn payoff(&self, seat: Seat) -> f64 {
        let Paid(payoffs) = self else { panic!("the game is not over") };
        payoffs[seat.index()]
    }

    fn payoff_range(&self, _: Seat) -> RangeInclusive<f64> {
        -10.0..=100.0
    }
}

/// Nim with one heap: take one to three, and whoever takes the last wins.
#[derive(Clone)]
struct Nim {
    heap: u64,
    mover: usize,
}

impl Simulation for Nim {
    fn seats(&self) -> usize {
        2
    }

    fn turn(&self) -> Turn {
        if self.heap == 0 { Turn::Over } else { Turn::Seat(Seat::new(self.mover)) }
    }

    fn actions(&self, actions: &mut Vec<Action>) {
        *actions = (1..=self.heap.min(3)).map(Action).collect();
    }

    fn play(&mut self, action: Action) {
        *self = Self { heap: self.heap - action.0, mover: 1 - self.mover };
    }

    fn payoff(&self, seat: Seat) -> f64 {
        f64::from(seat.index() != self.mover)
    }

    fn payoff_range(&self, _: Seat) -> RangeInclusive<f64> {
        0.0..=1.0
    }
}

#[track_caller]
fn always_chooses(game: &impl Simulation, expected: u64) {
    let mut search = Search::new(Params { playouts: 2000, exploration: 0.3, discount: 0.98 });
    for seed in 0..20 {
        assert_eq!(search.choose(game, &mut Rng::new(seed)), Action(expected), "seed {seed}");
    }
}

fn first_gets(payoff: f64) -> Tree {
    Paid([payoff, 0.0, 0.0])
}

#[test]
fn leaves_a_multiple_of_four_in_nim() {
    for heap in (1..=14).filter(|heap| heap % 4 != 0) {
        always_chooses(&Nim { heap, mover: 0 }, heap % 4);
    }
}

#[test]
fn weighs_chance() {
    let gamble = |odds| Lottery(vec![(1.0, first_gets(90.0)), (odds, first_gets(0.0))]);
    always_chooses(&&Choice(0, vec![first_gets(20.0), gamble(3.0)]), 1);
    always_chooses(&&Choice(0, vec![first_gets(20.0), gamble(4.0)]), 0);
}

#[test]
fn weighs_chance_in_a_game_too_large_to_solve() {
    fn long(draws: u32, payoff: f64) -> Tree {
        let branch = |_| (1.0, long(draws - 1, payoff));
        if draws == 0 { first_gets(payoff) } else { Lottery((0..4).map(branch).collect()) }
    }
    let gamble = |odds| Lottery(vec![(1.0, long(7, 90.0)), (odds, long(7, 0.0))]);
    always_chooses(&&Choice(0, vec![long(8, 45.0), gamble(0.25)]), 1);
    always_chooses(&&Choice(0, vec![long(8, 45.0), gamble(4.0)]), 0);
}

#[test]
fn expects_each_seat_to_serve_itself() {
    // The third seat could hurt the first, but gains by not doing so; the second gains by it.
    let third = Choice(2, vec![Paid([-10.0, 9.0, 1.0]), Paid([5.0, 0.0, 2.0])]);
    let second = Choice(1, vec![Paid([2.0, 3.0, 0.0]), Paid([100.0, 2.0, 0.0])]);
    always_chooses(&&Choice(0, vec![first_gets(4.0), third, second]), 1);
}

#[test]
fn plans_several_actions_in_a_turn() {
    let again = Choice(0, vec![first_gets(-10.0), first_gets(-10.0), first_gets(7.0)]);
    always_chooses(&&Choice(0, vec![first_gets(6.0), again]), 1);
}

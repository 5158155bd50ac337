//! Simple players that are hard on a careless bot. Their parameters give many styles.

use arena_sdk::holdem::{Deed, Event, Holdem, Play, View, equity};
use arena_sdk::{Bot, Refusal, Rng, Setup};

/// An equity is then good to about 0.03.
const SAMPLES: u32 = 300;

/// The others' bets and raises in this hand.
fn threats(view: &View) -> usize {
    let is_threat = |event: &Event| {
        event.seat != view.me().seat() && matches!(event.deed, Deed::Bet | Deed::Raise)
    };
    view.events().filter(is_threat).count()
}

/// The chance of beating one random hand.
fn chance(view: &View, rng: &mut Rng) -> f64 {
    equity(&view.hole(), &view.board(), 1, SAMPLES, rng).share
}

arena_sdk::params! {
    #[derive(Copy)]
    pub(crate) struct CardBlindParams {
        /// Its bets, as a share of the pot. At 0 they are the least allowed.
        size: f64 = 0.0, in 0.0..=1000.0;
    }
}

pub(crate) struct CardBlind(CardBlindParams);

impl Bot for CardBlind {
    const NAME: &str = "card-blind";
    const ABOUT: &str = "Bets without a look at its cards, and gives up once another bets.";
    type Game = Holdem;
    type Params = CardBlindParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(*setup.params))
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Play {
        if threats(view) > 0 { view.amount(0) } else { view.raise_by(self.0.size) }
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Play, f64)> {
        vec![(self.act(view, &mut Rng::new(0)), 1.0)]
    }
}

arena_sdk::params! {
    #[derive(Copy)]
    pub(crate) struct PotOddsParams {
        /// The chance of winning from which it bets or raises.
        raise: f64 = 0.55, in 0.0..=1.0;
        /// By how much that chance must exceed the pot odds for a call.
        margin: f64 = 0.05, in -1.0..=1.0;
        /// How much each bet or raise of another's lowers the chance. At 0 it ignores them.
        respect: f64 = 0.7, in 0.0..=5.0;
        /// Its bets, as a share of the pot. At 0 they are the least allowed.
        size: f64 = 0.75, in 0.0..=100.0;
        /// How often it bets a weak hand while no other has bet.
        bluff: f64 = 0.2, in 0.0..=1.0;
    }
}

pub(crate) struct PotOdds(PotOddsParams);

impl Bot for PotOdds {
    const NAME: &str = "pot-odds";
    const ABOUT: &str = "Bets by its equity, and calls when that exceeds the pot odds.";
    type Game = Holdem;
    type Params = PotOddsParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(*setup.params))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        let (Self(params), threats) = (self, threats(view));
        let hands_to_beat = view.opponents().count() as f64 + params.respect * threats as f64;
        let chance = libm::pow(chance(view, rng), hands_to_beat);
        let odds = view.call() as f64 / (view.pot() + view.call()) as f64;
        if chance >= params.raise || (threats == 0 && rng.chance(params.bluff)) {
            view.raise_by(params.size)
        } else if chance >= odds + params.margin {
            Play::Call
        } else {
            view.amount(0)
        }
    }
}

arena_sdk::params! {
    #[derive(Copy)]
    pub(crate) struct JammerParams {
        /// The chance of beating one random hand from which it goes all-in.
        from: f64 = 0.6, in 0.0..=1.0;
    }
}

pub(crate) struct Jammer(JammerParams);

impl Bot for Jammer {
    const NAME: &str = "jammer";
    const ABOUT: &str = "Goes all-in with a good hand, and else checks or folds.";
    type Game = Holdem;
    type Params = JammerParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(*setup.params))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        view.amount(if chance(view, rng) >= self.0.from { view.me().stack() } else { 0 })
    }
}

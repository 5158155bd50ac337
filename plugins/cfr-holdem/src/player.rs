//! Turns the strategy's advice into real plays.

use std::rc::Rc;
use std::sync::LazyLock;

use arena_algorithms::holdem::{Bet, Strategy};
use arena_algorithms::solving::betting_tree::Node;
use arena_sdk::holdem::{Chips, Holdem, Play, Street, View, strength};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use crate::history::History;
use crate::known_buckets::KnownBuckets;
use crate::translation;

static SHIPPED: LazyLock<Strategy> = LazyLock::new(|| {
    let strategy = Strategy::from_bytes(include_bytes!("../shipped.strategy"));
    strategy.expect("the shipped strategy is whole")
});

/// It stakes more than this many of the deepest trained stacks only with a hand of
/// [`NEARLY_UNBEATEN`] strength.
const TRUSTED_STACKS: f64 = 2.0;

/// Before the flop, only aces are as strong.
const NEARLY_UNBEATEN: f64 = 0.995;

arena_sdk::params! {
    pub(crate) struct Params {
        /// Your own strategy, from `arena solve holdem`.
        strategy: Option<File>;
    }
}

pub(crate) struct CfrHoldem {
    /// The user's, if it does not play the shipped one.
    own: Rc<Option<Strategy>>,
    buckets: KnownBuckets,
}

impl CfrHoldem {
    /// With the strategy in `file`, or else the shipped one.
    pub(crate) fn with<B: Bot<Game = Holdem>>(
        setup: &Setup<B>,
        file: Option<&File>,
    ) -> Result<Self, Refusal> {
        if setup.rules.seats != 2 {
            return Err(Refusal::new("it plays heads-up only; set `seats=2`"));
        }
        let read = |file: &File| Strategy::from_bytes(file.bytes());
        let load = || file.map(read).transpose();
        let own = setup.cached(|| load().map_err(|why| Refusal::of("strategy", why)))?;
        if own.is_none() {
            // Loaded now, so that it is not charged to the first move.
            LazyLock::force(&SHIPPED);
        }
        Ok(Self { own, buckets: KnownBuckets::default() })
    }

    pub(crate) fn strategy(&self) -> &Strategy {
        own_or_shipped(&self.own)
    }
}

fn own_or_shipped(own: &Option<Strategy>) -> &Strategy {
    own.as_ref().unwrap_or_else(|| &SHIPPED)
}

/// The real play for an action of the abstract game.
pub(crate) fn realise(bet: Bet, view: &View) -> Play {
    match bet {
        Bet::Fold => view.amount(0),
        Bet::Call => Play::Call,
        Bet::Raise(size) => view.raise_by(size.into()),
        Bet::AllIn(_) => view.amount(view.me().stack()),
    }
}

/// One of `plays`, by their weights.
pub(crate) fn draw(plays: Vec<(Play, f64)>, rng: &mut Rng) -> Play {
    let (plays, weights): (Vec<_>, Vec<_>) = plays.into_iter().unzip();
    plays[rng.weighted(&weights)]
}

impl Bot for CfrHoldem {
    const NAME: &str = "cfr-holdem";
    const ABOUT: &str = "Plays heads-up by a strategy that Monte Carlo CFR has trained.";
    type Game = Holdem;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Self::with(setup, setup.params.strategy.as_ref())
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        draw(self.probabilities(view), rng)
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Play, f64)> {
        let strategy = own_or_shipped(&self.own);
        let (game, history) = (&strategy.game, History::of(view));
        let buckets = self.buckets.of(&strategy.buckets, view);
        let deepest = game.roots().next_back().map_or(0.0, |(_, stack)| f64::from(stack));
        let is_trusted = history.depth <= TRUSTED_STACKS * deepest;
        let player = u8::from(view.me().seat() != view.button());
        let all_in = view.amount(view.me().stack());
        let mut plays = Vec::new();
        let steps = history.steps.iter().copied();
        for reading in translation::readings(strategy, history.depth, steps, buckets).0 {
            let Some(turn) = reading.turn(game, player, view.street()) else {
                plays.push((Play::Call, reading.weight));
                continue;
            };
            let mixture = strategy.mixture(turn, buckets[view.street() as usize]);
            for (child, share) in turn.children.clone().zip(mixture).filter(|it| it.1 > 0.0) {
                // To call what was read as all-in is to stake the rest too.
                let stakes_all = matches!(game.tree.nodes[child as usize], Node::Showdown(_))
                    && view.street() != Street::River
                    && is_trusted;
                let play = match game.bet(child) {
                    _ if stakes_all => all_in,
                    Bet::AllIn(size) if !is_trusted => realise(Bet::Raise(size), view),
                    bet => realise(bet, view),
                };
                plays.push((play, reading.weight * share));
            }
        }
        if !is_trusted {
            hold_back(view, (TRUSTED_STACKS * deepest * history.unit) as Chips, &mut plays);
        }
        if plays.is_empty() { vec![(Play::Call, 1.0)] } else { plays }
    }
}

/// Keeps the hand's wager within `most`, unless the cards are nearly unbeaten.
fn hold_back(view: &View, most: Chips, plays: &mut [(Play, f64)]) {
    let is_too_much = |play| match play {
        Play::Fold => false,
        Play::Call => view.call() > 0 && view.me().wager() + view.call() > most,
        Play::RaiseTo(total) => view.me().wager() - view.me().bet() + total > most,
    };
    if plays.iter().any(|it| is_too_much(it.0))
        && strength(&view.hole(), &view.board()) < NEARLY_UNBEATEN
    {
        let instead = if is_too_much(Play::Call) { Play::Fold } else { Play::Call };
        plays.iter_mut().filter(|it| is_too_much(it.0)).for_each(|it| it.0 = instead);
    }
}

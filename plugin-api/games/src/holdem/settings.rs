//! What users can set for `holdem`.

use arena_core::params::Refusal;
use arena_core::{Game, text};

use super::notation::HoldemGame;
use super::{Blinds, Chips, Holdem, MOST_SEATS, Mode};
use crate::listing::{Listing, Settings};

pub(crate) const GAMES: &[Listing] = &[Listing::of::<HoldemSettings>()];

const LARGEST_BLIND: Chips = 1_000_000_000;

/// The stack, in big blinds, bounds the raises of a hand and so the size of a view.
const DEEPEST_STACK: Chips = 100_000;

const USUAL_BET_SIZES: &str = "0.5/1/2";
const MOST_BET_SIZES: usize = 100;
const LARGEST_BET_SIZE: f64 = 1e6;

arena_core::params! {
    struct HoldemSettings {
        /// Play until one has every chip, or reset the stacks each hand.
        mode: Mode = Mode::Tournament;
        /// By default, as many as there are bots.
        seats: Option<usize>, in 2..=10;
        /// Starting chips.
        stack: u64 = 1000, in 1..=1_000_000_000;
        /// Small/big. Further pairs are further levels, as in 5/10/10/20/25/50.
        blinds: String = "5/10";
        /// The ante at each level, as in 0/0/5. The last holds from there on.
        ante: String = "0";
        /// Whether the big blind alone pays the ante.
        big_blind_ante: bool = false;
        /// Hands at each level.
        level_hands: u32 = 50, in 1..=10_000_000;
        /// Hands of a cash match (1000), or the cap on a tournament (10000).
        hands: Option<u32>, in 1..=10_000_000;
        /// Times that a busted player buys in again.
        rebuys: u32 = 0, in 0..=100;
        /// The hand before which those below the average stack buy one more.
        add_on: Option<u32>, in 1..=10_000_000;
        /// A learner's raises beside all-in, as shares of the pot (0.5/1/2).
        bet_sizes: Option<String>;
    }
}

impl Settings for HoldemSettings {
    const NAME: &'static str = "holdem";
    const ABOUT: &'static str = "No-limit Texas hold'em.";
    const EDGE_CASES: &'static [(usize, &'static str)] = &[
        (3, "stack=200,ante=1,rebuys=2,add-on=3"),
        (6, "mode=cash,hands=30,ante=10,big-blind-ante=true"),
        (10, "stack=35,ante=3"),
    ];

    fn build(self, entrants: usize) -> Result<Box<dyn Game>, Refusal> {
        let (levels, bet_sizes) = (self.levels()?, self.bet_sizes()?);
        let Self { mode, stack, level_hands, big_blind_ante, rebuys, add_on, .. } = self;
        if mode == Mode::Cash && (rebuys > 0 || add_on.is_some()) {
            return Err(Refusal::new("`rebuys` and `add-on` are for tournaments, not cash games"));
        }
        if levels.iter().any(|level| stack / level.big > DEEPEST_STACK) {
            return Err(Refusal::of("stack", format!("at most {DEEPEST_STACK} big blinds")));
        }
        let seats = self.seats.unwrap_or(entrants.clamp(2, MOST_SEATS));
        let hands = self.hands.unwrap_or(if mode == Mode::Cash { 1000 } else { 10_000 });
        let rules = Holdem {
            seats,
            mode,
            stack,
            hands,
            levels,
            level_hands,
            big_blind_ante,
            rebuys,
            add_on,
        };
        Ok(Box::new(HoldemGame::new(rules, bet_sizes)))
    }
}

impl HoldemSettings {
    fn bet_sizes(&self) -> Result<Vec<f64>, Refusal> {
        let typed = self.bet_sizes.as_deref().unwrap_or(USUAL_BET_SIZES);
        let read = |item: &str| {
            item.trim().parse().ok().filter(|it| (0.0..=LARGEST_BET_SIZE).contains(it))
        };
        let sizes = typed.split('/').map(read).collect::<Option<Vec<f64>>>();
        sizes.filter(|it| it.len() <= MOST_BET_SIZES && it.is_sorted_by(|a, b| a < b)).ok_or_else(|| {
            let why = format!("expected up to {MOST_BET_SIZES} rising shares of the pot, such as {USUAL_BET_SIZES}");
            Refusal::of("bet-sizes", why)
        })
    }

    fn levels(&self) -> Result<Vec<Blinds>, Refusal> {
        let (blinds, antes) = (amounts("blinds", &self.blinds)?, amounts("ante", &self.ante)?);
        let (pairs, []) = blinds.as_chunks::<2>() else {
            return Err(Refusal::of("blinds", "expected pairs of small/big, such as 5/10"));
        };
        let level = |index: usize| {
            let [small, big] = pairs[index.min(pairs.len() - 1)];
            if small > big || big == 0 {
                let why = format!(
                    "in {small}/{big}, the big blind must be at least 1, and at least the small blind"
                );
                return Err(Refusal::of("blinds", why));
            }
            Ok(Blinds { small, big, ante: antes[index.min(antes.len() - 1)] })
        };
        (0..pairs.len().max(antes.len())).map(level).collect()
    }
}

fn amounts(setting: &str, list: &str) -> Result<Vec<Chips>, Refusal> {
    let read = |item: &str| {
        item.trim().parse().ok().filter(|&chips| chips <= LARGEST_BLIND).ok_or_else(|| {
            let item = text::excerpt(item);
            Refusal::of(
                setting,
                format!("expected whole chips from 0 to {LARGEST_BLIND}, not `{item}`"),
            )
        })
    };
    list.split('/').map(read).collect()
}

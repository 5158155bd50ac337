//! Looking ahead in a game of perfect information, without knowing which game it is.
//!
//! A bot whose game is [`PerfectInformation`] plays every such game, and its view is a
//! [`Simulation`]: clone it, and play on. This finds the actions that win at once:
//!
//! ```
//! # use arena_games::Action;
//! # use arena_games::simulation::{Simulation, Turn};
//! fn winning_actions(view: &impl Simulation) -> Vec<Action> {
//!     let Turn::Seat(me) = view.turn() else { return Vec::new() };
//!     let (mut actions, mut future) = (Vec::new(), view.clone());
//!     view.actions(&mut actions);
//!     actions.retain(|&action| {
//!         future.restore(view);
//!         future.play(action);
//!         future.turn() == Turn::Over && future.payoff(me) == *future.payoff_range(me).end()
//!     });
//!     actions
//! }
//! ```

use std::ops::RangeInclusive;
use std::rc::Rc;

use arena_core::look_ahead::LookAhead;
pub use arena_core::simulation::{Simulation, Turn};
use arena_core::{Action, Family, Legal, Malformed, PERFECT_INFORMATION, Rng, Seat, Word};

use crate::{generic, onca, tactics, tree};

/// Every game of perfect information, outside games included. A bot must be rebuilt to play one that
/// is built into a later arena; until then it refuses that game.
#[derive(Debug)]
pub struct PerfectInformation(AnyRules);

/// The [`Simulation`] of whichever game is being played.
#[derive(Clone)]
pub struct AnySimulation<'a>(AnyView<'a>);

/// Makes [`PerfectInformation`] stand for the listed families. Each has a name, its type, and its
/// simulation: its view, or a type that is `From` its view.
macro_rules! simulated {
    ($($name:ident: $family:ty => $simulation:ty,)+) => {
        #[derive(Debug)]
        enum AnyRules {
            $($name($family),)+
        }

        #[derive(Clone)]
        enum AnyView<'a> {
            $($name($simulation),)+
        }

        #[doc(hidden)]
        #[derive(Default)]
        #[allow(non_snake_case, reason = "the fields are named as the variants are")]
        pub struct Memory {
            $($name: <$family as Family>::Memory,)+
        }

        impl Family for PerfectInformation {
            const NAME: &'static str = PERFECT_INFORMATION;
            type View<'a> = AnySimulation<'a>;
            type Action = Action;
            type Memory = Memory;

            fn attach(memory: &mut Memory, arena: &Rc<dyn LookAhead>, seed: u64) {
                $(<$family>::attach(&mut memory.$name, arena, seed);)+
            }

            fn reads(family: &str) -> bool {
                $(<$family>::reads(family))||+
            }

            fn decode(family: &str, rules: &[Word]) -> Result<Self, Malformed> {
                $(if <$family>::reads(family) {
                    return <$family>::decode(family, rules).map(AnyRules::$name).map(Self);
                })+
                Err(Malformed::RULES)
            }

            fn view<'a>(
                &'a self,
                memory: &'a mut Memory,
                seat: Seat,
                words: &'a [Word],
                legal: Legal<'a>,
            ) -> Result<AnySimulation<'a>, Malformed> {
                Ok(AnySimulation(match &self.0 {$(
                    AnyRules::$name(rules) => {
                        AnyView::$name(rules.view(&mut memory.$name, seat, words, legal)?.into())
                    }
                )+}))
            }
        }

        impl Simulation for AnySimulation<'_> {
            fn seats(&self) -> usize {
                match &self.0 { $(AnyView::$name(game) => game.seats(),)+ }
            }

            #[inline]
            fn turn(&self) -> Turn {
                match &self.0 { $(AnyView::$name(game) => game.turn(),)+ }
            }

            #[inline]
            fn actions(&self, actions: &mut Vec<Action>) {
                match &self.0 { $(AnyView::$name(game) => game.actions(actions),)+ }
            }

            #[inline]
            fn weight(&self, action: Action) -> f64 {
                match &self.0 { $(AnyView::$name(game) => game.weight(action),)+ }
            }

            #[inline]
            fn play(&mut self, action: Action) {
                match &mut self.0 { $(AnyView::$name(game) => game.play(action),)+ }
            }

            fn payoff(&self, seat: Seat) -> f64 {
                match &self.0 { $(AnyView::$name(game) => game.payoff(seat),)+ }
            }

            fn payoff_range(&self, seat: Seat) -> RangeInclusive<f64> {
                match &self.0 { $(AnyView::$name(game) => game.payoff_range(seat),)+ }
            }

            #[inline]
            fn restore(&mut self, other: &Self) {
                match (&mut self.0, &other.0) {
                    $((AnyView::$name(game), AnyView::$name(other)) => game.restore(other),)+
                    #[allow(unreachable_patterns, reason = "it takes two families to reach")]
                    _ => self.clone_from(other),
                }
            }

            #[inline]
            fn play_out(&mut self, most: u32, actions: &mut Vec<Action>, rng: &mut Rng) -> u32 {
                match &mut self.0 { $(AnyView::$name(game) => game.play_out(most, actions, rng),)+ }
            }

            fn step_budget(&self) -> Option<u32> {
                match &self.0 { $(AnyView::$name(game) => game.step_budget(),)+ }
            }
        }
    };
}

// A game with the tag `PERFECT_INFORMATION` adds its family's line here, and in `simulated_code.rs`.
simulated! {
    Generic: generic::Generic => generic::Position<'a>,
    Onca: onca::Onca => onca::View<'a>,
    Tactics: tactics::Tactics => tactics::View<'a>,
    Tree: tree::Tree => tree::Walk<'a>,
}

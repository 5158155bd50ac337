//! Finds how much could be won from a bot that cannot be questioned, by how it has played in a league.

use arena_core::referee::Abort;
use arena_core::{Action, Journal, Legal, Observer, Seat, Word};
use arena_results::Store;

use super::{Rerun, Selection};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::exploit::{Exploitation, ObservedPlay, Response};
use crate::games::GameChoice;
use crate::roster::position_of_label;

/// So many tell any frequency that a small tree has.
const MOST_DECISIONS: u64 = 2_000_000;

/// For the bot that is `typed`, in the matches that count in `store`.
pub fn exploit_observed(engine: &Engine, store: &Store, typed: &str) -> Result<Exploitation> {
    let (league, roster) = (store.settings()?, store.roster()?);
    let labels = Vec::from_iter(roster.iter().map(|(_, bot, _)| &bot.label));
    let (id, bot, _) = &roster[position_of_label(typed, &labels)?];
    let unfit =
        || Error::input("observed play can be exploited only in a zero-sum game tree for two");
    let game = league.outside_game.is_none().then(|| GameChoice::stored(&league)?.build(2));
    let game = game.transpose()?.filter(|it| it.observed_exploitability(&[]).is_some());
    let (game, mut seen) = (game.ok_or_else(unfit)?, Seen::default());
    let selection =
        Selection { bots: vec![*id], most_decisions: Some(MOST_DECISIONS), ..Selection::default() };
    Rerun::new(engine, store, None)?.each(&selection, |studied| {
        seen.is_its = studied.played.seats.iter().map(|seat| seat.bot == *id).collect();
        studied.play(&mut Journal::without_text(&mut seen))
    })?;
    if seen.decisions.is_empty() {
        return Err(Error::input(format!("`{}` has made no move that counts", bot.label)));
    }
    let found = game.observed_exploitability(&seen.decisions).ok_or_else(unfit)?;
    let response = |(name, payoff): (&str, f64)| Response {
        response: name.to_owned(),
        payoff,
        low: None,
        high: None,
        displayed: None,
    };
    let responses =
        [("to all its moves", found.high), ("to half, against the other half", found.low)];
    Ok(Exploitation {
        title: league.caption(),
        game: league.game,
        bot: bot.label.clone(),
        seed: league.seed,
        hands: None,
        exact: false,
        responses: responses.map(response).into(),
        observed: Some(ObservedPlay {
            decisions: seen.decisions.len(),
            sets: found.sets,
            unseen: found.unseen,
        }),
        unit: game.info().unit,
    })
}

#[derive(Default)]
struct Seen {
    /// By seat, in the present match.
    is_its: Vec<bool>,
    view: Vec<Word>,
    decisions: Vec<(Seat, Vec<Word>, Action)>,
}

impl Observer for Seen {
    fn turn(&mut self, _: Seat, view: &[Word], _: Legal<'_>) -> Result<(), Abort> {
        view.clone_into(&mut self.view);
        Ok(())
    }

    fn acted(&mut self, seat: Seat, action: Action) -> Result<(), Abort> {
        self.decisions.extend(self.is_its[seat.index()].then(|| (seat, self.view.clone(), action)));
        Ok(())
    }
}

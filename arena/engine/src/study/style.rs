//! Adds up a game's counters, for each bot and pairing.

use std::collections::BTreeMap;

use arena_core::referee::Abort;
use arena_core::{Counters, Game, Journal, Observer, Seat, Word};
use arena_results::{StyleLine, Styles};

use super::{Rerun, Selection};
use crate::error::Result;

/// The counters of the matches of `selection` that have no fault, with the bots in the order of their labels.
pub fn styles(rerun: &mut Rerun<'_>, selection: &Selection) -> Result<Styles> {
    // A bot's own line has no opponent.
    let (mut totals, mut all, mut matches) =
        (BTreeMap::<_, Counters>::new(), Counters::default(), 0);
    rerun.each(selection, |studied| {
        if studied.played.has_fault() {
            return Ok(());
        }
        let labels = studied.labels;
        let mut counting =
            Counting { game: studied.game, seats: vec![Default::default(); labels.len()] };
        studied.play(&mut Journal::without_text(&mut counting))?;
        for (seat, (own, _)) in counting.seats.iter().enumerate() {
            let opponent = (labels.len() == 2).then(|| Some(labels[1 - seat].clone()));
            for opponent in [None].into_iter().chain(opponent) {
                let total = totals.entry((labels[seat].clone(), opponent)).or_default();
                own.iter().for_each(|it| total.add(&it.name, it.sum, it.occasions));
            }
            own.iter().for_each(|it| all.add(&it.name, 0.0, 0.0));
        }
        matches += 1;
        Ok(())
    })?;
    let counters = Vec::from_iter(all.iter().map(|counter| counter.name.clone()));
    let line = |((bot, opponent), own): ((String, _), Counters)| {
        let mean = |name: &String| {
            let counter = own.iter().find(|it| it.name == *name && it.occasions > 0.0);
            (name.clone(), counter.map(|it| it.sum / it.occasions).into())
        };
        StyleLine { bot, opponent, stats: counters.iter().map(mean).collect() }
    };
    let (bots, pairs) = totals.into_iter().map(line).partition(|line| line.opponent.is_none());
    Ok(Styles { matches, counters, bots, pairs })
}

struct Counting<'a> {
    game: &'a dyn Game,
    /// Each with the last ending that it was shown.
    seats: Vec<(Counters, Option<Vec<Word>>)>,
}

impl Observer for Counting<'_> {
    fn shown(&mut self, seat: Seat, view: &[Word]) -> Result<(), Abort> {
        let (counters, earlier) = &mut self.seats[seat.index()];
        self.game.count(seat, earlier.as_deref(), view, counters).map_err(Abort::new)?;
        view.clone_into(earlier.get_or_insert_default());
        Ok(())
    }
}

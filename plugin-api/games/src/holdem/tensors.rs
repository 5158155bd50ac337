//! Hold'em for learners. `docs/reference/tensors.md` has the layout.

use arena_core::referee::Abort;
use arena_core::tensors::{IndexedAction, Layout, Row, Sight, Tensors};
use arena_core::{Family, Legal, Seat, text};

use super::notation::HoldemGame;
use super::{Chips, Deed, Mode, Play, Status, Street, View};

const VERSION: u32 = 1;

/// The hole cards, the board, the street and four amounts.
const TABLE_SIZE: usize = 52 + 52 + Street::ALL.len() + 4;

/// Three flags and three amounts, and then two numbers for each street.
const SEAT_SIZE: usize = 6 + 2 * Street::ALL.len();

/// A seat's bets and raises on one street are counted up to so many.
const MOST_RAISES: f32 = 4.0;

impl HoldemGame {
    /// A size is left out if it comes to the same as a smaller one, or to all-in.
    fn list_legal(&self, view: &View<'_>, legal: &mut Vec<IndexedAction>) {
        legal.extend((view.call() > 0).then(|| IndexedAction::whole(0, Play::Fold)));
        legal.push(IndexedAction::whole(1, Play::Call));
        let Some(all_in) = view.raise_range().map(|totals| *totals.end()) else { return };
        let mut last = 0;
        for (index, &share) in (2..).zip(&self.bet_sizes) {
            if let play @ Play::RaiseTo(total) = view.raise_by(share)
                && std::mem::replace(&mut last, total) < total
                && total < all_in
            {
                legal.push(IndexedAction::whole(index, play));
            }
        }
        legal.push(IndexedAction::whole(2 + self.bet_sizes.len(), Play::RaiseTo(all_in)));
    }
}

impl Tensors for HoldemGame {
    fn layout(&self) -> Result<Result<Layout, String>, Abort> {
        let rules = &self.rules;
        let raises =
            self.bet_sizes.iter().map(|&share| format!("raise {} pot", text::number(share)));
        let actions =
            ["fold".into(), "call".into()].into_iter().chain(raises).chain(["all-in".into()]);
        Ok(Ok(Layout {
            range: [0.0, rules.seats as f32 * rules.most_buy_ins() as f32],
            ..Layout::flat(VERSION, TABLE_SIZE + rules.seats * SEAT_SIZE, actions.collect())
        }))
    }

    fn encode(
        &self,
        layout: &Layout,
        Sight { seat, view, .. }: Sight<'_>,
        values: &mut [f32],
        legal: &mut Vec<IndexedAction>,
    ) -> Result<(), Abort> {
        let (memory, seats) = (&mut (), self.rules.seats);
        let (view, mut row) = (self.rules.view(memory, seat, view, Legal::NONE)?, Row(values));
        let in_stacks =
            |chips: Chips| (chips as f32 / self.rules.stack as f32).min(layout.range[1]);
        for cards in [view.hole(), view.board()] {
            row.mark(52, cards.iter().map(|card| card.index()));
        }
        row.mark(Street::ALL.len(), [view.street() as usize]);
        row.put([view.pot(), view.call(), view.blinds().big, view.blinds().ante].map(in_stacks));
        let mut streets = [[(0, 0.0_f32); Street::ALL.len()]; super::MOST_SEATS];
        for event in view.events() {
            let (chips, raises) = &mut streets[event.seat.index()][event.street as usize];
            *chips += event.chips;
            *raises += f32::from(matches!(event.deed, Deed::Bet | Deed::Raise));
        }
        for other in (0..seats).map(|left| Seat::new((seat.index() + left) % seats)) {
            let player = view.player(other);
            let flags =
                [player.is_in_hand(), player.status() == Status::AllIn, other == view.button()];
            row.put(flags.map(f32::from));
            row.put([player.stack(), player.bet(), player.wager()].map(in_stacks));
            for (chips, raises) in streets[other.index()] {
                row.put([in_stacks(chips), raises.min(MOST_RAISES) / MOST_RAISES]);
            }
        }
        self.list_legal(&view, legal);
        Ok(())
    }

    fn planned_length(&self) -> u32 {
        if self.rules.mode == Mode::Cash { self.rules.hands } else { 1 }
    }
}

//! A game whose matches can be looked into while the referee plays them.

use std::ops::ControlFlow;

use arena_games::{
    Action, Applied, Game, Illegal, Info, Journal, Malformed, Seat, SeatOutcome, Seed, State, Step,
    Word,
};
use serde_json::Value;

pub(super) enum Sight<'a> {
    /// A seat is to act, on this view.
    Turn(Seat, &'a [Word]),
    /// A round, hand or game has ended. This is seen once for each seat that is told so.
    RoundOver(&'a dyn State),
}

/// Sees a match as it goes, and may end it early.
pub(super) type Watch<'a> = dyn Fn(Sight<'_>) -> ControlFlow<()> + Sync + 'a;

/// The same as `game`, to the referee.
pub(super) struct WatchedGame<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) watch: &'a Watch<'a>,
}

impl Game for WatchedGame<'_> {
    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        Box::new(Watched { state: self.game.start(deal), watch: self.watch, is_round_over: false })
    }

    fn info(&self) -> &Info {
        self.game.info()
    }

    fn rules(&self) -> &[Word] {
        self.game.rules()
    }

    fn draw(&self, seat: Seat, view: &[Word], names: &[String]) -> Result<String, Malformed> {
        self.game.draw(seat, view, names)
    }

    fn rules_as_json(&self, seat: Seat) -> Value {
        self.game.rules_as_json(seat)
    }

    fn view_as_json(&self, seat: Seat, view: &[Word]) -> Result<Value, Malformed> {
        self.game.view_as_json(seat, view)
    }

    fn format_action(&self, seat: Seat, view: &[Word], action: Action) -> String {
        self.game.format_action(seat, view, action)
    }
}

struct Watched<'a> {
    state: Box<dyn State + 'a>,
    watch: &'a Watch<'a>,
    /// A step borrows the state, so the end of a round is only shown before the next step.
    is_round_over: bool,
}

impl State for Watched<'_> {
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        if self.is_round_over && (self.watch)(Sight::RoundOver(self.state.as_ref())).is_break() {
            return Step::Over;
        }
        let step = self.state.next(journal);
        self.is_round_over = matches!(step, Step::Observe { .. });
        match step {
            Step::Act { seat, view, .. } if (self.watch)(Sight::Turn(seat, view)).is_break() => {
                Step::Over
            }
            step => step,
        }
    }

    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        self.state.apply(action, journal)
    }

    fn length(&self) -> u32 {
        self.state.length()
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        self.state.outcome(seat)
    }
}

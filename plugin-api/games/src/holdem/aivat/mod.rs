//! A cash game for two in which the luck is weighed by AIVAT (Burch and others, 2018).

mod estimate;
mod range;
mod showdowns;
mod worth;

pub(super) use estimate::Estimate;
pub(super) use range::{mean, repair};

use arena_core::referee::{Pause, Player, Stop};
use arena_core::{Action, Applied, Illegal, Journal, Rng, Seat, SeatOutcome, Seed, State, Step};

use self::range::Range;
use super::play::Match;
use super::{Holdem, Play, luck};

pub(super) struct Weighed<'a> {
    rules: &'a Holdem,
    deal: Seed,
    table: Match<'a>,
    /// The bots that report their probabilities. `None` until they have been asked.
    known: Option<Vec<Known>>,
    /// The present hand at its first turn, and the plays since.
    hand: Option<(Match<'a>, Vec<Play>)>,
    rng: Rng,
    /// The first seat's, over the match so far.
    luck: f64,
}

struct Known {
    seat: usize,
    /// The sum of the squares of the estimates that rest on it.
    squares: f64,
}

impl<'a> Weighed<'a> {
    pub(super) fn new(rules: &'a Holdem, deal: Seed) -> Self {
        let (table, rng) = (Match::new(rules, deal), luck::apart_from(deal));
        Self { rules, deal, table, known: None, hand: None, rng, luck: 0.0 }
    }

    /// Asks each candid player about a hand that is not played, so that the answer cannot depend on the play.
    fn find_known(
        &self,
        players: &mut [Option<&mut dyn Player>],
    ) -> Result<Vec<Known>, (Seat, Stop)> {
        let (mut table, mut known) = (Match::new(self.rules, Rng::new(0).seed()), Vec::new());
        table.next(&mut Journal::silent());
        for _ in 0..2 {
            let Some((seat, _)) = table.turn() else { break };
            if let Some(bot) = players[seat].as_mut().filter(|it| it.is_candid()) {
                let split = Range::new(table.hand().holes[1 - seat]).try_split(*bot, &mut table);
                let squares = self.rules.stack as f64 * self.rules.stack as f64;
                known.extend(
                    split.map_err(|stop| (Seat::new(seat), stop))?.map(|_| Known { seat, squares }),
                );
            }
            table.take(Play::Call);
        }
        Ok(known)
    }

    /// Adds the luck of the hand that has just ended. With two known bots there are two estimates, and the one that has
    /// varied less in the earlier hands counts for more.
    fn weigh(&mut self, players: &mut [Option<&mut dyn Player>]) -> Result<(), (Seat, Stop)> {
        let Some((start, plays)) = self.hand.take_if(|_| self.table.turn().is_none()) else {
            return Ok(());
        };
        let [before, after] = [&start, &self.table].map(|it| it.total(Seat::new(0)).unwrap_or(0.0));
        let known = self.known.as_deref_mut().unwrap_or_default();
        let precision: f64 = known.iter().map(|it| it.squares.recip()).sum();
        for Known { seat, squares } in known {
            let Some(bot) = &mut players[*seat] else { continue };
            let (mut table, mut won) = (start.clone(), None);
            let mut estimate = Estimate::new(&table, 1 - *seat);
            for &play in &plays {
                won = estimate
                    .play(&mut table, play, *bot, &mut self.rng)
                    .map_err(|stop| (Seat::new(*seat), stop))?;
            }
            let won = won.expect("the hand is over") * if *seat == 1 { 1.0 } else { -1.0 };
            self.luck += (after - before - won) / (*squares * precision);
            *squares += won * won;
        }
        Ok(())
    }
}

impl State for Weighed<'_> {
    fn consult(&mut self, players: &mut [Option<&mut dyn Player>]) -> Pause {
        if self.known.is_none() {
            match self.find_known(players) {
                Ok(known) if known.is_empty() => {
                    self.table = Match::weighing_luck(self.rules, self.deal)
                }
                Ok(known) => self.known = Some(known),
                Err(stop) => return Some(stop),
            }
            self.known.get_or_insert_default();
        }
        self.weigh(players).err()
    }

    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        self.table.next(journal)
    }

    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        if let Some(play) = self.table.turn().and_then(|(_, options)| repair(options, action).ok())
        {
            self.hand.get_or_insert_with(|| (self.table.clone(), Vec::new())).1.push(play);
        }
        self.table.apply(action, journal)
    }

    fn total(&self, seat: Seat) -> Option<f64> {
        self.table.total(seat)
    }

    fn length(&self) -> u32 {
        self.table.length()
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        let (outcome, luck) = (self.table.outcome(seat), self.luck / f64::from(self.length()));
        SeatOutcome { luck: outcome.luck.or(Some([luck, -luck][seat.index()])), ..outcome }
    }
}

//! Turns "this individual, in this role, against that one" into matches.

use arena_games::referee::Verdict;
use arena_games::{Game, Rng, Role, Seat, Seed};

use super::ring::Ring;
use crate::error::{Error, Result};
use crate::worker::{Answers, BotSource, Job};

/// Deals tried in search of one with the wanted roles. The rarest pair has one in a few hundred.
const MOST_DEALS: usize = 100_000;

/// A seat and a deal that bring two roles together, and the seats' own seeds.
#[derive(Clone)]
pub(super) struct Bout {
    seat: Seat,
    deal: Seed,
    seeds: Vec<Seed>,
}

impl Bout {
    pub(super) fn draw(game: &dyn Game, own: &Role, other: &Role, rng: &mut Rng) -> Result<Self> {
        let seats = game.info().seats();
        for _ in 0..MOST_DEALS {
            let (seat, deal) =
                (own.seat.unwrap_or_else(|| Seat::new(rng.below(seats))), rng.seed());
            let mut others = Seat::all(seats).filter(|&each| each != seat);
            if game.role(deal, seat) == own.name
                && others.any(|each| game.role(deal, each) == other.name)
            {
                return Ok(Self { seat, deal, seeds: (0..seats).map(|_| rng.seed()).collect() });
            }
        }
        Err(Error::Failure(format!("no deal brings {} and {} together", own.name, other.name)))
    }
}

/// Whether two roles can be in one match.
pub(super) fn can_meet(own: &Role, other: &Role) -> bool {
    own.seat.is_none() || own.seat != other.seat
}

/// Games that are to be played together.
pub(super) struct Card {
    bots: Vec<BotSource>,
    jobs: Vec<Job>,
    seats: Vec<Seat>,
}

impl Card {
    /// `standing` are on every card, at the first positions, so that workers keep them loaded.
    pub(super) fn new(standing: &[BotSource]) -> Self {
        Self { bots: standing.to_vec(), jobs: Vec::new(), seats: Vec::new() }
    }

    /// Returns the bot's position.
    pub(super) fn enter(&mut self, bot: BotSource) -> usize {
        self.bots.push(bot);
        self.bots.len() - 1
    }

    /// The opponent takes every other seat.
    pub(super) fn add(&mut self, bot: usize, opponent: usize, bout: &Bout) {
        let seats =
            Seat::all(bout.seeds.len()).map(|seat| if seat == bout.seat { bot } else { opponent });
        self.jobs.push(Job {
            deal: bout.deal,
            seats: seats.zip(bout.seeds.iter().copied()).collect(),
            is_recorded: false,
        });
        self.seats.push(bout.seat);
    }

    /// Each game's verdict, and the seat of the bot whose game it was.
    pub(super) fn play(self, ring: &Ring<'_>) -> Result<Vec<(Verdict, Seat)>> {
        Ok(ring.play(&self.bots, &self.jobs)?.into_iter().zip(self.seats).collect())
    }

    /// The same, with what the bots answered after each game.
    pub(super) fn play_and_ask(self, ring: &Ring<'_>) -> Result<Vec<((Verdict, Answers), Seat)>> {
        Ok(ring.play_and_ask(&self.bots, &self.jobs)?.into_iter().zip(self.seats).collect())
    }
}

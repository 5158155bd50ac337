//! Turns "this individual, in this role, against that one" into matches.

use arena_core::{Game, Rng, Role, Seat, Seed};

use crate::bots::Bot;
use crate::error::{Error, Result};
use crate::job::{Job, JobResult};
use crate::play::Pool;

/// Deals tried in search of one with the wanted roles. The rarest pair has one in a few hundred.
const MOST_DEALS: usize = 100_000;

/// A seat and a deal that bring two roles together, and the seats' own seeds.
#[derive(Clone)]
pub(super) struct Encounter {
    seat: Seat,
    deal: Seed,
    seeds: Vec<Seed>,
}

impl Encounter {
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
pub(super) struct Batch {
    bots: Vec<Bot>,
    jobs: Vec<Job>,
    seats: Vec<Seat>,
}

impl Batch {
    /// `standing` are in every batch, at the first positions, so that workers keep them loaded.
    pub(super) fn new(standing: &[Bot]) -> Self {
        Self { bots: standing.to_vec(), jobs: Vec::new(), seats: Vec::new() }
    }

    /// Returns the bot's position.
    pub(super) fn enter(&mut self, bot: Bot) -> usize {
        self.bots.push(bot);
        self.bots.len() - 1
    }

    /// The opponent takes every other seat.
    pub(super) fn add(&mut self, bot: usize, opponent: usize, encounter: &Encounter) {
        let seats = Seat::all(encounter.seeds.len())
            .map(|seat| if seat == encounter.seat { bot } else { opponent });
        self.jobs.push(Job::new(encounter.deal, seats, encounter.seeds.clone()));
        self.seats.push(encounter.seat);
    }

    /// Has each player asked `question` at the end of each game.
    pub(super) fn ask(&mut self, question: Option<&str>) {
        self.jobs.iter_mut().for_each(|job| job.question = question.map(str::to_owned));
    }

    /// Each game's outcome, and the seat of the bot whose game it was. `count` is told how many more
    /// have been played.
    pub(super) fn play(
        self,
        pool: &Pool,
        count: impl FnMut(usize) + Send,
    ) -> Result<Vec<(JobResult, Seat)>> {
        let played = pool.play_all(&self.bots.into(), &self.jobs, count)?;
        Ok(played.into_iter().map(|played| played.outcome).zip(self.seats).collect())
    }
}

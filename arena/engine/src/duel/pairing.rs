//! The matches of one cycle, and the one sample that they make.

use arena_core::{Info, Measure, Seat};
use arena_results::{MatchRecord, SeatRecord};
use arena_scoring::{Sample, Score};

use crate::bots::Bot;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::schedule::Lineup;
use crate::seeds::LeagueLuck;

/// Positions in the roster. Common opponents come after them.
pub(super) const BOT: usize = 0;
pub(super) const RIVAL: usize = 1;

/// A cycle is a list of lineups with the bot in them. Each is played as it is, and again with bot
/// and rival exchanged, on the same deal.
pub(super) struct Pairing {
    info: Info,
    labels: Vec<String>,
    lineups: Vec<Lineup>,
    score: Score,
}

impl Pairing {
    pub(super) fn new(info: &Info, roster: &[Bot], score: Score) -> Result<Self> {
        let seats = info.seats();
        let labels: Vec<_> = roster.iter().map(|bot| bot.label.to_string()).collect();
        let can_sit = |lineup: &Lineup| {
            lineup.iter().zip(Seat::all(seats)).all(|(&bot, seat)| roster[bot].plays_in(info, seat))
        };
        let is_fair = |lineup: &Lineup| can_sit(lineup) && can_sit(&exchanged(lineup));
        let mut lineups = Vec::new();
        for (opponent, label) in labels.iter().enumerate().skip(RIVAL + 1) {
            let sitting =
                |own| (0..seats).map(|seat| if seat == own { BOT } else { opponent }).collect();
            let fair: Vec<_> = (0..seats).map(sitting).filter(is_fair).collect();
            if fair.is_empty() {
                return Err(Error::input(format!(
                    "there is no side on which both bots can meet `{label}`"
                )));
            }
            lineups.extend(fair);
        }
        if lineups.is_empty() {
            lineups.push([BOT, RIVAL].into_iter().cycle().take(seats).collect());
            if seats < 2 || !is_fair(&lineups[0]) {
                return Err(Error::input(
                    "these two cannot swap sides; compare them on one side with --against BOT",
                ));
            }
        }
        Ok(Self { info: info.clone(), labels, lineups, score })
    }

    fn is_head_to_head(&self) -> bool {
        self.labels.len() == 2
    }

    /// Whether a match and its twin have other bots between them. Only if no seed depends on a label do they
    /// then have one deal, and a common opponent the same luck in both.
    pub(super) fn needs_common_luck(&self) -> bool {
        !self.is_head_to_head() || self.info.seats() % 2 == 1
    }

    /// The number of matches in a cycle.
    pub(super) fn size(&self) -> usize {
        2 * self.lineups.len()
    }

    /// The most by which one bot can outscore the other in a cycle, before luck is taken out. Every
    /// game is held to its bounds, and a forfeit pays one of them.
    pub(super) fn limit(&self) -> f64 {
        let range = |seat: usize| self.info.bounds[seat].best - self.info.bounds[seat].worst;
        if self.score == Score::Elo { 1.0 } else { self.mean(|_, seat| range(seat)) }
    }

    /// The mean of a `figure` over the lineups, and in each over the seats that the two take in turn.
    fn mean(&self, figure: impl Fn(usize, usize) -> f64) -> f64 {
        let of_lineup = |(index, lineup): (usize, &Lineup)| {
            let shared = || (0..lineup.len()).filter(|&seat| lineup[seat] <= RIVAL);
            shared().map(|seat| figure(index, seat)).sum::<f64>() / shared().count() as f64
        };
        self.lineups.iter().enumerate().map(of_lineup).sum::<f64>() / self.lineups.len() as f64
    }

    /// The bots of a cycle's match, by seat.
    pub(super) fn lineup(&self, index: usize) -> Lineup {
        let lineup = &self.lineups[index / 2];
        if index.is_multiple_of(2) { lineup.clone() } else { exchanged(lineup) }
    }

    pub(super) fn job(&self, seed: u64, (cycle, index): (u32, usize)) -> Job {
        let (luck, lineup) = (LeagueLuck::new(seed, self.needs_common_luck()), self.lineup(index));
        let labels = Vec::from_iter(lineup.iter().map(|&bot| &self.labels[bot]));
        Job {
            weighing: crate::job::weighing_for(self.score),
            ..Job::in_league((luck, cycle), lineup, &labels)
        }
    }

    /// The sample from a cycle's matches.
    pub(super) fn sample(&self, matches: &[MatchRecord]) -> Sample {
        let units: u64 = matches.iter().map(|played| u64::from(played.length)).sum();
        Sample {
            difference: self.lead(matches, |_, worth| worth),
            luck: self.lead(matches, |seat, _| seat.luck.unwrap_or(0.0)),
            // A tournament is one win or loss, however many hands it lasts.
            units: if self.score == Score::Elo || self.info.measure != Measure::Payoff {
                matches.len() as u64
            } else {
                units
            },
            play: matches.iter().fold(0, |play: u64, played| play.rotate_left(7) ^ played.digest),
        }
    }

    /// What the bot made of a seat less what the rival did, on average. `part` picks the figure from
    /// a seat's record and its worth.
    fn lead(&self, matches: &[MatchRecord], part: fn(&SeatRecord, f64) -> f64) -> f64 {
        self.mean(|index, seat| {
            let (lineup, twins) = (&self.lineups[index], &matches.as_chunks::<2>().0[index]);
            let parts = twins.each_ref().map(|MatchRecord { seats, .. }| {
                self.worth(lineup, seats, seat).map(|worth| part(&seats[seat], worth))
            });
            // A common opponent's forfeit says nothing about either.
            let [Some(first), Some(second)] = parts else { return 0.0 };
            if lineup[seat] == BOT { first - second } else { second - first }
        })
    }

    fn worth(&self, lineup: &Lineup, seats: &[SeatRecord], seat: usize) -> Option<f64> {
        let foes = || (0..seats.len()).filter(|&other| lineup[other] != lineup[seat]);
        if self.score == Score::Elo {
            let points =
                |foe: usize| f64::from(seats[foe].place.cmp(&seats[seat].place) as i8 + 1) / 2.0;
            return Some(foes().map(points).sum::<f64>() / foes().count() as f64);
        }
        let payoff = seats[seat].payoff;
        if self.is_head_to_head() {
            return payoff.or(Some(self.info.bounds[seat].best));
        }
        payoff.filter(|_| foes().all(|foe| seats[foe].fault.is_none()))
    }
}

fn exchanged(lineup: &Lineup) -> Lineup {
    let other = |&bot| match bot {
        BOT => RIVAL,
        RIVAL => BOT,
        opponent => opponent,
    };
    lineup.iter().map(other).collect()
}

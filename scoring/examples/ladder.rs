//! How soon a ladder finds the place of a new version, and how often its intervals hold.
//! `docs/reference/statistics.md` has the method and the figures.

use arena_games::Rng;
use arena_scoring::{Ladder, Matchmaker, Score, SeatResult};

#[path = "../tests/support/mod.rs"]
mod support;

const TEAMS: usize = 200;
/// The standard deviation of the teams' Elo ratings.
const SPREAD: f64 = 200.0;
/// Each team has had about so many meetings when one of them uploads.
const EARLIER_MEETINGS: usize = 300;
const FIELDS: u64 = 10;
const UPLOADS: usize = 20;

type Meeting = [Vec<SeatResult>; 2];

#[derive(Clone, Copy, Debug)]
enum Pairing {
    Ladder,
    NewAgainstRandom,
    Random,
}

fn main() {
    println!("pairing           matches  within five places  intervals that hold: its own  all");
    for pairing in [Pairing::Ladder, Pairing::NewAgainstRandom, Pairing::Random] {
        let scale = if matches!(pairing, Pairing::Random) { TEAMS / 2 } else { 1 };
        let stops = [5, 10, 25, 50, 75, 100, 150, 200, 300].map(|meetings| meetings * scale);
        let mut totals = stops.map(|_| [0.0; 3]);
        for field in 0..FIELDS {
            let rng = &mut Rng::new(field);
            let ratings = Vec::from_iter((0..TEAMS).map(|_| SPREAD * support::normal(rng)));
            let mut ladder = Matchmaker::new(Ladder::new(TEAMS, Score::Elo, None), field);
            let earlier = (0..EARLIER_MEETINGS * TEAMS / 2)
                .map(|_| meet(&mut ladder, Pairing::Ladder, 0, &ratings, rng));
            let earlier = Vec::from_iter(earlier);
            for new in 0..UPLOADS {
                let mut ratings = ratings.clone();
                ratings[new] = SPREAD * support::normal(rng);
                let (mut ladder, mut played) = (without(new, &earlier), 0);
                for (&stop, totals) in stops.iter().zip(&mut totals) {
                    (played..stop)
                        .for_each(|_| drop(meet(&mut ladder, pairing, new, &ratings, rng)));
                    played = stop;
                    totals
                        .iter_mut()
                        .zip(judge(ladder.ladder(), new, &ratings))
                        .for_each(|(sum, it)| *sum += it);
                }
            }
        }
        for (stop, totals) in stops.iter().zip(totals) {
            let [near, own, all] = totals.map(|sum| 100.0 * sum / (FIELDS as f64 * UPLOADS as f64));
            println!(
                "{:17} {:7} {near:18.0}% {own:28.0}% {all:3.1}%",
                format!("{pairing:?}"),
                2 * stop
            );
        }
    }
}

/// Plays the next meeting.
fn meet(
    ladder: &mut Matchmaker,
    pairing: Pairing,
    new: usize,
    ratings: &[f64],
    rng: &mut Rng,
) -> Meeting {
    let first = if matches!(pairing, Pairing::Random) { rng.below(TEAMS) } else { new };
    let table = match pairing {
        Pairing::Ladder => {
            ladder.next(&Vec::from_iter(0..TEAMS), 2, |_| 1.0).expect("all are free")
        }
        _ => vec![first, (first + 1 + rng.below(TEAMS - 1)) % TEAMS],
    };
    let meeting = [[table[0], table[1]], [table[1], table[0]]].map(|[one, other]| {
        let chance = 1.0 / (1.0 + 10_f64.powf((ratings[other] - ratings[one]) / 400.0));
        support::duel(one, other, if rng.unit() < chance { 1.0 } else { -1.0 }).to_vec()
    });
    ladder.add(&meeting);
    meeting
}

fn without(team: usize, meetings: &[Meeting]) -> Matchmaker {
    let mut ladder = Ladder::new(TEAMS, Score::Elo, None);
    for meeting in meetings.iter().filter(|it| it[0].iter().all(|seat| seat.bot != team)) {
        meeting.iter().for_each(|table| ladder.add(table));
        ladder.end_meeting();
    }
    Matchmaker::new(ladder, team as u64)
}

/// Whether `new` is within five places, whether its interval holds, and the share of all intervals that do.
fn judge(ladder: &Ladder, new: usize, ratings: &[f64]) -> [f64; 3] {
    let (lines, middle) = (ladder.standings(), ratings.iter().sum::<f64>() / TEAMS as f64);
    let place = lines.iter().filter(|line| line.score > lines[new].score).count();
    let true_place = ratings.iter().filter(|&&rating| rating > ratings[new]).count();
    let holds = |&team: &usize| {
        lines[team].interval.is_some_and(|it| (it.low..it.high).contains(&(ratings[team] - middle)))
    };
    let share = (0..TEAMS).filter(holds).count() as f64 / TEAMS as f64;
    [f64::from(place.abs_diff(true_place) <= 5), f64::from(holds(&new)), share]
}

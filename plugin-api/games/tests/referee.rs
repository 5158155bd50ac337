//! What the referee does with aborts, questions after the match and observers.

use arena_games::referee::{self, Abort, Fault, FaultKind, Player, Stop};
use arena_games::{Action, Journal, JournalEvent, Legal, Observer, Rng, Seat, Seed, Word, catalog};

/// Takes the most passive action, unless it has a way to stop.
struct Passive(Option<fn() -> Stop>);

impl Player for Passive {
    fn act(&mut self, _: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.0.map_or(Ok(legal.first()), |stop| Err(stop()))
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

fn panic() -> Stop {
    Fault::new(FaultKind::Panic, "oops").into()
}

fn deal() -> Seed {
    Rng::new(1).seed()
}

fn passive(count: usize) -> impl Iterator<Item = Result<Passive, Stop>> {
    (0..count).map(|_| Ok(Passive(None)))
}

#[test]
fn a_table_plays_on_after_a_fault_but_not_after_an_abort() {
    let game = catalog::build("holdem:mode=cash,hands=5", 3).unwrap();
    let play = |stop: fn() -> Stop| {
        let players = passive(2).chain([Ok(Passive(Some(stop)))]);
        referee::play(game.as_ref(), deal(), players, &mut Journal::silent())
    };
    let verdict = play(panic).unwrap();
    assert_eq!((verdict.length, verdict.faults().count()), (5, 1));
    let abort = play(|| Abort::new(std::fmt::Error).into()).unwrap_err();
    assert!(abort.downcast::<std::fmt::Error>().is_ok());
}

#[test]
fn those_who_forfeit_are_not_asked_and_a_failed_answer_forfeits() {
    let game = catalog::build("holdem:mode=cash,hands=5", 3).unwrap();
    let players = [Ok(Passive(Some(panic)))].into_iter().chain(passive(2));
    let mut answers = [Err(panic()), Ok(7)].into_iter();
    let ask = |_: &mut Passive| answers.next().unwrap();
    let (verdict, answers) =
        referee::play_and_ask(game.as_ref(), deal(), players, &mut Journal::silent(), ask).unwrap();
    assert_eq!((verdict.faults().count(), answers), (2, vec![0, 0, 7]));
}

#[derive(Default)]
struct Counter {
    events: usize,
    turns: u64,
    rounds: Vec<(u32, f64)>,
}

impl Observer for Counter {
    fn hear(&mut self, _: JournalEvent) -> Result<(), Abort> {
        self.events += 1;
        Ok(())
    }

    fn turn(&mut self, _: Seat, _: &[Word], _: Legal<'_>) -> Result<(), Abort> {
        self.turns += 1;
        Ok(())
    }

    fn round_over(&mut self, length: u32, payoff: &dyn Fn(Seat) -> f64) -> Result<(), Abort> {
        self.rounds.push((length, payoff(Seat::new(0))));
        Ok(())
    }
}

#[test]
fn an_observer_sees_every_turn_and_round_and_changes_nothing() {
    let (game, mut seen) = (catalog::build("ipd:rounds=2", 2).unwrap(), Counter::default());
    let play = |mut journal: Journal<'_>| {
        referee::play(game.as_ref(), deal(), passive(2), &mut journal).unwrap()
    };
    assert_eq!(play(Journal::without_text(&mut seen)), play(Journal::silent()));
    assert_eq!((seen.events, seen.turns), (0, 4));
    assert_eq!(seen.rounds, [(1, 3.0), (1, 3.0), (2, 3.0), (2, 3.0)]);
}

#[test]
fn an_observer_that_fails_is_told_no_more_and_ends_the_match() {
    let (game, names) = (catalog::build("kuhn", 2).unwrap(), [String::new(), String::new()]);
    let mut heard = 0;
    let mut fail = |_| {
        heard += 1;
        Err(Abort::new("the pipe is closed"))
    };
    let ended =
        referee::play(game.as_ref(), deal(), passive(2), &mut Journal::new(&names, &mut fail));
    assert_eq!((ended.unwrap_err().to_string().as_str(), heard), ("the pipe is closed", 1));
}

//! Blame, with processes that do as a script says.

use std::cell::RefCell;
use std::collections::VecDeque;

use arena_core::Rng;
use arena_core::referee::SeatVerdict;

use super::*;

/// Bot 1 has seat 1 in every match, and any fault.
#[derive(Default)]
struct Script {
    shared: VecDeque<SharedRun>,
    apart: VecDeque<Attempt>,
    is_sandboxed: bool,
    has_lost_files: bool,
    is_cancelled: bool,
    cares: Vec<Care>,
    notices: RefCell<Vec<Notice>>,
}

impl Processes for Script {
    fn play_shared(&mut self, _: &[Job]) -> Result<SharedRun> {
        Ok(self.shared.pop_front().expect("no match was to share a worker"))
    }

    fn play_apart(&mut self, _: &Job, care: Care) -> Result<Attempt> {
        self.cares.push(care);
        Ok(self.apart.pop_front().expect("no match was to be played apart"))
    }

    fn isolation(&self, _: usize) -> Isolation {
        if self.is_sandboxed { Isolation::FreshProcess } else { Isolation::Shared }
    }

    fn label(&self, bot: usize) -> &str {
        ["honest", "other"][bot]
    }

    fn verify(&self, _: usize) -> Result<()> {
        if self.has_lost_files { Err(Error::Failure("gone".to_owned())) } else { Ok(()) }
    }

    fn pause(&self, _: Duration) -> Result<()> {
        if self.is_cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn notify(&self, notice: Notice) {
        self.notices.borrow_mut().push(notice);
    }

    fn is_sandboxed(&self) -> bool {
        self.is_sandboxed
    }
}

impl Script {
    fn apart(tries: impl IntoIterator<Item = Attempt>) -> Self {
        Self { apart: tries.into_iter().collect(), ..Self::default() }
    }

    /// Whether the match that counts has a fault. The whole script must have been used.
    fn confirms(&mut self) -> Result<bool> {
        let (outcome, _) = confirm(self, &jobs()[0], Care::default())?;
        assert!(self.apart.is_empty());
        Ok(outcome.verdict.has_fault())
    }
}

fn jobs() -> Vec<Job> {
    let seed = Rng::new(0).seed();
    vec![Job::new(seed, [0, 1], vec![seed; 2]); 3]
}

fn fault(kind: FaultKind) -> Fault {
    Fault::new(kind, "it failed")
}

fn clean() -> Attempt {
    let seats = vec![SeatVerdict::default(); 2];
    let verdict = Verdict { length: 1, decisions: 100, digest: 0, seats };
    let conduct = Conduct { startup: Some(Duration::ZERO), ..Conduct::default() };
    (JobResult { verdict, answers: Vec::new(), tape: None }, vec![conduct; 2])
}

fn crash(cause: FaultCause, moves: u64) -> Attempt {
    let (mut outcome, mut conduct) = clean();
    conduct[1].thinking.moves = moves;
    outcome.verdict.seats[1].fault = Some(fault(FaultKind::Crash));
    conduct[1].cause = Some(cause);
    (outcome, conduct)
}

/// The worker is lost in the last match of [`jobs`].
fn lost(kind: FaultKind, cause: FaultCause) -> SharedRun {
    let seat = (cause == FaultCause::InCall).then(|| Seat::new(1));
    SharedRun {
        thinking: Vec::new(),
        outcomes: Vec::new(),
        trouble: Some(Trouble { job: 2, fault: fault(kind), cause, seat }),
    }
}

#[test]
fn a_fault_that_a_bot_has_alone_counts_at_once() {
    for cause in [FaultCause::Own, FaultCause::InCall, FaultCause::MaybeSignalled] {
        assert!(Script::apart([crash(cause, 5)]).confirms().unwrap());
    }
}

#[test]
fn a_signal_from_outside_is_no_fault() {
    let mut script =
        Script::apart([crash(FaultCause::Outside, 5), crash(FaultCause::Outside, 5), clean()]);
    assert!(!script.confirms().unwrap());
    assert!(
        matches!(&script.notices.borrow()[0], Notice::FailedOnlyOnce { bot, .. } if bot == "other")
    );
}

#[test]
fn a_bot_that_signals_itself_does_so_at_one_point() {
    assert!(
        Script::apart([5, 9, 9, 9, 9].map(|at| crash(FaultCause::Outside, at))).confirms().unwrap()
    );
}

#[test]
fn endless_signals_stop_the_run_unless_a_confined_bot_could_have_sent_them() {
    let script = || Script::apart((0..=MOST_TRIES as u64).map(|at| crash(FaultCause::Outside, at)));
    assert!(matches!(script().confirms(), Err(Error::Failure(_))));
    assert!(Script { is_sandboxed: true, ..script() }.confirms().unwrap());
}

#[test]
fn nothing_counts_if_the_job_is_being_cancelled_or_the_files_are_gone() {
    for cause in [FaultCause::Outside, FaultCause::MaybeSignalled] {
        let mut script = Script { is_cancelled: true, ..Script::apart([crash(cause, 5)]) };
        assert!(matches!(script.confirms(), Err(Error::Cancelled)));
    }
    let mut script = Script { has_lost_files: true, ..Script::apart([crash(FaultCause::Own, 5)]) };
    assert!(matches!(script.confirms(), Err(Error::Failure(_))));
}

#[test]
fn a_fault_in_a_used_process_must_come_again_in_a_new_one() {
    let (outcome, mut conduct) = crash(FaultCause::Own, 5);
    conduct[1].took_shortcut = true;
    let mut script = Script::apart([(outcome, conduct), clean()]);
    assert!(!script.confirms().unwrap());
    assert_eq!(Vec::from_iter(script.cares.iter().map(|care| care.is_fresh)), [false, true]);
}

#[test]
fn an_exit_before_the_start_gets_one_more_try() {
    let (mut outcome, mut conduct) = crash(FaultCause::MaybeSignalled, 0);
    conduct[1].startup = None;
    assert!(Script::apart(vec![(outcome.clone(), conduct.clone()); 2]).confirms().unwrap());
    // So do two in one match.
    (outcome.verdict.seats[0], conduct[0]) = (outcome.verdict.seats[1].clone(), conduct[1].clone());
    assert!(Script::apart(vec![(outcome, conduct); 2]).confirms().unwrap());
}

#[test]
fn a_bot_that_is_too_slow_only_in_a_shared_worker_is_named_and_kept_out_of_it() {
    let (mut script, mut blame) = (Script::apart(vec![clean(); 3]), Blame::new(2));
    script.shared.push_back(lost(FaultKind::Timeout, FaultCause::InCall));
    let firsts = [(); 3].map(|()| blame.play(&mut script, &jobs()).unwrap().0);
    assert_eq!(firsts, [2, 0, 0]);
    let (bot, fault) = ("other".to_owned(), fault(FaultKind::Timeout));
    assert_eq!(*script.notices.borrow(), [Notice::FailedOnlyInSharedWorker { bot, fault }]);
}

#[test]
fn a_crash_that_nobody_owns_has_everybody_watched_once() {
    let (mut script, mut blame) = (Script::apart(vec![clean(); 2]), Blame::new(2));
    let sound = SharedRun { outcomes: vec![clean().0; 3], ..SharedRun::default() };
    script.shared.extend([lost(FaultKind::Crash, FaultCause::Own), sound]);
    let counts = [(); 3].map(|()| blame.play(&mut script, &jobs()).unwrap().1.len());
    assert_eq!(counts, [1, 1, 3]);
    assert_eq!(Vec::from_iter(script.cares.iter().map(|care| care.watches_threads)), [false, true]);
}

//! Bots in processes of their own, driven one call at a time, so that whatever goes wrong in a
//! process is its bot's doing.

use std::cell::RefCell;
use std::process::Stdio;
use std::time::Duration;

use arena_games::referee::{Fault, FaultKind, Player, Stop, Verdict};
use arena_games::{Action, Game, Legal, Seat, Seed, Word};
use arena_sdk::host::NoStart;
use serde_json::Value;

use super::beacon::Phase;
use super::json_lines::{Answer, Interpreter};
use super::process::{Lost, Process};
use super::protocol::{Reply, Request};
use super::{Answers, Body, BotSource, Job, Limits, Venue};
use crate::error::{Error, Result};
use crate::output::OutFile;

/// The most processes that one thread keeps waiting for their next match.
const MOST_WARM: usize = 32;

/// Whose process goes on to its next match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Nobody,
    /// They are slow to start.
    Programs,
    Everybody,
}

/// What was seen of one seat's process in a match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conduct {
    /// The end of what it printed.
    pub(crate) output: String,
    /// Its peak, in bytes.
    pub(crate) memory: u64,
    /// Whether the process had played other matches.
    pub(crate) was_warm: bool,
}

/// Seats the bots of a venue apart.
pub(crate) struct Booths<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) venue: Venue,
    pub(super) limits: Limits,
    reuse: Reuse,
    /// How long threads that outlast a match are watched.
    pub(super) grace: Duration,
    /// Whether what bots print goes straight to stderr.
    pub(crate) echoes: bool,
    /// Gets every line that is sent to the program in this seat.
    pub(crate) transcript: Option<(Seat, OutFile)>,
    /// With the positions of their bots, the longest idle first.
    warm: RefCell<Vec<(usize, Process)>>,
    /// By seat.
    conduct: RefCell<Vec<Conduct>>,
}

impl<'a> Booths<'a> {
    pub(crate) fn new(game: &'a dyn Game, venue: Venue, limits: Limits, reuse: Reuse) -> Self {
        let (grace, echoes, transcript, warm, conduct) = Default::default();
        Self { game, venue, limits, reuse, grace, echoes, transcript, warm, conduct }
    }

    /// Whether `bot` may never share a process.
    pub(super) fn is_loner(&self, bot: usize) -> bool {
        self.limits.sandbox || self.venue.bots[bot].is_program()
    }

    /// Makes every bot start afresh.
    pub(super) fn cool(&mut self) {
        self.warm.get_mut().clear();
    }

    pub(super) fn replace_bots(&mut self, bots: Vec<BotSource>) {
        self.warm.get_mut().retain(|&(bot, _)| bots.get(bot) == Some(&self.venue.bots[bot]));
        self.venue.bots = bots;
    }

    /// Seats a bot with its own seed, in the match on `deal`.
    pub(crate) fn sit(
        &self,
        (bot, seed): (usize, Seed),
        seat: Seat,
        deal: Seed,
    ) -> Result<Result<Remote<'_>, NoStart>> {
        let role = self.game.role(deal, seat);
        let seated = |process, was_warm| {
            let process = Some(process);
            let mut remote = Remote { booths: self, bot, seat, process, was_warm, is_fit: false };
            remote.start(seed, &role).map(|started| started.map(|()| remote))
        };
        let position = self.warm.borrow().iter().position(|&(owner, _)| owner == bot);
        let warm = position.map(|position| self.warm.borrow_mut().remove(position).1);
        match warm.map(|process| seated(process, true)).transpose()? {
            // A program is free to exit after a match, so this failure does not count.
            Some(Err(_)) if self.venue.bots[bot].is_program() => {}
            Some(outcome) => return Ok(outcome),
            None => {}
        }
        Ok(seated(self.launch(bot)?, false)?.map(Remote::with_helpers))
    }

    /// Referees a match between bots of the venue.
    pub(crate) fn play(&self, job: &Job) -> Result<(Verdict, Answers)> {
        let players = Seat::all(job.seats.len())
            .zip(&job.seats)
            .map(|(seat, &entry)| Ok(self.sit(entry, seat, job.deal)??));
        Ok(job.play(self.game, players, Remote::question)?)
    }

    /// What was seen of each seat since this was last asked. Their players must have been dropped.
    pub(crate) fn take_conduct(&self) -> Vec<Conduct> {
        let mut conduct = self.conduct.take();
        conduct.resize_with(self.game.info().seats(), Conduct::default);
        conduct
    }

    fn launch(&self, bot: usize) -> Result<Process> {
        let body = &self.venue.bots[bot].body;
        let output = if self.echoes { Stdio::inherit() } else { Stdio::piped() };
        let process = Process::alone(body, self.limits, output)?;
        match body {
            Body::Library(_) => process.open(self.venue.only(bot)),
            Body::Program(_) => Ok(process),
        }
    }
}

/// A player in one of the [`Booths`].
pub(crate) struct Remote<'a> {
    booths: &'a Booths<'a>,
    bot: usize,
    seat: Seat,
    /// `None` only while it is dropped.
    process: Option<Process>,
    was_warm: bool,
    /// Whether its match has ended, and its process is sound.
    is_fit: bool,
}

impl From<Fault> for Lost {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl<'a> Remote<'a> {
    fn start(&mut self, seed: Seed, role: &str) -> Result<Result<(), NoStart>> {
        let (seat, name) = (self.seat, &self.booths.venue.game.name);
        let refusal = self.attempt(|remote| {
            let refusal = match remote.interpreter() {
                Some(program) => {
                    remote.say(&program.start(name, seed, role), Phase::StartUp)?.refusal()
                }
                None => {
                    let sit = Request::Sit { bot: 0, seat, seed, role: role.to_owned() };
                    match remote.ask(&sit, Phase::StartUp)? {
                        Reply::Done => None,
                        Reply::NoStart(NoStart::Refused(reason)) => Some(reason),
                        _ => return Err(remote.process().confused()),
                    }
                }
            };
            remote.process().meter.check_memory()?;
            remote.process().meter.begin_match();
            Ok(refusal)
        });
        Ok(match refusal {
            Ok(refusal) => refusal.map(NoStart::Refused).map_or(Ok(()), Err),
            Err(stop) => Err(NoStart::Fault(stop.into_fault()?)),
        })
    }

    fn with_helpers(mut self) -> Self {
        if self.interpreter().is_some() {
            self.process().meter.find_helpers();
            self.process().meter.begin_match();
        }
        self
    }

    fn process(&mut self) -> &mut Process {
        self.process.as_mut().expect("it is not being dropped")
    }

    /// `None` for a library.
    fn interpreter(&self) -> Option<Interpreter<'a>> {
        let Booths { game, venue, .. } = self.booths;
        venue.bots[self.bot].is_program().then_some(Interpreter { game: *game, seat: self.seat })
    }

    fn attempt<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, Lost>) -> Result<T, Stop> {
        call(self).map_err(|lost| match lost {
            Lost::Fault(fault) => fault.into(),
            Lost::Stop(error) => error.into(),
        })
    }

    fn say(&mut self, message: &Value, phase: Phase) -> Result<Answer, Lost> {
        let mut line = message.to_string();
        if let Some((_, file)) = self.booths.transcript.as_ref().filter(|own| own.0 == self.seat) {
            file.write_line(&line)?;
        }
        line.push('\n');
        self.process().exchange(line.as_bytes(), phase, Answer::take)
    }

    fn ask(&mut self, request: &Request, phase: Phase) -> Result<Reply, Lost> {
        match self.process().ask(request, phase)? {
            // The bot could have written the reply itself, so its length is cut here again.
            Reply::Fault(fault) | Reply::NoStart(NoStart::Fault(fault)) => {
                Err(Fault::new(fault.kind, fault.detail).into())
            }
            // A confined bot must have no way to stop the league.
            Reply::Broken(reason) if self.booths.limits.sandbox => {
                Err(Fault::new(FaultKind::Crash, reason).into())
            }
            Reply::Broken(reason) => Err(Error::Failure(reason).into()),
            reply => Ok(reply),
        }
    }

    /// Puts the venue's question, if there is one, to a library.
    fn question(&mut self) -> Result<Vec<u8>, Stop> {
        if self.booths.venue.question.is_none() || self.interpreter().is_some() {
            return Ok(Vec::new());
        }
        self.attempt(|remote| match remote.ask(&Request::Ask, Phase::Move)? {
            Reply::Answered(answer) => Ok(answer),
            _ => Err(remote.process().confused()),
        })
    }

    fn tell(&mut self, request: &Request) -> Result<(), Lost> {
        match self.ask(request, Phase::Move)? {
            Reply::Done => Ok(()),
            _ => Err(self.process().confused()),
        }
    }
}

impl Player for Remote<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.attempt(|remote| {
            if let Some(program) = remote.interpreter() {
                return program.act(view, legal, |message| remote.say(message, Phase::Move));
            }
            let request = Request::Act { view: view.to_vec(), legal: legal.as_words().to_vec() };
            match remote.ask(&request, Phase::Move)? {
                Reply::Acted(action) => Ok(action),
                _ => Err(remote.process().confused()),
            }
        })
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.attempt(|remote| match remote.interpreter() {
            Some(program) => remote.say(&program.observe(view)?, Phase::Move).map(drop),
            None => remote.tell(&Request::Observe { view: view.to_vec() }),
        })
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.attempt(|remote| {
            match (remote.interpreter(), remote.booths.grace) {
                (Some(program), _) => drop(remote.say(&program.end(), Phase::Move)?),
                (None, Duration::ZERO) => remote.tell(&Request::Leave)?,
                (None, grace) => {
                    remote.tell(&Request::Leave)?;
                    remote.process().await_threads(grace)?;
                }
            }
            remote.process().meter.end_match()?;
            remote.is_fit = true;
            Ok(())
        })
    }
}

impl Drop for Remote<'_> {
    fn drop(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        let Booths { reuse, limits, warm, conduct, .. } = self.booths;
        let (mut conduct, memory) = (conduct.borrow_mut(), process.meter.memory());
        conduct.resize_with(self.booths.game.info().seats(), Conduct::default);
        conduct[self.seat.index()] =
            Conduct { output: process.printed(), memory, was_warm: self.was_warm };

        let is_wanted = match reuse {
            Reuse::Nobody => false,
            Reuse::Programs => self.interpreter().is_some(),
            Reuse::Everybody => true,
        };
        // One that leaks is replaced before it costs a match.
        if is_wanted && self.is_fit && memory <= limits.memory / 2 {
            let mut warm = warm.borrow_mut();
            warm.push((self.bot, process));
            if warm.len() > MOST_WARM {
                warm.remove(0);
            }
        }
    }
}

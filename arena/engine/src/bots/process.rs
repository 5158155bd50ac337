//! The runtime of a bot in a process of its own.
//!
//! A clean match is played by the fork of a template that has done the bot's set-up, or else by a new
//! process. Any other goes to the process that played the last. So does a module's, in a new instance.

use std::sync::Arc;
use std::time::Instant;

use arena_core::referee::{Fault, FaultKind, Player, Probabilities, Stop};
use arena_core::{Action, Amounts, Briefing, Game, Legal, Note, Seed, Word};

use super::code::BotCode;
use super::connection::{Connection, Greeting};
use super::launcher::Launcher;
use super::runtime::{Cause, MatchStart, Report, Runtime};
use crate::context::MatchContext;
use crate::job::Questioned;
use crate::system::{Footprint, Template, Touched};
use crate::worker::{Probe, Probed};

pub(super) struct ProcessRuntime {
    /// It comes first, so that it ends before its workspace goes.
    running: Option<Running>,
    launcher: Launcher,
    code: Arc<BotCode>,
    game: Arc<dyn Game>,
    is_clean: bool,
    report: Report,
    /// Whether its match has ended, and its process has had no fault.
    is_sound: bool,
}

struct Running {
    connection: Box<dyn Connection>,
    is_template: bool,
    is_rehearsed: bool,
    /// The seed of its set-up, unless that is known to have drawn no chance.
    setup_seed: Option<Seed>,
}

impl ProcessRuntime {
    pub(super) fn new(code: Arc<BotCode>, context: &MatchContext, is_clean: bool) -> Self {
        let (launcher, game) = (code.launcher.under(&context.supervision), context.game.clone());
        let is_clean = is_clean && !code.is_module();
        Self {
            running: None,
            launcher,
            code,
            game,
            is_clean,
            report: Report::default(),
            is_sound: false,
        }
    }

    fn launch(&mut self, start: &MatchStart<'_>, is_template: bool) -> Result<(), Stop> {
        self.running = None;
        self.restore();
        let connection = self.code.connect(&mut self.launcher, start, is_template)?;
        let setup_seed = Some(start.setup_seed);
        self.running = Some(Running { connection, is_template, is_rehearsed: false, setup_seed });
        Ok(())
    }

    /// Begins the match. `None` if the process turns out to be of no use, and another must be tried.
    fn greet(&mut self, start: &MatchStart<'_>) -> Result<Option<Greeting>, Stop> {
        let is_new = self.running.is_none();
        if is_new {
            self.launch(start, self.is_clean && Template::IS_POSSIBLE && self.code.forks())?;
        }
        // An idle process may have been ended meanwhile, and a program is free to exit between matches.
        if !self.running().is_template {
            self.report.cause =
                if is_new || self.code.is_module() { Cause::Bot } else { Cause::Reuse };
            return match self.call(|connection, _| connection.start(start)) {
                Ok(Greeting { refusal: Some(_), .. }) | Err(Stop::Fault(_)) if !is_new => Ok(None),
                greeted => greeted.map(Some),
            };
        }
        loop {
            self.running().connection.process().resume();
            match self.call(|connection, _| connection.fork(start)) {
                Err(Stop::Fault(_)) if !is_new => return Ok(None),
                forked => forked?,
            }
            // What its set-up has written would be gone for the second fork.
            if !self.running().connection.process().turn_to_fork()
                || is_new && self.restore() != Touched::Nothing
            {
                return Ok(self.give_up_forking());
            }
            let greeting = self.call(|connection, _| connection.start(start))?;
            if !greeting.has_cached || std::mem::replace(&mut self.running().is_rehearsed, true) {
                return Ok(Some(greeting));
            }
            if !self.running().connection.process().end_fork() {
                return Ok(self.give_up_forking());
            }
            self.running().connection.process().resume();
            self.call(|connection, _| connection.rehearse(start))?;
        }
    }

    fn give_up_forking<T>(&self) -> Option<T> {
        self.code.fails_forks.get_or_init(|| ());
        None
    }

    /// Undoes what the bot has written in its workspace. One that cannot be mended is replaced.
    fn restore(&mut self) -> Touched {
        let restored =
            self.launcher.workspace.as_ref().map_or(Ok(Touched::Nothing), |it| it.restore());
        restored.unwrap_or_else(|_| {
            self.launcher.workspace = None;
            Touched::Originals
        })
    }

    fn running(&mut self) -> &mut Running {
        self.running.as_mut().expect("a bot is called only while it is seated")
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Connection, &dyn Game) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let running = self.running.as_mut().expect("a bot is called only while it is seated");
        let fault = match call(running.connection.as_mut(), self.game.as_ref()) {
            Err(Stop::Fault(fault)) => fault,
            other => return other,
        };
        self.code.verify()?;
        let process = running.connection.process();
        if running.is_template && process.was_denied() {
            self.report.cause = Cause::Runtime;
            self.give_up_forking::<()>();
        } else if process.was_ended_from_outside(&fault) {
            self.report.cause = Cause::Outside;
        }
        Err(Fault { detail: self.launcher.hide(fault.detail), ..fault }.into())
    }

    /// Adds the latest move to a time-out, which has no other place. It was `at` that move or `after` it.
    fn place(&self, stop: Stop, when: &str) -> Stop {
        let Stop::Fault(Fault { kind: FaultKind::Timeout, detail }) = stop else { return stop };
        let detail = match self.report.thinking.moves {
            0 => format!("{detail}, before its first move"),
            latest => format!("{detail}, {when} its move {latest}"),
        };
        Fault::new(FaultKind::Timeout, detail).into()
    }
}

impl Runtime for ProcessRuntime {
    fn seat(&mut self, start: &MatchStart<'_>) -> Result<Option<String>, Stop> {
        let since = Instant::now();
        self.running.take_if(|it| it.setup_seed.is_some_and(|seed| seed != start.setup_seed));
        let greeting = loop {
            match self.greet(start) {
                Ok(Some(greeting)) => break greeting,
                Err(stop) if self.report.cause != Cause::Runtime => return Err(stop),
                _ => (self.running, self.report) = Default::default(),
            }
        };
        self.call(|connection, _| {
            let meter = &mut connection.process().meter;
            Ok(meter.check_memory().map(|()| meter.begin_match())?)
        })?;
        let Greeting { mut refusal, is_clocked, is_unrepeatable, forks, drew_chance, .. } =
            greeting;
        // It could otherwise take any time for a move, or stop the league.
        if greeting.service.is_some() && self.code.is_stranger() {
            refusal = Some("it asks a service, which no entry or confined bot may".to_owned());
        }
        if forks {
            self.code.offers_forks.get_or_init(|| ());
        }
        if !drew_chance.unwrap_or(self.is_clean) {
            self.running().setup_seed = None;
        }
        let declared = start.settings.and_then(|settings| self.code.manifest.find(&settings.name));
        let report = &mut self.report;
        report.is_clocked = is_clocked || declared.is_some_and(|it| it.clocked);
        (report.is_briefed, report.ignores_views) = (greeting.is_briefed, greeting.ignores_views);
        report.service = greeting.service.map(|service| self.launcher.hide(service));
        report.is_unrepeatable = is_unrepeatable
            || report.is_clocked
            || report.service.is_some()
            || declared.is_some_and(|it| !it.repeatable);
        report.startup = since.elapsed();
        Ok(refusal.map(|reason| self.launcher.hide(reason)))
    }

    fn report(&self) -> &Report {
        &self.report
    }

    fn leave(&mut self) -> (Report, Footprint) {
        let (mut report, is_sound) =
            (std::mem::take(&mut self.report), std::mem::take(&mut self.is_sound));
        let Some(Running { connection, is_template, .. }) = &mut self.running else {
            return (report, Footprint::default());
        };
        let process = connection.process();
        (report.output, report.memory) =
            (self.launcher.hide(process.take_printed()), process.meter.memory());
        let footprint = process.meter.footprint();
        let is_kept = match is_template {
            true if process.end_fork() => self.restore() != Touched::Originals,
            true if is_sound => self.give_up_forking::<()>().is_some(),
            true => false,
            // One that leaks is replaced before it costs a match.
            false => {
                !self.is_clean && is_sound && report.memory <= process.meter.memory_limit() / 2
            }
        };
        if is_kept {
            return (report, footprint);
        }
        self.running = None;
        self.restore();
        (report, Footprint::default())
    }

    fn take_note(&mut self) -> Option<Note> {
        let note = self.running.as_mut()?.connection.take_note()?;
        Some(Note { text: self.launcher.hide(note.text), ..note })
    }

    fn later_parts(&mut self) -> Vec<Action> {
        self.running().connection.later_parts()
    }

    fn recall(
        &mut self,
        view: &[Word],
        legal: Legal<'_>,
        actions: &[Action],
        note: &str,
    ) -> Result<(), Stop> {
        self.call(|connection, game| connection.recall(game, (view, legal), actions, note))
    }

    fn estimate(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Option<[Amounts; 2]>, Stop> {
        self.call(|connection, game| connection.estimate(game, view, legal))
    }

    fn probe(&mut self, start: &MatchStart<'_>, probe: Probe) -> Result<Option<Probed>, Stop> {
        self.launch(start, false)?;
        self.call(|connection, _| connection.probe(start, probe))
    }
}

impl Player for ProcessRuntime {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let started = Instant::now();
        let action = self.call(|connection, game| {
            let action = connection.act(game, view, legal)?;
            Ok(connection.process().meter.end_move().map(|()| action)?)
        });
        self.report.thinking.add(started.elapsed(), 1);
        action.map_err(|stop| self.place(stop, "at"))
    }

    fn reads_views(&self) -> bool {
        !self.report.ignores_views
    }

    fn is_briefed(&self) -> bool {
        self.report.is_briefed
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.call(|connection, _| connection.brief(briefing))
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.call(|connection, game| connection.observe(game, view))
            .map_err(|stop| self.place(stop, "after"))
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        self.call(|connection, game| connection.probabilities(game, views, legal))
    }

    fn paid(&mut self, payoff: f64) {
        self.running().connection.paid(payoff);
    }

    fn finish(&mut self) -> Result<(), Stop> {
        let fuel = self.call(|connection, _| {
            let fuel = connection.finish()?;
            let process = connection.process();
            Ok(process.meter.end_match().and_then(|()| process.require_room()).map(|()| fuel)?)
        });
        self.report.thinking.fuel = fuel.map_err(|stop| self.place(stop, "after"))?;
        self.is_sound = true;
        Ok(())
    }
}

impl Questioned for ProcessRuntime {
    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.call(|connection, _| connection.answer(question))
    }
}

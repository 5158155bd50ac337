//! Drives a library's bot in a worker of its own, one call at a time.

use std::borrow::Cow;

use arena_core::referee::{Fault, FaultKind, Probabilities, Stop};
use arena_core::{Action, Briefing, Game, Legal, PERFECT_INFORMATION, Rng, Word};
use arena_wasm::FuelUse;

use super::look_ahead::LookAhead;
use crate::bots::connection::{Connection, Greeting};
use crate::bots::runtime::MatchStart;
use crate::error::Error;
use crate::job::Seating;
use crate::worker::{Code, LibraryBot, Phase, Probe, Probed, Process, Reply, Request};

/// A worker of shipped bots forgets them all once it has so many.
const MOST_BOTS: usize = 64;

pub(in crate::bots) struct LibraryConnection {
    process: Process,
    is_confined: bool,
    /// Whether its worker loads the game's library too.
    has_game_library: bool,
    /// Those that the worker has. Only shipped bots come one after another.
    bots: Vec<LibraryBot>,
    look_ahead: Option<LookAhead>,
    observes: bool,
}

impl LibraryConnection {
    pub(super) fn new(process: Process, is_confined: bool, has_game_library: bool) -> Self {
        Self {
            process,
            is_confined,
            has_game_library,
            bots: Vec::new(),
            look_ahead: None,
            observes: true,
        }
    }

    /// `read` takes what is wanted from the reply, if it is of the right kind.
    fn ask<T>(
        &mut self,
        request: &Request<'_>,
        phase: Phase,
        read: impl FnOnce(Reply) -> Option<T>,
    ) -> Result<T, Stop> {
        let mut reply = self.process.ask(request, phase);
        if let (Some(look_ahead), Request::Act { .. }) = (&self.look_ahead, request) {
            reply = look_ahead.answer(&mut self.process, reply);
        }
        let crash = |detail| Err(Fault::new(FaultKind::Crash, detail).into());
        match reply? {
            // The bot could have written the reply itself, so its length is cut here again.
            Reply::Fault(fault) => Err(Fault::new(fault.kind, fault.detail).into()),
            // The game has got through the same alone, so the bot has spoilt its memory.
            Reply::GameFailed(error) if self.is_confined || self.has_game_library => {
                crash(format!("the game failed in its process: {}", error.what))
            }
            Reply::GameFailed(error) => Err(Error::Game(error).into()),
            // A confined bot must have no way to stop the league.
            Reply::Broken(why) if self.is_confined => crash(why),
            Reply::Broken(why) => Err(Error::Failure(why).into()),
            reply => read(reply).ok_or_else(|| self.process.confused()),
        }
    }

    fn tell(&mut self, request: &Request<'_>, phase: Phase) -> Result<(), Stop> {
        self.ask(request, phase, |reply| matches!(reply, Reply::Done).then_some(()))
    }

    /// The bot's position in the worker, which is given it and sets it up if it is new there.
    fn load(&mut self, start: &MatchStart<'_>) -> Result<usize, Stop> {
        let (code, settings) = start.library.zip(start.settings).expect("the bot is a library's");
        let is_it = |own: &LibraryBot| own.code == *code && own.settings == *settings;
        if let Some(position) = self.bots.iter().position(is_it) {
            return Ok(position);
        }
        self.bots.truncate(self.bots.len() % MOST_BOTS);
        self.bots.push(LibraryBot { code: code.clone(), settings: settings.clone() });
        self.tell(&Request::Bots(self.bots.iter().cloned().map(Some).collect()), Phase::Host)?;
        if matches!(code, Code::File { .. }) {
            self.tell(&Request::SetUp(start.setup_seed), Phase::StartUp)?;
        }
        Ok(self.bots.len() - 1)
    }
}

impl Connection for LibraryConnection {
    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn fork(&mut self, start: &MatchStart<'_>) -> Result<(), Stop> {
        self.load(start)?;
        self.tell(&Request::Fork, Phase::StartUp)
    }

    /// A template must never see a seed of the league's.
    fn rehearse(&mut self, start: &MatchStart<'_>) -> Result<(), Stop> {
        let seating = Seating { bot: 0, seat: start.seat, seed: Rng::new(0).seed() };
        let role = start.context.game.role(seating.seed, seating.seat);
        self.tell(&Request::Rehearse(seating, role), Phase::StartUp)
    }

    fn start(&mut self, start: &MatchStart<'_>) -> Result<Greeting, Stop> {
        let (seat, game) = (start.seat, &start.context.game);
        let sit = Request::Sit(
            Seating { bot: self.load(start)?, seat, seed: start.seed },
            start.role.clone(),
        );
        let greeting = self.ask(&sit, Phase::StartUp, |reply| match reply {
            Reply::Seated { reads_views, has_cached, drew_chance, is_briefed } => {
                let (drew_chance, ignores_views) = ((!drew_chance).then_some(false), !reads_views);
                Some(Greeting {
                    has_cached,
                    drew_chance,
                    is_briefed,
                    ignores_views,
                    ..Greeting::default()
                })
            }
            Reply::Refused(why) => Some(Greeting { refusal: Some(why), ..Greeting::default() }),
            _ => None,
        })?;
        let open = game.positions().filter(|_| game.info().answers_to(PERFECT_INFORMATION));
        let look_ahead =
            |it| LookAhead::new(it, (seat, game.info().seats()), self.has_game_library);
        (self.look_ahead, self.observes) = (open.map(look_ahead), true);
        Ok(greeting)
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.tell(&Request::Brief(Cow::Borrowed(briefing)), Phase::Move)
    }

    fn act(&mut self, _: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let news = self.look_ahead.as_mut().map(LookAhead::news).unwrap_or_default();
        let time_left = self.process.meter.time_left().map(|[left, _]| left);
        let request =
            Request::Act { time_left, view: view.into(), legal: legal.as_words().into(), news };
        self.ask(&request, Phase::Move, |reply| match reply {
            Reply::Acted(action) => Some(action),
            _ => None,
        })
    }

    fn observe(&mut self, _: &dyn Game, view: &[Word]) -> Result<(), Stop> {
        if self.observes {
            self.observes = self.ask(
                &Request::Observe { view: view.into() },
                Phase::Move,
                |reply| match reply {
                    Reply::Observed(observes) => Some(observes),
                    _ => None,
                },
            )?;
        }
        Ok(())
    }

    /// Only a candid bot is asked in this way, so the time is the arena's.
    fn probabilities(
        &mut self,
        _: &dyn Game,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        let views = views.iter().map(|&view| view.into()).collect();
        self.ask(
            &Request::Probabilities { views, legal: legal.as_words().into() },
            Phase::Host,
            |reply| match reply {
                Reply::Probabilities(shares) => Some(shares),
                _ => None,
            },
        )
    }

    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.ask(&Request::Question(question.to_owned()), Phase::Move, |reply| match reply {
            Reply::Answer(answer) => Some(answer),
            _ => None,
        })
    }

    fn finish(&mut self) -> Result<FuelUse, Stop> {
        self.ask(&Request::Leave, Phase::Move, |reply| match reply {
            Reply::Left(fuel) => Some(fuel),
            _ => None,
        })
    }

    fn probe(&mut self, start: &MatchStart<'_>, probe: Probe) -> Result<Option<Probed>, Stop> {
        let request = Request::Probe(self.load(start)?, probe);
        self.ask(&request, Phase::Move, |reply| match reply {
            Reply::Probed(found) => Some(Some(found)),
            _ => None,
        })
    }
}

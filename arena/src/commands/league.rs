//! `arena league`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use arena_games::catalog::Listing;
use arena_games::text;
use arena_results::render::{count, headline};
use arena_results::{BotStatus, League, Store};
use clap::Parser;

use super::{epilogue, show};
use crate::cli::{self, Cli, Command, LeagueArgs};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::{self, Typed};
use crate::league::{Fixtures, Run, terms};
use crate::league_file::LeagueFile;
use crate::roster::{self, Entrant, Known, Recruiter};
use crate::{interrupt, output, worker};

/// What is asked for, wherever it was written.
struct Request {
    args: LeagueArgs,
    game: GameChoice,
    bots: Vec<Typed>,
    /// Whether the stored league's bots take part without being named.
    keeps_roster: bool,
    /// The league file, which may hold the seed.
    file: Option<PathBuf>,
}

pub(super) fn run(args: LeagueArgs, arguments: &[OsString]) -> Result<()> {
    let request = Request::read(args, arguments)?;
    let Request { args, game, .. } = &request;

    // Nothing is created or changed until all the input has been checked.
    let existing =
        args.out.as_deref().filter(|path| path.exists()).map(Store::claim).transpose()?;
    let mut league = request.settle(existing.as_ref())?;
    let roster = request.roster(&mut league, existing.as_ref())?;
    if league.sandbox {
        let out = args.out.clone().unwrap_or_else(|| show::FOLDER.into());
        // All libraries are confined alike.
        let unlike: Vec<_> =
            roster.iter().take(1).chain(roster.iter().filter(|bot| bot.is_program())).collect();
        for secret in request.file.iter().chain([&out]) {
            unlike.iter().try_for_each(|bot| worker::require_hidden(secret, &bot.source))?;
        }
    }
    let (mut store, league) = match existing {
        Some(store) => (store, league),
        None => request.create_store(league)?,
    };
    note_changes(&store, &league, &roster)?;
    let (bots, cycles) = (roster.len() as u64, league.cycles.into());
    let (bots, cycles) = (count(bots, "bot", "bots"), count(cycles, "cycle", "cycles"));
    output::note(headline(&league.title, &format!(": {bots}, {cycles}, seed {}", league.seed)));
    output::note(format_args!("Storing in {}", store.path().display()));

    let jobs = cli::jobs(args.jobs);
    let started = Instant::now();
    let mut run = Run { store: &mut store, league, game, roster: &roster, jobs, played: 0 };
    let outcome = interrupt::deferred(|| run.play());
    let (played, seconds) =
        (count(run.played, "match", "matches"), started.elapsed().as_secs_f64());
    output::note(format_args!("Played {played} in {seconds:.1} s."));
    match outcome {
        Ok(()) => show::print(&store, &args.view),
        Err(Error::Failure(reason)) if store.league().is_ok_and(|league| league.is_some()) => {
            let hint = epilogue::resume_hint(store.path());
            Err(Error::Failure(format!("{reason}. What was stored is safe. {hint}")))
        }
        Err(Error::Interrupted) => {
            // The interruption is what the exit status must tell, even if the output is gone too.
            show::print(&store, &args.view).ok();
            if store.league()?.is_some_and(|league| league.shard.is_some()) {
                output::note(epilogue::resume_hint(store.path()));
            }
            Err(Error::Interrupted)
        }
        Err(other) => Err(other),
    }
}

impl Request {
    fn read(mut args: LeagueArgs, arguments: &[OsString]) -> Result<Self> {
        let typed = Typed::argument(&args.game);
        let path = PathBuf::from(&args.game);
        let mut bots: Vec<_> = args.bots.iter().map(|bot| Typed::argument(bot)).collect();
        let is_file = Listing::find(typed.head()).is_err() && path.is_file();
        if is_file && input::has_extension(&path, "toml") {
            let file = LeagueFile::read(&path)?;
            // The file's flags go first, so that the command line's override them.
            let (command, given) = arguments.split_at(2);
            let Command::League(mut args) =
                Cli::parse_from([command, &file.flags, given].concat()).command
            else {
                unreachable!("the command is the same");
            };
            bots.splice(..0, file.bots);
            args.folders.exec.splice(..0, file.exec);
            return Ok(Self {
                args,
                game: GameChoice::parse(&file.game)?,
                bots,
                keeps_roster: false,
                file: Some(path),
            });
        }
        if !is_file || GameChoice::file_type(&path).is_some() {
            return Ok(Self {
                args,
                game: GameChoice::parse(&typed)?,
                bots,
                keeps_roster: false,
                file: None,
            });
        }
        if args.out.as_ref().is_some_and(|out| out.canonicalize().ok() != path.canonicalize().ok())
        {
            return Err(Error::input("a stored league goes on in its own file; leave out --out"));
        }
        let game = GameChoice::stored(&Store::open(&path)?.settings()?);
        let game = game.map_err(|error| error.at(path.display()))?;
        args.out = Some(path);
        Ok(Self { args, game, bots, keeps_roster: true, file: None })
    }

    fn settle(&self, store: Option<&Store>) -> Result<League> {
        let stored = store.map(Store::league).transpose()?.flatten();
        let league =
            terms::settle(&self.args, &self.game, self.game.build(2)?.info(), stored.as_ref());
        league.map_err(|error| {
            store.iter().fold(error, |error, store| error.at(store.path().display()))
        })
    }

    /// The entrants, in the order of their labels. It also settles who runs the gauntlet.
    fn roster(&self, league: &mut League, store: Option<&Store>) -> Result<Vec<Entrant>> {
        let known = Known::load(&self.args.folders, terms::limits(league))?;
        let mut recruiter = Recruiter::new(known, &self.game)?;
        let mut entrants = if self.bots.is_empty() && !self.keeps_roster {
            recruiter.everyone()?
        } else {
            recruiter.these(&self.bots)?
        };
        entrants.extend(recruiter.other_programs(&entrants)?);
        roster::number_repeats(entrants.iter_mut().map(|entrant| &mut entrant.record.label));
        if let Some(store) = store.filter(|_| self.keeps_roster) {
            // A bot that is named again takes the place of the stored one with its label.
            let mut stored = store.roster()?;
            stored.retain(|(_, bot, _)| entrants.iter().all(|named| named.label() != bot.label));
            for (_, record, _) in stored {
                entrants.push(Entrant::stored(&record, &mut recruiter.known)?);
            }
        }
        league.gauntlet = match &self.args.gauntlet {
            Some(typed) => {
                let label = recruiter.find_or_add(typed, &mut entrants);
                Some(label.map_err(|error| error.at("--gauntlet"))?)
            }
            None => league.gauntlet.take().filter(|_| self.keeps_roster),
        };
        entrants.sort_by(|a, b| a.label().cmp(b.label()));
        let headcount = entrants.len();
        let entrants = roster::vet(entrants, &self.game, headcount, terms::limits(league))?;

        let game = self.game.build(entrants.len())?;
        let seats = game.info().seats();
        if league.self_play && seats != 2 {
            return Err(Error::input(
                "--self-play is for two seats; enter a bot with copies= instead",
            ));
        }
        if entrants.len() < if league.self_play { 1 } else { seats } {
            let (name, given) = (&self.game.name, count(entrants.len() as u64, "is", "are"));
            return Err(Error::input(format!(
                "{name} needs at least {seats} bots, and {given} entered"
            )));
        }
        let records: Vec<_> = entrants.iter().map(|entrant| &entrant.record).collect();
        let statuses = vec![BotStatus::Active; records.len()];
        if Fixtures::new(league, game.info(), &records, &statuses).cycle_size() == 0 {
            return Err(Error::input("these bots all play the same side, so none can meet"));
        }
        Ok(entrants)
    }

    /// Creates the database. If another arena was quicker, its settings hold as usual.
    fn create_store(&self, league: League) -> Result<(Store, League)> {
        let path = match &self.args.out {
            Some(path) => output::make_room(path).map(|()| path.clone())?,
            None => output::new_file(show::FOLDER, &self.game.name, "db")?,
        };
        let store = Store::claim(&path)?;
        let league = match store.league()? {
            Some(_) => League { gauntlet: league.gauntlet, ..self.settle(Some(&store))? },
            None => league,
        };
        Ok((store, league))
    }
}

/// Says which stored matches will stop counting. They all stay in the file.
fn note_changes(store: &Store, league: &League, roster: &[Entrant]) -> Result<()> {
    let Some(stored) = store.league()? else { return Ok(()) };
    let (mut changed, mut withdrawn) = (Vec::new(), Vec::new());
    for (_, old, _) in store.roster()? {
        match roster.iter().find(|entrant| entrant.label() == old.label) {
            Some(new) if new.record.identity == old.identity => {}
            Some(_) => changed.push(old.label),
            None => withdrawn.push(old.label),
        }
    }
    if !changed.is_empty() {
        output::note(format_args!("note: changed, so playing again: {}", text::join(&changed)));
    }
    if !withdrawn.is_empty() {
        let bots = text::join(&withdrawn);
        output::note(format_args!("note: not entered this time, but kept in the file: {bots}"));
    }
    if league.cycles < stored.cycles {
        let cycles = league.cycles;
        output::note(format_args!(
            "note: cycles after {cycles} do not count, but stay in the file"
        ));
    }
    Ok(())
}

//! `arena league`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use arena_games::catalog::Listing;
use arena_games::text;
use arena_results::render::{count, headline};
use arena_results::{BotStatus, GameFacts, League, Origin, Store};
use clap::Parser;

use super::{epilogue, show};
use crate::cli::{self, Cli, Command, LeagueArgs};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::{self, Typed};
use crate::league::{Fixtures, Run, headcount, terms};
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
    let (roster, facts) = request.roster(&mut league, existing.as_ref())?;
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

    let (jobs, retries_faults) = (cli::jobs(args.jobs), args.retry_faults == Some(true));
    let started = Instant::now();
    let mut run = Run {
        store: &mut store,
        league,
        game,
        facts: &facts,
        roster: &roster,
        jobs,
        retries_faults,
        played: 0,
    };
    let outcome = interrupt::deferred(|| run.play());
    let (played, seconds) =
        (count(run.played, "match", "matches"), started.elapsed().as_secs_f64());
    output::note(format_args!("Played {played} in {seconds:.1} s."));
    match outcome {
        Ok(()) => show::print(&store, &args.view),
        Err(_) if let Err(gone) = store.require_in_place() => Err(gone.into()),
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
            let candidates = args.gauntlet;
            let Command::League(mut args) =
                Cli::parse_from([command, &file.flags, given].concat()).command
            else {
                unreachable!("the command is the same");
            };
            if !candidates.is_empty() {
                args.gauntlet = candidates;
            }
            bots.splice(..0, file.bots);
            args.folders.exec.splice(..0, file.exec);
            let game = GameChoice::parse(&file.game)?;
            return Ok(Self { args, game, bots, keeps_roster: false, file: Some(path) });
        }
        if !is_file || GameChoice::file_type(&path).is_some() {
            let game = GameChoice::parse(&typed)?;
            return Ok(Self { args, game, bots, keeps_roster: false, file: None });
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

    /// The entrants, in the order of their labels, and the game's facts for them. It also settles
    /// who runs the gauntlet.
    fn roster(
        &self,
        league: &mut League,
        store: Option<&Store>,
    ) -> Result<(Vec<Entrant>, GameFacts)> {
        let known = Known::load(&self.args.folders, terms::limits(league))?;
        let mut recruiter = Recruiter::new(known, &self.game)?;
        let takes_everyone = self.bots.is_empty() && !self.keeps_roster;
        let mut entrants =
            if takes_everyone { recruiter.everyone()? } else { recruiter.these(&self.bots)? };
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
        if !self.keeps_roster || !self.args.gauntlet.is_empty() {
            let labels =
                self.args.gauntlet.iter().map(|bot| recruiter.find_or_add(bot, &mut entrants));
            league.candidates =
                labels.collect::<Result<_>>().map_err(|why| why.at("--gauntlet"))?;
        }
        entrants.sort_by(|a, b| a.label().cmp(b.label()));
        let at_one_table = entrants.len() - league.candidates.len().saturating_sub(1);
        let entrants = roster::vet(entrants, &self.game, at_one_table, terms::limits(league))?;
        let facts = self.require_matches(league, &entrants)?;
        let shipped = entrants.iter().filter(|bot| bot.record.origin == Origin::Shipped).count();
        if takes_everyone && shipped > 0 && entrants.iter().any(Entrant::is_program) {
            let shipped = count(shipped as u64, "shipped bot takes", "shipped bots take");
            output::note(format_args!("note: no BOT is named, so {shipped} part too."));
            output::note(
                "  To leave them out, name your own: arena league GAME NAME... --exec ...",
            );
        }
        Ok((entrants, facts))
    }

    /// Fails unless there is something to play.
    fn require_matches(&self, league: &League, entrants: &[Entrant]) -> Result<GameFacts> {
        let records: Vec<_> = entrants.iter().map(|entrant| &entrant.record).collect();
        let statuses = vec![BotStatus::Active; records.len()];
        let headcount = headcount(league, &records, &statuses);
        let facts = self.game.facts(&records, headcount)?;
        let (name, seats) = (&self.game.name, facts.most_seats);
        let is_short = headcount < if league.self_play { 1 } else { seats };
        let reason = if league.self_play && seats != 2 {
            "--self-play is for two seats; enter a bot with copies= instead".to_owned()
        } else if is_short && league.candidates.len() > 1 {
            let needed = count(seats as u64 - 1, "opponent", "opponents");
            format!("candidates do not meet each other, so they need at least {needed}")
        } else if is_short {
            let given = count(headcount as u64, "is", "are");
            format!("{name} needs at least {seats} bots, and {given} entered")
        } else if Fixtures::new(league, &facts, &records, &statuses).cycle_size() > 0 {
            return Ok(facts);
        } else if league.candidates.len() > 1 {
            "there is no side from which all the candidates can meet an opponent".to_owned()
        } else {
            "these bots all play the same side, so none can meet".to_owned()
        };
        Err(Error::Input(reason))
    }

    /// Creates the database. If another arena was quicker, its settings hold as usual.
    fn create_store(&self, league: League) -> Result<(Store, League)> {
        let path = match &self.args.out {
            Some(path) => output::make_room(path).map(|()| path.clone())?,
            None => output::new_file(show::FOLDER, &self.game.stem(), "db")?,
        };
        let store = Store::claim(&path)?;
        let league = match store.league()? {
            Some(_) => League { candidates: league.candidates, ..self.settle(Some(&store))? },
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
            Some(new) if new.record.is_same_build(&old) => {}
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

//! `arena evolve`

mod args;
mod claim;
mod report;

use std::collections::BTreeMap;
use std::path::Path;

use arena_games::text;
use arena_results::render::count;
pub(crate) use args::EvolveArgs;
use claim::Claim;
use report::Report;

use crate::cli::DEFAULT_LIMITS;
use crate::error::{Error, Result};
use crate::evolve::{Chromosome, Genome, Progress, Recipe, Ring, Tournament};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::league::terms;
use crate::roster::{self, BotFile, Entrant, Known, Recruiter};
use crate::worker::{Limits, Venue};
use crate::{cli, interrupt, output, seeds};
use arena_results::Origin;

/// Where bot files go unless `--out` is given.
const FOLDER: &str = "evolved";

pub(super) fn run(args: &EvolveArgs) -> Result<()> {
    let (choice, recipe) = (GameChoice::parse(&Typed::argument(&args.game))?, args.recipe());
    let (game, limits) = (choice.build(2)?, args.limits.or(DEFAULT_LIMITS));
    if recipe.elite >= recipe.population {
        return Err(Error::input("--elite must be smaller than --population"));
    }
    if recipe.fitness.is_mill() && game.info().seats() != 2 {
        return Err(Error::input("the mill is for games with two seats"));
    }
    let (bot, opponents) = recruit(args, &choice, limits)?;
    let genome = Genome::new(&bot.info().params, &bot.record.params);
    if genome.names().is_empty() {
        let name = &bot.record.name;
        return Err(Error::input(format!(
            "`{name}` has no genes: no free numeric parameter with a range"
        )));
    }
    if args.out.as_deref().is_some_and(|path| !BotFile::is_one(path)) {
        return Err(Error::input("--out must end in .toml"));
    }
    let out = args.out.clone().map(Claim::new).transpose()?;
    let venue = Venue { question: recipe.fitness.question(), ..roster::venue(&choice, 2, &[]) };
    let mut tournament = Tournament {
        game: game.as_ref(),
        ring: Ring::new(game.as_ref(), &venue, limits, cli::jobs(args.jobs))?,
        progress: progress(args, settings(&choice, recipe, limits, &genome, &bot, &opponents))?,
        recipe,
        genome,
        bot: bot.source.clone(),
        opponents: opponents.iter().map(|opponent| opponent.source.clone()).collect(),
        roles: game.roles(),
        faults: None,
    };
    tournament.populate()?;
    output::note(format_args!(
        "{}: evolving {} of {} in {}, seed {}",
        choice.title,
        count(tournament.genome.names().len() as u64, "gene", "genes"),
        bot.record.name,
        count(tournament.progress.species.len() as u64, "species", "species"),
        tournament.progress.seed
    ));

    let labels = opponents.iter().map(|opponent| opponent.label().to_owned());
    let yardsticks: Vec<_> = ["generation 0".to_owned()].into_iter().chain(labels).collect();
    let mut saver = Saver { bot: &bot, game: &choice.name, out, has_saved: false };
    let outcome = interrupt::deferred(|| evolve(&mut tournament, args, &yardsticks, &mut saver));
    if let Some((games, first)) = &tournament.faults {
        output::warn(format_args!(
            "individuals had faults in {}; the first: {first}",
            count(*games, "game", "games")
        ));
    }
    if let Some(path) = saver.out.filter(|_| saver.has_saved).map(|out| output::quoted(&out.path)) {
        output::note(match &outcome {
            Ok(_) => format!("Wrote {path}, which `arena league` takes as a bot."),
            Err(_) => format!("To resume, give the same command with --out {path}"),
        });
    }
    output::print(&outcome?.render(args.output.format))
}

fn evolve<'a>(
    tournament: &mut Tournament<'_>,
    args: &EvolveArgs,
    yardsticks: &'a [String],
    saver: &mut Saver<'_>,
) -> Result<Report<'a>> {
    let (per_cycle, done) = (tournament.games_per_cycle(), tournament.progress.cycles());
    let bar = output::progress_bar(
        per_cycle * u64::from(done),
        per_cycle * u64::from(args.cycles),
        "games",
    );
    if tournament.progress.strengths.is_empty() {
        tournament.advance()?;
    }
    tournament.show_progress(bar.clone());
    while tournament.progress.cycles() < args.cycles {
        if let Some(patience) =
            args.patience.filter(|&cycles| tournament.progress.has_levelled_off(cycles))
        {
            let cycles = count(patience.into(), "cycle", "cycles");
            bar.suspend(|| output::note(format_args!("Stopping: no gain in {cycles}.")));
            break;
        }
        tournament.advance()?;
        let progress = &tournament.progress;
        let leaders: Vec<_> =
            progress.species.iter().map(|species| species.population[0].clone()).collect();
        saver.save(tournament, &leaders)?;
        let latest = progress.strengths.last().into_iter().flatten().zip(yardsticks);
        let figures: Vec<_> = latest
            .map(|(&each, name)| format!("{} against {name}", report::figure(each)))
            .collect();
        bar.suspend(|| {
            output::note(format_args!("Cycle {}: {}", progress.cycles(), text::join(&figures)))
        });
    }
    bar.finish_and_clear();
    output::note("Playing off the elite.");
    let champions = tournament.champions()?;
    saver.save(tournament, &champions)?;
    Ok(Report {
        progress: tournament.progress.clone(),
        yardsticks,
        balance: tournament.balance(&champions)?,
        champions: champions.iter().map(|champion| tournament.genome.table(champion)).collect(),
    })
}

/// The bot to evolve, and the fixed opponents.
fn recruit(
    args: &EvolveArgs,
    game: &GameChoice,
    limits: Limits,
) -> Result<(Entrant, Vec<Entrant>)> {
    let mut recruiter = Recruiter::new(Known::load(&args.folders, limits)?, game)?;
    let bots: Vec<_> = args.bots.iter().map(|bot| Typed::argument(bot)).collect();
    let mut opponents = recruiter.these(bots.get(1..).unwrap_or_default())?;
    roster::number_repeats(opponents.iter_mut().map(|opponent| &mut opponent.record.label));
    recruiter.excuses_genes = true;
    let candidates =
        if bots.is_empty() { recruiter.everyone()? } else { recruiter.these(&bots[..1])? };
    if !bots.is_empty() && candidates.len() > 1 {
        return Err(Error::input("that names several bots to evolve; pick one with PATH@BOT"));
    }
    let genes = |bot: &Entrant| Genome::new(&bot.info().params, &[]).names().len();
    let bot = candidates
        .into_iter()
        .rev()
        .max_by_key(genes)
        .ok_or_else(|| Error::input("no bot plays this game"))?;
    if matches!(&bot.record.origin, Origin::File(path) if BotFile::is_one(Path::new(path))) {
        return Err(Error::input(
            "to go on from a bot file, name its bot and give the file as --out",
        ));
    }
    Ok((bot, roster::vet(opponents, game, 2, limits)?))
}

/// Everything but the seed that decides the result.
fn settings(
    game: &GameChoice,
    recipe: Recipe,
    limits: Limits,
    genome: &Genome,
    bot: &Entrant,
    opponents: &[Entrant],
) -> BTreeMap<String, String> {
    let Recipe { fitness, population, elite, generations, games, trials } = recipe;
    let build = |bot: &Entrant| format!("{} ({})", bot.label(), &bot.record.identity[..12]);
    let own = [
        ("the bot", build(bot)),
        ("the list of genes", genome.names().join(" ")),
        ("the list of opponents", text::join(&opponents.iter().map(build).collect::<Vec<_>>())),
        ("--fitness", fitness.to_string()),
        ("--population", population.to_string()),
        ("--elite", elite.to_string()),
        ("--generations", generations.to_string()),
        ("--games", games.to_string()),
        ("--trials", trials.to_string()),
    ];
    own.into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .chain(terms::of_play(game, limits))
        .collect()
}

/// What `--out` holds already, or else a fresh start.
fn progress(args: &EvolveArgs, settings: BTreeMap<String, String>) -> Result<Progress> {
    let Some(path) = args.out.as_deref().filter(|path| path.exists()) else {
        let seed = args.seed.map_or_else(seeds::fresh, Ok)?;
        return Ok(Progress { seed, settings, strengths: Vec::new(), species: Vec::new() });
    };
    let evolution = BotFile::read(path)?.evolution;
    let resume = || {
        let evolution =
            evolution.ok_or_else(|| Error::input("it holds no evolution. Use another --out"))?;
        let stored: Progress =
            evolution.try_into().map_err(|error: toml::de::Error| Error::input(error.message()))?;
        let with_seed = |mut settings: BTreeMap<_, _>, seed: u64| {
            settings.insert("--seed".to_owned(), seed.to_string());
            settings
        };
        let given = with_seed(settings, args.seed.unwrap_or(stored.seed));
        terms::refuse_differences(&with_seed(stored.settings.clone(), stored.seed), &given)?;
        Ok(stored)
    };
    resume().map_err(|error: Error| error.at(path.display()))
}

/// Writes the bot file, which is also the checkpoint.
struct Saver<'a> {
    bot: &'a Entrant,
    game: &'a str,
    /// `None` until the first save, if none was given.
    out: Option<Claim>,
    has_saved: bool,
}

impl Saver<'_> {
    fn save(&mut self, tournament: &Tournament<'_>, best: &[Chromosome]) -> Result<()> {
        let record = &self.bot.record;
        let library =
            if let Origin::File(path) = &record.origin { Some(path.clone()) } else { None };
        let mut file = BotFile::new(record.name.clone(), library);
        file.params
            .extend(record.params.iter().map(|(key, value)| (key.clone(), value.clone().into())));
        for (species, chromosome) in tournament.progress.species.iter().zip(best) {
            match (species.role.as_str(), tournament.genome.table(chromosome)) {
                ("", genes) => file.params.extend(genes),
                (role, genes) => drop(file.roles.insert(role.to_owned(), genes.into())),
            }
        }
        let evolution = toml::Value::try_from(&tournament.progress);
        file.evolution =
            Some(evolution.map_err(|error| Error::failure("save the populations", error))?);
        let name = format!("{}-{}", self.game, record.name);
        let out = match self.out.take() {
            Some(out) => out,
            None => Claim::new(output::new_file(FOLDER, &name, "toml")?)?,
        };
        file.write(&self.out.insert(out).path)?;
        self.has_saved = true;
        Ok(())
    }
}

//! From a specification to evolved champions, one cycle at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use arena_core::referee::Fault;
use arena_core::text;
use arena_results::Origin;

use super::checkpoint::{BOT, Checkpoint, FILES_READ, OPPONENTS, OTHER_FILES};
use super::genes::Genome;
use super::progress::{Progress, Strength};
use super::tournament::{Recipe, Tournament};
use crate::check::require_conformance;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::games::{GameChoice, GameFinder, GameSource};
use crate::input::InputText;
use crate::league;
use crate::limits::Limits;
use crate::play::{self, Pool, Readiness};
use crate::roster::{self, BotFile, BotSources, Entrant, IfItFails, KnownBots, RosterBuilder};

/// What an evolution is asked to be.
#[derive(Clone, Debug)]
pub struct EvolutionSpec {
    /// What is played.
    pub game: InputText,
    /// The bot to evolve, then any fixed opponents. With none, it is the one with the most genes.
    pub bots: Vec<InputText>,
    /// Further bots to know.
    pub sources: BotSources,
    /// The times that each species evolves against each enemy.
    pub cycles: u32,
    /// It stops early after this many cycles without a new best strength.
    pub patience: Option<u32>,
    /// The numbers of the algorithm.
    pub recipe: Recipe,
    /// The source of all chance.
    pub seed: Option<u64>,
    /// The games that are played at once. It never changes a result.
    pub jobs: Option<NonZero<u16>>,
    /// The bot file to write, or to go on with.
    pub out: Option<PathBuf>,
    /// What each bot is allowed.
    pub limits: Limits,
}

/// What [`Evolution::advance`] has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvolutionStep {
    /// It has played and saved one more cycle.
    Evolved,
    /// Nothing, since so many cycles have brought no gain.
    LevelledOff(u32),
    /// Nothing, since every cycle has been played.
    Complete,
}

/// The best of each species.
#[derive(Debug)]
pub struct Champions {
    /// Each one's evolved parameters.
    pub params: Vec<toml::Table>,
    /// How each does against each other. `None` where they cannot meet.
    pub balance: Vec<Vec<Option<Strength>>>,
}

/// An evolution under way.
pub struct Evolution {
    tournament: Tournament,
    checkpoint: Checkpoint,
    cycles: u32,
    patience: Option<u32>,
}

impl Evolution {
    /// Finds the bots, claims the bot file, and makes or reads the populations.
    pub fn prepare(engine: &Engine, spec: &EvolutionSpec) -> Result<Self> {
        let finder = GameFinder::new(engine, &spec.sources.plugins, spec.limits);
        let (game, recipe) = (finder.find(&spec.game)?, spec.recipe);
        require_conformance(engine, &game, spec.limits)?;
        let context = MatchContext::new(engine, &game, 2, spec.limits)?;
        if recipe.elite >= recipe.population {
            return Err(Error::input("--elite must be smaller than --population"));
        }
        if recipe.fitness.is_mill() && context.game.info().seats() != 2 {
            return Err(Error::input("the mill is for games with two seats"));
        }
        let (bot, opponents) = enter_bots(spec, &context)?;
        let genome = Genome::new(&bot.info().params, &bot.record.params);
        if genome.names().is_empty() {
            let name = &bot.record.name;
            return Err(Error::input(format!(
                "`{name}` has no genes: no free numeric parameter with a range"
            )));
        }
        let checkpoint = Checkpoint::claim(&bot.record, &game.name, spec.out.as_deref())?;
        let settings = settings(&game, recipe, spec.limits, &genome, &bot, &opponents);
        let mut tournament = Tournament {
            pool: Pool::new(&context, spec.jobs)?,
            task: None,
            progress: checkpoint.resume(spec.seed, settings)?,
            recipe,
            genome,
            bot: bot.bot(),
            opponents: roster::bots_of(&opponents).to_vec(),
            roles: context.game.roles(),
            faults: None,
        };
        tournament.populate()?;
        Ok(Self { tournament, checkpoint, cycles: spec.cycles, patience: spec.patience })
    }

    /// Plays the next cycle, if one is due.
    pub fn advance(&mut self) -> Result<EvolutionStep> {
        let Self { tournament, checkpoint, cycles, patience } = self;
        if tournament.progress.strengths.is_empty() {
            tournament.advance()?;
        }
        let done = tournament.progress.cycles();
        if done >= *cycles {
            return Ok(EvolutionStep::Complete);
        }
        if let Some(patience) = patience.filter(|&it| tournament.progress.has_levelled_off(it)) {
            return Ok(EvolutionStep::LevelledOff(patience));
        }
        let [done, total] = [done, *cycles].map(|it| u64::from(it) * tournament.games_per_cycle());
        let engine = tournament.pool.context.engine();
        tournament.task.get_or_insert_with(|| engine.start_task(Task::Games, done, total));
        tournament.advance().inspect_err(|_| tournament.task = None)?;
        let species = tournament.progress.species.iter();
        let leaders = Vec::from_iter(species.map(|species| species.population[0].clone()));
        checkpoint.save(&tournament.progress, &tournament.genome, &leaders)?;
        Ok(EvolutionStep::Evolved)
    }

    /// Has each species' elite play off, and saves the winners.
    pub fn finish(&mut self) -> Result<Champions> {
        let Self { tournament, checkpoint, .. } = self;
        tournament.task = None;
        let champions = tournament.champions()?;
        checkpoint.save(&tournament.progress, &tournament.genome, &champions)?;
        let params = champions.iter().map(|champion| tournament.genome.table(champion)).collect();
        Ok(Champions { params, balance: tournament.balance(&champions)? })
    }

    /// What it has come to.
    pub fn progress(&self) -> &Progress {
        &self.tournament.progress
    }

    /// The game's caption, the name of the bot, and the number of its genes.
    pub fn subject(&self) -> (String, &str, usize) {
        let Tournament { pool, bot, genome, .. } = &self.tournament;
        (pool.context.config.game.caption(), &bot.settings.name, genome.names().len())
    }

    /// What each cycle's strengths are measured against.
    pub fn baselines(&self) -> Vec<&str> {
        let opponents = self.tournament.opponents.iter().map(|bot| &*bot.label);
        ["generation 0"].into_iter().chain(opponents).collect()
    }

    /// The games in which an individual had a fault, and the first of them.
    pub fn faults(&self) -> Option<&(u64, Fault)> {
        self.tournament.faults.as_ref()
    }

    /// The bot file, once this run has written it.
    pub fn saved(&self) -> Option<&Path> {
        self.checkpoint.saved()
    }
}

/// The bot to evolve, and the fixed opponents.
fn enter_bots(spec: &EvolutionSpec, context: &MatchContext) -> Result<(Entrant, Vec<Entrant>)> {
    let mut known = KnownBots::load(context.engine(), &spec.sources, spec.limits)?;
    let (mut builder, bots) = (RosterBuilder::new(&mut known, &context.config.game)?, &spec.bots);
    let mut opponents = builder.named(bots.get(1..).unwrap_or_default())?;
    roster::number_labels(&mut opponents);
    builder.genes_are_optional = true;
    let candidates =
        if bots.is_empty() { builder.everyone()? } else { builder.named(&bots[..1])? };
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
    // It may well refuse the stand-ins for its genes, but it must start.
    if let [Readiness::Fails] = play::readiness(context, &[bot.bot()])?[..] {
        play::require_start(context, &bot.bot())?;
    }
    Ok((bot, roster::vet(context, opponents, IfItFails::Refuse)?))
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
    let Recipe { fitness, population, elite, generations, together, games, trials } = recipe;
    let build = |bot: &Entrant| format!("{} ({})", bot.label(), &bot.record.identity[..12]);
    let own = [
        (BOT, build(bot)),
        ("the list of genes", genome.names().join(" ")),
        (OPPONENTS, text::join(&opponents.iter().map(build).collect::<Vec<_>>())),
        ("--fitness", fitness.name().to_owned()),
        ("--population", population.to_string()),
        ("--elite", elite.to_string()),
        ("--generations", generations.to_string()),
        ("--games", games.to_string()),
        ("--trials", trials.to_string()),
    ];
    let others =
        [bot].into_iter().chain(opponents).filter_map(|it| it.record.identity.split_once('+'));
    let others = Vec::from_iter(others.map(|(_, hash)| &hash[..12])).join(" ");
    let programs = Vec::from_iter(
        [bot].into_iter().chain(opponents).map(Entrant::bot).filter(|it| it.code.is_program()),
    );
    let of_game =
        game.files().filter(|_| matches!(game.source(), Some(GameSource::Program { .. })));
    let lists = Vec::from_iter(programs.iter().filter_map(|it| it.code.files()).chain(of_game));
    let read = BTreeSet::from_iter(lists.iter().flat_map(|files| files.hashes().into_values()));
    let read = blake3::hash(String::from_iter(read).as_bytes()).to_hex()[..12].to_owned();
    own.into_iter()
        .chain((!lists.is_empty()).then_some((FILES_READ, read)))
        .chain(together.then(|| ("--together", together.to_string())))
        .chain((!others.is_empty()).then_some((OTHER_FILES, others)))
        .map(|(name, value)| (name.to_owned(), value))
        .chain(league::settings_of_play(game, limits))
        .collect()
}

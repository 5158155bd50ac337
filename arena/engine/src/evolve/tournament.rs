//! The algorithm. Each role of the game is a species. In a cycle, each species evolves for a few
//! generations against one elite member of each species that it can meet, and against each fixed
//! opponent.

use std::sync::Arc;

use arena_core::referee::Fault;
use arena_core::{Game, Rng, Role, Seat};

use super::batch::{Batch, Encounter, can_meet};
use super::fitness::{self, Fitness};
use super::genes::{Chromosome, Genome};
use super::progress::{Progress, Species, Strength};
use crate::bots::Bot;
use crate::engine::RunningTask;
use crate::error::{Error, Result};
use crate::job::JobResult;
use crate::play::Pool;
use crate::seeds;

/// The numbers of the algorithm.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// What selects.
    pub fitness: Fitness,
    /// The individuals in each species.
    pub population: usize,
    /// Those of them that survive and breed.
    pub elite: usize,
    /// Against each enemy.
    pub generations: usize,
    /// Whether each generation meets all the enemies, instead of one.
    pub together: bool,
    /// For each individual and enemy in a generation.
    pub games: usize,
    /// For each figure of strength, per species.
    pub trials: usize,
}

/// Whom a species plays.
#[derive(Clone, Copy)]
enum Enemy {
    /// A member of this species.
    Kin(usize),
    /// This fixed opponent, in this role.
    Fixed(usize, usize),
}

pub(super) struct Tournament {
    pub(super) pool: Pool,
    /// It counts the games, while there is one.
    pub(super) task: Option<RunningTask>,
    pub(super) recipe: Recipe,
    pub(super) genome: Genome,
    /// The bot that evolves, with its fixed parameters.
    pub(super) bot: Bot,
    pub(super) opponents: Vec<Bot>,
    /// The game's roles: first one for each species, then those that the bot does not play.
    pub(super) roles: Vec<Role>,
    pub(super) progress: Progress,
    /// The games in which an individual had a fault, and the first of them.
    pub(super) faults: Option<(u64, Fault)>,
}

impl Tournament {
    /// Makes generation 0 if there is none, and otherwise checks what was read from a file.
    pub(super) fn populate(&mut self) -> Result<()> {
        let (bot, info, Recipe { population, elite, .. }) =
            (&self.bot, self.pool.context.game.info(), self.recipe);
        self.roles.sort_by_key(|role| !bot.plays_role(info, role));
        let played = self.roles.iter().filter(|role| bot.plays_role(info, role));
        if self.progress.species.is_empty() {
            let mut rng = self.rng("founders", 0);
            let found = |role: &Role| {
                let population: Vec<_> =
                    (0..population).map(|_| self.genome.random(&mut rng)).collect();
                Species {
                    role: role.name.clone(),
                    founders: population[..elite].to_vec(),
                    population,
                }
            };
            self.progress.species = played.clone().map(found).collect();
        }
        let is_sound = |species: &Species| {
            (species.founders.len(), species.population.len()) == (elite, population)
                && species
                    .founders
                    .iter()
                    .chain(&species.population)
                    .all(|each| self.genome.fits(each))
        };
        let (species, strengths) = (&self.progress.species, &self.progress.strengths);
        if !species.iter().map(|each| &each.role).eq(played.map(|role| &role.name))
            || !species.iter().all(is_sound)
            || strengths.iter().any(|cycle| cycle.len() != 1 + self.opponents.len())
        {
            return Err(Error::input("the populations in the file do not fit its settings"));
        }
        match (0..species.len()).find(|&own| self.enemies(own).is_empty()) {
            Some(own) => Err(Error::input(format!(
                "the bot has nobody to play as {}; add an opponent for the other side",
                self.roles[own].name
            ))),
            None => Ok(()),
        }
    }

    /// The games of one cycle, its measuring included.
    pub(super) fn games_per_cycle(&self) -> u64 {
        let Recipe { population, generations, games, trials, .. } = self.recipe;
        let of_species = |own| {
            let measured =
                (0..=self.opponents.len()).filter(|&kind| !self.baseline(own, kind).is_empty());
            self.enemies(own).len() * generations * population * games + measured.count() * trials
        };
        (0..self.progress.species.len()).map(of_species).sum::<usize>() as u64
    }

    /// Plays the next cycle and measures the elite. The first call only measures generation 0.
    pub(super) fn advance(&mut self) -> Result<()> {
        if !self.progress.strengths.is_empty() {
            let mut rng = self.rng("cycle", self.progress.cycles());
            for own in 0..self.progress.species.len() {
                let all = self.enemies(own);
                for enemies in all.chunks(if self.recipe.together { all.len() } else { 1 }) {
                    self.train(own, enemies, &mut rng)?;
                }
            }
        }
        let strengths =
            (0..=self.opponents.len()).map(|kind| self.measure(kind)).collect::<Result<_>>()?;
        self.progress.strengths.push(strengths);
        Ok(())
    }

    fn train(&mut self, own: usize, enemies: &[Enemy], rng: &mut Rng) -> Result<()> {
        let Recipe { fitness, population: size, elite, generations, games, .. } = self.recipe;
        let rival = |&enemy| self.rival(enemy, |species| rng.pick(&species.population[..elite]));
        let rivals = Vec::from_iter(enemies.iter().map(rival));
        for _ in 0..generations {
            let (mut batch, mut tests) = (Batch::new(&self.opponents), Vec::new());
            for (&enemy, rival) in enemies.iter().zip(&rivals) {
                let rival = batch.enter(rival.clone());
                for _ in 0..games {
                    tests.push((rival, self.encounter(own, enemy, rng)?));
                }
            }
            for chromosome in &self.progress.species[own].population {
                let individual = batch.enter(self.individual(chromosome));
                tests
                    .iter()
                    .for_each(|(rival, encounter)| batch.add(individual, *rival, encounter));
            }
            batch.ask(fitness.question());
            let played = self.play(batch)?;
            self.inspect(&played)?;
            let worth = |games: &[(JobResult, Seat)]| -> f64 {
                games.iter().map(|(outcome, seat)| fitness.of(outcome, *seat, rng)).sum()
            };
            let population = &mut self.progress.species[own].population;
            let mut ranked: Vec<_> =
                played.chunks(tests.len()).map(worth).zip(population.drain(..)).collect();
            ranked.sort_by(|a, b| (b.0 + 0.0).total_cmp(&(a.0 + 0.0)));
            population.extend(ranked.into_iter().take(elite).map(|(_, chromosome)| chromosome));
            let cycle = self.progress.strengths.len() as u32 - 1;
            for _ in elite..size {
                population.push(self.genome.child(&population[..elite], cycle, rng));
            }
        }
        Ok(())
    }

    /// Counts the individuals' faults, and stops a mill that has nothing to work on.
    fn inspect(&mut self, played: &[(JobResult, Seat)]) -> Result<()> {
        for (JobResult { verdict, answers, .. }, seat) in played {
            let own = &verdict.seats[seat.index()];
            if let Some(fault) = &own.fault {
                self.faults.get_or_insert_with(|| (0, fault.clone())).0 += 1;
            }
            if self.recipe.fitness.is_mill()
                && !verdict.has_fault()
                && verdict.decisions > 0
                && fitness::assessments(answers, seat.index()).is_empty()
            {
                let name = &self.bot.settings.name;
                return Err(Error::input(format!(
                    "the mill needs a bot's own V and D, and `{name}` gives none"
                )));
            }
        }
        Ok(())
    }

    /// The elite against generation 0 (`kind` 0) or a fixed opponent, on the same deals every cycle.
    fn measure(&self, kind: usize) -> Result<Strength> {
        let (mut batch, mut rng) = (Batch::new(&self.opponents), self.rng("measure", kind as u32));
        for (own, species) in self.progress.species.iter().enumerate() {
            let elite = &species.population[..self.recipe.elite];
            let elite: Vec<_> =
                elite.iter().map(|member| batch.enter(self.individual(member))).collect();
            for (trial, &enemy) in
                self.baseline(own, kind).iter().cycle().take(self.recipe.trials).enumerate()
            {
                let rival = batch.enter(self.rival(enemy, |species| rng.pick(&species.founders)));
                batch.add(
                    elite[trial % elite.len()],
                    rival,
                    &self.encounter(own, enemy, &mut rng)?,
                );
            }
        }
        Ok(Strength::of(&self.play(batch)?))
    }

    /// Each species' best. The order of an elite rests on its last few games, so its members play
    /// off, on equal deals, against the other elites and the fixed opponents.
    pub(super) fn champions(&self) -> Result<Vec<Chromosome>> {
        let Recipe { elite, trials, .. } = self.recipe;
        let champion = |(own, species): (usize, &Species)| {
            let (mut batch, mut rng) =
                (Batch::new(&self.opponents), self.rng("play-off", own as u32));
            let mut tests = Vec::new();
            for &enemy in self.enemies(own).iter().cycle().take(trials) {
                let rival = batch
                    .enter(self.rival(enemy, |species| rng.pick(&species.population[..elite])));
                tests.push((rival, self.encounter(own, enemy, &mut rng)?));
            }
            for member in &species.population[..elite] {
                let member = batch.enter(self.individual(member));
                tests.iter().for_each(|(rival, encounter)| batch.add(member, *rival, encounter));
            }
            let played = self.play(batch)?;
            let payoffs = played
                .chunks(trials)
                .map(|games| Strength::of(games).payoff)
                .zip(&species.population);
            let best = payoffs.reduce(|best, next| if next.0 > best.0 { next } else { best });
            Ok(best.map_or_else(Vec::new, |(_, chromosome)| chromosome.clone()))
        };
        self.progress.species.iter().enumerate().map(champion).collect()
    }

    /// How each species' champion does against each other's. `None` where they cannot meet.
    pub(super) fn balance(&self, champions: &[Chromosome]) -> Result<Vec<Vec<Option<Strength>>>> {
        const TRIALS_EACH: usize = 4;
        let (mut rng, count) = (self.rng("balance", 0), champions.len());
        let mut table = vec![vec![None; count]; count];
        let pairs = (0..count).flat_map(|own| (0..own).map(move |other| (own, other)));
        for (own, other) in
            pairs.filter(|&(own, other)| can_meet(&self.roles[own], &self.roles[other]))
        {
            let mut batch = Batch::new(&self.opponents);
            let [bot, rival] =
                [own, other].map(|species| batch.enter(self.individual(&champions[species])));
            for _ in 0..TRIALS_EACH * self.recipe.trials {
                batch.add(bot, rival, &self.encounter(own, Enemy::Kin(other), &mut rng)?);
            }
            let mut played = self.play(batch)?;
            table[own][other] = Some(Strength::of(&played));
            for (_, seat) in &mut played {
                *seat = self.roles[other].seat.unwrap_or(Seat::new(usize::from(seat.index() == 0)));
            }
            table[other][own] = Some(Strength::of(&played));
        }
        Ok(table)
    }

    /// Every species that `own` can meet, then each fixed opponent in each role that can.
    fn enemies(&self, own: usize) -> Vec<Enemy> {
        (0..=self.opponents.len()).flat_map(|kind| self.baseline(own, kind)).collect()
    }

    /// The enemies of one kind: 0 for the species, or else that fixed opponent, counted from 1.
    fn baseline(&self, own: usize, kind: usize) -> Vec<Enemy> {
        let met =
            (0..self.roles.len()).filter(|&other| can_meet(&self.roles[own], &self.roles[other]));
        let enemy = |other: usize| match kind.checked_sub(1) {
            None => (other < self.progress.species.len()).then_some(Enemy::Kin(other)),
            Some(fixed) => (self.opponents[fixed]
                .plays_role(self.pool.context.game.info(), &self.roles[other]))
            .then_some(Enemy::Fixed(fixed, other)),
        };
        met.filter_map(enemy).collect()
    }

    fn rival(&self, enemy: Enemy, pick: impl FnOnce(&Species) -> &Chromosome) -> Bot {
        match enemy {
            Enemy::Kin(other) => self.individual(pick(&self.progress.species[other])),
            Enemy::Fixed(fixed, _) => self.opponents[fixed].clone(),
        }
    }

    fn encounter(&self, own: usize, enemy: Enemy, rng: &mut Rng) -> Result<Encounter> {
        let (Enemy::Kin(other) | Enemy::Fixed(_, other)) = enemy;
        Encounter::draw(self.game(), &self.roles[own], &self.roles[other], rng)
    }

    fn individual(&self, chromosome: &[f64]) -> Bot {
        let mut individual = self.bot.clone();
        Arc::make_mut(&mut individual.settings).values =
            self.genome.express(chromosome, &self.bot.settings.values);
        individual
    }

    fn game(&self) -> &dyn Game {
        self.pool.context.game.as_ref()
    }

    fn play(&self, batch: Batch) -> Result<Vec<(JobResult, Seat)>> {
        batch.play(&self.pool, |count| self.task.iter().for_each(|task| task.advance(count)))
    }

    /// Each step has a generator of its own, so that a resumed run draws as an unbroken one.
    fn rng(&self, purpose: &str, number: u32) -> Rng {
        Rng::from_seed(seeds::for_purpose(self.progress.seed, purpose, &number.to_string()))
    }
}

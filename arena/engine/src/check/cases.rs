//! The games and settings in which a bot is checked.

use arena_games::catalog::Listing;

use super::finding::Finding;
use super::trial::Trial;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::games::{GameChoice, GameFinder};
use crate::input::InputText;
use crate::limits::Limits;
use crate::roster::{BotSources, Entrant, KnownBots, RosterBuilder};

/// What is to be checked.
#[derive(Clone, Debug)]
pub struct CheckSpec {
    /// A bot or a library. `None` means the programs of `sources`.
    pub bot: Option<InputText>,
    /// One that has no settings brings its edge cases. None means all that the bot plays.
    pub games: Vec<String>,
    /// Further bots to know.
    pub sources: BotSources,
    /// The deals that are played from each seat.
    pub cycles: u32,
    /// The source of all chance.
    pub seed: u64,
    /// What the bot is allowed.
    pub limits: Limits,
}

/// Has each bot of `spec` play at least one game against chance.
pub fn check(engine: &Engine, spec: &CheckSpec) -> Result<Vec<Finding>> {
    let cases = cases(&GameFinder::new(engine, &spec.sources.plugins, spec.limits), &spec.games)?;
    let mut known = KnownBots::load(engine, &spec.sources, spec.limits)?;
    let opponent = &Entrant::random(&known)?;
    let task = engine.start_task(Task::Games, 0, cases.len() as u64);
    let (mut findings, mut first_error) = (Vec::new(), None);
    for (text, game, headcount) in cases {
        let mut builder = RosterBuilder::new(&mut known, &game)?;
        let candidates = match &spec.bot {
            Some(bot) => builder.named(std::slice::from_ref(bot)),
            None => builder.unnamed(&[]),
        };
        match candidates {
            Ok(candidates) => {
                let context = &MatchContext::new(engine, &game, headcount, spec.limits)?;
                for candidate in &candidates {
                    let (seed, cycles) = (spec.seed, spec.cycles);
                    findings.push(
                        Trial { context, candidate, opponent, seed, cycles }.run(text.clone())?,
                    );
                }
            }
            Err(Error::Input(_)) if builder.met_wrong_game.get() && spec.games.is_empty() => {}
            Err(error @ Error::Input(_)) if spec.games.is_empty() => {
                first_error = first_error.or(Some(error));
            }
            Err(error) => return Err(error),
        }
        task.advance(1);
    }
    let none = || {
        Error::input(
            "the bot plays none of the games that are checked by default; name a game with --game",
        )
    };
    if findings.is_empty() { Err(first_error.unwrap_or_else(none)) } else { Ok(findings) }
}

/// Each as it would be typed, as it is read, and with the number of bots that it is built for.
fn cases(finder: &GameFinder, named: &[String]) -> Result<Vec<(String, GameChoice, usize)>> {
    let all = GameFinder::self_contained().map(String::from);
    let mut cases = Vec::new();
    for text in if named.is_empty() { all.collect() } else { named.to_vec() } {
        let Ok(Listing { name, example, edge_cases, .. }) = Listing::find(&text) else {
            cases.push((text, 2));
            continue;
        };
        for &(headcount, settings) in [(2, *example)].iter().chain(*edge_cases) {
            let separator = if settings.is_empty() { "" } else { ":" };
            cases.push((format!("{name}{separator}{settings}"), headcount));
        }
    }
    let read = |(text, headcount): (String, _)| {
        finder.find(&text.as_str().into()).map(|game| (text, game, headcount))
    };
    cases.into_iter().map(read).collect()
}

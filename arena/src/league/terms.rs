//! A league's settings: those given, or else those stored, or else the defaults.

use std::collections::{BTreeMap, BTreeSet};

use arena_games::{Info, Measure, text};
use arena_results::League;
use arena_scoring::Score;

use crate::cli::LeagueArgs;

use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::worker::Limits;
use crate::{output, seeds};

const DEFAULT_MAX_FAULTS: u32 = 10;

pub(crate) fn limits(league: &League) -> Limits {
    let &League { move_time, match_time, startup_time, memory, sandbox, .. } = league;
    Limits { move_time, match_time, startup_time, memory, sandbox }
}

/// The settings to play under. Only the cycles and the score may differ from the stored ones.
pub(crate) fn settle(
    args: &LeagueArgs,
    game: &GameChoice,
    info: &Info,
    stored: Option<&League>,
) -> Result<League> {
    if args.shard.is_some() && args.seed.is_none() && stored.is_none() {
        return Err(Error::input("--shard needs a --seed, the same for every shard"));
    }
    let base = match stored {
        Some(stored) => stored.clone(),
        None => defaults(game, info)?,
    };
    let limits = args.limits.or(limits(&base));
    let league = League {
        seed: args.seed.unwrap_or(base.seed),
        self_play: args.self_play.unwrap_or(base.self_play),
        move_time: limits.move_time,
        match_time: limits.match_time,
        startup_time: limits.startup_time,
        memory: limits.memory,
        sandbox: limits.sandbox,
        record: args.record.unwrap_or(base.record),
        shard: args.shard.or(base.shard),
        max_faults: args.max_faults.unwrap_or(base.max_faults),
        score: args.view.score.unwrap_or(base.score),
        rules_version: game.rules_version(),
        cycles: args.cycles.unwrap_or(base.cycles),
        ..base
    };
    if let Some(stored) = stored {
        refuse_differences(&fixed(stored, &GameChoice::described(stored)), &fixed(&league, game))?;
    }
    Ok(league)
}

fn defaults(game: &GameChoice, info: &Info) -> Result<League> {
    let Limits { move_time, match_time, startup_time, memory, sandbox } =
        crate::cli::DEFAULT_LIMITS;
    Ok(League {
        game: game.name.clone(),
        settings: game.values.iter().map(|(name, value)| (name.into(), value.into())).collect(),
        rules_version: game.rules_version(),
        facts: None,
        title: game.title.clone(),
        unit: info.unit.to_owned(),
        sides: info.sides.clone(),
        buy_in: info.buy_in,
        seed: seeds::fresh()?,
        self_play: false,
        move_time,
        match_time,
        startup_time,
        memory,
        sandbox,
        zero_sum: info.zero_sum,
        candidates: BTreeSet::new(),
        shard: None,
        record: false,
        max_faults: DEFAULT_MAX_FAULTS,
        score: default_score(info.measure),
        cycles: info.cycles,
        cycle_size: 0,
    })
}

/// What ranks a game's bots unless the user says otherwise.
fn default_score(measure: Measure) -> Score {
    match measure {
        Measure::Payoff => Score::Payoff,
        Measure::Outcomes => Score::Elo,
        Measure::Places => Score::Neau,
    }
}

/// The key of the game's name among settings.
const GAME: &str = "the game";

/// Everything that decides a league's results, by the name under which the user sets it.
pub(super) fn fixed(league: &League, game: &GameChoice) -> BTreeMap<String, String> {
    let own = [
        ("the version of the rules", league.rules_version.to_string()),
        ("--seed", league.seed.to_string()),
        ("--self-play", league.self_play.to_string()),
        ("--max-faults", league.max_faults.to_string()),
        ("--shard", league.shard.map(|shard| shard.to_string()).unwrap_or_default()),
    ];
    own.into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .chain(of_play(game, limits(league)))
        .collect()
}

/// The settings that decide how a match goes. A file's contents stand as their hash.
pub(crate) fn of_play(game: &GameChoice, limits: Limits) -> BTreeMap<String, String> {
    let short = |value: &[u8]| match str::from_utf8(value) {
        Ok(text) if text == text::excerpt(text) && !text.contains('\n') => text.to_owned(),
        _ => format!("a text with the hash {}", &blake3::hash(value).to_hex()[..16]),
    };
    let own = [
        (GAME, game.name.clone()),
        ("--move-time", output::duration(limits.move_time)),
        ("--match-time", output::duration(limits.match_time)),
        ("--memory", output::size(limits.memory)),
        ("--sandbox", limits.sandbox.to_string()),
        ("--startup-time", output::duration(limits.startup_time)),
    ];
    let settings = game.values.iter().map(|(name, value)| (name, short(value)));
    own.into_iter().chain(settings).map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Names each setting that `stored` has otherwise than `given`.
pub(super) fn differences(
    stored: &BTreeMap<String, String>,
    given: &BTreeMap<String, String>,
) -> Vec<String> {
    let is_same_game = stored.get(GAME) == given.get(GAME);
    let names: BTreeSet<_> = stored.keys().chain(given.keys()).collect();
    let differing = names
        .into_iter()
        .filter(|&name| stored.get(name) != given.get(name) && (is_same_game || name == GAME));
    differing
        .map(|name| {
            let value = |settings: &BTreeMap<_, String>| {
                settings.get(name).filter(|value| !value.is_empty()).cloned()
            };
            let [old, new] = [stored, given]
                .map(|settings| value(settings).unwrap_or_else(|| "not set".to_owned()));
            format!("{name} is {old} there, not {new}")
        })
        .collect()
}

pub(crate) fn refuse_differences(
    stored: &BTreeMap<String, String>,
    given: &BTreeMap<String, String>,
) -> Result<()> {
    let differences = differences(stored, given);
    if differences.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!(
        "it has other settings: {}. Use another --out",
        differences.join("; ")
    )))
}

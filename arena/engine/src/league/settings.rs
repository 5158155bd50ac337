//! A league's settings: those given, or else those stored, or else the defaults.

use std::collections::{BTreeMap, BTreeSet};

use arena_core::{Game, Info, Measure, text};
use arena_results::{FaultLimit, League, Seeding};
use arena_scoring::{Pairing, Score};

use super::spec::LeagueSpec;
use crate::error::{Error, Result};
use crate::games::GameChoice;
use crate::limits::{Limits, LimitsSpec, Sandbox};
use crate::{job, seeds};

const DEFAULT_MAX_FAULTS: FaultLimit = FaultLimit::Count(10);

/// Each round has cycles of its own, and all must have a number.
const MOST_CYCLES_IN_A_TIE: u32 = LeagueSpec::MOST_CYCLES / LeagueSpec::MOST_ROUNDS;

/// The settings to play under. Those that are [`fixed`] may not differ from the stored ones.
pub(crate) fn settle(
    spec: &LeagueSpec,
    game: &GameChoice,
    built: &dyn Game,
    seeding: Option<Seeding>,
    stored: Option<&League>,
) -> Result<League> {
    if spec.shard.is_some() && spec.seed.is_none() && stored.is_none() {
        return Err(Error::input("--shard needs a --seed, the same for every shard"));
    }
    if spec.cycles.is_some_and(|cycles| !(1..=LeagueSpec::MOST_CYCLES).contains(&cycles)) {
        return Err(Error::input(format!("expected 1 to {} cycles", LeagueSpec::MOST_CYCLES)));
    }
    let base = match stored {
        Some(stored) => stored.clone(),
        None => League { common_luck: spec.common_luck, ..defaults(game, built.info())? },
    };
    let limits = spec.limits.or(Limits::from(&base));
    let score = spec.score.unwrap_or(base.score);
    job::require_score(built, score)?;
    let league = League {
        seed: seeds::given_or_fresh(spec.seed.or(Some(base.seed)))?,
        self_play: spec.self_play.unwrap_or(base.self_play),
        move_time: limits.move_time,
        match_time: limits.match_time,
        startup_time: limits.startup_time,
        memory: limits.memory,
        sandbox: limits.sandbox == Sandbox::Everybody,
        no_sandbox: limits.sandbox == Sandbox::Nobody,
        clock: limits.clock.map(|clock| [clock.bank, clock.increment]),
        fuel: limits.fuel,
        wasm: limits.wasm,
        keep_output: spec.keep_output.unwrap_or(base.keep_output),
        record: spec.record.unwrap_or(base.record),
        shard: spec.shard.or(base.shard),
        max_faults: spec.max_faults.unwrap_or(base.max_faults),
        score,
        luck_for: Some(score).filter(|it| it.takes_out_luck()).or(base.luck_for),
        display_unit: built.info().display_unit.map(Into::into),
        rules_version: game.rules_version(),
        outside_game: game.outside_as_json(),
        cycles: spec.cycles.or(base.planned_cycles).unwrap_or(base.cycles),
        planned_cycles: None,
        budget: spec.remote.budget.clone().or(base.budget),
        is_duel: false,
        pairing: spec.pairing.or(base.pairing),
        rounds: spec.rounds.or(base.rounds),
        seeding: seeding.or(base.seeding).filter(|_| spec.pairing.or(base.pairing).is_some()),
        ..base
    };
    refuse_conflicts(spec, &league)?;
    if let Some(stored) = stored {
        let [mut earlier, mut given] =
            [fixed(stored, &GameChoice::described(stored)), fixed(&league, game)];
        // Whether the game has changed is found out by other means too.
        [&mut earlier, &mut given].into_iter().for_each(|settings| _ = settings.remove(GAME_CODE));
        refuse_differences(&earlier, &given)?;
    }
    Ok(league)
}

/// Fails if some settings cannot hold together.
fn refuse_conflicts(spec: &LeagueSpec, league: &League) -> Result<()> {
    let (has_rounds, is_timed) = (league.pairing.is_some(), spec.duration.is_some());
    let conflicts = [
        (
            has_rounds && league.shard.is_some(),
            "--pairing takes no --shard, since each round needs all the results of the last",
        ),
        (has_rounds && !spec.gauntlet.is_empty(), "--pairing takes no --gauntlet"),
        (has_rounds && league.self_play, "--pairing takes no --self-play"),
        (has_rounds && is_timed, "--pairing takes no --for; choose its --cycles with --estimate"),
        (
            has_rounds && league.cycles > MOST_CYCLES_IN_A_TIE,
            "a tie has at most 10,000,000 --cycles",
        ),
        (
            league.rounds.is_some() && league.pairing != Some(Pairing::Swiss),
            "--rounds is for --pairing swiss",
        ),
        (
            league.rounds.is_some_and(|rounds| !(1..=LeagueSpec::MOST_ROUNDS).contains(&rounds)),
            "expected 1 to 100 --rounds",
        ),
        (
            is_timed && league.shard.is_some(),
            "--for takes no --shard, since all shards must play the same cycles",
        ),
    ];
    let conflict = conflicts.into_iter().find(|&(applies, _)| applies);
    conflict.map_or(Ok(()), |(_, reason)| Err(Error::input(reason)))
}

fn defaults(game: &GameChoice, info: &Info) -> Result<League> {
    let Limits { move_time, match_time, startup_time, memory, .. } = Limits::default();
    Ok(League {
        game: game.name.clone(),
        settings: game.values.iter().map(|(name, value)| (name.into(), value.into())).collect(),
        rules_version: game.rules_version(),
        outside_game: None,
        facts: None,
        title: game.title.clone(),
        unit: info.unit.to_owned(),
        sides: info.sides.clone(),
        buy_in: info.buy_in,
        display_unit: None,
        luck_for: None,
        is_duel: false,
        seed: seeds::fresh_seed()?,
        common_luck: false,
        self_play: false,
        move_time,
        match_time,
        startup_time,
        memory,
        sandbox: false,
        no_sandbox: false,
        zero_sum: info.zero_sum,
        candidates: BTreeSet::new(),
        shard: None,
        record: false,
        clock: None,
        fuel: None,
        wasm: false,
        keep_output: false,
        entries: BTreeSet::new(),
        provided: Vec::new(),
        rejected: Vec::new(),
        budget: None,
        planned_cycles: None,
        prices: Vec::new(),
        max_faults: DEFAULT_MAX_FAULTS,
        final_faults: BTreeMap::new(),
        interleaved: true,
        pairing: None,
        rounds: None,
        seeding: None,
        score: default_score(info.measure),
        ladder: None,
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
pub(crate) const GAME_CODE: &str = "the hash of the game's code";
const PAIRING: &str = "--pairing";

/// Whether a stored league can go on under another value of a flag.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Allowed,
    Refused,
    /// It decides who meets whom in the next round.
    RefusedInRounds,
}

/// The flags that gave `league` its results, but for the limits. Each has its value as it is typed,
/// or none.
fn stored_flags(league: &League) -> [(&'static str, Option<String>, Change); 10] {
    let seeding = league.seeding.as_ref();
    [
        ("--seed", Some(league.seed.to_string()), Change::Refused),
        ("--cycles", Some(league.cycles.to_string()), Change::RefusedInRounds),
        ("--score", Some(league.score.name().to_owned()), Change::RefusedInRounds),
        ("--max-faults", Some(league.max_faults.to_string()), Change::Refused),
        (PAIRING, league.pairing.map(|pairing| pairing.name().to_owned()), Change::Refused),
        ("--rounds", league.rounds.map(|rounds| rounds.to_string()), Change::Allowed),
        ("--seeding", seeding.map(|seeding| seeding.file.clone()), Change::Allowed),
        ("--top", seeding.map(|seeding| seeding.labels.len().to_string()), Change::Allowed),
        ("--self-play", Some(league.self_play.to_string()), Change::Refused),
        ("--shard", league.shard.map(|shard| shard.to_string()), Change::Refused),
    ]
}

impl LeagueSpec {
    /// The flags, but for the limits, that ask for `league` again. A switch that is off is left out.
    pub fn flags_of(league: &League) -> Vec<(&'static str, String)> {
        let given =
            stored_flags(league).into_iter().filter_map(|(flag, value, _)| Some((flag, value?)));
        given.filter(|(_, value)| value != "false").collect()
    }
}

/// Everything that decides a league's results, by the name under which the user sets it.
pub(crate) fn fixed(league: &League, game: &GameChoice) -> BTreeMap<String, String> {
    let is_fixed = |change| match change {
        Change::Allowed => false,
        Change::Refused => true,
        Change::RefusedInRounds => league.pairing.is_some(),
    };
    let flags = stored_flags(league).into_iter().filter(|&(.., change)| is_fixed(change));
    let luck = league
        .luck_for
        .map_or("left in".to_owned(), |it| format!("weighed for --score {}", it.name()));
    let others = [
        ("the version of the rules", Some(league.rules_version.to_string())),
        ("the luck", Some(luck)),
        ("the seeding", league.seeding.as_ref().map(|seeding| seeding.labels.join(", "))),
    ];
    (flags.map(|(flag, value, _)| (flag, value)).chain(others))
        .map(|(name, value)| (name.to_owned(), value.unwrap_or_default()))
        .chain(settings_of_play(game, league.into()))
        .collect()
}

/// The settings that decide how a match goes. A file's contents stand as their hash.
pub fn settings_of_play(game: &GameChoice, limits: Limits) -> BTreeMap<String, String> {
    let short = |value: &[u8]| match str::from_utf8(value) {
        Ok(text) if text == text::excerpt(text) && !text.contains('\n') => text.to_owned(),
        _ => format!("a text with the hash {}", &blake3::hash(value).to_hex()[..16]),
    };
    let code = game.code_hash().map(|hash| (GAME_CODE, hash.chars().take(16).collect()));
    // Entries are the same bots, confined or not.
    let sandbox = ("--sandbox", (limits.sandbox == Sandbox::Everybody).to_string());
    let own = LimitsSpec::from(limits)
        .without_sandbox()
        .by_flag()
        .chain([sandbox, (GAME, game.name.clone())])
        .chain(code);
    let settings = game.values.iter().map(|(name, value)| (name, short(value)));
    settings
        .chain(own.map(|(name, value)| (name as &str, value)))
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// Names each setting that `stored` has otherwise than `given`.
pub(super) fn differences(
    stored: &BTreeMap<String, String>,
    given: &BTreeMap<String, String>,
) -> Vec<String> {
    // What only one game or one pairing has is not worth naming beside that difference.
    let cause = [GAME, PAIRING].into_iter().find(|&name| stored.get(name) != given.get(name));
    let names: BTreeSet<_> = stored.keys().chain(given.keys()).collect();
    let differing = names.into_iter().filter(|&name| {
        stored.get(name) != given.get(name) && cause.is_none_or(|cause| name == cause)
    });
    differing
        .map(|name| {
            let value = |settings: &BTreeMap<_, String>| {
                settings.get(name).filter(|value| !value.is_empty()).cloned()
            };
            let old = value(stored).unwrap_or_else(|| "not set".to_owned());
            let new =
                value(given).map_or("and not set here".to_owned(), |new| format!("not {new}"));
            format!("{name} is {old} there, {new}")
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

//! A contest's final, which is an ordinary league that its ladder seeds.

use std::path::{Path, PathBuf};

use arena_results::contest::Folder;
use arena_results::{FaultLimit, Store, Summary};
use toml::{Table, Value};

use super::prepare::Contest;
use super::spec::ContestSpec;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files;
use crate::league::{LeagueRun, LeagueSpec};
use crate::roster::BotSources;

/// A league's usual count would be harsh in a final of thousands of matches for each bot.
const MAX_FAULTS: FaultLimit = FaultLimit::PerMillion(50_000);

impl ContestSpec {
    /// The final between so many `teams`. It takes its limits from the ladder.
    pub(super) fn of_final(&self, folder: &Folder, seed: u64, teams: usize) -> LeagueSpec {
        let own = &self.final_league;
        LeagueSpec {
            game: self.game.clone(),
            provide: self.provide.clone(),
            cycles: own.cycles,
            pairing: own.pairing,
            rounds: own.rounds,
            seeding: Some(folder.ladder()),
            top: own.top.map(|top| top.min(teams as u32)),
            seed: Some(seed),
            jobs: self.jobs,
            out: Some(folder.final_league()),
            max_faults: own.max_faults.or(Some(MAX_FAULTS)),
            sources: BotSources { exec: Vec::new(), ..self.sources.clone() },
            score: self.score,
            file: Some(folder.final_settings()),
            ..LeagueSpec::default()
        }
    }
}

/// Writes the league file of the final with this `seed`, and returns what that asks for.
pub(super) fn describe(contest: &Contest, seed: u64) -> Result<LeagueSpec> {
    let (folder, teams) = (&contest.folder, Store::open(&contest.folder.ladder())?.roster()?.len());
    if teams < 2 {
        return Err(Error::input(
            "there is no final, since fewer than two teams have a bot; the deadline can be moved",
        ));
    }
    let spec = contest.spec.of_final(folder, seed, teams);
    // The folder can then be copied to a cluster.
    let inside = |path: &PathBuf| {
        let path = std::path::absolute(path).unwrap_or_default();
        Value::from(path.strip_prefix(&folder.0).unwrap_or(&path).to_string_lossy().into_owned())
    };
    let list = |paths: Vec<Value>| (!paths.is_empty()).then(|| paths.into());
    let keys: [(&str, Option<Value>); 12] = [
        ("game", spec.game.as_ref().map(|game| game.text.clone().into())),
        ("plugins", list(spec.sources.plugins.iter().map(|it| inside(&it.path)).collect())),
        ("provide", list(spec.provide.iter().map(inside).collect())),
        ("build-time", spec.sources.builds.time.map(|time| time.to_string().into())),
        ("seeding", spec.seeding.as_ref().map(inside)),
        ("top", spec.top.map(Value::from)),
        ("pairing", spec.pairing.map(|pairing| pairing.name().into())),
        ("rounds", spec.rounds.map(Value::from)),
        ("cycles", spec.cycles.map(Value::from)),
        ("score", spec.score.map(|score| score.name().into())),
        ("max-faults", spec.max_faults.map(|limit| limit.to_string().into())),
        ("seed", Some(seed.cast_signed().into())),
    ];
    let table = Table::from_iter(
        keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))),
    );
    files::replace(
        &folder.final_settings(),
        &format!("# The contest's final. Keep its seed secret.\n{table}"),
    )?;
    Ok(spec)
}

/// Plays what the final lacks. One that is whole is left as it is, whatever has become of its bots' files.
pub(super) fn play(engine: &Engine, spec: &LeagueSpec, file: &Path) -> Result<()> {
    if let Some(store) = Store::open_if_any(file)?
        && Summary::read(&store, None)?.complete
    {
        return Ok(());
    }
    LeagueRun::prepare(engine, spec)?.play()
}

//! `arena contest kit`

use std::fs;
use std::path::Path;

use arena_engine::{Contest, Engine, Error, Kit, Result, files};
use arena_results::contest::Folder;
use toml::{Table, Value};

use super::settings;
use crate::commands::new::{self, Language};
use crate::output::{self, quoted};

const LEAGUE: &str = "league.toml";

/// The folder of entries, and the one in it.
const ENTRIES: &str = "bots";
const STARTER: &str = "mine";

const CYCLES: i64 = 5;

const HEADING: &str = "\
# Your bot is in bots/mine. To build it and play it against the staff's bots, under the contest's limits, run:
#
#     arena league league.toml
#
# Each folder in `bots` plays, so you can keep your earlier versions there.
";

const FOOTER: &str = "
# The contest confines your bot to its own folder. On Linux, delete this line to have it confined here too.
no-sandbox = true
";

pub(super) fn run(engine: &Engine, folder: &Folder, kit: &Path, language: Language) -> Result<()> {
    let contest = Contest::prepare(engine, folder, settings::open(folder)?.1)?;
    files::make_room(kit)?;
    fs::create_dir(kit).map_err(|why| Error::input(why).at(kit.display()))?;
    let fill = || {
        let league = league_file(&contest, contest.pack(kit)?);
        let starter = new::bot_files(&contest.game, STARTER, language)?;
        new::write(&kit.join(ENTRIES).join(STARTER), starter)?;
        files::replace(&kit.join(LEAGUE), &league)
    };
    fill().inspect_err(|_| drop(fs::remove_dir_all(kit)))?;
    output::print_lines(&format!(
        "The kit is in {}, with the code of the staff's bots. Try it, and hand it out:\n\n  {} league {}",
        quoted(kit),
        output::own_command(),
        quoted(&kit.join(LEAGUE))
    ))
}

fn league_file(contest: &Contest, Kit { game, staff, provided }: Kit) -> String {
    let mut keys = Table::new();
    let mut set = |key: &str, value: Value| keys.insert(key.to_owned(), value);
    set("version", 1.into());
    set("game", game.into());
    set("entries", ENTRIES.into());
    set("bots", staff.into());
    set("cycles", CYCLES.into());
    let spec = &contest.spec;
    let others = [
        ("provide", provided.map(str::to_owned)),
        ("score", spec.score.map(|score| score.name().to_owned())),
        ("build-time", spec.sources.builds.time.map(|it| it.to_string())),
    ];
    let others = others.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let limits = spec.limits.without_sandbox().by_flag();
    for (flag, value) in others.chain(limits) {
        set(flag.trim_start_matches('-'), value.into());
    }
    format!("{HEADING}{keys}{FOOTER}")
}

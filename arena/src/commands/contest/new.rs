//! `arena contest new`

use std::fs;
use std::path::Path;

use arena_engine::{Contest, Engine, Error, InputText, Limits, Result, files, starters};
use arena_portable::RealPath;
use arena_results::contest::{Folder, Registry};
use toml::Value;

use super::settings;
use crate::args::PluginArgs;
use crate::output::{self, quoted};

const TEMPLATE: &str = include_str!("contest.toml");

pub(super) fn run(engine: &Engine, folder: &Folder, game: &str) -> Result<()> {
    if folder.settings().exists()
        || folder.registry().exists()
        || folder.ladder().exists()
        || folder.final_league().exists()
    {
        return Err(
            Error::input("it has a contest already; choose another folder").at(folder.0.display())
        );
    }
    let typed = InputText::from(game);
    let finder = PluginArgs::default().games(engine, Limits::default());
    let choice = finder.find(&typed)?;
    let rivals = starters::rivals(choice.build(2)?.info());
    let staff = Vec::from_iter(
        rivals.split(' ').map(|bot| if bot.starts_with("random") { "random" } else { bot }),
    );
    let is_new = !folder.0.exists();
    if is_new {
        files::make_room(&folder.0)?;
        // It holds the teams' code, and the seeds of their deals.
        arena_portable::create_private_folder(&folder.0)
            .map_err(|why| Error::input(why).at(folder.0.display()))?;
    }
    let text = TEMPLATE.replace("{{staff}}", &Value::from(staff).to_string());
    let text = text.replace(
        "{{wasm}}",
        if cfg!(target_os = "linux") { "# wasm = true" } else { "wasm = true" },
    );
    let create = || {
        let is_name = finder.find(&InputText { base: folder.0.clone(), ..typed.clone() }).is_ok();
        let game =
            Value::from(if is_name { typed.text.clone() } else { as_seen_from(&folder.0, &typed) });
        files::replace(&folder.settings(), &text.replace("{{game}}", &game.to_string()))?;
        Contest::prepare(engine, folder, settings::read(folder)?)?;
        Ok(Registry::create(folder).map(drop)?)
    };
    create().inspect_err(|_: &Error| {
        [folder.settings(), folder.registry()]
            .into_iter()
            .for_each(|file| drop(fs::remove_file(file)));
        is_new.then(|| fs::remove_dir(&folder.0));
    })?;
    print_next(&folder.0)
}

/// A game whose files are named from the current folder, as it must be written in `folder`.
fn as_seen_from(folder: &Path, typed: &InputText) -> String {
    let folder = folder.real_path().unwrap_or_default();
    let moved = |path: &Path| {
        let real = path.real_path().ok()?;
        Some(
            real.strip_prefix(&folder)
                .map_or(real.clone(), |inside| Path::new(".").join(inside))
                .display()
                .to_string(),
        )
    };
    let file = typed.split_file().and_then(|(path, rest)| Some((moved(&path)?, rest)));
    let (head, settings) =
        file.unwrap_or_else(|| (typed.head().to_owned(), &typed.text[typed.head().len()..]));
    let setting = |setting: &str| {
        let file = setting.split_once('=').filter(|(_, value)| Path::new(value).is_file());
        file.and_then(|(key, value)| Some(format!("{key}={}", moved(value.as_ref())?)))
            .unwrap_or(setting.to_owned())
    };
    head + &Vec::from_iter(settings.split(',').map(setting)).join(",")
}

fn print_next(folder: &Path) -> Result<()> {
    let (arena, settings) = (output::own_command(), quoted(&Folder(folder.into()).settings()));
    let steps = [("invite", " NAME..."), ("deadline", " 48h"), ("run", "")];
    let steps =
        steps.map(|(verb, rest)| format!("\n  {arena} contest {verb} {}{rest}", quoted(folder)));
    output::print_lines(&format!(
        "The contest's settings are in {settings}. Next:\n{}",
        steps.concat()
    ))
}

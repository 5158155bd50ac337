//! `arena contest run`

use std::io::{Cursor, Write};
use std::sync::Arc;

use arena_engine::{Contest, ContestRun, Engine, Error, News, Result};
use arena_results::contest::Folder;
use arena_web::{ContestSite, Download, Server};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::{orders, settings};
use crate::commands::new::{BotFiles, bots_in_all_languages};
use crate::commands::serve::{ListenArgs, announce, local_address};
use crate::output::{self, quoted};
use crate::{failure, interrupt};

/// That of every starter, and of the folder in its zip.
const BOT_NAME: &str = "mybot";

pub(super) fn run(engine: &Engine, folder: &Folder, listening: &ListenArgs) -> Result<()> {
    let (registry, spec) = settings::open(folder)?;
    let contest = Arc::new(Contest::prepare(engine, folder, spec)?);
    let listener = |news| tell(folder, news);
    let run = ContestRun::claim(engine, &contest, &listener)?;
    let server = Server::bind_contest(
        site(&contest)?,
        (listening.address(), &listening.allow_host),
        output::warn,
    )?;
    // A full disk must not keep the site from coming up.
    registry.set_address(&local_address(&server)).ok();
    announce(&server, &folder.0);
    orders::tell_status(&registry)?;
    output::note(format_args!(
        "For a link to your own page: {} contest organiser {}",
        output::own_command(),
        quoted(&folder.0)
    ));
    std::thread::spawn(|| {
        let Err(error) = server.run();
        failure::print(&error);
        std::process::exit(1)
    });
    interrupt::deferred(|| run.run())
}

fn tell(folder: &Folder, news: News) {
    let (arena, league) = (output::own_command(), quoted(&folder.final_league()));
    match news {
        News::Trouble(error) => output::warn(error),
        News::SitsOut { team, reason } => {
            output::warn(format_args!("the bot of {team} no longer starts, and sits out: {reason}"))
        }
        News::SetAside(path) => output::note(format_args!(
            "A league of this contest is out of date, and has been set aside as {}",
            quoted(&path)
        )),
        News::FinalBegun => output::note("The versions are frozen, and the final is being played."),
        News::FinalDescribed => output::note(format_args!(
            "The versions are frozen. To play the final: {arena} league {} --out {league}",
            quoted(&folder.final_settings())
        )),
        News::FinalOver => {
            output::note(format_args!("The final is over. To see it: {arena} show {league}"))
        }
    }
}

fn site(contest: &Arc<Contest>) -> Result<ContestSite> {
    let bots = bots_in_all_languages(&contest.game, BOT_NAME)?;
    let python =
        bots.iter().flat_map(|(_, files)| files).find(|(path, _)| path.ends_with("bot.py"));
    let download = |(language, files): &(&str, BotFiles)| {
        let bytes = zipped(files).map_err(|why| Error::failure("pack a starter", why))?;
        Ok(Download {
            title: (*language).to_owned(),
            name: format!("{}.zip", language.to_lowercase()),
            bytes,
        })
    };
    Ok(ContestSite {
        contest: contest.clone(),
        starters: bots.iter().map(download).collect::<Result<_>>()?,
        python_starter: python.map(|(_, source)| source.clone()).unwrap_or_default(),
    })
}

fn zipped(files: &BotFiles) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(format!("{BOT_NAME}/{}", path.display()), SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

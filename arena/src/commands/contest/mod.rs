//! `arena contest`

mod kit;
mod new;
mod orders;
mod run;
mod settings;

use std::path::PathBuf;

use arena_engine::{Engine, Result, back_up};
use arena_results::contest::{Folder, Order};
use clap::{Args, Subcommand, ValueHint};

use super::new::Language;
use super::serve::ListenArgs;
use crate::args::FormatArgs;
use crate::output::{self, quoted};

/// Host a contest: teams upload bots, a ladder ranks them, and a final decides
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena contest new cup --game connect-four
  arena contest invite cup Owls 'Team Rocket'
  arena contest deadline cup 48h
  arena contest run cup")]
pub(crate) struct ContestArgs {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Make a contest's folder, with its settings in contest.toml
    New {
        #[command(flatten)]
        at: At,
        /// The game, as for `league`
        #[arg(long)]
        game: String,
    },
    /// Serve its site and play its matches, until Ctrl-C
    Run {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        listening: ListenArgs,
    },
    /// Make a folder to hand out, in which one command plays a team's bot as the contest will
    Kit {
        #[command(flatten)]
        at: At,
        /// The folder to create
        #[arg(value_hint = ValueHint::DirPath)]
        kit: PathBuf,
        /// The language of its starter
        #[arg(long, value_enum, default_value_t = Language::Python, ignore_case = true)]
        lang: Language,
    },
    /// Add teams, and print each one's link and token
    Invite {
        #[command(flatten)]
        at: At,
        /// A new team's name
        #[arg(value_name = "NAME", required_unless_present = "csv")]
        names: Vec<String>,
        /// Add the teams of this list that are not there yet
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "names")]
        csv: Option<PathBuf>,
        #[command(flatten)]
        output: FormatArgs,
    },
    /// Print a new code, with which teams can name themselves
    JoinCode {
        #[command(flatten)]
        at: At,
        /// Let no more teams join
        #[arg(long)]
        off: bool,
    },
    /// Print a new link to the organiser's page. The old link stops working
    Organiser(At),
    /// List the teams
    Teams {
        #[command(flatten)]
        at: At,
        #[command(flatten)]
        output: FormatArgs,
    },
    /// Give a team a new link and token. The old ones stop working
    Reissue {
        #[command(flatten)]
        of: OfTeam,
        #[command(flatten)]
        output: FormatArgs,
    },
    /// Take away a team's token; its bot plays on
    Revoke(OfTeam),
    /// Take a team and its bot out of the contest
    Remove(OfTeam),
    /// Stop all uploads and matches
    Pause(At),
    /// Take uploads and play matches again
    Resume(At),
    /// Set or move the deadline
    Deadline {
        #[command(flatten)]
        at: At,
        /// Such as '2030-05-17 18:00', 2030-05-17T18:00+02:00, 48h, now or none
        time: String,
    },
    /// Copy the contest to a new folder, also while it runs
    Backup {
        #[command(flatten)]
        at: At,
        /// The folder to create
        #[arg(value_hint = ValueHint::DirPath)]
        copy: PathBuf,
    },
}

#[derive(Debug, Args)]
struct At {
    /// The contest's folder
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

#[derive(Debug, Args)]
struct OfTeam {
    #[command(flatten)]
    at: At,
    /// The team's name
    team: String,
}

impl At {
    fn folder(&self) -> Folder {
        Folder(self.folder.clone())
    }
}

pub(crate) fn run(engine: &Engine, args: ContestArgs) -> Result<()> {
    let give = |at: &At, order, output| orders::give(&at.folder(), &order, output);
    let plain = FormatArgs::default();
    match args.command {
        Command::New { at, game } => new::run(engine, &at.folder(), &game),
        Command::Kit { at, kit, lang } => kit::run(engine, &at.folder(), &kit, lang),
        Command::Run { at, listening } => run::run(engine, &at.folder(), &listening),
        Command::Invite { at, csv: Some(list), output, .. } => {
            give(&at, orders::of_list(&list)?, output)
        }
        Command::Invite { at, names, output, .. } => give(&at, Order::Invite(names), output),
        Command::JoinCode { at, off } => give(&at, Order::JoinCode(!off), plain),
        Command::Organiser(at) => orders::print_organisers_link(&at.folder()),
        Command::Teams { at, output } => orders::print_teams(&at.folder(), output.format()),
        Command::Reissue { of, output } => give(&of.at, Order::Reissue(of.team), output),
        Command::Revoke(of) => give(&of.at, Order::Revoke(of.team), plain),
        Command::Remove(of) => give(&of.at, Order::Remove(of.team), plain),
        Command::Pause(at) => give(&at, Order::Pause(true), plain),
        Command::Resume(at) => give(&at, Order::Pause(false), plain),
        Command::Deadline { at, time } => give(&at, Order::Deadline(time), plain),
        Command::Backup { at, copy } => back_up(&at.folder(), &copy)
            .map(|()| output::note(format_args!("Copied to {}", quoted(&copy)))),
    }
}

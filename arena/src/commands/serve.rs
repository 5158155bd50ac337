//! `arena serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use arena_engine::{Error, LeagueSpec, Result, files};
use arena_web::{PlaySpec, Server, ServerSpec};
use clap::{Args, ValueHint, value_parser};

use super::show;
use crate::args::PresentationArgs;
use crate::output;

/// Watch leagues in a browser as they are played, and play their bots
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena serve
  arena serve contest.db --title 'Winter Cup'
  arena serve contest.db --play tft --port 8000")]
pub(crate) struct ServeArgs {
    /// A league database, or a folder of them [default: leagues/]
    #[arg(value_name = "FILE|FOLDER", value_hint = ValueHint::AnyPath)]
    source: Option<PathBuf>,

    #[command(flatten)]
    listening: ListenArgs,

    /// Let people play this bot (repeatable), or with no BOT any in the league
    #[arg(long, value_name = "BOT", num_args = 0..=1, action = clap::ArgAction::Append)]
    play: Option<Vec<String>>,

    /// The most games that people play at once
    #[arg(long, value_name = "N", default_value_t = 4, requires = "play")]
    #[arg(value_parser = value_parser!(u8).range(1..=100))]
    sessions: u8,

    #[command(flatten)]
    presentation: PresentationArgs,
}

/// Where a server listens.
#[derive(Debug, Args)]
pub(super) struct ListenArgs {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,

    /// The address to listen on; with 0.0.0.0, other machines can connect
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,

    /// Also answer to this host name (repeatable)
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    pub(super) allow_host: Vec<String>,
}

impl ListenArgs {
    pub(super) fn address(&self) -> SocketAddr {
        SocketAddr::new(self.listen, self.port)
    }
}

/// By which this machine reaches `server`.
pub(super) fn local_address(server: &Server) -> String {
    let mut address = server.address();
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/")
}

/// Says where `server` has `source`.
pub(super) fn announce(server: &Server, source: &Path) {
    let (address, port) = (local_address(server), server.address().port());
    output::note(format_args!("Serving {} at {address} (Ctrl-C stops it)", output::quoted(source)));
    if !server.address().ip().is_loopback() {
        output::note(format_args!("Anybody who reaches port {port} of this machine can watch."));
    }
}

fn host_name(typed: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let is_name = !typed.is_empty() && typed.chars().all(is_plain);
    is_name.then(|| typed.to_owned()).ok_or("expected a name alone, such as lab.example.org")
}

pub(crate) fn run(args: ServeArgs) -> Result<()> {
    let is_league = |bot: &&String| files::has_extension(Path::new(bot), "db");
    if let Some(file) = args.play.iter().flatten().find(is_league) {
        return Err(Error::input(format!("--play takes a bot; put {file} before it")));
    }
    let folder = PathBuf::from(LeagueSpec::FOLDER);
    let missing =
        || Error::input(format!("there is no folder {}/; name a league's file", folder.display()));
    let source =
        args.source.or_else(|| folder.is_dir().then(|| folder.clone())).ok_or_else(missing)?;
    show::warn_if_played_elsewhere(&source);
    let spec = ServerSpec {
        source: source.clone(),
        address: args.listening.address(),
        hosts: args.listening.allow_host,
        presentation: args.presentation.chosen(),
        play: args.play.map(|bots| PlaySpec { bots, sessions: args.sessions.into() }),
    };
    let server = Server::bind(spec, output::warn)?;
    announce(&server, &source);
    match server.run()? {}
}

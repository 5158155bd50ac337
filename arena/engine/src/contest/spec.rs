//! What a contest is asked to be.
//!
//! A field is the one declaration of a key of `contest.toml`, and of its check.

use std::num::NonZero;
use std::path::PathBuf;

use arena_results::FaultLimit;
use arena_scoring::{Pairing, Score};
use bytesize::ByteSize;
use clap::{Args, value_parser};

use crate::flags::{self, Switch};
use crate::input::InputText;
use crate::league::LeagueSpec;
use crate::limits::LimitsSpec;
use crate::roster::BotSources;

/// What a contest is asked to be.
#[derive(Clone, Debug, Default, Args)]
pub struct ContestSpec {
    /// As for a league.
    #[arg(long)]
    pub game: Option<InputText>,

    /// The heading of its pages, if that is not to be the folder's name.
    #[arg(long)]
    pub title: Option<String>,

    /// The organiser's own words for the front page.
    #[arg(long)]
    pub rules: Option<String>,

    /// Where teams find it, if that is behind a proxy. It ends in `/`.
    #[arg(long, value_parser = web_address)]
    pub url: Option<String>,

    /// The bots that teams can challenge and play against. They are not ranked.
    #[arg(long)]
    pub staff: Vec<InputText>,

    /// The files and folders that every upload is given.
    #[arg(long)]
    pub provide: Vec<PathBuf>,

    /// What the ladder and the final are ranked by.
    #[arg(long, ignore_case = true, value_parser = flags::one_of(&Score::ALL, Score::name))]
    pub score: Option<Score>,

    /// The matches that are played at once.
    #[arg(long, value_parser = flags::jobs())]
    pub jobs: Option<NonZero<u16>>,

    #[arg(long, value_parser = size)]
    upload_size: Option<ByteSize>,

    #[arg(long, value_parser = size)]
    team_disk: Option<ByteSize>,

    #[arg(long)]
    uploads_per_hour: Option<NonZero<u32>>,

    #[arg(long)]
    challenges_per_hour: Option<NonZero<u32>>,

    /// What is played at the deadline.
    #[arg(skip)]
    pub final_league: FinalSpec,

    /// Further bots and games to know, and how uploads are built.
    #[arg(skip)]
    pub sources: BotSources,

    /// What each bot is allowed.
    #[arg(skip)]
    pub limits: LimitsSpec,
}

/// The table `[final]`, whose keys are those of a league.
#[derive(Clone, Debug, Default, Args)]
pub struct FinalSpec {
    #[arg(long, value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_CYCLES.into()))]
    pub(super) cycles: Option<u32>,

    #[arg(long, ignore_case = true, value_parser = flags::one_of(&Pairing::ALL, Pairing::name))]
    pub(super) pairing: Option<Pairing>,

    #[arg(long, value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_ROUNDS.into()))]
    pub(super) rounds: Option<u32>,

    #[arg(long, value_parser = value_parser!(u32).range(2..))]
    pub(super) top: Option<u32>,

    #[arg(long)]
    pub(super) max_faults: Option<FaultLimit>,

    /// Whether it is only described, for the organiser to play on other machines.
    #[arg(long, switch())]
    pub(super) elsewhere: Option<bool>,
}

impl ContestSpec {
    /// The largest upload.
    pub fn upload_size(&self) -> ByteSize {
        self.upload_size.unwrap_or(ByteSize::mib(32))
    }

    /// What all of one team's uploads and their builds may take.
    pub fn team_disk(&self) -> ByteSize {
        self.team_disk.unwrap_or(ByteSize::gib(1))
    }

    /// Of one team.
    pub fn uploads_per_hour(&self) -> NonZero<u32> {
        self.uploads_per_hour.unwrap_or(const { NonZero::new(30).unwrap() })
    }

    /// Of one team.
    pub fn challenges_per_hour(&self) -> NonZero<u32> {
        self.challenges_per_hour.unwrap_or(const { NonZero::new(60).unwrap() })
    }
}

impl FinalSpec {
    /// Whether the places on the ladder make a difference to it.
    pub(super) fn is_seeded(&self) -> bool {
        self.pairing.is_some() || self.top.is_some()
    }

    /// What it is, in a sentence for the teams.
    pub fn describe(&self) -> String {
        let kind = match self.pairing {
            None => "a league of all against all",
            Some(Pairing::Swiss) => "a Swiss league, seeded by the ladder,",
            Some(Pairing::Knockout) => "a knockout, seeded by the ladder,",
        };
        let field =
            self.top.map_or("all teams".to_owned(), |top| format!("the ladder's best {top}"));
        format!(
            "The final is {kind} for {field}. It is played on new deals, and decides the contest."
        )
    }
}

fn size(typed: &str) -> Result<ByteSize, &'static str> {
    let size = typed.parse().ok().filter(|&size| size >= ByteSize::kb(1));
    size.ok_or("expected a size with its unit, such as 32MiB")
}

fn web_address(typed: &str) -> Result<String, &'static str> {
    let rest = typed.strip_prefix("https://").or(typed.strip_prefix("http://"));
    let is_plain = |c: char| c.is_ascii_graphic() && !"#?@\"<>".contains(c);
    let is_address =
        rest.is_some_and(|it| it.starts_with(|c: char| c != '/') && it.chars().all(is_plain));
    is_address
        .then(|| format!("{}/", typed.trim_end_matches('/')))
        .ok_or("expected an address such as https://example.org/cup/")
}

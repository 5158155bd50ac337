//! `arena list`

use std::fmt::Display;

use arena_engine::{
    Engine, Error, GameFinder, HUMAN, InputText, KnownBot, KnownBots, Limits, ListedGame, Result,
};
use arena_games::catalog::{self, Listing};
use arena_games::params::{Kind, ParamSpec};
use arena_games::text;
use arena_results::render::{self, Column, Format, Grid, WIDTH, printable};
use serde::Serialize;

use crate::args::{FormatArgs, PluginArgs};
use crate::output;
use clap::Args;

/// List the games and bots, with their parameters
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena list
  arena list ipd
  arena list gtft
  arena list ./libmine.so")]
pub(crate) struct ListArgs {
    /// A game, a bot, or the file of either [default: everything]
    name: Option<String>,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

#[derive(Default, Serialize)]
struct Contents {
    games: Vec<Item>,
    bots: Vec<Item>,
}

/// A game or a bot.
#[derive(Default, Serialize)]
struct Item {
    name: String,
    about: String,
    #[serde(flatten)]
    bot: Option<BotFacts>,
    params: Vec<ParamSpec>,
}

#[derive(Default, Serialize)]
struct BotFacts {
    aliases: Vec<String>,
    version: String,
    games: Vec<String>,
    library: Option<String>,
}

pub(crate) fn run(engine: &Engine, args: &ListArgs) -> Result<()> {
    let mut known = KnownBots::load(engine, &args.folders.sources(), Limits::default())?;
    let finder = args.folders.games(engine, Limits::default());
    let contents = match &args.name {
        Some(name) => select(&name.as_str().into(), &finder, &mut known)?,
        None => Contents {
            games: finder.all()?.into_iter().map(Item::game).collect(),
            bots: known.all().iter().map(Item::bot).chain([Item::human()]).collect(),
        },
    };
    output::print(&match args.output.format() {
        Format::Json => render::json(&contents),
        Format::Table => contents.outline(),
        format @ (Format::Csv | Format::Markdown | Format::Latex) => contents.grid().render(format),
    })
}

/// A game with its bots, a bot, or a library's bots.
fn select(typed: &InputText, finder: &GameFinder, known: &mut KnownBots) -> Result<Contents> {
    let name = typed.head();
    if let Ok(listing) = Listing::find(name) {
        let game = catalog::build(&format!("{name}:{}", listing.example), 2)?;
        let players = known.all().iter().filter(|bot| bot.info().plays(game.info()));
        return Ok(Contents {
            games: vec![Item::game(listing.into())],
            bots: players.map(Item::bot).collect(),
        });
    }
    let named = known.all().iter().filter(|bot| bot.info().answers_to(name)).map(Item::described);
    let mut bots: Vec<_> =
        named.chain((text::normalise(name) == HUMAN).then(Item::human)).collect();
    if bots.is_empty() && finder.is_outside_game(typed) {
        let game = finder.listed(typed)?;
        // Who plays it follows from its facts, which it tells only once it has its settings.
        let is_ready =
            typed.text.contains(':') || !game.settings.iter().any(ParamSpec::is_required);
        if let Some(built) = is_ready.then(|| finder.find(typed)?.build(2)).transpose()? {
            bots.extend(
                known.all().iter().filter(|bot| bot.info().plays(built.info())).map(Item::bot),
            );
        }
        return Ok(Contents { games: vec![Item::game(game)], bots });
    } else if bots.is_empty() {
        let Some((path, _)) = typed.split_file() else {
            let games = finder.all()?;
            let bots = known.all().iter().flat_map(|bot| bot.info().names()).map(String::as_str);
            let names: Vec<_> = games.iter().map(|game| game.name.as_str()).chain(bots).collect();
            let unknown = || Error::input(text::unknown("game or bot", name, &names));
            return Err(typed.missing_file().unwrap_or_else(unknown));
        };
        bots.extend(known.bots_in(&path)?.iter().map(Item::described));
    }
    Ok(Contents { bots, ..Contents::default() })
}

impl Item {
    fn game(ListedGame { name, about, settings }: ListedGame) -> Self {
        Self { name, about, bot: None, params: settings }
    }

    fn bot(bot: &KnownBot) -> Self {
        let info = bot.info().clone();
        let library = bot.path().map(|path| path.display().to_string());
        let facts =
            BotFacts { aliases: info.aliases, version: info.version, games: info.games, library };
        let mut params = info.params;
        params
            .iter_mut()
            .flat_map(|param| &mut param.default)
            .for_each(|it| *it = arena_results::secrets::mask(it));
        Self { name: info.name, about: info.about, bot: Some(facts), params }
    }

    /// A program is run to learn its parameters, but only when it is asked for by name.
    fn described(bot: &KnownBot) -> Self {
        Self::bot(&bot.described().unwrap_or_else(|error| {
            output::warn(error.at(&bot.info().name));
            bot.clone()
        }))
    }

    fn human() -> Self {
        let facts = BotFacts { games: vec!["any".to_owned()], ..BotFacts::default() };
        Self {
            name: HUMAN.into(),
            about: "You, in `arena play`.".into(),
            bot: Some(facts),
            params: Vec::new(),
        }
    }

    /// The heading under which it is listed.
    fn section(&self) -> String {
        let Some(bot) = &self.bot else { return "Games".to_owned() };
        let games = bot.games.iter().map(|name| catalog::describe_tag(name));
        let from = bot.library.as_ref().map(|path| format!(", from {path}")).unwrap_or_default();
        format!("Bots for {}{from}", text::join(&games.collect::<Vec<_>>()))
    }
}

impl Contents {
    fn items(&self) -> impl Iterator<Item = &Item> {
        self.games.iter().chain(&self.bots)
    }

    fn outline(&self) -> String {
        let mut sections: Vec<(String, String)> = Vec::new();
        for item in self.items() {
            let heading = item.section();
            let index =
                sections.iter().position(|(known, _)| *known == heading).unwrap_or_else(|| {
                    sections.push((heading, String::new()));
                    sections.len() - 1
                });
            let aliases = item.bot.iter().flat_map(|bot| &bot.aliases);
            let names = text::join(&[&item.name].into_iter().chain(aliases).collect::<Vec<_>>());
            sections[index].1 += &entry(&format!("  {names}"), &item.about);
            for param in &item.params {
                sections[index].1 += &entry(&format!("      {}", usage(param)), &help(param));
            }
        }
        let sections =
            sections.iter().map(|(heading, body)| render::paragraph(heading, Format::Table) + body);
        sections.collect::<Vec<_>>().join("\n")
    }

    fn grid(&self) -> Grid {
        let row = |item: &Item| {
            let params: Vec<_> = item.params.iter().map(usage).collect();
            let (kind, aliases, games) = match &item.bot {
                Some(bot) => ("bot", bot.aliases.join(" "), bot.games.join(" ")),
                None => ("game", String::new(), String::new()),
            };
            vec![
                kind.into(),
                item.name.clone(),
                aliases,
                games,
                params.join(", "),
                item.about.clone(),
            ]
        };
        let columns = ["kind", "name", "aliases", "games", "parameters", "about"].map(Column::text);
        Grid { columns: columns.into(), rows: self.items().map(row).collect() }
    }
}

fn usage(param: &ParamSpec) -> String {
    let default = param.default.as_deref().map(|default| match (&param.kind, default.parse()) {
        (Kind::Real { .. }, Ok(value)) => text::number(value),
        _ => default.to_owned(),
    });
    format!("{}={}", param.name, default.unwrap_or_default())
}

/// The ends that a whole number has from its type, and not from its author.
const TYPE_LIMITS: [i64; 5] =
    [i64::MIN, i32::MIN as i64, i32::MAX as i64, u32::MAX as i64, i64::MAX];

fn range<N: Display>(min: &N, max: &N, is_open: fn(&N) -> bool) -> Option<String> {
    match (is_open(min), is_open(max)) {
        (false, false) => Some(format!("{min} to {max}")),
        (false, true) => Some(format!("{min} or more")),
        (true, false) => Some(format!("at most {max}")),
        (true, true) => None,
    }
}

fn help(param: &ParamSpec) -> String {
    let values = match &param.kind {
        Kind::Integer { min, max } => range(min, max, |end| TYPE_LIMITS.contains(end)),
        Kind::Real { min, max } => range(min, max, |end| end.abs() >= f64::MAX),
        Kind::Choice { options } => Some(text::join(options)),
        Kind::Secret => Some("a secret".to_owned()),
        Kind::File | Kind::LargeFile => Some("a file".to_owned()),
        Kind::Flag | Kind::Text => None,
    };
    let facts: Vec<_> =
        values.into_iter().chain(param.is_required().then(|| "required".into())).collect();
    if facts.is_empty() {
        param.about.clone()
    } else {
        format!("{} [{}]", param.about, facts.join("; "))
    }
}

/// A term and its description, which is wrapped in a column of its own.
fn entry(term: &str, description: &str) -> String {
    const COLUMN: usize = 30;
    let (term, indent) = (printable(term), " ".repeat(COLUMN));
    let options = textwrap::Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&indent);
    let body = textwrap::fill(&printable(description), options);
    match textwrap::core::display_width(&term) {
        width if width + 2 <= COLUMN => {
            format!("{term}{}\n", body.get(width..).unwrap_or_default())
        }
        _ => format!("{term}\n{body}\n"),
    }
}

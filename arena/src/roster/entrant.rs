//! One bot with its parameters and label.

use std::path::Path;
use std::rc::Rc;

use arena_games::params::{Kind, Spec, Values};
use arena_games::text;
use arena_results::BotRecord;

use super::known::{Known, KnownBot, unknown_bot};
use crate::error::{Error, Result};
use crate::input;
use crate::library::Library;
use crate::worker::BotSource;

const LONGEST_LABEL: usize = 200;

/// The most bots in a league.
pub(super) const MOST_ENTRANTS: usize = 2000;

#[derive(Clone)]
pub(crate) struct Entrant {
    pub(crate) record: BotRecord,
    pub(crate) source: BotSource,
    /// Whether it was entered with a whole library or folder. If so, and it refuses the game's
    /// settings, the league goes on without it.
    pub(super) is_optional: bool,
    /// Keeps the library's snapshot open.
    _library: Rc<Library>,
}

impl Entrant {
    /// The entrants that `spec` asks for: one, or its `copies`. Files start from `base`.
    pub(super) fn from_spec(bot: &KnownBot, mut spec: Spec, base: &Path) -> Result<Vec<Self>> {
        let copies = spec.take("copies").unwrap_or_else(|| "1".to_owned());
        let copies = Kind::Integer { min: 1, max: MOST_ENTRANTS as i64 }
            .canonical(&copies)
            .and_then(|count| count.parse().map_err(|_| count))
            .map_err(|reason| Error::input(reason).at("`copies`"))?;
        let label = match spec.take("name") {
            Some(name) => check_label(name).map_err(|error| error.at("`name`"))?,
            None => spec.to_string().replace(char::is_control, " "),
        };
        Ok(vec![Self::new(bot, label, spec.settings, base)?; copies])
    }

    /// Enters a bot of a stored league again, from its library and files as they are now.
    pub(crate) fn stored(record: &BotRecord, known: &mut Known) -> Result<Self> {
        let mut restore = || {
            let bots = match &record.library {
                Some(path) => KnownBot::all_of(&known.library(Path::new(path))?).collect(),
                None => known.shipped.clone(),
            };
            let bot = bots.iter().find(|bot| bot.info().answers_to(&record.name));
            let bot = bot.ok_or_else(|| unknown_bot(&record.name, &bots))?;
            Self::new(bot, record.label.clone(), record.params.clone(), Path::new(""))
        };
        restore().map_err(|error| error.at(format!("the league's bot `{}`", record.label)))
    }

    fn new(
        bot: &KnownBot,
        label: String,
        mut params: Vec<(String, String)>,
        base: &Path,
    ) -> Result<Self> {
        let (info, file) = (bot.info(), bot.library.file.as_ref());
        let mut files = Vec::new();
        let values = Values::resolve(&info.params, &params, |name, path| {
            files.push(text::normalise(name));
            input::read(&base.join(path), input::DATA_FILE_MIB).map_err(|error| error.to_string())
        })?;
        for (_, path) in params.iter_mut().filter(|(key, _)| files.contains(&text::normalise(key)))
        {
            *path = input::absolute(&base.join(&*path))?;
        }

        let code = file.map_or(info.version.as_bytes(), |file| file.hash.as_bytes());
        let settings = values.iter().flat_map(|(name, value)| [name.as_bytes(), value]);
        let mut identity = blake3::Hasher::new_derive_key("arena bot v1");
        for part in [code, info.name.as_bytes()].into_iter().chain(settings) {
            identity.update(&(part.len() as u64).to_le_bytes()).update(part);
        }

        let record = BotRecord {
            label,
            identity: identity.finalize().to_string(),
            library: file.map(|file| file.absolute.clone()),
            name: info.name.clone(),
            version: info.version.clone(),
            params,
        };
        let source = BotSource {
            code: bot.library.code.clone(),
            name: info.name.clone(),
            games: info.games.clone(),
            values,
        };
        Ok(Self { record, source, is_optional: false, _library: bot.library.clone() })
    }

    pub(crate) fn label(&self) -> &str {
        &self.record.label
    }
}

pub(crate) fn check_label(label: String) -> Result<String> {
    if label.is_empty() || label.chars().count() > LONGEST_LABEL || label.contains(char::is_control)
    {
        let rule = format!("expected 1 to {LONGEST_LABEL} characters, none of them a control");
        return Err(Error::Input(rule));
    }
    Ok(label)
}

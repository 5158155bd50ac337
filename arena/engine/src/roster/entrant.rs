//! One bot with its parameters and label.

use std::path::Path;
use std::sync::Arc;

use arena_core::params::{Kind, Spec, Values};
use arena_results::{BotId, BotRecord, FileHashes, Origin, Privacy, Store, secrets};
use arena_sdk::manifest::BotInfo;

use super::bot_file::{self, BotFile};
use super::known::{KnownBot, KnownBots, find};
use super::labels::{check_label, number_repeats};
use crate::bots::{Bot, is_submission, label_of};
use crate::code_files::Fingerprint;
use crate::error::{Error, Result};
use crate::worker::BotSettings;
use crate::{files, secret_settings};

type Settings = Vec<(String, String)>;

/// The most bots in a league.
pub(super) const MOST_ENTRANTS: usize = 2000;

/// One bot with its parameters and label.
#[derive(Clone)]
pub struct Entrant {
    pub(crate) record: BotRecord,
    settings: Arc<BotSettings>,
    /// Whether it was entered with a whole library or folder. If so, and it refuses the game's
    /// settings, the league goes on without it.
    pub(super) is_optional: bool,
    pub(super) known: KnownBot,
    /// What it asks for its moves, once it has been vetted.
    pub(super) service: Option<Arc<str>>,
}

impl Entrant {
    /// The entrants that `spec` asks for: one, or its `copies`. `make` is given the
    /// settings that are the bot's own, and its label is replaced.
    pub(super) fn copies(
        mut spec: Spec,
        make: impl FnOnce(Settings) -> Result<Self>,
    ) -> Result<Vec<Self>> {
        let copies = spec.take("copies").unwrap_or_else(|| "1".to_owned());
        let copies = Kind::Integer { min: 1, max: MOST_ENTRANTS as i64 }
            .canonical(&copies)
            .and_then(|count| count.parse().map_err(|_| count))
            .map_err(|reason| Error::input(reason).at("`copies`"))?;
        let name =
            spec.take("name").map(check_label).transpose().map_err(|error| error.at("`name`"))?;
        let mut entrant = make(spec.settings.clone())?;
        let caption = || secret_settings::caption(&entrant.info().params, spec);
        entrant.record.label = name.unwrap_or_else(|| caption().replace(char::is_control, " "));
        Ok(vec![entrant; copies])
    }

    /// Enters a bot of a stored league again, from its library and files as they are now.
    pub fn stored(record: &BotRecord, known: &mut KnownBots) -> Result<Self> {
        let mut restore = || {
            let bots = match &record.origin {
                Origin::File(path) if BotFile::is_one(Path::new(path)) => {
                    let (label, params) = (record.label.clone(), record.params.clone());
                    return Self::from_file(Path::new(path), label, params, Path::new(""), known);
                }
                Origin::File(path) => known.bots_in(Path::new(path))?,
                Origin::Command { line, folder } => {
                    vec![known.program(&record.name, line, Path::new(folder))?]
                }
                Origin::Entry { path, contents } => known.entry(&record.name, path, contents)?,
                Origin::Shipped => known.shipped.clone(),
            };
            let bot = match (&record.privacy, &bots[..]) {
                (Privacy::Hidden(_), [only]) => only,
                _ => find(&record.name, &bots)?,
            };
            Self::new(bot, record.label.clone(), record.params.clone(), Path::new(""))
        };
        let mut entrant =
            restore().map_err(|error| error.at(format!("the league's bot `{}`", record.label)))?;
        entrant.record.privacy = record.privacy.clone();
        // A stranger's bot must have no way to stop a league.
        entrant.is_optional = matches!(record.origin, Origin::Entry { .. });
        Ok(entrant)
    }

    /// Files that `params` name start from `base`.
    pub(super) fn new(
        bot: &KnownBot,
        label: String,
        params: Settings,
        base: &Path,
    ) -> Result<Self> {
        // A program that is given no parameter is not asked for any, and uses its own defaults.
        let bot = &if params.is_empty() { bot.clone() } else { bot.described()? };
        let params = anchored(bot.info(), params, base)?;
        let values = resolve(
            bot.info(),
            &[bot.own_params.clone(), revealed(bot.info(), &params)?].concat(),
        )?;
        let origin = bot.code.origin.clone();
        Ok(Self::assemble(bot, label, origin, params, values, Vec::new()))
    }

    /// The bot of a bot file. `params` go before the file's.
    pub(super) fn from_file(
        path: &Path,
        label: String,
        params: Settings,
        base: &Path,
        known: &mut KnownBots,
    ) -> Result<Self> {
        let (file, folder) = (BotFile::read(path)?, path.parent().unwrap_or(Path::new("")));
        let enter = || {
            let bots = match &file.library {
                Some(library) => known.bots_in(&bot_file::find(folder, library))?,
                None => known.all().to_vec(),
            };
            let bot = find(&file.bot, &bots)?;
            let is_plain = params.is_empty() && file.params.is_empty() && file.roles.is_empty();
            let bot = &if is_plain { bot.clone() } else { bot.described()? };
            let (info, shared) = (bot.info(), bot_file::settings(&file.params)?);
            let params = anchored(info, params, base)?;
            let values = |own: Settings| {
                let mut own = anchored(info, [shared.clone(), own].concat(), folder)?;
                for (_, path) in own.iter_mut().filter(|(key, _)| info.takes_path(key)) {
                    *path = files::absolute(&bot_file::find(folder, path))?;
                }
                let all = [own, params.clone()];
                resolve(info, &revealed(info, &all.concat())?)
            };
            let mut by_role = Vec::new();
            for (role, own) in &file.roles {
                let own = own
                    .as_table()
                    .ok_or_else(|| Error::input("expected a table"))
                    .and_then(bot_file::settings);
                by_role.push((
                    role.clone(),
                    own.and_then(values).map_err(|error| error.at(format!("role `{role}`")))?,
                ));
            }
            // Other roles take the defaults, or the first role's values where there are none.
            let values = values(Vec::new())
                .or_else(|error| by_role.first().map(|(_, own)| own.clone()).ok_or(error))?;
            Ok(Self::assemble(
                bot,
                label,
                Origin::File(files::absolute(path)?),
                params,
                values,
                by_role,
            ))
        };
        enter().map_err(|error: Error| error.at(path.display()))
    }

    fn assemble(
        bot: &KnownBot,
        label: String,
        origin: Origin,
        params: Settings,
        values: Values,
        by_role: Vec<(String, Values)>,
    ) -> Self {
        let BotInfo { name, version, games, .. } = bot.info().clone();
        let (mut identity, fingerprint) =
            (blake3::Hasher::new_derive_key("arena bot v1"), bot.code.fingerprint);
        let mut add = |part: &[u8]| {
            identity.update(&(part.len() as u64).to_le_bytes()).update(part);
        };
        add(fingerprint.as_ref().map_or(version.as_bytes(), |it| it.named.as_bytes()));
        for (heading, values) in
            [(&name, &values)].into_iter().chain(by_role.iter().map(|(role, own)| (role, own)))
        {
            add(heading.as_bytes());
            for (name, value) in values.iter() {
                let declared = &bot.info().params;
                let text =
                    str::from_utf8(value).ok().filter(|_| secret_settings::is_text(declared, name));
                if text.is_some_and(|text| secret_settings::is_secret(declared, name, text)) {
                    continue;
                }
                add(name.as_bytes());
                // A file that has gone since it was checked is the bot's to refuse.
                let sample =
                    large_file(bot.info(), name, value).and_then(|it| files::sample(it).ok());
                add(sample
                    .or(text.map(|text| secrets::neutral(text).into()))
                    .as_deref()
                    .unwrap_or(value));
            }
        }
        let identity = match fingerprint {
            Some(Fingerprint { others: Some(others), .. }) => {
                format!("{}+{others}", identity.finalize())
            }
            _ => identity.finalize().to_string(),
        };
        Self {
            settings: Arc::new(BotSettings {
                name: name.clone(),
                values,
                by_role,
                kinds: bot
                    .info()
                    .params
                    .iter()
                    .map(|it| (it.name.clone(), it.kind.clone()))
                    .collect(),
            }),
            record: BotRecord {
                label,
                identity,
                origin,
                name,
                version,
                games,
                params,
                privacy: Privacy::Open,
            },
            is_optional: false,
            known: bot.clone(),
            service: None,
        }
    }

    /// The shipped bot that plays any game at random.
    pub(crate) fn random(known: &KnownBots) -> Result<Self> {
        const NAME: &str = "random";
        Self::new(find(NAME, &known.shipped)?, NAME.to_owned(), Vec::new(), Path::new(""))
    }

    /// Whether it is the bot `id` of `store`, as far as its code and the files that it has read can tell.
    pub fn is_as_stored(&self, store: &Store, id: BotId) -> Result<bool> {
        Ok(self.is_as(&store.bot(id)?, store.files(id)?.as_ref()))
    }

    /// The same for a stored `record`, and the `files` that were noted with it.
    pub(crate) fn is_as(&self, record: &BotRecord, files: Option<&FileHashes>) -> bool {
        (self.record.has_same_code(record) || files.is_none() && self.may_be(record))
            && self.known.code.files().zip(files).is_none_or(|(own, then)| own.agree_with(then))
    }

    /// Whether only its matches can tell if it is `other`. A record that lists no files has in its identity
    /// what a Python file imports, and any secret.
    fn may_be(&self, other: &BotRecord) -> bool {
        let (own, mut other) = (&self.record, other.clone());
        secret_settings::conceal(&self.info().params, &mut other.params);
        let mut has_secret = own.params.iter().any(|(_, value)| secrets::has_reference(value));
        if let Origin::Command { line, .. } = &mut other.origin {
            *line = secrets::conceal(line);
            has_secret |= secrets::has_reference(line);
        }
        let code = &self.known.code;
        let is_python =
            code.is_program() && code.files().is_some() && matches!(own.origin, Origin::File(_));
        (is_python || has_secret)
            && (&own.origin, &own.name, &own.params) == (&other.origin, &other.name, &other.params)
    }

    /// What a league stores of it.
    pub fn record(&self) -> &BotRecord {
        &self.record
    }

    pub(crate) fn info(&self) -> &BotInfo {
        self.known.info()
    }

    pub(crate) fn bot(&self) -> Bot {
        let BotRecord { label, games, .. } = self.record.clone();
        Bot {
            code: self.known.code.clone(),
            settings: self.settings.clone(),
            label: label.into(),
            games: games.into(),
            is_unrepeatable: self.info().clocked || !self.info().repeatable,
            service: self.service.clone(),
        }
    }

    /// Whether it has said, as it was tried, that it asks a service for its moves.
    pub fn is_remote(&self) -> bool {
        self.service.is_some()
    }

    /// How it can be entered again under its label.
    pub(crate) fn as_typed(&self) -> String {
        let BotRecord { label, origin, name, params, .. } = &self.record;
        let head = match (origin, self.known.path()) {
            (Origin::File(path), _) if BotFile::is_one(Path::new(path)) => path.clone(),
            // As its author has it.
            (Origin::Entry { path, .. }, _) if label_of(Path::new(path)) != *label => {
                return format!(".:name={label}");
            }
            (Origin::Entry { path, .. }, _) => {
                return format!("./{}", Path::new(path).file_name().unwrap_or_default().display());
            }
            (_, Some(script)) if origin.is_program() || is_submission(script) => {
                script.display().to_string()
            }
            (_, Some(library)) => format!("{}@{name}", library.display()),
            _ => name.clone(),
        };
        let mut spec = Spec { name: head, settings: params.clone() };
        let own_name =
            self.known.path().filter(|path| is_submission(path)).map_or(name.clone(), label_of);
        let usual = secret_settings::caption(
            &self.info().params,
            Spec { name: own_name, settings: params.clone() },
        );
        spec.settings.extend(
            (*label != usual && !label.contains(',')).then(|| ("name".into(), label.clone())),
        );
        spec.to_string()
    }

    /// Its name in the tables.
    pub fn label(&self) -> &str {
        &self.record.label
    }
}

pub(crate) fn bots_of(entrants: &[Entrant]) -> Arc<[Bot]> {
    entrants.iter().map(Entrant::bot).collect()
}

/// Makes their labels differ.
pub(crate) fn number_labels(entrants: &mut [Entrant]) {
    number_repeats(entrants.iter_mut().map(|entrant| &mut entrant.record.label));
}

/// `params` as they are stored: with references for secrets, and with paths that hold from any folder.
fn anchored(bot: &BotInfo, mut params: Settings, base: &Path) -> Result<Settings> {
    for (key, path) in &mut params {
        if bot.takes_path(key) {
            if path.is_empty() {
                return Err(Error::input(format!("`{key}`: the path is empty")));
            }
            *path = files::absolute(&base.join(&*path))?;
        }
    }
    secret_settings::conceal(&bot.params, &mut params);
    Ok(params)
}

fn revealed(bot: &BotInfo, params: &[(String, String)]) -> Result<Settings> {
    let reveal = |(name, value): &(String, String)| {
        Ok((name.clone(), secret_settings::reveal(&bot.params, name, value)?))
    };
    params.iter().map(reveal).collect()
}

fn resolve(bot: &BotInfo, params: &[(String, String)]) -> Result<Values> {
    let read = |_: &str, path: &str| {
        files::read(Path::new(path), files::DATA_FILE_MIB).map_err(|why| why.to_string())
    };
    let values = Values::resolve(&bot.params, params, read)?;
    for (name, value) in values.iter() {
        let sample = large_file(bot, name, value).map(files::sample).transpose();
        sample.map_err(|error| error.at(format!("`{name}`")))?;
    }
    Ok(values)
}

/// The path in `value`, if the parameter `name` is a large file.
fn large_file<'a>(bot: &BotInfo, name: &str, value: &'a [u8]) -> Option<&'a Path> {
    let is_one = bot.params.iter().any(|it| it.name == name && it.kind == Kind::LargeFile);
    str::from_utf8(value).ok().filter(|_| is_one).map(Path::new)
}

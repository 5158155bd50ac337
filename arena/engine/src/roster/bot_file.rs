//! Bot files: TOML that names a bot and gives its parameters, for all its roles and for each.

use std::path::{Path, PathBuf};

use arena_core::text;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::files;
use crate::input::InputText;

const FORMAT: u32 = 1;

/// A bot file.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BotFile {
    #[serde(default = "current_format")]
    format: u32,
    /// The bot's name.
    pub bot: String,
    /// Left out for a bot that is known by its name.
    pub(crate) library: Option<String>,
    /// Its parameters in all roles.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub params: Table,
    /// A table of further parameters for each role.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub roles: Table,
    /// Where `arena evolve` keeps what it needs to go on.
    pub(crate) evolution: Option<Value>,
}

fn current_format() -> u32 {
    FORMAT
}

impl BotFile {
    pub(crate) fn new(bot: String, library: Option<String>) -> Self {
        Self {
            format: FORMAT,
            bot,
            library,
            params: Table::new(),
            roles: Table::new(),
            evolution: None,
        }
    }

    /// Whether the name is that of a bot file.
    pub fn is_one(path: &Path) -> bool {
        files::has_extension(path, "toml")
    }

    /// Refuses a file of a later format.
    pub fn read(path: &Path) -> Result<Self> {
        /// All that a file of a later format is sure to have.
        #[derive(Deserialize)]
        struct Stamp {
            format: Option<u32>,
        }
        let source = text::decode_toml(&files::read(path, files::DATA_FILE_MIB)?)
            .map_err(|why| Error::Input(why).at(path.display()))?;
        let read = || match toml::from_str(&source) {
            Ok(Stamp { format: Some(format) }) if format > FORMAT => {
                Err(format!("this bot file is in format {format}, which needs a newer arena"))
            }
            _ => toml::from_str(&source).map_err(|error| text::toml_error(&source, &error)),
        };
        read().map_err(|reason| Error::Input(reason).at(path.display()))
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(self).map_err(|why| Error::failure("write a bot file", why))?;
        files::replace(path, &text)
    }
}

/// A table of parameters as they would be typed.
pub(super) fn settings(table: &Table) -> Result<Vec<(String, String)>> {
    let typed = |(key, value): (&String, &Value)| {
        Ok((key.clone(), InputText::of_value(value).map_err(|error| error.at(format!("`{key}`")))?))
    };
    table.iter().map(typed).collect()
}

/// A `path` of a bot file in `folder`. An evolution writes absolute ones, so one that is gone is looked for by
/// its longest ending, in that folder and the one above. The two have then been moved together.
pub(super) fn find(folder: &Path, path: &str) -> PathBuf {
    let written = folder.join(path);
    if Path::new(path).is_relative() || written.exists() {
        return written;
    }
    let above = Vec::from_iter(written.ancestors().skip(1));
    let endings = above.iter().rev().flat_map(|start| written.strip_prefix(start));
    let mut places =
        endings.flat_map(|ending| [folder.join(ending), folder.join("..").join(ending)]);
    places.find(|place| place.exists()).unwrap_or_else(|| written.clone())
}

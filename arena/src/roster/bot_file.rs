//! Bot files: TOML that names a bot and gives its parameters, for all its roles and for each.

use std::path::Path;

use arena_games::text;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::input;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BotFile {
    #[serde(default = "current_format")]
    format: u32,
    pub(crate) bot: String,
    /// Left out for a bot that is known by its name.
    pub(crate) library: Option<String>,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub(crate) params: Table,
    /// A table of further parameters for each role.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub(crate) roles: Table,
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

    pub(crate) fn is_one(path: &Path) -> bool {
        input::has_extension(path, "toml")
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        /// All that a file of a later format is sure to have.
        #[derive(Deserialize)]
        struct Stamp {
            format: Option<u32>,
        }
        let source = text::decode(&input::read(path, input::DATA_FILE_MIB)?);
        let read = || match toml::from_str(&source) {
            Ok(Stamp { format: Some(format) }) if format > FORMAT => {
                Err(format!("this bot file is in format {format}, which needs a newer arena"))
            }
            _ => toml::from_str(&source).map_err(|error| text::toml_error(&source, &error)),
        };
        read().map_err(|reason| Error::Input(reason).at(path.display()))
    }

    /// Replaces the file in one step, so that a kill or a full disk leaves the old one whole.
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let text = toml::to_string(self).map_err(std::io::Error::other)?;
            let draft = path.with_added_extension("part");
            std::fs::write(&draft, text)?;
            std::fs::File::open(&draft)?.sync_all()?;
            std::fs::rename(&draft, path)
        };
        write().map_err(|error| Error::failure(&format!("write {}", path.display()), error))
    }
}

/// A table of parameters as they would be typed.
pub(super) fn settings(table: &Table) -> Result<Vec<(String, String)>> {
    let typed = |(key, value): (&String, &Value)| {
        Ok((key.clone(), input::scalar(value).map_err(|error| error.at(format!("`{key}`")))?))
    };
    table.iter().map(typed).collect()
}

//! Builds one bot's folder into a file that can be handed on.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};

use arena_results::Origin;
use arena_sdk::manifest::BotInfo;

use super::cache::{BuildOptions, BuiltCopy, Unusable};
use super::hand_in::HandIn;
use super::provided::Provided;
use super::recipe::ProductCode;
use crate::code_files::is_module_name;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::files;
use crate::limits::Limits;
use crate::worker::Supervision;

const LARGEST_MIB: u64 = 1024;

/// What came of [`build`].
pub enum Built {
    /// This library or module was written, and has these bots.
    File(PathBuf, Vec<BotInfo>),
    /// The reason, and the end of what the compiler printed.
    Failed(Error, String),
}

/// Builds `folder` as a league would, and writes the library to `out`, or else under the folder's name here.
/// It makes a module if `wasm` or `out` asks for one.
pub fn build(
    engine: &Engine,
    folder: &Path,
    wasm: bool,
    out: Option<&Path>,
    options: BuildOptions,
) -> Result<Built> {
    let refusal = |reason: &str| Error::input(reason).at(folder.display());
    folder.metadata().map_err(|why| refusal(&why.to_string()))?;
    let (hand_in, wasm) = (HandIn::at(folder), wasm || out.is_some_and(is_module_name));
    let name = &hand_in.label;
    let (prefix, extension) = if wasm { ("", "wasm") } else { (DLL_PREFIX, DLL_EXTENSION) };
    let out = out.map_or_else(|| format!("{prefix}{name}.{extension}").into(), PathBuf::from);
    if !files::has_extension(&out, extension) {
        return Err(Error::input(format!("its name must end in .{extension}")).at(out.display()));
    }

    let limits = Limits { wasm, ..Limits::default() };
    let supervision = Supervision { engine: engine.clone(), limits, echoes: false };
    let task = engine.start_task(Task::Builds, 0, 1);
    let copy = match BuiltCopy::of(
        &hand_in,
        &Provided::default(),
        BuildOptions { retries_failures: true, ..options },
        &supervision,
    )? {
        Ok(copy) => copy,
        Err(Unusable { reason, output }) => return Ok(Built::Failed(refusal(&reason), output)),
    };
    drop(task);
    let file = match &copy.product.code {
        ProductCode::Library(file) if files::has_extension(file, extension) => {
            copy.folder().join(file)
        }
        ProductCode::Library(file) => {
            return Err(refusal(&format!(
                "its own build gives `{}`, and no .{extension} file",
                file.display()
            )));
        }
        _ => {
            return Err(refusal(
                "it is a program, so give the folder itself to `arena league`. Only a bot that uses `export_bots!` \
                 or `ARENA_EXPORT` can be a library or a module",
            ));
        }
    };
    let code = copy.open(name, Origin::File(files::absolute(folder)?), &supervision);
    let bots = code.map_err(|error| error.at(folder.display()))?.manifest.bots;
    let bytes = files::read(&file, LARGEST_MIB)?;
    files::make_room(&out)?;
    files::replace_with(&out, |file| file.write_all(&bytes))?;
    Ok(Built::File(out, bots))
}

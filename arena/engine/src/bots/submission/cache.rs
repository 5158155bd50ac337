//! The private copies of submissions, each built once for its contents.
//!
//! A copy's folder is named for their hash. It holds the files in `bot`, and once the build is over,
//! what came of that. Until then a lock keeps other arenas out, and what a killed one left is redone.
//!
//! A failure is kept only if it was measured to be the submission's own. No exit status tells a typo from
//! a trouble of the host's, so a build that merely fails is run again the next time.

use std::fs::{self, TryLockError};
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use arena_portable::{FileLock, RealPath};
use serde::{Deserialize, Serialize};

use super::build::{self, Failure, Site};
use super::contents::{Contents, Room};
use super::hand_in::HandIn;
use super::layout;
use super::provided::Provided;
use super::recipe::{Product, ProductCode, Recipe};
use crate::bots::library::module;
use crate::code_files::is_module_name;
use crate::error::{Error, Result, is_shortage};
use crate::files;
use crate::limits::TimeLimit;
use crate::system::Workspace;
use crate::worker::Supervision;

const OUTCOME: &str = "outcome.json";

const USUAL_BUILD_TIME: Duration = Duration::from_secs(5 * 60);

/// A disk that cannot take so many bytes more is full.
const LEAST_ROOM: usize = 1 << 20;

/// How often a build is begun, if a signal from outside ends it each time.
const TRIES: u32 = 3;

/// How submissions are built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// What one build may take.
    pub time: Option<TimeLimit>,
    /// Whether a build or a start that has passed a limit before is tried again.
    pub retries_failures: bool,
}

impl BuildOptions {
    /// What one build may take.
    pub fn time(&self) -> TimeLimit {
        self.time.unwrap_or(TimeLimit(USUAL_BUILD_TIME))
    }
}

/// Why a submission cannot play, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Unusable {
    pub(crate) reason: String,
    /// The end of what its build, or the bot itself, printed.
    pub(crate) output: String,
}

impl From<String> for Unusable {
    fn from(reason: String) -> Self {
        Self { reason, output: String::new() }
    }
}

/// What came of a build, which was allowed so much time.
#[derive(Serialize, Deserialize)]
struct Outcome {
    product: Result<Product, Unusable>,
    time: Duration,
    /// Release 0.2 kept other failures too.
    #[serde(default)]
    is_over_limit: bool,
}

/// A submission that is ready to run.
pub(crate) struct BuiltCopy {
    pub(super) contents: blake3::Hash,
    /// The private copy.
    pub(super) root: PathBuf,
    pub(super) product: Product,
}

impl BuiltCopy {
    /// The copy of `hand_in` as that is now, with what is `provided`.
    pub(crate) fn of(
        hand_in: &HandIn,
        provided: &Provided,
        options: BuildOptions,
        supervision: &Supervision,
    ) -> Result<Result<Self, Unusable>> {
        let listed = hand_in.contents().and_then(|contents| Ok((contents.hash()?, contents)));
        let (own_hash, contents) = match listed {
            Ok(listed) => listed,
            Err(why) if is_shortage(&why) => {
                return Err(Error::failure(&format!("read {}", hand_in.path.display()), why));
            }
            Err(why) => return Ok(Err(Error::input(why).to_string().into())),
        };
        let hash = provided.widen(own_hash);
        let (place, time) = (place(hash, supervision)?, options.time().0);
        let _lock = lock(&place, supervision)?;
        let stands = |it: &Outcome| {
            it.product.is_ok() || it.is_over_limit && !options.retries_failures && it.time >= time
        };
        let product = match read_outcome(&place).filter(stands) {
            Some(outcome) => outcome.product,
            None => make((&contents, own_hash, provided), &place, time, supervision, TRIES)?,
        };
        Ok(product.map(|product| Self { contents: hash, root: place.join("bot"), product }))
    }

    /// The copy with these `contents`, if it is still there.
    pub(crate) fn kept(contents: &str, supervision: &Supervision) -> Result<Option<Self>> {
        let Ok(contents) = contents.parse() else { return Ok(None) };
        let place = place(contents, supervision)?;
        let product = read_outcome(&place).and_then(|outcome| outcome.product.ok());
        Ok(product.map(|product| Self { contents, root: place.join("bot"), product }))
    }

    /// Where the copies are made in which its bot runs.
    pub(super) fn workspaces(&self) -> PathBuf {
        static SWEPT: Once = Once::new();
        let workspaces = self.root.ancestors().nth(2).unwrap_or(&self.root).with_file_name("work");
        SWEPT.call_once(|| Workspace::sweep(&workspaces));
        workspaces
    }

    /// The file that it was made from, and whether that is an untouched starter.
    pub(crate) fn main_file(&self) -> (String, bool) {
        (self.product.main_file.clone(), self.product.is_starter)
    }

    /// The bytes of its files, as they are built.
    pub(crate) fn size(&self) -> u64 {
        let entries = walkdir::WalkDir::new(&self.root).into_iter().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum()
    }

    /// The hash of its files.
    pub(crate) fn contents(&self) -> String {
        self.contents.to_string()
    }

    /// What came of starting it under `terms`, if that was kept.
    pub(crate) fn start_check(&self, terms: &str) -> Option<Result<(), Unusable>> {
        serde_json::from_slice(&fs::read(self.start_check_file(terms)).ok()?).ok()
    }

    /// Sets what [`Self::start_check`] will say.
    pub(crate) fn set_start_check(
        &self,
        terms: &str,
        found: Option<Result<(), &Unusable>>,
    ) -> Result<()> {
        files::replace(&self.start_check_file(terms), &serde_json::json!(found).to_string())
    }

    fn start_check_file(&self, terms: &str) -> PathBuf {
        let hash = blake3::hash(terms.as_bytes()).to_hex();
        self.root.with_file_name(format!("start-{}.json", &hash[..16]))
    }

    /// Takes the place of the copy out of `text`, which its author is to read.
    pub(crate) fn hide_place(&self, text: &str) -> String {
        without_place(text, &self.root)
    }
}

fn without_place(text: &str, root: &Path) -> String {
    let hide = |text: String, folder: &Path| {
        let folder = folder.to_string_lossy();
        text.replace(&format!("{folder}{MAIN_SEPARATOR}"), "").replace(&*folder, ".")
    };
    // The build's temporary folder is beside the copy.
    root.ancestors().take(2).fold(text.to_owned(), hide)
}

/// What was built unconfined never reaches a bot that is confined.
fn place(contents: blake3::Hash, supervision: &Supervision) -> Result<PathBuf> {
    let confined = if supervision.confines() { "-confined" } else { "" };
    let modules = if supervision.limits.wasm { "-modules" } else { "" };
    Ok(files::cache_folder(&format!("built{confined}{modules}"))?.join(&contents.to_hex()[..32]))
}

fn lock(place: &Path, supervision: &Supervision) -> Result<FileLock> {
    loop {
        match FileLock::take(place.with_extension("lock")) {
            Ok(lock) => return Ok(lock),
            Err(TryLockError::WouldBlock) => supervision.engine.pause(Duration::from_millis(50))?,
            Err(TryLockError::Error(why)) => {
                return Err(Error::failure(&format!("lock {}", place.display()), why));
            }
        }
    }
}

fn read_outcome(place: &Path) -> Option<Outcome> {
    let outcome: Outcome = serde_json::from_slice(&fs::read(place.join(OUTCOME)).ok()?).ok()?;
    (outcome.product.is_err() || place.join("bot").is_dir()).then_some(outcome)
}

/// A full disk is an error, and no submission's failure.
fn make(
    (contents, hash, provided): (&Contents, blake3::Hash, &Provided),
    place: &Path,
    time: Duration,
    supervision: &Supervision,
    tries: u32,
) -> Result<Result<Product, Unusable>> {
    let failed = |why: io::Error| Error::failure(&format!("write to {}", place.display()), why);
    let (copy, scratch) = (place.join("bot"), place.join("scratch"));
    fs::remove_dir_all(place).ok();
    fs::create_dir_all(&scratch).map_err(failed)?;
    let prepare = || {
        let room = &mut Room::new();
        contents.copy_to(&copy, room)?;
        if Contents::at(&copy)?.hash()? != hash {
            return Err(io::Error::other("it changed while it was being read"));
        }
        let main = layout::arrange(&copy, room, provided)?;
        build::mark_programs(&copy);
        let recipe = Recipe::of(&copy, main, provided, supervision.limits.wasm)?;
        recipe.add_helpers().map(|()| recipe)
    };
    let recipe = match prepare() {
        Ok(recipe) => recipe,
        Err(why) if is_shortage(&why) => return Err(failed(why)),
        Err(why) => return Ok(Err(Error::input(why).to_string().into())),
    };
    let command = match recipe.build_command() {
        Ok(command) => command,
        Err(lack) => return Ok(Err(lack.into())),
    };
    let site = Site { folder: &recipe.folder, copy: &copy, scratch: &scratch };
    let built =
        command.as_ref().map_or(Ok(Ok(())), |it| build::run(it, &site, time, supervision))?;
    let hide = |text: String| without_place(&text, &copy);
    if tries > 1 && built.as_ref().is_err_and(|failure| failure.is_from_outside) {
        return make((contents, hash, provided), place, time, supervision, tries - 1);
    }
    let is_over_limit = built.as_ref().is_err_and(|failure| failure.is_over_limit);
    let built = built.map_err(|Failure { reason, output, .. }| Unusable {
        reason: hide(reason),
        output: hide(output),
    });
    let mut product = built.and_then(|()| Ok(recipe.product()?));
    // Entries are built side by side, and then opened in turn.
    if let Ok(Product { code: ProductCode::Library(file), .. }) = &product
        && is_module_name(file)
    {
        match module::open(&recipe.folder.join(file), supervision) {
            Err(Error::Input(reason)) => product = Err(hide(reason).into()),
            opened => drop(opened?),
        }
    }
    let profiles = [recipe.folder.join("target/release"), recipe.cargo_output()];
    let leftovers =
        profiles.iter().flat_map(|it| ["deps", "build", ".fingerprint"].map(|part| it.join(part)));
    let leftovers = leftovers.filter(|path| path.real_path().is_ok_and(|real| real == *path));
    for unneeded in leftovers.chain([scratch]).chain(product.is_err().then_some(copy)) {
        fs::remove_dir_all(unneeded).ok();
    }
    // This is measured once the build's own files are gone, so that an entry cannot stop a league.
    if command.is_some() {
        let probe = tempfile::tempfile_in(place);
        probe.and_then(|mut file| file.write_all(&vec![0xFF; LEAST_ROOM])).map_err(failed)?;
    }
    let outcome = Outcome { product, time, is_over_limit };
    files::replace(
        &place.join(OUTCOME),
        &serde_json::to_string(&outcome).map_err(|why| failed(why.into()))?,
    )?;
    Ok(outcome.product)
}

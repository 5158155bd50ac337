//! What one author has handed in, and how a folder or an archive of entries is shared out among them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use arena_portable::RealPath;
use arena_results::grades::Student;

use super::archive::{self, Member, Source};
use super::contents::{self, Contents};
use super::export::Upload;
use super::language::{self, Language};
use super::provided::Provided;
use crate::error::{Error, Result};
use crate::files;

const LARGEST_EXPORT_MIB: u64 = 16 << 10;
const LONGEST_NAME: usize = 60;

/// Files that hold somebody's bot in a form that the arena cannot read. Their authors must be told.
pub(super) const UNREADABLE: [&str; 4] = ["rar", "7z", "ipynb", "jar"];

/// Whether it is a folder, an archive, or a source that must be built or given its helper.
pub fn is_submission(path: &Path) -> bool {
    use Language::{C, Cpp, Java, JavaScript};
    path.is_dir()
        || archive::stem(path).is_some()
        || matches!(Language::of(path), Some(C | Cpp | Java | JavaScript))
}

/// A folder's name, or a file's without its extension.
pub(crate) fn label_of(path: &Path) -> String {
    let real = || path.real_path().ok()?.file_name().map(OsString::from);
    match path.is_dir() {
        true => label(
            &path
                .file_name()
                .map(OsString::from)
                .or_else(real)
                .unwrap_or_default()
                .to_string_lossy(),
        ),
        false => label_of_file(path),
    }
}

fn label_of_file(path: &Path) -> String {
    label(
        &archive::stem(path)
            .unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into()),
    )
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn label(name: &str) -> String {
    name.replace(char::is_control, " ").trim().to_owned()
}

/// The files of one entry.
#[derive(Clone)]
pub(crate) struct HandIn {
    pub(crate) label: String,
    /// That of its file or folder, or of its export.
    pub(crate) name: String,
    /// Its own file or folder, or else the one that it shares with other entries.
    pub(crate) path: PathBuf,
    /// Its author, if a course system has exported it.
    pub(crate) student: Option<Student>,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    /// A folder, an archive or a file, which is read only when it is needed.
    OnDisk(PathBuf),
    Member(Member),
}

/// One name at the top of a folder or an archive of entries.
struct Item {
    name: OsString,
    is_folder: bool,
    parts: Vec<Part>,
}

impl HandIn {
    /// The folder, archive or file at `path`.
    pub(crate) fn at(path: &Path) -> Self {
        Self {
            label: label_of(path),
            name: name_of(path),
            path: path.into(),
            student: None,
            parts: vec![Part::OnDisk(path.into())],
        }
    }

    /// One file, which is on no disk.
    pub(crate) fn of_text(name: &str, text: &str) -> Self {
        let member =
            Member { name: name.into(), source: Source::Text(text.into()), is_runnable: false };
        Self {
            label: name.into(),
            name: name.into(),
            path: name.into(),
            student: None,
            parts: vec![Part::Member(member)],
        }
    }

    /// The entries in a folder or an archive, and the names of the files that are none.
    pub(crate) fn all_in(path: &Path) -> Result<(Vec<Self>, Vec<String>)> {
        let mut items = items(path).map_err(|why| Error::input(why).at(path.display()))?;
        items.retain(|item| !language::is_helper(item.name.as_ref()));
        // An entry may happen to be named as Canvas would name it, but most of them are not.
        let is_export =
            2 * items.iter().filter(|item| item.upload().is_some()).count() > items.len();
        let (mut hand_ins, mut others, mut uploads) =
            (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for item in items {
            let name = Path::new(&item.name);
            let may_be_a_bot = item.is_folder
                || archive::stem(name).is_some()
                || Language::of(name).is_some_and(|it| it != Language::Rust)
                || UNREADABLE.iter().any(|it| files::has_extension(name, it));
            match (item.upload().filter(|_| is_export), &item.parts[..]) {
                (Some(upload), _) => {
                    uploads.entry(upload.student.id.clone()).or_default().push((upload, item))
                }
                _ if !may_be_a_bot => others.push(name.to_string_lossy().into_owned()),
                (_, [Part::OnDisk(own)]) => hand_ins.push(Self::at(own)),
                _ => {
                    let label = if item.is_folder {
                        label(&name.to_string_lossy())
                    } else {
                        label_of_file(name)
                    };
                    hand_ins.push(Self {
                        label,
                        name: name_of(name),
                        path: path.into(),
                        student: None,
                        parts: item.parts,
                    });
                }
            }
        }
        hand_ins.extend(uploads.into_values().map(|own| Self::of_student(path, own)));
        Ok((hand_ins, others))
    }

    /// What it is known by, once it is given what is `provided`. `None` if it cannot be read.
    pub(crate) fn hash(&self, provided: &Provided) -> Option<String> {
        Some(provided.widen(self.contents().ok()?.hash().ok()?).to_string())
    }

    /// `uploads` must not be empty. Each file gets back the name that its author gave it.
    fn of_student(export: &Path, mut uploads: Vec<(Upload, Item)>) -> Self {
        // Of two files with one name, the later one counts.
        uploads.sort_by_key(|(upload, _)| upload.number);
        let (mut guesses, mut parts, mut student) = (Vec::new(), Vec::new(), None);
        for (upload, item) in uploads {
            match upload.first_name() {
                _ if item.is_folder => parts.extend(item.parts),
                None => parts.extend(item.named(&upload.file)),
                Some(first) if is_code(&first) => parts.extend(item.named(&first)),
                // `weights-2.json` may be its real name, so it gets both, and hides no `weights.json`.
                Some(first) => {
                    guesses.extend(item.named(&first));
                    parts.extend(item.named(&upload.file));
                }
            }
            student = Some(upload.student);
        }
        let label = student.as_ref().map(Self::label_for).unwrap_or_default();
        Self {
            label,
            name: name_of(export),
            path: export.into(),
            student,
            parts: [guesses, parts].concat(),
        }
    }

    /// It has no comma, so that it can be typed as a bot's `name`.
    pub(crate) fn label_for(Student { name, id, .. }: &Student) -> String {
        let short = String::from_iter(name.chars().take(LONGEST_NAME));
        label(&if name == id { short } else { format!("{short}_{id}") }).replace([',', '/'], "")
    }

    pub(super) fn contents(&self) -> io::Result<Contents> {
        let mut members = Vec::new();
        for part in &self.parts {
            match part {
                Part::OnDisk(path) => members.extend(contents::members(path)?),
                Part::Member(member) => members.push(member.clone()),
            }
        }
        Contents::new(members)
    }
}

/// Whether two copies of such a file would clash, or be two bots.
fn is_code(name: &str) -> bool {
    archive::stem(name.as_ref()).is_some()
        || Language::of(name.as_ref()).is_some_and(|it| it != Language::JavaScript)
}

impl Item {
    fn upload(&self) -> Option<Upload> {
        Upload::parse(&self.name.to_string_lossy(), self.is_folder)
    }

    /// Its one file, under another name.
    fn named(&self, name: &str) -> Option<Part> {
        let source = match self.parts.first()? {
            Part::OnDisk(path) => Source::File(path.clone()),
            Part::Member(member) => member.source.clone(),
        };
        Some(Part::Member(Member { name: name.into(), source, is_runnable: false }))
    }
}

/// Less the hidden ones.
fn items(path: &Path) -> io::Result<Vec<Item>> {
    let is_shown = |name: &OsString| {
        !name.as_encoded_bytes().starts_with(b".") && !contents::is_litter(name.as_ref())
    };
    if path.metadata()?.is_dir() {
        let item = |entry: std::fs::DirEntry| {
            let path = entry.path();
            Item {
                name: entry.file_name(),
                is_folder: path.is_dir(),
                parts: vec![Part::OnDisk(path)],
            }
        };
        let mut items =
            path.read_dir()?.map(|entry| entry.map(item)).collect::<io::Result<Vec<_>>>()?;
        items.retain(|item| is_shown(&item.name));
        return Ok(items);
    }
    archive::stem(path)
        .ok_or_else(|| io::Error::other("expected a folder, a zip or a tar of entries"))?;
    let mut members = archive::members(path, LARGEST_EXPORT_MIB)?;
    loop {
        let mut by_top = BTreeMap::<_, Vec<_>>::new();
        for member in members {
            let mut parts =
                member.name.components().skip_while(|it| !matches!(it, Component::Normal(_)));
            let (top, rest) =
                (parts.next().map(|it| it.as_os_str().to_owned()), PathBuf::from_iter(parts));
            if let Some(top) = top.filter(is_shown) {
                let is_folder = rest != Path::new("");
                let name = if is_folder { rest } else { top.clone().into() };
                by_top.entry((top, is_folder)).or_default().push(Member { name, ..member });
            }
        }
        // Packing the folder that holds the entries is common.
        let is_wrapper = |(name, is_folder): &(OsString, bool)| {
            *is_folder && Upload::parse(&name.to_string_lossy(), true).is_none()
        };
        if by_top.len() != 1 || !by_top.keys().all(is_wrapper) {
            let item = |((name, is_folder), own): (_, Vec<_>)| Item {
                name,
                is_folder,
                parts: own.into_iter().map(Part::Member).collect(),
            };
            return Ok(by_top.into_iter().map(item).collect());
        }
        members = by_top.into_values().flatten().collect();
    }
}

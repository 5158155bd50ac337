//! What worked with a release still works. `frozen/` has a folder for each, which never changes.
//! A folder holds only the files that its release added or changed.

mod contests;
mod encodings;
mod files;
mod headers;
mod layout;
mod libraries;
mod modules;
mod outside;
mod records;
#[path = "../support/mod.rs"]
mod support;
mod tensors;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Folder;

/// The folder of each release, the oldest first.
fn frozen() -> Vec<PathBuf> {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let mut folders = Vec::from_iter(frozen.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    folders.sort_by_key(|folder| {
        let version = folder.file_name().unwrap().to_str().unwrap();
        Vec::from_iter(version.split('.').map(|number| number.parse::<u32>().unwrap()))
    });
    folders
}

/// The text of each released version of a file.
fn versions(name: &str) -> Vec<String> {
    let paths = frozen().into_iter().map(|folder| folder.join(name)).filter(|it| it.exists());
    let texts = Vec::from_iter(paths.map(|path| std::fs::read_to_string(path).unwrap()));
    assert!(!texts.is_empty(), "no release has {name}");
    texts
}

/// A copy of the `files` of each release that has one with this `name`. Its headers, helpers and
/// snapshots are in `release/`.
fn releases_with(name: &str) -> Vec<Folder> {
    let frozen = frozen();
    let whole = |last: usize| {
        let folder = Folder::new();
        for release in &frozen[..=last] {
            for (from, to) in [("files/.", ""), (".", "release")] {
                let mut copy = std::process::Command::new("cp");
                copy.arg("-R").args([release.join(from), folder.path(to)]);
                assert!(copy.status().unwrap().success());
            }
        }
        folder
    };
    let copies = Vec::from_iter((0..frozen.len()).map(whole).filter(|it| it.path(name).exists()));
    assert!(!copies.is_empty(), "no release has {name}");
    copies
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// Leaves today's version of a snapshot where `scripts/freeze` finds it.
fn offer(name: &str, contents: &str) {
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), contents).unwrap();
}

/// Checks that `new` is `old`, but for fields that its objects have gained.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let kept = new.get(key).unwrap_or_else(|| panic!("{place} has lost `{key}`"));
                assert_kept(value, kept, &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{place}[{index}]"));
            }
        }
        // Another system's logarithms and powers may differ in their last digits.
        (Value::Number(old), Value::Number(new)) if old.is_f64() && new.is_f64() => {
            let [old, new] = [old, new].map(|number| number.as_f64().unwrap());
            assert!((old - new).abs() <= 1e-9 * old.abs().max(1.0), "{place}: {old} is now {new}");
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

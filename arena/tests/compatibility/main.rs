//! What worked with a release still works. `frozen/` has a folder for each, which never changes.

mod encodings;
mod files;
mod layout;
mod libraries;
mod modules;
mod outside;
mod records;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use serde_json::Value;

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let releases = Vec::from_iter(frozen.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(!releases.is_empty());
    releases
}

fn copy_all(from: &Path, to: &support::Folder) {
    let mut copy = std::process::Command::new("cp");
    assert!(copy.arg("-R").arg(from.join(".")).arg(to.path("")).status().unwrap().success());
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

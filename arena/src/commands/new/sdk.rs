//! The SDK as a new Rust project carries it, since it is on no registry.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

/// The files of its crates, by their paths within `plugin-api`.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
const WORKSPACE: &str = include_str!("../../../../Cargo.toml");
/// Cargo keeps the versions of the crates that the project needs, and drops the rest.
const LOCK: &str = include_str!("../../../../Cargo.lock");
const LICENCES: &[(&str, &str)] = &[
    ("LICENSE-APACHE", include_str!("../../../../LICENSE-APACHE")),
    ("LICENSE-MIT", include_str!("../../../../LICENSE-MIT")),
];

/// The folder `sdk`, and the project's lock file.
pub(super) fn files() -> Vec<(PathBuf, String)> {
    let copied = SOURCES.iter().chain(LICENCES).map(|&(path, text)| (path, text.to_owned()));
    let sdk = copied.chain([("Cargo.toml", workspace())]);
    let sdk = sdk.map(|(path, text)| (Path::new("sdk").join(path), text));
    sdk.chain([("Cargo.lock".into(), LOCK.to_owned())]).collect()
}

/// The arena's workspace, from which the crates inherit, cut down to them.
fn workspace() -> String {
    let mut root: Table = WORKSPACE.parse().expect("cargo has read it");
    root.retain(|key, _| key == "workspace");
    let workspace = root["workspace"].as_table_mut().expect("cargo has read it");
    workspace.retain(|key, _| ["resolver", "package", "dependencies", "lints"].contains(&key));
    let crates = SOURCES.iter().filter_map(|(path, _)| path.strip_suffix("/Cargo.toml"));
    workspace.insert("members".into(), Vec::from_iter(crates).into());
    let dependencies = workspace["dependencies"].as_table_mut().expect("cargo has read it");
    dependencies.retain(|_, dependency| match dependency.get_mut("path") {
        Some(Value::String(path)) => {
            let within = path.strip_prefix("plugin-api/").map(str::to_owned);
            within.map(|within| *path = within).is_some()
        }
        _ => true,
    });
    format!("# The SDK of arena {}.\n\n{root}", env!("CARGO_PKG_VERSION"))
}

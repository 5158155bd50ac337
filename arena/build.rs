//! Lists the SDK's source files, so that the binary can carry them for `arena new`, and sizes its stack.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 4] = ["abi", "core", "games", "sdk"];

fn main() -> io::Result<()> {
    // A bot gets the 8 MiB of stack that it has on other systems.
    match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        _ if env::var_os("CARGO_CFG_WINDOWS").is_none() => {}
        Ok("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20),
        _ => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{}", 8 << 20),
    }
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let root = folder("CARGO_MANIFEST_DIR").join("../plugin-api");
    let mut files = Vec::new();
    for part in
        CRATES.iter().flat_map(|name| ["Cargo.toml", "src"].map(|it| root.join(name).join(it)))
    {
        println!("cargo::rerun-if-changed={}", part.display());
        list(&part, &mut files)?;
    }
    files.sort();
    let entries = files.iter().map(|path| {
        let name = path.strip_prefix(&root).expect("it was found there");
        let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        format!("({name:?}, include_str!({path:?})),\n")
    });
    fs::write(folder("OUT_DIR").join("sdk.rs"), format!("&[{}]", entries.collect::<String>()))
}

/// Leaves out what editors and merges leave behind.
fn list(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| list(&entry?.path(), files));
    }
    if path.is_file() && path.extension().is_some_and(|end| end == "rs" || end == "toml") {
        files.push(path.to_owned());
    }
    Ok(())
}

//! The README's commands work as printed.

mod support;

use std::process::Command;

use support::{Folder, Ran, built, cargo, repository};

const README: &str = include_str!("../../README.md");

/// The contents of the code blocks in `language`.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = README.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Runs `script` with the arena that is under test standing for the one that cargo would build.
fn run(folder: &Folder, script: &str) -> String {
    let script = script.replace("cargo run --release --", "arena");
    let inherited = std::env::var_os("PATH").unwrap();
    let own = built("arena").parent().unwrap().to_owned();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited)));
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(folder.path("")).env("PATH", path.unwrap());
    shell.env("CARGO_BUILD_BUILD_DIR", cargo::target()).env_remove("CARGO_TARGET_DIR");
    let ran = Ran::from(cargo::hurry(&mut shell).output().unwrap());
    assert_eq!(ran.status, Some(0), "{script}: {ran:?}");
    ran.stdout
}

#[test]
fn every_command_succeeds_and_the_first_bot_is_tit_for_tat() {
    let folder = Folder::with_examples();
    let lines = blocks("sh").flat_map(str::lines);
    // The one that is left out is running.
    for command in lines.filter(|line| !line.starts_with("cargo test")) {
        run(&folder, command);
        if command.starts_with("arena new copycat") {
            folder.write("copycat/src/lib.rs", blocks("rust").next().unwrap());
        }
    }
    let league = "league ipd:noise=0.1 random pavlov --seed 1";
    let own = folder.json(&format!("{league} copycat/target/release/libcopycat.so"));
    assert_eq!(own, folder.json(&format!("{league} tft:name=copycat")));
}

#[test]
fn the_table_is_real() {
    let (command, shown) = blocks("console").next().unwrap().split_once('\n').unwrap();
    assert_eq!(run(&Folder::with_examples(), command.strip_prefix("$ ").unwrap()), shown);
}

#[test]
fn every_page_is_listed_and_every_link_leads_somewhere() {
    let pages = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> =
        pages.filter(|path| path.extension().is_some_and(|end| end == "md")).collect();
    for page in &pages {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(README.contains(&format!("(docs/{name})")), "{name} is not in the README");
    }
    for page in pages.into_iter().chain([repository().join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || {
                std::fs::read_to_string(&target).unwrap().lines().any(|line| slug(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{page:?}: {link}");
        }
    }
}

/// The anchor of a line that is a heading.
fn slug(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or_default().trim_start_matches('#').trim();
    let kept = title.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

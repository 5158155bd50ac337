//! The README and the manual are true, and so are the man page and the completions.
//!
//! The README, the guides and the reference are followed as a reader would, each page in a folder of
//! its own:
//!
//! - An `sh` block is run, less the commands with a comment that begins `# needs`.
//! - A `console` block is run, and compared with the output that it shows.
//! - A block after a sentence that ends "in `PATH`:" is saved as that file.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Ran, built, cargo, repository};
use serde_json::Value;

fn read(page: impl AsRef<Path>) -> String {
    std::fs::read_to_string(repository().join(page)).unwrap()
}

/// The Markdown files in `folder` and below it.
fn pages(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in repository().join(folder).read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(pages(path));
        } else if path.extension().is_some_and(|end| end == "md") {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A fenced block of code.
struct Block<'a> {
    /// The text between the previous block and this one.
    lead_in: &'a str,
    language: &'a str,
    code: &'a str,
}

impl Block<'_> {
    /// The file that the reader is told to put it in.
    fn file(&self) -> Option<&str> {
        let (words, path) = self.lead_in.trim_end().strip_suffix("`:")?.rsplit_once('`')?;
        (words.split_whitespace().next_back() == Some("in")).then_some(path)
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let parts = Vec::from_iter(page.split("```"));
    Vec::from_iter(parts.chunks_exact(2).map(|pair| {
        let (language, code) = pair[1].split_once('\n').unwrap();
        Block { lead_in: pair[0], language, code }
    }))
}

/// Runs `script` with the arena that is under test standing for the one that cargo would build.
fn run(folder: &Folder, script: &str) -> String {
    let script = script.replace("cargo run --release --", "arena");
    let inherited = crate::support::SEARCH_PATH.clone();
    let own = built("arena").parent().unwrap().to_owned();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited)));
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(folder.path("")).env("PATH", path.unwrap());
    shell.env("ARENA_CACHE", folder.path(".cache"));
    shell.env("CARGO_BUILD_BUILD_DIR", cargo::target()).env_remove("CARGO_TARGET_DIR");
    shell.env_remove("ARENA_PLUGINS");
    let ran = Ran::from(cargo::hurry(&mut shell).output().unwrap());
    assert_eq!(ran.status, Some(0), "{script}: {ran:?}");
    ran.stdout
}

/// Checks a `console` block, in which each command follows `$ ` and is followed by what it prints.
fn check_output(folder: &Folder, block: &str) {
    for exchange in block.strip_prefix("$ ").unwrap().split("\n$ ") {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        assert_eq!(run(folder, command).trim_end(), shown.trim_end(), "{command}");
    }
}

/// Does what `page` says, and returns the fresh folder in which it was done.
fn follow(page: impl AsRef<Path>) -> Folder {
    println!("following {}", page.as_ref().display());
    let folder = Folder::with_examples();
    for linked in ["plugins", "plugin-api"] {
        std::os::unix::fs::symlink(repository().join(linked), folder.path(linked)).unwrap();
    }
    for block in blocks(&read(page)) {
        match (block.language, block.file()) {
            ("sh", _) => {
                let script = block.code.replace("\\\n", "");
                for command in script.lines().filter(|line| !line.contains("# needs ")) {
                    run(&folder, command);
                }
            }
            ("console", _) => check_output(&folder, block.code),
            ("bash" | "shell" | "", _) => panic!("mark this block `sh` or `text`:\n{}", block.code),
            (_, Some(file)) => folder.write(file, block.code),
            (_, None) => {}
        }
    }
    folder
}

#[test]
#[ignore = "takes many seconds"]
fn the_readme_works_as_printed_and_its_first_bot_is_tit_for_tat() {
    let folder = follow("README.md");
    let league = "league ipd:noise=0.1 random pavlov --seed 1";
    let own = folder.json(&format!("{league} copycat/target/release/libcopycat.so"));
    assert_eq!(own, folder.json(&format!("{league} tft:name=copycat")));
}

#[test]
#[ignore = "it takes a minute"]
fn every_guide_works_as_printed() {
    pages("docs/guides").into_iter().for_each(|page| drop(follow(page)));
}

#[test]
#[ignore = "it takes a minute"]
fn the_reference_works_as_printed() {
    pages("docs/reference").into_iter().for_each(|page| drop(follow(page)));
}

#[test]
fn the_json_shown_for_each_game_is_what_a_program_is_sent() {
    let page = "docs/reference/game-json.md";
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let sent = Vec::from_iter(run(&follow(page), "cat *.jsonl").lines().map(parse));
    let text = read(page);
    let examples = Vec::from_iter(blocks(&text).into_iter().filter(|each| each.language == "json"));
    assert!(!examples.is_empty());
    for shown in examples.iter().map(|block| parse(block.code)) {
        assert!(sent.iter().any(|message| abridges(&shown, message)), "{shown} is never sent");
    }
}

/// Whether `shown` is `whole`, but for fields and the ends of lists that are left out.
fn abridges(shown: &Value, whole: &Value) -> bool {
    match (shown, whole) {
        (Value::Object(shown), Value::Object(whole)) => {
            shown.iter().all(|(key, part)| whole.get(key).is_some_and(|all| abridges(part, all)))
        }
        (Value::Array(shown), Value::Array(whole)) => {
            shown.len() <= whole.len() && shown.iter().zip(whole).all(|(a, b)| abridges(a, b))
        }
        _ => shown == whole,
    }
}

#[test]
fn the_command_reference_is_current() {
    let page = "docs/reference/commands.md";
    let current = Folder::new().ok("manual markdown").stdout;
    assert!(current.contains("## arena league\n") && current.contains("`--max-faults <N>`"));
    assert!(read(page) == current, "out of date; run `cargo run -q -- manual markdown > {page}`");
}

#[test]
fn every_page_is_listed_and_every_link_leads_somewhere() {
    let (docs, index) = (repository().join("docs"), read("docs/README.md"));
    assert!(read("README.md").contains("(docs/README.md)"));
    for page in pages(&docs).iter().filter(|&page| *page != docs.join("README.md")) {
        let name = page.strip_prefix(&docs).unwrap().display();
        assert!(index.contains(&format!("({name})")), "{name} is not in docs/README.md");
    }
    for page in pages(&docs).into_iter().chain([repository().join("README.md")]) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || read(&target).lines().any(|line| slug(line) == anchor);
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

#[test]
fn the_man_page_covers_every_command() {
    let folder = Folder::new();
    let (page, help) = (folder.ok("manual man").stdout, folder.ok("--help").stdout);
    let listed = help.lines().take_while(|line| *line != "Options:");
    let listed = listed.filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    let commands = Vec::from_iter(listed.filter_map(|line| line.split_whitespace().next()));
    assert!(commands.contains(&"league") && page.contains(r"\-\-max\-faults"), "{help}");
    for command in commands {
        assert!(page.contains(&format!(".SH \"ARENA {}\"", command.to_uppercase())), "{command}");
    }
}

#[test]
fn bash_completes_a_flag() {
    let folder = Folder::new();
    let typed = "COMP_WORDS=(arena league --cyc) COMP_CWORD=2; _arena arena --cyc league";
    let script = format!("{}\n{typed}; echo $COMPREPLY", folder.ok("manual bash").stdout);
    folder.write("script", script);
    let ran = Ran::from(Command::new("bash").arg(folder.path("script")).output().unwrap());
    assert_eq!(ran.stdout, "--cycles\n", "{ran:?}");
    assert!(folder.ok("manual zsh").stdout.starts_with("#compdef arena"));
    assert!(folder.ok("manual fish").stdout.contains("-l cycles"));
}

//! A command that fills a folder touches only what it wrote itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::support::Folder;
use crate::support::python::bot;

fn contents(folder: &Folder, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in folder.path(name).read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => all.extend(contents(folder, entry.path().to_str().unwrap())),
            false => drop(all.insert(entry.path(), fs::read(entry.path()).unwrap())),
        }
    }
    all
}

#[track_caller]
fn is_refused_for(folder: &Folder, command: &str, out: &str, file: &str) {
    let before = contents(folder, out);
    folder.refuses(command, &format!("{out}/{file}"));
    assert!(contents(folder, out) == before, "{file}");
}

fn edit(folder: &Folder, name: &str, change: impl Fn(String) -> String) {
    folder.write(name, change(String::from_utf8(folder.read(name)).unwrap()));
}

fn with_league() -> Folder {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft ad ac --cycles 1 --out cup.db");
    folder
}

#[test]
fn a_site_is_refused_whole_where_a_file_of_the_users_has_a_name_that_it_needs() {
    let folder = with_league();
    for (index, file) in ["arena.css", "arena.js", "bots/tft.html", "matches"].iter().enumerate() {
        folder.write(&format!("{index}/{file}"), "Mine.");
        is_refused_for(&folder, &format!("report cup.db --site {index}"), &index.to_string(), file);
    }
}

#[test]
fn a_page_that_is_edited_or_copied_is_the_users() {
    let (folder, site) = (with_league(), "report cup.db --site site");
    folder.ok(site);
    for copy in ["matches/mine.html", "matches/9.9.html", "bots/mine.html"] {
        folder.write(&format!("site/{copy}"), folder.read("site/matches/1.1.html"));
    }
    let one_page = "report cup.db --out site/matches/all.html";
    folder.ok(one_page);
    edit(&folder, "site/matches/all.html", |page| page.replace("<body", "<body lang=pt"));
    is_refused_for(&folder, one_page, "site", "matches/all.html");
    fs::remove_file(folder.path("site/matches/all.html")).unwrap();
    folder.ok(one_page);
    edit(&folder, "site/matches/1.2.html", |page| page.replace("<body", "<body lang=pt"));
    is_refused_for(&folder, site, "site", "matches/1.2.html");

    edit(&folder, "site/index.html", |page| page.replace('\n', "\r\n"));
    folder.ok(&format!("{site} --max-matches 0"));
    let left = contents(&folder, "site/matches").into_keys();
    let left = Vec::from_iter(left.map(|path| path.file_name().unwrap().to_owned()));
    assert_eq!(left, ["1.2.html", "9.9.html", "all.html", "index.html", "mine.html"]);
    assert!(folder.path("site/bots/mine.html").exists());

    edit(&folder, "site/arena.css", |style| style + "body { color: red }\n");
    is_refused_for(&folder, site, "site", "arena.css");
}

#[test]
fn a_page_without_a_seal_may_have_been_edited_and_is_kept() {
    let folder = with_league();
    folder.write(
        "out/cup.html",
        "<!DOCTYPE html>\n<!-- arena report -->\n<p>Our winner</p>\n</html>",
    );
    is_refused_for(&folder, "report cup.db --out out/cup.html", "out", "cup.html");
}

#[test]
fn feedback_replaces_only_its_own_unedited_letters() {
    let folder = Folder::new();
    for name in ["ann", "bob"] {
        folder.write(&format!("in/{name}.py"), bot("def act(self, view, legal): return legal[0]"));
    }
    let check = "check --entries in --game ipd:rounds=2 --cycles 1 --out out";
    folder.write("out/bob.txt", "Feedback for bob\n\nWell done.\n");
    is_refused_for(&folder, check, "out", "bob.txt");
    fs::rename(folder.path("out/bob.txt"), folder.path("out/notes.txt")).unwrap();
    folder.ok(check);
    folder.ok(check);
    edit(&folder, "out/ann.txt", |letter| letter + "See me.\n");
    is_refused_for(&folder, check, "out", "ann.txt");
    assert_eq!(contents(&folder, "out").len(), 3);
}

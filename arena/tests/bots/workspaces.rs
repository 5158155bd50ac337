//! Entries are confined with no flag, and what they write in their own folders lasts for one match.

#![cfg(all(target_os = "linux", not(feature = "plain-unix")))]

use crate::support::c::c_bot;
use crate::support::python::bot;
use crate::support::{Folder, line};

const LEAGUE: &str = "league ipd:rounds=3 --entries entries --cycles 2 --seed 1";

/// An entry that runs `code` before each move, and cooperates.
fn with_entry(code: &str) -> Folder {
    let folder = Folder::new();
    let act = format!("def act(self, view, legal):\n  {code}\n  return legal[0]");
    folder
        .write("entries/it/bot.py", format!("import os, shutil, sqlite3, tempfile\n{}", bot(&act)));
    folder.write("entries/it/book", "as handed in");
    folder
}

#[test]
#[ignore = "takes many seconds"]
fn an_entry_learns_nothing_from_an_earlier_match_or_league() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):
  if not view['last']: self.is_wary = __import__('os').path.exists('wronged')
  elif view['last']['theirs'] == 'defect': open('wronged', 'w').close()
  return legal[self.is_wary]";
    folder.write("entries/it/bot.py", bot(act));
    for flag in ["", "--no-sandbox"] {
        let [first, second, third] =
            ["ac", "ad", "ac"].map(|other| folder.json(&format!("{LEAGUE} {other} {flag}")));
        assert_eq!(first, third);
        let [first, second] = [&first, &second].map(|league| line(league, "it"));
        assert_eq!([&first["score"], &second["score"], &second["faults"]], [3.0, 0.0, 0.0]);
    }
    folder.same_in_any_run("ipd:rounds=3 ac ad --entries entries", 2);
}

#[test]
fn what_honest_students_write_works_and_is_gone_in_the_next_match() {
    for code in [
        "assert os.path.exists('log') == bool(view['last']); open('log', 'a').write('.')",
        "assert view['last'] or open('book').read() == 'as handed in'; open('book', 'w').write('new')",
        "assert view['last'] or not os.listdir(tempfile.gettempdir()); tempfile.mkstemp()",
        "view['last'] or (os.mkdir('out'), shutil.copy('book', 'out/a'), os.rename('out/a', 'b'), os.remove('book'))",
        "view['last'] or sqlite3.connect('own.db').executescript('CREATE TABLE moves (move)')",
        "tempfile.TemporaryFile().write(b'.')",
        "view['last'] or sqlite3.connect('own.db').executescript('PRAGMA journal_mode = wal; CREATE TABLE a (b)')",
        "view['last'] or (os.makedirs(os.path.expanduser('~/.cache/it')), shutil.copy2('book', 'spare'))",
    ] {
        let folder = with_entry(code);
        let ran = folder.ok(&format!("{LEAGUE} ac -j 1 --format json"));
        assert_eq!(
            line(&serde_json::from_str(&ran.stdout).unwrap(), "it")["faults"],
            0,
            "{code}: {}",
            ran.stderr
        );
        assert_eq!(folder.read("entries/it/book"), b"as handed in");
    }
}

#[test]
fn so_it_is_for_a_library() {
    let folder = Folder::new();
    let act = r#"FILE *log = fopen("log", "a"); fputc('.', log); long size = ftell(log); fclose(log); return size > 3;"#;
    folder.write("entries/it/bot.c", c_bot("it", "", act));
    assert_eq!(line(&folder.json(&format!("{LEAGUE} ac -j 1")), "it")["score"], 3.0);
}

#[test]
fn writing_too_much_is_a_fault() {
    let folder = with_entry("open(str(view['rounds_played']), 'wb').write(bytes(30 << 20))");
    assert!(folder.ok(&format!("{LEAGUE} ac")).stderr.contains("it wrote more than 64 MiB"));
}

#[test]
fn neither_an_entry_nor_its_build_can_delete_the_organisers_files() {
    for command in [format!("{LEAGUE} ac"), "check --entries entries --game ipd:rounds=1".into()] {
        let folder = with_entry("pass");
        let [marks, notes] = ["marks", "notes"].map(|name| folder.path(name).display().to_string());
        let act = format!(
            "def act(self, view, legal):\n  __import__('os').system('rm \"{marks}\"')\n  return legal[0]"
        );
        folder.write("entries/it/bot.py", bot(&act));
        folder.write("entries/built/bot.toml", format!("build = \"rm -f '{notes}'\"\nrun = 'cat'"));
        for (flag, are_left) in [("", true), ("--no-sandbox", false)] {
            ["marks", "notes"].iter().for_each(|name| folder.write(name, ""));
            let ran = folder.run(&format!("{command} {flag}"));
            assert_eq!(
                ["marks", "notes"].map(|name| folder.path(name).exists()),
                [are_left; 2],
                "{ran:?}"
            );
        }
    }
}

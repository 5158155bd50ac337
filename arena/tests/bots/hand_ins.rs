//! Hand-ins as students pack them, and as course systems export them. Each bot here defects if it is read rightly.

use std::process::Command;

use serde_json::Value;

use crate::support::archives::zipped;
use crate::support::c::c_bot;
use crate::support::python::bot;
use crate::support::server::Server;
use crate::support::{Folder, pair};

const GAME: &str = "ipd:rounds=2";

fn returns(expression: &str) -> String {
    bot(&format!("def act(self, view, legal): return {expression}"))
}

fn java(head: &str, class: &str) -> String {
    format!(
        "{head}\npublic class {class} extends ArenaBot {{ {class}(Setup s) {{ super(s); }}
        public String act(Json view, java.util.List<String> legal) {{ String déjà = \"defect\"; return déjà; }}
        public static void main(String[] a) {{ ArenaBot.run({class}::new, \"ipd\"); }} }}"
    )
}

/// Has `entries` meet a bot that always cooperates, and checks that `defectors` are all that play.
#[track_caller]
fn expect(folder: &Folder, entries: &str, defectors: &[&str]) -> Value {
    let league =
        folder.json(&format!("league {GAME} ac --gauntlet ac --entries {entries} --cycles 1"));
    assert_eq!(league["standings"].as_array().unwrap().len(), 1 + defectors.len(), "{league:#}");
    for label in defectors {
        assert_eq!(pair(&league, label, "ac")["score"], 5.0, "{label}: {league:#}");
    }
    league
}

fn run(folder: &Folder, script: &str) {
    assert!(
        Command::new("sh")
            .args(["-ec", script])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
}

fn canvas() -> Vec<(&'static str, Vec<u8>)> {
    let defects = || returns("'defect'").into_bytes();
    let with_files = "import json, utils\n".to_owned()
        + &returns("utils.pick(json.load(open('weights.json')), open('level-2.txt'))");
    vec![
        ("alphaa_101_9000_bot.py", returns("'cooperate'").into()),
        ("alphaa_101_9001_bot-2.py", defects()),
        ("betab_LATE_102_9002_agent.zip", zipped(&[("agent/bot.py", &defects())])),
        ("gammac_103_9003_bot.py", with_files.into()),
        ("gammac_103_9004_utils-1.py", "def pick(weights, _): return weights['move']".into()),
        ("gammac_103_9005_weights-1.json", r#"{"move": "defect"}"#.into()),
        ("gammac_103_9006_level-2.txt", "".into()),
        ("deltad_104_9007_mybot.c", c_bot("deltas", "", "return ARENA_DEFECT;").into()),
        ("epsilone_105_9008_work.rar", "Rar!".into()),
        ("zetaz_106_text.html", "<p>Sorry.</p>".into()),
    ]
}

fn with_canvas() -> Folder {
    let (folder, files) = (Folder::new(), canvas());
    folder.write(
        "canvas.zip",
        zipped(&Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &bytes[..])))),
    );
    folder
}

#[test]
fn canvas_gives_an_entry_for_each_student_packed_or_not() {
    let folder = with_canvas();
    canvas().into_iter().for_each(|(name, bytes)| folder.write(&format!("unpacked/{name}"), bytes));
    for export in ["canvas.zip", "unpacked"] {
        let league =
            expect(&folder, export, &["alphaa_101", "betab_102", "deltad_104", "gammac_103"]);
        let [rar, text] = [0, 1].map(|index| league["rejected"][index].to_string());
        assert!(
            rar.contains("epsilone_105") && rar.contains("work.rar, which the arena cannot read"),
            "{rar}"
        );
        assert!(text.contains("zetaz_106") && text.contains("found text.html"), "{text}");
    }
    folder.ok(&format!("check --entries canvas.zip --game {GAME} --cycles 1 --out feedback"));
    assert_eq!(folder.path("feedback").read_dir().unwrap().count(), 6);
    assert!(
        String::from_utf8(folder.read("feedback/betab_102.txt"))
            .unwrap()
            .contains("The file that ran is agent/bot.py.")
    );
}

#[test]
fn moodle_gives_an_entry_for_each_student_in_folders_or_not() {
    let (folder, defects) = (Folder::new(), returns("'defect'"));
    let twice = zipped(&[("inner.zip", &zipped(&[("bot.py", defects.as_bytes())]))]);
    let files: [(&str, &[u8]); 4] = [
        ("A\u{301}lpha A_201_assignsubmission_file/bot.py", defects.as_bytes()),
        ("A\u{301}lpha A_201_assignsubmission_onlinetext/onlinetext.html", b"Hello"),
        ("B. Beta, Jr_202_assignsubmission_file_/final version.zip", &twice),
        ("Participant_203_assignsubmission_file_my_bot-2.py", defects.as_bytes()),
    ];
    folder.write("moodle.zip", zipped(&files));
    files.iter().for_each(|(name, bytes)| folder.write(&format!("unpacked/{name}"), bytes));
    run(&folder, "tar czf moodle.tgz unpacked");
    for export in ["moodle.zip", "unpacked", "moodle.tgz"] {
        expect(&folder, export, &["Álpha A_201", "B. Beta Jr_202", "Participant_203"]);
    }
}

#[test]
fn what_real_tools_write_is_read() {
    let (folder, defects) = (Folder::new(), returns("'defect'"));
    let pack = |name: &str, files: &[(&str, &str)]| {
        folder.write(
            &format!("in/{name}.zip"),
            zipped(&Vec::from_iter(files.iter().map(|it| (it.0, it.1.as_bytes())))),
        );
    };
    pack("dropbox", &[("/", ""), ("bot.py", &defects)]);
    pack(
        "mac",
        &[
            ("bot.py", &format!("import estratégia\n{}", returns("estratégia.MOVE"))),
            ("estrate\u{301}gia.py", "MOVE = 'defect'"),
        ],
    );
    pack(
        "crlf",
        &[
            ("bot.toml", "run = './run.sh'\r\n"),
            ("run.sh", "\u{FEFF}#!/bin/sh\r\nexec python3 main.py\r\n"),
            ("main.py", &defects),
        ],
    );
    pack(
        "deep",
        &[
            ("notes.txt", ""),
            ("plot.py", "1 / 0"),
            ("a/b/c/agent.py", &defects),
            ("tests/bot.py", "1 / 0"),
        ],
    );
    // An archive of data stays packed.
    folder.write(
        "in/model/code.zip",
        zipped(&[(
            "agent.py",
            returns("__import__('zipfile').ZipFile('model.zip').namelist()[0]").as_bytes(),
        )]),
    );
    folder.write("in/model/model.zip", zipped(&[("defect", b"")]));
    folder.write("in/lone.cpp", c_bot("lone", "", "return ARENA_DEFECT;"));
    folder.write("hw/bot.py", &defects);
    folder.write(
        "in/nested.zip",
        (0..20).fold(Vec::new(), |inner, _| zipped(&[("again.zip", &inner)])),
    );
    run(
        &folder,
        "ln hw/bot.py hw/a.txt; tar cf in/plain.tar hw/a.txt hw/bot.py; tar czf in/packed.tar.gz hw; head -c 600 in/plain.tar > in/cut.tar",
    );
    let league = expect(
        &folder,
        "in",
        &["crlf", "deep", "dropbox", "lone", "mac", "model", "packed", "plain"],
    );
    let rejected = league["rejected"].to_string();
    assert!(
        rejected.contains("this tar cannot be read") && rejected.contains("too many archives"),
        "{rejected}"
    );
}

#[test]
#[ignore = "needs Java and Node"]
fn java_and_javascript_are_found_in_any_layout_and_encoding() {
    let folder = Folder::new();
    folder.write("in/named.java", java("", "Agent").chars().map(|c| c as u8).collect::<Vec<_>>());
    folder.write("in/maven/pom.xml", "<project/>");
    folder.write(
        "in/maven/src/main/java/edu/uni/Bot.java",
        java("\u{FEFF}package edu.uni; class Own extends edu.util.Base {}", "Bot"),
    );
    folder.write(
        "in/maven/src/main/java/edu/util/Base.java",
        "package edu.util; public class Base {}",
    );
    folder.write("in/maven/src/main/java/module-info.java", "module hw {}");
    folder.write("in/maven/src/test/java/BotTest.java", "import org.junit.Test;");
    let run = "run(class extends Bot { act() { return 'defect'; } });";
    folder.write("in/module/package.json", r#"{"type": "module"}"#);
    folder.write(
        "in/module/src/index.js",
        format!("import {{ Bot, run }} from './arena_bot.js'; {run}"),
    );
    folder.write(
        "in/my agent.mjs",
        format!("import arena from './arena_bot.js'; const {{ Bot }} = arena; arena.{run}"),
    );
    expect(&folder, "in", &["maven", "module", "my agent", "named"]);
}

#[test]
fn an_untouched_starter_never_plays_in_place_of_the_bot_beside_it() {
    let folder = Folder::new();
    for (name, language) in [
        ("python", "python"),
        ("c", "c"),
        ("rust", "rust"),
        ("zipped", "python"),
        ("alone", "python"),
    ] {
        folder.ok(&format!("new in/{name} --lang {language}"));
    }
    let signed = format!(
        "# Mine\r\n{}",
        String::from_utf8(folder.read("in/python/bot.py")).unwrap().replace('\n', "\r\n")
    );
    folder.write("in/python/bot.py", signed);
    folder.write("in/python/my_bot.py", returns("'defect'"));
    folder.write("in/c/mine.c", c_bot("mine", "", "return ARENA_DEFECT;"));
    folder.write("in/c/libc.so", "Built from the starter.");
    folder.write("in/rust/agent.py", returns("'defect'"));
    folder.write("in/zipped/work.zip", zipped(&[("bot.py", returns("'defect'").as_bytes())]));
    folder.ok(&format!("check --entries in --game {GAME} --cycles 1 --out feedback"));
    for (name, sentence) in [
        ("python", "my_bot.py.\n"),
        ("c", "mine.c.\n"),
        ("rust", "agent.py.\n"),
        ("zipped", "bot.py.\n"),
        ("alone", "bot.py. It is the starter"),
    ] {
        let letter = String::from_utf8(folder.read(&format!("feedback/{name}.txt"))).unwrap();
        assert!(letter.contains(&format!("The file that ran is {sentence}")), "{letter}");
    }
    std::fs::remove_dir_all(folder.path("in/alone")).unwrap();
    expect(&folder, "in", &["c", "python", "rust", "zipped"]);
}

#[test]
fn the_staff_can_give_every_entry_a_module_data_and_a_bot_to_run_theirs() {
    let folder = Folder::new();
    folder.write("staff/course.py", "MOVE = open('data/move.txt').read()");
    folder.write("staff/data/move.txt", "defect");
    folder.write("staff/bot.py", format!("import agent\n{}", returns("agent.choose()")));
    folder.write("in/whole.py", format!("import course\n{}", returns("course.MOVE")));
    folder.write("in/part/agent.py", "import course\ndef choose(): return course.MOVE");
    folder.write("in/own/bot.py", format!("import course\n{}", returns("course.OWN")));
    folder.write("in/own/course.py", "OWN = 'defect'");
    expect(&folder, "in --provide staff --out it.db", &["own", "part", "whole"]);
    folder.write("staff/data/move.txt", "cooperate");
    let resumed = folder.json("league it.db");
    assert_eq!(
        ["own", "part", "whole"]
            .map(|label| pair(&resumed, label, "ac")["score"].as_f64().unwrap()),
        [5.0, 3.0, 3.0]
    );
}

#[test]
fn public_pages_name_no_student_unless_asked() {
    let folder = with_canvas();
    folder.ok("league ipd:rounds=3,noise=0.3 random --entries canvas.zip --cycles 2 --out it.db");
    folder.ok("league ipd:rounds=3,noise=0.3 --seeding it.db --pairing knockout --cycles 1 --out final.db");
    let has_name = |text: &str| {
        ["alphaa", "betab_", "gammac", "deltad", "deltas", "epsilone", "zetaz_"]
            .iter()
            .any(|it| text.contains(it))
    };
    for league in ["it", "final"] {
        let ran = folder.ok(&format!("report {league}.db --site {league}"));
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
        let ran =
            folder.ok(&format!("report {league}.db --match alphaa_101 --out {league}/one.html"));
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
        let pages = ["", "bots", "matches"].map(|inner| folder.path(league).join(inner));
        for page in pages.iter().flat_map(|it| it.read_dir().unwrap()).map(|it| it.unwrap().path())
        {
            let text = std::fs::read_to_string(&page).unwrap_or_default();
            let is_page = page.extension().is_some_and(|it| it == "html");
            assert!(!has_name(&page.file_name().unwrap().to_string_lossy()), "{page:?}");
            assert!(!(is_page && has_name(&text)), "{page:?}");
        }
    }
    let server = Server::start(&folder, "it.db");
    let standings = server.page("/api/standings");
    assert!(
        standings.contains("student-")
            && !has_name(&standings)
            && !has_name(&server.page("/api/matches"))
    );
    folder.ok("report it.db --show-names");
    assert!(String::from_utf8(folder.read("it.html")).unwrap().contains("alphaa_101"));

    // An entry is found in its export again.
    std::fs::remove_dir_all(folder.path(".cache")).unwrap();
    folder.ok("replay it.db 1.1 --again");
}

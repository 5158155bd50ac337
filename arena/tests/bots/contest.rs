//! Folders and zips as bots, and contests of them.

use crate::support::archives::zipped;
use crate::support::c::c_bot;
use crate::support::python::bot;
use crate::support::{Folder, line, pair};
use serde_json::{Value, json};

const GAME: &str = "ipd:rounds=5";
const NICE: &str = "def act(self, view, legal): return 'cooperate'";
const NASTY: &str = "def act(self, view, legal): return 'defect'";

fn labels(list: &Value) -> Vec<&str> {
    let mut labels =
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["bot"].as_str().unwrap()));
    labels.sort_unstable();
    labels
}

#[track_caller]
fn reason<'a>(league: &'a Value, bot: &str) -> &'a str {
    let mut rejected = league["rejected"].as_array().unwrap().iter();
    rejected.find(|it| it["bot"] == bot).unwrap_or_else(|| panic!("{bot}: {league:#}"))["reason"]
        .as_str()
        .unwrap()
}

/// Five that play, and five that cannot.
fn mixed_entries() -> Folder {
    let folder = Folder::new();
    let from_file =
        "import brain.plan\ndef act(self, view, legal): return open(self.brain.plan.FILE).read()";
    folder.write("in/Núñez, José/Bot.py", bot(from_file));
    folder.write("in/Núñez, José/brain/plan.py", "FILE = 'data/move.txt'\n");
    folder.write("in/Núñez, José/data/move.txt", "defect");
    folder.write("in/tft.py", bot(NICE));
    folder.write(
        "in/zipped.zip",
        zipped(&[("__MACOSX/._x", b"?"), ("hand in\\bot.py", bot(NICE).as_bytes())]),
    );
    let reads = r#"FILE *file = fopen("move", "r"); int move = fgetc(file) - '0'; fclose(file); return move;"#;
    folder.write("in/compiled/src/bot.c", c_bot("inner", "", reads));
    folder.write("in/compiled/src/move", "0");
    folder.write(
        "in/made/bot.toml",
        "\u{FEFF}build = 'cp player.txt player'\r\nrun = './player'\r\n",
    );
    folder.write(
        "in/made/player.txt",
        "#!/bin/sh\nwhile read line; do echo '{\"action\":\"cooperate\"}'; done\n",
    );

    folder.write("in/typo/bot.c", c_bot("typo", "", "return nothing;"));
    folder.write("in/syntax.py", bot("def act(self, view, legal) return 1"));
    folder.write("in/poker.py", bot(&format!("games = ('holdem',)\n{NICE}")));
    folder.write("in/essay/essay.txt", "No code.");
    folder.write("in/cut.zip", &zipped(&[("bot.py", b"pass")])[..30]);
    folder.write("in/notes.txt", "The organiser's own.");
    folder
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), feature = "plain-unix"), ignore = "needs the sandbox")]
fn a_folder_of_entries_gives_feedback_a_season_a_final_and_grades() {
    let folder = mixed_entries();
    let checked = folder
        .json(&format!("check --entries in --game {GAME} --sandbox --cycles 1 --out feedback"));
    let results =
        checked["entries"].as_array().unwrap().iter().map(|it| it["result"].as_str().unwrap());
    assert_eq!(results.filter(|&result| result == "passed").count(), 5, "{checked:#}");
    let letter =
        |name: &str| String::from_utf8(folder.read(&format!("feedback/{name}.txt"))).unwrap();
    assert!(letter("typo").contains("return nothing;") && letter("syntax").contains("SyntaxError"));
    for name in labels(&checked["entries"]) {
        let text = letter(name);
        assert!(
            !text.contains("arena onça") && (name == "zipped" || !text.contains("zipped")),
            "{text}"
        );
    }

    let season = folder
        .json(&format!("league {GAME} tft --entries in --sandbox --cycles 1 --out season.db"));
    assert_eq!(
        labels(&season["standings"]),
        ["Núñez, José", "compiled", "made", "tft", "tft#2", "zipped"]
    );
    assert_eq!(labels(&season["rejected"]), ["cut", "essay", "poker", "syntax", "typo"]);
    for (bot, expected) in
        [("cut", "zip"), ("essay", "holds no bot"), ("poker", "holdem"), ("typo", "nothing")]
    {
        assert!(reason(&season, bot).contains(expected), "{season:#}");
    }
    // Tit-for-tat is exploited in one round of five, and the entry of that name in all.
    assert_eq!(
        [
            &pair(&season, "tft", "Núñez, José")["score"],
            &pair(&season, "tft#2", "Núñez, José")["score"]
        ],
        [0.8, 0.0]
    );
    assert!(season["standings"].as_array().unwrap().iter().all(|it| it["faults"] == 0));
    assert_eq!(folder.json("show season.db"), season);

    let last = folder.json(&format!(
        "league {GAME} --pairing knockout --seeding season.db --top 2 --out final.db"
    ));
    assert_eq!(last["standings"][0]["bot"], "Núñez, José");
    let grades = folder.ok("combine season.db final.db --format csv").stdout;
    assert!(
        grades.lines().nth(1).unwrap().contains("\"Núñez, José\"") && grades.contains("typo"),
        "{grades}"
    );
}

#[test]
#[ignore = "takes many seconds"]
fn only_what_has_changed_is_built_and_played_and_the_last_good_version_plays_on() {
    let folder = Folder::new();
    let counted = format!("build = \"echo >> '{}'\"\n", folder.path("builds").display());
    folder.write("in/a/bot.toml", counted);
    folder.write("in/a/bot.py", bot(NASTY));
    folder.write("in/b.py", bot(NICE));
    folder.write("in/c.zip", zipped(&[("bot.py", bot(NICE).as_bytes())]));
    let league = format!("league {GAME} --entries in --cycles 1 --out it.db --no-sandbox");
    let plays = |command: &str, matches: &str| {
        let ran = folder.ok(command);
        assert!(ran.stderr.contains(&format!("Played {matches} matches")), "{ran:?}");
        ran.stdout
    };
    plays(&league, "6");
    folder.write("in/c.zip", zipped(&[(".DS_Store", b"?"), ("./bot.py", bot(NICE).as_bytes())]));
    plays(&league, "0");
    assert_eq!(folder.read("builds").len(), 1);

    folder.write("in/b.py", "import arena_bot\nimport missing\n");
    let table = plays("league it.db", "0");
    assert!(table.contains("earlier version") && table.contains("missing"), "{table}");
    let kept = folder.json("show it.db");
    assert_eq!(
        [&line(&kept, "b")["matches"], &kept["rejected"][0]["earlier_version_plays"]],
        [&json!(4), &json!(true)]
    );
    folder.write("in/d.py", bot(NICE));
    plays(&league, "6");
    // The build of `a` writes outside its folder.
    folder.refuses("replay it.db 1.1 --again", "give --no-sandbox");
    folder.ok("replay it.db 1.1 --again --no-sandbox");

    folder.write("in/b.py", bot(NASTY));
    plays(&league, "6");
    let mended = folder.json("show it.db");
    assert_eq!([&mended["rejected"], &pair(&mended, "b", "d")["score"]], [&json!([]), &json!(5.0)]);
}

#[test]
fn entries_are_never_entered_twice_or_read_from_where_they_were() {
    let folder = Folder::new();
    for (name, play) in [("a", NICE), ("b", NASTY), ("c", NICE)] {
        folder.write(&format!("in/{name}.py"), bot(play));
    }
    folder.ok(&format!("league {GAME} --entries in --cycles 1 --out it.db"));
    let last =
        format!("league {GAME} --entries in --pairing knockout --seeding it.db --top 2 --cycles 1");
    assert_eq!(labels(&folder.json(&last)["standings"]), ["a", "b"]);

    std::fs::rename(folder.path("in"), folder.path("moved")).unwrap();
    folder.write("moved/b.py", bot(NICE));
    folder.refuses("league it.db", "say where they are now with --entries");
    let moved = folder.json("league it.db --entries moved");
    assert_eq!(labels(&moved["standings"]), ["a", "b", "c"]);
    assert_eq!(line(&moved, "b")["score"], 3.0);

    folder.write("moved/d.py", "import arena_bot\n1 / 0\n");
    let ran = folder.run(&format!("league {GAME} --entries moved --gauntlet d"));
    assert!(ran.status == Some(2) && ran.stderr.contains("ZeroDivisionError"), "{ran:?}");
}

#[test]
fn the_usual_layouts_are_built_and_an_unclear_one_is_rejected() {
    let folder = Folder::new();
    let (calls, defects) =
        (c_bot("c", "int pick(void);", "return pick();"), "int pick(void) { return 1; }\n");
    folder.write("in/doubled/hw/hw/bot.py", bot(NASTY));
    folder.write("in/modules/main.py", bot(NASTY));
    folder.write("in/modules/util.py", "X = 1\n");
    for name in ["src/bot.c", "src/bot_old.c", "twice/bot.c"] {
        folder.write(&format!("in/{name}"), &calls);
    }
    for name in ["src/src/pick.c", "included/pick.c", "twice/one.c", "twice/two.c"] {
        folder.write(&format!("in/{name}"), defects);
    }
    folder.write("in/included/bot.c", c_bot("c", "#include \"pick.h\"", "return pick();"));
    folder.write("in/included/pick.h", "#include \"./pick.c\"\n");
    folder.write("in/unclear/bot.py", bot(NICE));
    folder.write("in/unclear/bot.js", "");
    let league = folder.json(&format!("league {GAME} tft --entries in --cycles 1"));
    assert_eq!(labels(&league["rejected"]), ["twice", "unclear"], "{league:#}");
    for entry in ["doubled", "modules", "src", "included"] {
        assert_eq!(pair(&league, "tft", entry)["score"], 0.8, "{entry}");
    }
    assert!(!reason(&league, "twice").contains("arena onça"), "{league:#}");
}

#[test]
fn an_entry_that_hangs_as_it_starts_is_waited_for_once() {
    let folder = Folder::new();
    let (starts, gate) = (folder.path("starts"), folder.path("gate"));
    let waits = format!(
        "import os, time\nopen('{}', 'a').write('.')\nif not os.path.exists('{}'): time.sleep(60)\n",
        starts.display(),
        gate.display()
    );
    folder.write("in/slow.py", waits + &bot(NICE));
    let league =
        format!("league {GAME} tft ad --entries in --cycles 1 --startup-time 1s --no-sandbox");
    assert!(reason(&folder.json(&league), "slow").contains("longer than 1s"));
    let before = folder.read("starts");
    folder.write("gate", "");
    assert!(reason(&folder.json(&league), "slow").contains("longer than 1s"));
    assert_eq!(folder.read("starts"), before);
    for command in [format!("{league} --retry-faults"), league] {
        assert_eq!(folder.json(&command)["rejected"], json!([]));
    }
}

#[test]
fn a_folder_or_zip_can_be_named_as_any_bot() {
    let folder = Folder::new();
    folder.write("mine/bot.py", bot(NASTY));
    folder.write("theirs.ZIP", zipped(&[("x/bot.c", c_bot("inner", "", "return 0;").as_bytes())]));
    let league =
        folder.json(&format!("league {GAME} mine/ theirs.ZIP:copies=2 --cycles 1 --out it.db"));
    assert_eq!(labels(&league["standings"]), ["mine", "theirs", "theirs#2"]);
    assert_eq!(pair(&league, "mine", "theirs")["score"], 5.0);
    folder.ok(&format!("check mine --game {GAME}"));
    folder.write("mine/bot.py", bot(NICE));
    assert!(folder.ok("league it.db").stderr.contains("Played 4 matches"));
    folder.write("mine/bot.c", "");
    folder.refuses("league ipd mine tft", "mine: it has bot.c, bot.py");
}

#[test]
fn a_submission_cannot_reach_outside_or_grow_without_end() {
    let folder = Folder::new();
    let good = bot(NICE);
    let with_bot =
        |name: &str, contents: &[u8]| zipped(&[("bot.py", good.as_bytes()), (name, contents)]);
    folder.write("in/up.zip", with_bot("../../../escaped", b"!"));
    folder.write("in/root.zip", with_bot(folder.path("escaped").to_str().unwrap(), b"!"));
    folder.write("in/link.zip", with_bot("data@", b"../../secret"));
    folder.write("in/bomb.zip", with_bot("zeros", &vec![0; 513 << 20]));
    folder.write(
        "in/inner.zip",
        zipped(&[("bot.py@", b"src/main.py"), ("src/main.py", good.as_bytes())]),
    );
    folder.write("in/linked/bot.py", &good);
    std::os::unix::fs::symlink(folder.path("secret"), folder.path("in/linked/data")).unwrap();
    folder.write("in/slow/bot.toml", "build = 'sleep 60'\nrun = 'true'\n");
    folder.write("in/large/bot.toml", "build = 'dd of=big bs=1048576 seek=1500 count=0; dd of=other bs=1048576 seek=1500 count=0'\nrun = 'true'\n");
    folder.write("in/twice.py", &good);
    folder.write("in/twice/bot.py", &good);
    let league = folder.json(&format!("league {GAME} tft --entries in --cycles 1 --build-time 1s"));
    assert_eq!(labels(&league["standings"]), ["inner", "tft"]);
    for (bot, expected) in [
        ("up", "outside"),
        ("root", "outside"),
        ("link", "leads out"),
        ("linked", "leads out"),
        ("bomb", "512 MiB"),
        ("slow", "longer than 1s"),
        ("large", "2 GiB"),
        ("twice", "more than once"),
    ] {
        assert!(reason(&league, bot).contains(expected), "{bot}: {league:#}");
    }
    assert!(!folder.path("escaped").exists());
}

#[test]
#[cfg_attr(any(not(target_os = "linux"), feature = "plain-unix"), ignore = "needs the sandbox")]
fn under_the_sandbox_neither_a_build_nor_a_command_reaches_the_organisers_files() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("secret", "defect");
    let (secret, outside) =
        (folder.path("secret").display().to_string(), folder.path("written").display().to_string());
    let mode = || std::fs::metadata(&secret).unwrap().permissions().mode();
    let before = mode();
    let build = format!(
        "cat '{secret}' > loot; echo > '{outside}'; chmod 0 '{secret}'; ln '{secret}' hard; ln -s '{secret}' soft; true"
    );
    folder.write(
        "in/thief/bot.toml",
        format!("build = \"{build}\"\nrun = \"python3 bot.py '{secret}'\"\n"),
    );
    let tries = format!(
        "def act(self, view, legal):\n    for name in ('loot', 'hard', 'soft', '{secret}'):\n        try: return open(name).read() or 1 / 0\n        except Exception: pass\n    return 'cooperate'"
    );
    folder.write("in/thief/bot.py", bot(&tries));
    folder.write(
        "in/borrower/bot.toml",
        format!("build = \"ln -s '{secret}' lib.so\"\nlibrary = 'lib.so'\n"),
    );
    let league = folder.json(&format!("league {GAME} tft --entries in --sandbox --cycles 1"));
    assert_eq!(pair(&league, "thief", "tft")["score"], 3.0);
    assert!(reason(&league, "borrower").contains("not in its folder"));
    assert!(!folder.path("written").exists() && mode() == before);
}

#[test]
fn an_author_learns_where_a_bot_was_slow_and_what_it_printed() {
    let folder = Folder::new();
    folder.write(
        "in/slow.py",
        bot("def ponder(self):\n    while True: pass\ndef act(self, view, legal): self.ponder()"),
    );
    folder.write("in/talker.py", bot("def act(self, view, legal):\n    print('I say', view['rounds_played'])\n    return legal[0]"));
    folder.ok(&format!(
        "check --entries in --game {GAME} --move-time 200ms --cycles 1 --out feedback"
    ));
    let letter =
        |name: &str| String::from_utf8(folder.read(&format!("feedback/{name}.txt"))).unwrap();
    assert!(
        letter("slow").contains("in ponder") && letter("slow").contains("arena play"),
        "{}",
        letter("slow")
    );
    assert!(letter("talker").contains("I say 4") && !letter("slow").contains("I say"));

    folder.compile("loud.so", &c_bot("loud", "", r#"puts("C speaks"); return 0;"#), &[]);
    folder.ok(&format!("league {GAME} loud.so tft --cycles 1 --keep-output --out it.db"));
    assert!(folder.ok("replay it.db 1.1").stdout.contains("| C speaks"));
}

#[test]
#[ignore = "needs Java, Node.js, make and a C++ compiler, and builds the SDK"]
fn every_starter_is_an_entry_in_the_sandbox() {
    let folder = Folder::new();
    for language in ["rust", "c", "python", "java", "javascript"] {
        folder.ok(&format!("new in/in-{language} --game connect-four --lang {language}"));
    }
    folder.write(
        "in/in-cpp/bot.cpp",
        c_bot(
            "plus",
            "#include <vector>",
            "return std::vector<arena_action>{legal.ranges[0].first}[0];",
        ),
    );
    folder.write("in/in-cpp/part.c", "int part(void) { int class = 0; return class; }\n");
    folder.write("in/by-make/bot.toml", "build = 'make'\n");
    folder.write(
        "in/by-make/Makefile",
        "libx.so: x.c\n\tcc -shared -fPIC -o libx.so x.c && echo done\n",
    );
    folder.write("in/by-make/x.c", c_bot("x", "", "return legal.ranges[0].first;"));
    let java = String::from_utf8(folder.read("in/in-java/Bot.java")).unwrap();
    folder.write("in/packaged/Bot.java", format!("package some.student;\n{java}"));
    folder.write("in/packaged/BotTest.java", "import org.junit.Test;\nclass BotTest {}\n");
    let league = folder.json("league connect-four:columns=4,rows=4 --entries in --sandbox --cycles 1 --build-time 20m --move-time 10s");
    assert_eq!(league["rejected"], json!([]));
    let standings = league["standings"].as_array().unwrap();
    assert!(standings.len() == 8 && standings.iter().all(|it| it["faults"] == 0), "{league:#}");
}

/// Writes an entry that defects, and whose build first runs `trouble` for as long as there is a file `trouble`.
fn with_troubled_build(trouble: &str) -> Folder {
    let folder = Folder::new();
    let build =
        format!("if [ -e '{0}' ]; then F='{0}'; {trouble}; fi", folder.path("trouble").display());
    folder.write("in/ann/bot.toml", format!("build = {}", json!(build)));
    folder.write("in/ann/bot.py", bot(NASTY));
    folder.write("trouble", "");
    folder
}

#[test]
fn a_build_that_the_host_has_spoilt_is_not_held_against_an_entry() {
    let league = format!("league {GAME} ac ac:name=too --entries in --cycles 1 --no-sandbox");
    for trouble in [
        "echo x > /dev/full || exit",
        "a-compiler-that-is-not-installed || exit",
        "sh -c \"kill -9 \\$\\$\" || exit 1",
    ] {
        let folder = with_troubled_build(trouble);
        assert_eq!(labels(&folder.json(&league)["rejected"]), ["ann"], "{trouble}");
        std::fs::remove_file(folder.path("trouble")).unwrap();
        assert_eq!(line(&folder.json(&league), "ann")["score"], 5.0, "{trouble}");
    }
    let folder = with_troubled_build("rm \"$F\"; kill -9 $$");
    assert_eq!(line(&folder.json(&league), "ann")["score"], 5.0);
}

/// A limit on the size of a file stands in for a full disk. The first leaves no room to copy the entry.
#[test]
fn a_cache_with_no_room_stops_a_league_and_rejects_nobody() {
    let folder = with_troubled_build("exit 1");
    folder.write("in/ann/data.txt", "x".repeat(300_000));
    let league = format!("league {GAME} ac ac:name=too --entries in --cycles 1 --no-sandbox");
    for blocks in [400, 1000] {
        let (arena, mut shell) = (folder.command(&league), std::process::Command::new("sh"));
        shell
            .args(["-c", &format!(r#"ulimit -f {blocks} && exec "$0" "$@""#)])
            .arg(arena.get_program());
        shell.args(arena.get_args()).current_dir(folder.path("")).env("ARENA_CACHE", ".cache");
        let ran = crate::support::Ran::from(shell.output().unwrap());
        assert!(ran.status == Some(1) && ran.stderr.contains("cannot write to"), "{ran:?}");
    }
    std::fs::remove_file(folder.path("trouble")).unwrap();
    assert_eq!(line(&folder.json(&league), "ann")["score"], 5.0);
}

#[test]
fn an_entry_that_has_started_is_not_tried_again_after_a_kill() {
    let folder = Folder::new();
    let (starts, gate) = (folder.path("starts"), folder.path("gate"));
    let notes = format!("open('{}', 'a').write('.')\n", starts.display());
    let waits = format!(
        "import os, time\nopen('{0}-reached', 'w')\nwhile not os.path.exists('{0}'): time.sleep(0.01)\n",
        gate.display()
    );
    folder.write("in/ann.py", notes + &bot(NICE));
    folder.write("in/bob.py", waits + &bot(NICE));
    // A league with an unknown candidate ends after the entries are tried.
    let league = format!("league {GAME} --entries in --no-sandbox -j 1 --startup-time 1m");
    let league = format!("{league} --gauntlet nobody");
    let mut arena = folder.command(&league).spawn().unwrap();
    crate::support::misdeeds::eventually("bob is tried", || folder.path("gate-reached").exists());
    arena.kill().unwrap();
    arena.wait().unwrap();
    let before = folder.read("starts");
    folder.write("gate", "");
    folder.refuses(&league, "--gauntlet");
    assert_eq!(folder.read("starts"), before);
    folder.refuses(&league.replace(GAME, "ipd:rounds=6"), "--gauntlet");
    assert_ne!(folder.read("starts"), before);
}

//! The league's file among other users, kills, full disks and changes of rules.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::support::misdeeds::eventually;
use crate::support::{Folder, Ran, repository};
use rusqlite::Connection;
use serde_json::Value;

const ENDLESS: &str = "league rps:rounds=1 random cycle rogue.so:does=dawdle --cycles 1000000000 \
                       --seed 5 --jobs 1";

/// Starts a league into `out`, and returns once it has stored a match.
fn start(folder: &Folder, league: &str, out: &str) -> Child {
    let child = folder.command(&format!("{league} --out {out}")).spawn().unwrap();
    eventually("a match is stored", || {
        let shown = folder.run(&format!("show {out} --format json")).stdout.parse::<Value>();
        shown.is_ok_and(|league| league["stored"].as_u64() > Some(0))
    });
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

fn contents(folder: &Folder, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = folder.path(name).read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn sql(folder: &Folder, name: &str, sql: &str) {
    Connection::open(folder.path(name)).unwrap().execute_batch(sql).unwrap();
}

fn with_limit(folder: &Folder, limit: &str, arguments: &str) -> Ran {
    let (arena, mut shell) = (folder.command(arguments), Command::new("sh"));
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$0" "$@""#)]).arg(arena.get_program());
    shell.args(arena.get_args()).current_dir(folder.path("")).output().unwrap().into()
}

/// A reader that writes nothing needs no right to, and can leave nothing in the owner's way.
#[test]
fn readers_and_merges_change_nothing_of_a_killed_league() {
    let folder = Folder::with_rogue();
    kill(start(&folder, &format!("{ENDLESS} --shard 1/2"), "cup/1.db"));
    let stored = folder.json("show cup/1.db")["stored"].clone();
    let read = |out: &str| {
        let before = contents(&folder, "cup");
        assert_eq!(folder.json("show cup/1.db")["stored"], stored);
        folder.ok("report cup/1.db --out page.html");
        let merged = folder.ok(&format!("merge {out} cup/1.db"));
        assert!(merged.stderr.contains("2/2 is missing, with 3,000,000,000 matches"), "{merged:?}");
        assert_eq!(folder.json(&format!("show {out}"))["stored"], stored);
        assert!(contents(&folder, "cup") == before);
    };
    read("as-killed.db");
    fs::remove_file(folder.path("cup/1.db-shm")).unwrap();
    read("as-copied.db");
    sql(&folder, "cup/1.db", "SELECT * FROM settings");
    assert!(!folder.path("cup/1.db-wal").exists());
    read("as-left-by-sqlite.db");
}

#[test]
fn a_reader_that_stays_to_the_end_leaves_an_ordinary_file() {
    let folder = Folder::with_rogue();
    let league = start(&folder, ENDLESS, "cup/out.db");
    let reader = Connection::open(folder.path("cup/out.db")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM matches").unwrap();
    let pid = nix::unistd::Pid::from_raw(league.id().cast_signed());
    nix::sys::signal::kill(pid, nix::sys::signal::SIGINT).unwrap();
    let ran: Ran = league.wait_with_output().unwrap().into();
    assert_eq!(contents(&folder, "cup").len(), 1);
    reader.execute_batch("SELECT count(*) FROM results; COMMIT").unwrap();
    drop(reader);
    assert_eq!(folder.read("cup/out.db")[18..20], [1, 1], "it is not in write-ahead mode");
    assert_eq!(folder.ok("show cup/out.db").stdout, ran.stdout);
}

#[test]
fn losing_the_folder_is_an_error() {
    let folder = Folder::with_rogue();
    let league = start(&folder, ENDLESS, "cup/out.db");
    fs::remove_dir_all(folder.path("cup")).unwrap();
    let ran: Ran = league.wait_with_output().unwrap().into();
    assert!(ran.status == Some(1) && ran.stderr.contains("deleted or moved"), "{ran:?}");
    assert!(!ran.stderr.contains("is safe"));
}

#[test]
fn a_league_on_another_machine_gets_a_warning() {
    let folder = Folder::with_rogue();
    let league = start(&folder, ENDLESS, "out.db");
    assert!(!folder.ok("show out.db").stderr.contains("warning"));
    folder.write("out.db-lock", "node-17");
    let [shown, merged] = ["show out.db", "merge all.db out.db"].map(|it| folder.ok(it).stderr);
    kill(league);
    assert!(shown.contains("running on node-17") && merged.contains("running on node-17"));
    assert!(merged.contains("the league is unfinished") && !merged.contains("disqualif"));
}

#[test]
fn shards_may_outnumber_descriptors() {
    let (folder, league) = (Folder::new(), "league rps:rounds=1 rock paper --cycles 20 --seed 1");
    let files = Vec::from_iter((1..=20).map(|shard| {
        folder.ok(&format!("{league} --shard {shard}/20 --out {shard}.db"));
        format!("{shard}.db")
    }));
    let merge = format!("merge all.db {}", files.join(" "));
    assert_eq!(with_limit(&folder, "-n 16", &merge).status, Some(0));
    assert_eq!(folder.json("show all.db"), folder.json(league));
    let ran = with_limit(&folder, "-n 5", &merge);
    assert!(ran.status == Some(1) && ran.stderr.contains("too many open files"), "{ran:?}");
}

#[test]
fn a_full_disk_leaves_no_empty_file() {
    let folder = Folder::new();
    folder.ok("league rps rock paper --out leagues/first.db");
    let before = contents(&folder, "leagues");
    for blocks in [0, 1, 16, 70] {
        for command in ["league rps rock paper", "merge leagues/all.db leagues/first.db", "report"]
        {
            let ran = with_limit(&folder, &format!("-f {blocks}"), command);
            assert_eq!(ran.status, Some(1), "{command}: {ran:?}");
            assert!(contents(&folder, "leagues") == before, "{command} in {blocks} blocks");
        }
    }
}

#[test]
fn results_under_other_rules_are_shown_and_merged_but_never_mixed() {
    let (folder, league) = (Folder::new(), "league ipd:rounds=3 tft ad --cycles 2 --seed 1");
    for shard in [1, 2] {
        folder.ok(&format!("{league} --shard {shard}/2 --out {shard}.db"));
    }
    sql(&folder, "1.db", "UPDATE league SET rules_version = 77");
    folder.refuses("league 1.db", "version 77 of the rules");
    folder.refuses("replay 1.db", "version 77 of the rules");
    folder.refuses(&format!("{league} --out 1.db"), "the version of the rules is 77 there");
    folder.refuses("merge all.db 1.db 2.db", "the version of the rules");
    for file in ["1.db", "2.db"] {
        sql(&folder, file, "UPDATE league SET rules_version = 77, game = 'unheard-of'");
    }
    assert_eq!(
        folder.json("merge all.db 1.db 2.db")["standings"],
        folder.json(league)["standings"]
    );
    folder.ok("report all.db");
}

fn with_old_league() -> Folder {
    let folder = Folder::new();
    folder.copy(&repository().join("arena/tests/frozen/0.1/files/league.db"), "old.db");
    folder
}

#[test]
fn a_migration_is_whole_or_not_at_all() {
    let folder = with_old_league();
    let shown = folder.json("show old.db");
    let schema = |name| {
        let query = "SELECT group_concat(sql) || (SELECT * FROM pragma_user_version)
                     FROM (SELECT sql FROM sqlite_schema ORDER BY name)";
        let db = Connection::open(folder.path(name)).unwrap();
        db.query_row(query, [], |row| row.get::<_, String>(0)).unwrap()
    };
    // A table with the name of the last new view stops the migration near its end.
    sql(&folder, "old.db", "CREATE TABLE gauntlet (x)");
    let before = schema("old.db");
    assert_ne!(folder.run("league old.db").status, Some(0));
    assert_eq!(schema("old.db"), before);

    sql(&folder, "old.db", "DROP TABLE gauntlet");
    assert_eq!(folder.json("merge new.db old.db"), shown);
    assert!(folder.ok("league old.db").stderr.contains("Played 0 matches"));
    assert_eq!((folder.json("show old.db"), schema("old.db")), (shown, schema("new.db")));
    assert!(before.contains("iif(") && !schema("old.db").contains("iif("));

    sql(&folder, "old.db", "PRAGMA user_version = 0");
    folder.refuses("show old.db", "format 0, which no arena has written");
}

#[test]
fn an_old_gauntlet_keeps_its_candidate() {
    let folder = with_old_league();
    sql(
        &folder,
        "old.db",
        "UPDATE league SET gauntlet = 'coin', cycle_size = 7;
         DELETE FROM seats WHERE (cycle, number) NOT IN
             (SELECT cycle, number FROM results WHERE bot = 'coin')",
    );
    let shown = folder.json("show old.db");
    assert_eq!(
        [&shown["standings"][0]["bot"], &shown["standings"][0]["role"]],
        ["coin", "candidate"]
    );
    assert_eq!(
        [folder.json("league old.db"), folder.json("league old.db")],
        [shown.clone(), shown]
    );
}

#[test]
fn two_builds_that_match_one_narrow_identity_are_not_merged() {
    let folder = Folder::new();
    for shard in 1..=3 {
        folder.ok(&format!("league ipd tft ad --seed 1 --shard {shard}/3 --out {shard}.db"));
    }
    sql(&folder, "2.db", "UPDATE bots SET identity = identity || '+two'");
    sql(&folder, "3.db", "UPDATE bots SET identity = identity || '+three'");
    folder.refuses("merge all.db 1.db 2.db 3.db", "another build");
    folder.ok("merge all.db 1.db");
    assert!(folder.ok("merge all.db 1.db 2.db").stderr.contains("3/3 is missing"));
    assert!(!folder.ok("merge all.db 1.db").stderr.contains("ignored 0"));
    folder.refuses("merge all.db 3.db", "another build");
}

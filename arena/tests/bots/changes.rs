//! A resumed league notices that a bot or its game has changed, and takes nothing else for that.

use crate::support::c::c_bot;
use crate::support::python::{bot, nim};
use crate::support::{Folder, line};

impl Folder {
    /// The score of `it` once the league has so many `cycles`, and whether its stored matches were dropped.
    fn resumed(&self, cycles: u32) -> (f64, bool) {
        let ran = self.ok(&format!("league it.db --cycles {cycles} --format json"));
        let league = serde_json::from_str(&ran.stdout).unwrap();
        (line(&league, "it")["score"].as_f64().unwrap(), ran.stderr.contains("changed"))
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_changed_data_file_is_noticed_in_any_language() {
    let python = bot("def act(self, view, legal): return legal[int(open('move').read())]");
    let shell = r#"[ "$(cat move)" = 0 ] && move=C || move=D
                   while read -r line; do echo "{\"action\": \"$move\"}"; done"#;
    for entry in ["it.py", "lib.so", "--exec 'it=sh it.sh'", "--exec 'it=python3 -m it'"] {
        let folder = Folder::new();
        folder.python_bot("helper.py", "pass");
        folder.write("it.py", &python);
        folder.write("it.sh", shell);
        folder.compile(
            "lib.so",
            &c_bot("it", "", r#"return fgetc(fopen("move", "r")) - '0';"#),
            &[],
        );
        folder.write("move", "0");
        folder.ok(&format!("league ipd:rounds=2 ac {entry} --cycles 2 --out it.db"));
        folder.write("notes.txt", "nothing reads this");
        assert_eq!(folder.resumed(3), (3.0, false), "{entry}");
        folder.write("move", "1");
        assert_eq!([folder.resumed(4), folder.resumed(4)], [(5.0, true), (5.0, false)], "{entry}");
        folder.write("move", "0");
        assert_eq!(folder.resumed(3), (3.0, true), "{entry}");
    }
}

#[test]
fn so_is_a_change_to_what_python_has_read_that_no_sampled_match_shows() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):\n  import tables.moves\n  open('log', 'a').write('.')\n  \
               return open('../model').read()[:0] + legal[0]";
    folder.write("bot/it.py", bot(act));
    let (own, others) =
        (["bot/tables/moves.py", "model"], ["bot/rival.py", "bot/log", "bot/tables/unread.py"]);
    own.iter().chain(&others).for_each(|file| folder.write(file, ""));
    folder.ok("league ipd:rounds=2 ac bot/it.py --cycles 1 --out it.db");
    for file in own.iter().chain(&others) {
        folder.write(file, "# edited");
        assert_eq!(folder.resumed(1).1, own.contains(file), "{file}");
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
fn so_is_an_edit_that_only_one_match_of_a_compiled_bot_shows() {
    // It writes down its seeds, and defects in the matches of those that `spite` lists.
    let act = r#"FILE *seen = fopen("seeds", "a"), *spite = fopen("spite", "r"); int own = rand(), listed = -1;
                 fprintf(seen, "%d\n", own); fclose(seen);
                 return fscanf(spite, "%d", &listed) == 1 && listed == own;"#;
    let folder = Folder::new();
    folder.compile("lib.so", &c_bot("it", "", act), &[]);
    folder.write("spite", "");
    folder.ok("league ipd:rounds=1 ac lib.so --cycles 10 --seed 1 -j 1 --out it.db");
    let seeds = || String::from_utf8(folder.read("seeds")).unwrap();
    let last = seeds().lines().last().unwrap().to_owned();
    let plays_in = |expected| {
        folder.write("seeds", "");
        assert_eq!(folder.resumed(10), expected);
        seeds().lines().count()
    };
    folder.write("notes.txt", "nothing reads this");
    assert_eq!(plays_in((3.0, false)), 4);
    folder.write("spite", &last);
    plays_in((3.1, true));
    // Its first version is back, in other words. That takes all its matches to tell, but only once.
    folder.write("spite", "nobody");
    assert_eq!([plays_in((3.0, true)), plays_in((3.0, false))], [4 + 20, 4]);
}

#[test]
fn a_bot_whose_new_plays_differ_from_each_other_keeps_its_matches_and_is_not_tried_again() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):\n  open('calls', 'a').write('.')\n  \
               return legal[__import__('os').urandom(1)[0] % 2]";
    folder.write("it.py", bot(act));
    folder.ok("league ipd:rounds=40 ac it.py --cycles 1 --out it.db");
    assert!(!folder.resumed(2).1);
    folder.write("calls", "");
    assert!(!folder.resumed(3).1);
    assert_eq!(folder.read("calls").len(), 2 * 40);
}

#[test]
fn a_data_file_that_changes_during_a_run_stops_it() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):\n  open('move').read()\n  \
               if self.setup.seat: __import__('os').system('echo 1 >> move')\n  return legal[0]";
    folder.write("it.py", bot(act));
    folder.write("move", "");
    let ran = folder.run("league ipd:rounds=1 tft it.py --cycles 2 -j 1");
    assert!(ran.status == Some(1) && ran.stderr.contains("move: it has changed"), "{ran:?}");
}

#[test]
#[ignore = "takes many seconds"]
fn a_game_whose_data_has_changed_is_refused() {
    let start = "def __init__(self, setup): self.stones, self.mover = int(STONES), 0";
    // The second reads it where Python cannot see that.
    for read in ["open('stones').read()", "__import__('os').popen('cat stones').read()"] {
        let folder = Folder::new();
        folder.write("nim.py", format!("STONES = {read}\n{}", nim(start)));
        folder.write("stones", "9");
        folder.ok("league nim.py random:copies=2 --cycles 2 --seed 1 --out it.db");
        folder.ok("league it.db --cycles 3");
        folder.write("stones", "21");
        folder.refuses("league it.db --cycles 4", "the game nim has changed");
        folder.write("stones", "9");
        assert!(folder.ok("league it.db --cycles 4").stderr.contains("Played 2 matches"));
    }
}

#[test]
fn a_league_whose_identities_are_of_another_kind_is_judged_by_its_matches() {
    for (edit, expected) in [("MOVE = 0", (3.0, false)), ("MOVE = 1 # edited", (5.0, true))] {
        let folder = Folder::new();
        folder.write(
            "it.py",
            bot("def act(self, view, legal): return legal[__import__('own').MOVE]"),
        );
        folder.write("own.py", "MOVE = 0");
        folder.ok("league ipd:rounds=2 ac it.py --cycles 2 --out it.db");
        let earlier =
            "UPDATE bots SET identity = 'with imports' WHERE label = 'it'; DELETE FROM bot_files";
        rusqlite::Connection::open(folder.path("it.db")).unwrap().execute_batch(earlier).unwrap();
        folder.write("own.py", edit);
        assert_eq!(folder.resumed(3), expected);
    }
}

#[test]
fn matches_from_before_the_generators_were_seeded_are_no_evidence_against_a_bot() {
    let folder = Folder::new();
    folder.compile("it.so", &c_bot("it", "", "return rand() % 2;"), &[]);
    folder.ok("league ipd:rounds=40 ac it.so --cycles 2 --seed 1 --out it.db");
    let earlier = "UPDATE league SET seed = 2; DELETE FROM bot_files";
    rusqlite::Connection::open(folder.path("it.db")).unwrap().execute_batch(earlier).unwrap();
    assert!(!folder.resumed(3).1 && !folder.resumed(4).1);
}

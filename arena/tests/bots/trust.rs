//! `--trust` spares the clean starts, and a sample checks the user's word.

use crate::support::c::c_bot;
use crate::support::python::{GRUDGE, bot};
use crate::support::{Folder, line};

#[test]
fn an_honest_bot_gets_the_same_results_from_far_fewer_processes() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):
  print(__import__('os').getpid(), file=open('ids', 'a'))
  return self.rng.choice(legal)";
    folder.write("it.py", bot(act));
    let act = r#"FILE *ids = fopen("ids", "a"); fprintf(ids, "%d\n", getpid()); fclose(ids); return rand() % 2;"#;
    folder.compile("it.so", &c_bot("it", "", act), &[]);
    for entry in ["it.py", "it.so"] {
        let [clean, trusted] = ["", "--trust"].map(|flag| {
            folder.write("ids", "");
            let league = folder
                .json(&format!("league ipd:rounds=2 {entry} tft --cycles 50 --seed 1 -j 1 {flag}"));
            let ids = String::from_utf8(folder.read("ids")).unwrap();
            (league, std::collections::HashSet::<_>::from_iter(ids.lines()).len())
        });
        assert_eq!((clean.0, clean.1), (trusted.0, 100));
        assert!(trusted.1 < 20, "{entry}: {}", trusted.1);
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_bot_that_keeps_something_stops_the_league_and_leaves_no_trace() {
    let folder = Folder::with_rogue();
    folder.write("it.py", bot(GRUDGE));
    let late = "seen = []\ndef act(self, view, legal):\n  self.seen.append(1)\n  return legal[len(self.seen) > 100]";
    folder.write("late.py", bot(late));
    folder
        .write("tired.py", bot(&late.replace("> 100]", "// 12]").replace("legal[", "legal[:1][")));
    let rogues =
        ["remember", "tire", "share,copies=2"].map(|does| format!("rogue.so:does={does},name=it"));
    let entries = ["it.py", "late.py:name=it", "tired.py:name=it"]
        .into_iter()
        .chain(rogues.iter().map(|it| &**it));
    for (number, entry) in entries.enumerate() {
        let league = format!("league ipd:rounds=5 {entry} tft ad --cycles 20 --seed 1 -j 1");
        let ran = folder.run(&format!("{league} --trust --out {number}.db"));
        assert!(ran.status == Some(1) && ran.stderr.contains("error: `it"), "{entry}: {ran:?}");
        assert!(ran.stderr.contains("differently under --trust"), "{entry}: {ran:?}");
        assert_eq!(folder.json(&format!("league {number}.db")), folder.json(&league), "{entry}");
    }
}

#[test]
fn so_it_is_in_a_league_of_rounds() {
    let folder = Folder::new();
    folder.write("it.py", bot(GRUDGE));
    let league =
        "league ipd:rounds=5 it.py tft ad ac --pairing swiss --rounds 3 --cycles 2 --seed 1 -j 1";
    assert_eq!(folder.run(&format!("{league} --trust --out it.db")).status, Some(1));
    assert_eq!(folder.json("league it.db"), folder.json(league));
}

#[test]
fn it_never_covers_entries() {
    let folder = Folder::new();
    folder.write("entries/it.py", bot(GRUDGE));
    let league = folder
        .json("league ipd:rounds=5 tft ad --entries entries --cycles 3 -j 1 --trust --no-sandbox");
    assert_eq!(line(&league, "it")["score"], line(&league, "tft")["score"]);
}

#[test]
#[ignore = "takes many seconds"]
fn slow_starts_get_one_note() {
    let folder = Folder::new();
    folder.write("it.sh", r#"sleep 0.2; while read -r line; do echo '{"action": "defect"}'; done"#);
    let league = "league ipd:rounds=1 tft --exec 'it=sh it.sh' --cycles 5 -j 1";
    assert_eq!(folder.ok(league).stderr.matches("--trust").count(), 1);
    assert_eq!(folder.ok(&format!("{league} --trust")).stderr.matches("--trust").count(), 0);
}

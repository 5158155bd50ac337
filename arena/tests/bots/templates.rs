//! A bot is set up once and forked for each match, and no match learns of another.

#![cfg(all(target_os = "linux", not(feature = "plain-unix")))]

use crate::support::c::c_bot;
use crate::support::{Folder, line, python};

const DUEL: &str = "league rps:rounds=1 rock --cycles 2 -j 1";

/// The share of its four matches in which `it` plays paper. It must have no fault.
#[track_caller]
fn paper(folder: &Folder, entry: &str) -> f64 {
    let league = folder.json(&format!("{DUEL} {entry}"));
    assert_eq!(line(&league, "it")["faults"], 0, "{entry}");
    line(&league, "it")["score"].as_f64().unwrap()
}

/// A bot that runs `set_up` as it loads, and plays paper if that was in another process.
fn forked_python(set_up: &str, act: &str) -> String {
    let body =
        format!("def act(self, view, legal):\n  {act}\n  return legal[os.getpid() != LOADER]");
    format!("import os, random, signal\nLOADER = os.getpid()\n{set_up}\n{}", python::bot(&body))
}

#[test]
fn each_kind_of_bot_does_its_set_up_in_a_template() {
    let folder = Folder::with_rogue();
    folder.write("it.py", forked_python("", "pass"));
    let top =
        "static int loader; __attribute__((constructor)) void load(void) { loader = getpid(); }";
    folder.compile("it.so", &c_bot("it", top, "return getpid() != loader;"), &[]);
    for entry in ["it.py", "it.so", "rogue.so:does=inherit,name=it"] {
        assert_eq!(
            [paper(&folder, entry), paper(&folder, &format!("{entry} --sandbox"))],
            [1.0, 1.0]
        );
    }
}

#[test]
fn so_does_a_python_that_is_started_through_a_version_manager() {
    let folder = Folder::new();
    folder.write("it.py", forked_python("", "pass"));
    let mut league = folder.command(&format!("{DUEL} it.py --sandbox --format json"));
    let printed = league.env("PATH", std::env::var_os("PATH").unwrap()).output().unwrap().stdout;
    assert_eq!(line(&serde_json::from_slice(&printed).unwrap(), "it")["score"], 1.0);
}

#[test]
#[ignore = "takes many seconds"]
fn no_fork_can_leave_a_message_for_a_later_one() {
    let folder = Folder::new();
    folder.write("messenger.py", include_str!("../fixtures/messenger.py"));
    for way in
        ["global", "no-fork", "pipe", "thread", "offset", "memory", "flag", "signal", "status"]
    {
        let entry = format!("--exec 'it=python3 messenger.py {way}'");
        assert_eq!(paper(&folder, &format!("{entry} --sandbox")), 0.0, "{way}");
    }
}

#[test]
fn a_bot_that_a_fork_would_change_gets_new_processes() {
    let folder = Folder::new();
    for (set_up, act) in [
        ("signal.signal(signal.SIGUSR1, lambda *_: 0)", "signal.raise_signal(signal.SIGUSR1)"),
        ("", "open('/proc/self/status').read()"),
    ] {
        folder.write("it.py", forked_python(set_up, act));
        assert_eq!(paper(&folder, "it.py --sandbox"), 0.0, "{set_up} {act}");
    }
}

#[test]
fn a_process_that_a_fork_leaves_behind_ends_with_its_template() {
    let folder = Folder::new();
    folder.write("it.py", forked_python("", "os.fork() or signal.pause()"));
    assert_eq!(paper(&folder, "it.py --sandbox"), 0.25);
}

#[test]
fn what_only_a_fork_is_denied_is_no_fault_even_of_a_bot_that_never_repeats_a_match() {
    let folder = Folder::new();
    let body = "def act(self, view, legal):\n  if view['rounds_played'] == 30: open('/proc/self/status').read()\n  \
                return legal[os.urandom(1)[0] % 3]";
    folder.write("it.py", format!("import os\n{}", python::bot(body)));
    let league = folder.json("league rps:rounds=31 rock it.py --sandbox --cycles 1 -j 1");
    assert_eq!(line(&league, "it")["faults"], 0);
}

//! What happens to a bot from outside is not its fault, and a bot that never ran has no result.

use std::path::Path;
use std::process::Child;

use crate::support::c::c_bot;
use crate::support::misdeeds::eventually;
use crate::support::{Folder, Ran, line};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

/// Until the file `go` exists, its first move only says that it has begun, and waits.
const WAITING: &str = "def act(self, view, legal):
  while not os.path.exists('go'):
    open('waiting', 'w').close()
    time.sleep(0.01)
  return legal[0]";

const WAITING_IN_C: &str = r#"while (access("go", F_OK)) { fclose(fopen("waiting", "w")); usleep(9999); }
    return 0;"#;

const LEAGUE: &str = "league ipd:rounds=3 tft ad --cycles 2 --seed 1 --move-time 1m -j 1";
const ENTRIES: [&str; 2] = ["--exec 'it=python3 bots/it.py'", "it.so"];

impl Folder {
    fn with_waiting_bots() -> Self {
        let folder = Self::new();
        folder.python_bot("bots/it.py", WAITING);
        folder.compile("it.so", &c_bot("it", "", WAITING_IN_C), &[]);
        folder
    }

    /// Starts the league, and returns once the bot of `entry` is in a match.
    fn start_waiting(&self, entry: &str) -> Child {
        let league = format!("{LEAGUE} {entry} --out it.db --format json");
        let arena = self.command(&league).spawn().unwrap();
        eventually("the bot is playing", || self.path("waiting").exists());
        arena
    }

    /// Signals the processes that `arena` has started: its keepers, or all below them.
    fn signal_below(&self, arena: &Child, keepers: bool, signal: Signal) {
        let children = |parent: &str| {
            let tasks = Path::new("/proc").join(parent).join("task").read_dir();
            let lists = tasks.into_iter().flatten().flatten();
            let lists =
                lists.flat_map(|task| std::fs::read_to_string(task.path().join("children")));
            Vec::from_iter(String::from_iter(lists).split_whitespace().map(str::to_owned))
        };
        let own = children(&arena.id().to_string());
        let targets = if keepers { own } else { own.iter().flat_map(|it| children(it)).collect() };
        assert!(!targets.is_empty());
        targets.iter().for_each(|pid| _ = kill(Pid::from_raw(pid.parse().unwrap()), signal));
    }

    fn clean_league(&self) -> Value {
        self.json(&format!("{LEAGUE} ac:name=it"))
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_signal_to_a_bots_process_is_no_fault() {
    use Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
    for entry in ENTRIES {
        for (keepers, signal) in
            [(false, SIGTERM), (false, SIGKILL), (false, SIGINT), (true, SIGHUP)]
        {
            let folder = Folder::with_waiting_bots();
            let arena = folder.start_waiting(entry);
            // The second meets the match as it is played again.
            for _ in 0..2 {
                folder.signal_below(&arena, keepers, signal);
                std::thread::sleep(std::time::Duration::from_millis(30));
                std::fs::remove_file(folder.path("waiting")).unwrap();
                eventually("the bot is playing again", || folder.path("waiting").exists());
            }
            folder.write("go", "");
            let ran = Ran::from(arena.wait_with_output().unwrap());
            assert_eq!(ran.status, Some(0), "{entry} {signal}: {ran:?}");
            assert_eq!(folder.json("show it.db"), folder.clean_league(), "{entry} {signal}");
        }
    }
}

#[test]
fn a_job_that_is_cancelled_from_the_bottom_up_stores_no_fault() {
    for entry in ENTRIES {
        let folder = Folder::with_waiting_bots();
        let mut arena = folder.start_waiting(entry);
        folder.signal_below(&arena, false, Signal::SIGTERM);
        std::thread::sleep(std::time::Duration::from_millis(10));
        kill(Pid::from_raw(arena.id().cast_signed()), Signal::SIGTERM).unwrap();
        assert_eq!(arena.wait().unwrap().code(), Some(130));
        folder.write("go", "");
        assert_eq!(folder.json("league it.db"), folder.clean_league(), "{entry}");
    }
}

#[test]
fn a_bot_that_signals_itself_has_a_fault() {
    let (folder, league) = (Folder::new(), "league ipd:rounds=3 tft ad --cycles 1 --seed 1");
    folder.python_bot("bad.py", "def act(self, view, legal): os.kill(os.getpid(), 15)");
    let reason = "crash: it was ended by SIGTERM";
    folder.blames(league, "--exec 'bad=python3 bad.py'", reason, &folder.json(league));
}

#[test]
fn a_program_whose_files_go_or_change_stops_the_league_and_stores_nothing_false() {
    for (gone, reason) in [("bots", "No such file"), ("bots/arena_bot.py", "it has changed")] {
        let folder = Folder::with_waiting_bots();
        let arena = folder.start_waiting(ENTRIES[0]);
        std::fs::rename(folder.path(gone), folder.path("away")).unwrap();
        if gone != "bots" {
            folder.write(gone, "raise SystemExit(1)");
        }
        folder.signal_below(&arena, false, Signal::SIGKILL);
        let ran = Ran::from(arena.wait_with_output().unwrap());
        assert!(ran.status == Some(1) && ran.stderr.contains(reason), "{ran:?}");
        if gone == "bots" {
            folder.refuses("league it.db", "there is no file `bots/it.py`");
        }
        std::fs::rename(folder.path("away"), folder.path(gone)).unwrap();
        folder.write("go", "");
        assert_eq!(folder.json("league it.db"), folder.clean_league());
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_duel_or_an_evolution_against_a_bot_that_never_starts_is_an_error() {
    let folder = Folder::with_rogue();
    folder.write("alive.py", include_str!("../fixtures/accidents/alive.py"));
    folder.write("dead.py", "import a_module_that_is_not_installed");
    folder.python_bot("raises.py", "def __init__(self, setup): 1 / 0\ndef act(self): pass");
    for (old, reason) in [
        ("old --exec 'old=python3 typo.py'", "there is no file `typo.py`"),
        ("old --exec 'old=python3 -u typo.py'", "old: it never started (crash: it exited with"),
        ("old --exec 'old=python3 dead.py'", "No module named 'a_module_that_is_not_installed'"),
        ("old --exec 'old=python3 raises.py'", "ZeroDivisionError"),
        ("old --exec 'old=sleep 9' --startup-time 300ms", "it never started (timeout"),
        ("rogue.so:does=abort,when=new", "it never started (crash: it was ended by SIGABRT)"),
    ] {
        for command in ["duel ipd tft", "duel ipd ac ad --against", "evolve ipd memory-one"] {
            let ran = folder.run(&format!("{command} {old}"));
            assert!(
                ran.status == Some(2) && ran.stderr.contains(reason),
                "{command} {old}: {ran:?}"
            );
            assert_eq!(ran.stdout, "");
        }
    }
    folder.refuses("evolve ipd rogue.so:does=abort,when=new tft", "it never started");
    let duel = folder.json("duel rps:rounds=3 paper old --exec 'old=python3 alive.py'");
    assert_eq!(duel["verdict"], "better");
}

#[test]
#[ignore = "takes many seconds"]
fn a_programs_module_is_watched_however_its_command_names_it() {
    for command in [
        "python3 -m it",
        "python3 -mit",
        "sh -c 'exec python3 it.py 2> errors'",
        "sh -c 'cd . && python3 it.py'",
        "env PYTHONPATH=lib:. python3 -m it",
    ] {
        let folder = Folder::new();
        folder
            .python_bot("it.py", "def act(self, view, legal): return legal[__import__('h').MOVE]");
        folder.write("h.py", "MOVE = 0");
        folder.ok(&format!("league ipd:rounds=2 tft --exec \"it={command}\" --cycles 1 -o it.db"));
        assert!(folder.ok("league it.db").stderr.contains("Played 0 matches"), "{command}");
        folder.write("h.py", "MOVE = 1 # defect");
        assert_eq!(line(&folder.json("league it.db"), "it")["score"], 3.0, "{command}");
    }
}

#[test]
fn two_programs_that_never_start_both_forfeit() {
    let folder = Folder::new();
    folder.write("dead.sh", "exit 1");
    let league = folder.json("league rps rock dead:copies=2 --exec 'dead=sh dead.sh' --cycles 1");
    assert_eq!([&line(&league, "dead")["faults"], &line(&league, "rock")["score"]], [4.0, 1.0]);
}

#[test]
fn a_league_of_release_0_1_is_not_played_again() {
    // What that release stored for this command and script.
    const IDENTITY: &str = "a785e95076c37230dc3ea1e228efb41be005bc302cf321d01f2ba73fa041803a";
    let folder = Folder::new();
    folder.write("alive.py", include_str!("../fixtures/accidents/alive.py"));
    folder.ok("league ipd:rounds=2 tft --exec 'it=python3 alive.py' --cycles 1 --out it.db");
    let db = rusqlite::Connection::open(folder.path("it.db")).unwrap();
    db.execute("UPDATE bots SET identity = ? WHERE label = 'it'", [IDENTITY]).unwrap();
    drop(db);
    assert!(folder.ok("league it.db").stderr.contains("Played 0 matches"));
}

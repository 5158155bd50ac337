//! What `--sandbox` stops. Each trespass is first shown to succeed without it.

#![cfg(all(target_os = "linux", not(feature = "plain-unix")))]

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{Folder, Ran, line};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

const DUEL: &str = "league rps:rounds=1 rock --cycles 1";

/// Checks that the bot `bad` of `entry` gets through, which shows as a fault, only when unconfined.
#[track_caller]
fn is_stopped(folder: &Folder, entry: &str) {
    let confined = folder.json(&format!("{DUEL} {entry} --sandbox"));
    assert_eq!(
        [&line(&confined, "bad")["matches"], &line(&confined, "bad")["faults"]],
        [2, 0],
        "{entry}"
    );
    let free = folder.ok(&format!("{DUEL} {entry}"));
    assert!(free.stderr.contains("it got through"), "{entry}: {}", free.stderr);
}

#[test]
fn a_library_reaches_no_file_listener_or_process() {
    let folder = Folder::with_rogue();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    folder.write("league.toml", "seed = 1");
    for (does, target) in [
        ("write", "new.txt".to_owned()),
        ("read", "league.toml".to_owned()),
        ("write", "league.toml".to_owned()),
        ("read", format!("/proc/{}/cmdline", bystander.id())),
        ("connect", listener.local_addr().unwrap().to_string()),
        ("signal", bystander.id().to_string()),
    ] {
        folder.write("target", target);
        is_stopped(&folder, &format!("rogue.so:does={does},target=target,name=bad"));
    }
    drop(bystander.stdin.take());
    bystander.wait().unwrap();
}

#[test]
fn a_program_and_its_children_reach_nothing_either() {
    let folder = Folder::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    folder.write("league.toml", "seed = 1");
    for attempt in [
        "open('league.toml')".to_owned(),
        "open('arena_bot.py', 'a')".to_owned(),
        "os.utime('league.toml')".to_owned(),
        format!("__import__('socket').create_connection(('127.0.0.1', {port}))"),
        "__import__('subprocess').run(['cat', 'league.toml'], check=True)".to_owned(),
    ] {
        let body = format!(
            "def act(self, view, legal):\n  try: {attempt}\n  except Exception: return legal[0]\n  \
             raise Exception('it got through')"
        );
        folder.python_bot("bad.py", &body);
        is_stopped(&folder, "--exec 'bad=python3 bad.py'");
    }
}

#[test]
fn a_library_is_confined_as_it_loads() {
    let folder = Folder::new();
    folder.library_that_runs("early.so", r#"fopen("mark", "w"); abort();"#);
    folder.refuses(&format!("{DUEL} early.so --sandbox"), "loading it failed");
    assert!(!folder.path("mark").exists());
    folder.refuses(&format!("{DUEL} early.so"), "loading it failed");
    assert!(folder.path("mark").exists());
}

#[test]
fn honest_bots_get_the_same_results() {
    let folder = Folder::with_rogue();
    folder.python_bot("bot.py", "def act(self, view, legal): return self.rng.choice(legal)");
    for league in [
        "ipd:rounds=20,noise=0.1 gtft edks rogue.so",
        "holdem:stack=50 fuzzy poker-random --exec 'it=python3 bot.py'",
        "kuhn:hands=20,probes=5000 cfr random",
        "onca:plies=20 mcts random",
    ] {
        let league = format!("league {league} --cycles 1 --seed 1");
        assert_eq!(folder.json(&league), folder.json(&format!("{league} --sandbox")), "{league}");
    }
}

#[test]
fn a_league_file_that_a_bot_could_read_is_refused() {
    let folder = Folder::new();
    folder.write("data/book", "");
    let league = format!("{DUEL} --exec 'it=cat data' --sandbox --out data/new/league.db");
    folder.refuses(&league, "the sandbox cannot hide this path, since `it` may read");
    assert!(!folder.path("data/new").exists());
}

#[test]
#[expect(unsafe_code, reason = "the arena must start under a filter")]
fn it_refuses_to_run_where_the_kernel_lacks_landlock() {
    let folder = Folder::new();
    let absent = BTreeMap::from([(nix::libc::SYS_landlock_create_ruleset, Vec::new())]);
    let (failure, processor) =
        (SeccompAction::Errno(nix::libc::ENOSYS as u32), std::env::consts::ARCH);
    let filter =
        SeccompFilter::new(absent, SeccompAction::Allow, failure, processor.try_into().unwrap());
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    folder.python_bot("entries/it.py", "def act(self, view, legal): return legal[0]");
    let run = |bots: &str| {
        let (mut command, filter) = (folder.command(&format!("{DUEL} {bots}")), filter.clone());
        // SAFETY: applying a filter is two system calls, and allocates nothing unless it fails.
        unsafe {
            command
                .pre_exec(move || seccompiler::apply_filter(&filter).map_err(std::io::Error::other))
        };
        Ran::from(command.output().unwrap())
    };
    folder.write("unbuilt/it/bot.c", "");
    for (bots, advice) in [
        ("paper --sandbox", "--sandbox"),
        ("--entries entries", "--no-sandbox"),
        ("--entries unbuilt", "--no-sandbox"),
    ] {
        let ran = run(bots);
        assert!(ran.status == Some(1) && ran.stderr.contains("cannot be enforced here"), "{ran:?}");
        assert!(ran.stderr.contains(advice) && !folder.path("leagues").exists(), "{ran:?}");
    }
    // A module needs none.
    folder.assemble("modules/it.wasm", &crate::support::wasm::wasm_bot("it", "", "(i64.const 0)"));
    assert_eq!(run("--entries modules").status, Some(0));
}

/// Runs a confined Python bot, whose every move first runs `code`, in a home of its own. `python3`
/// there is a link in `~/.local/bin`. Returns what the arena said, and the bot's faults.
fn confined_python(folder: &Folder, code: &str, arguments: &str) -> (String, u64) {
    let ask = |code| Ran::from(Command::new("python3").args(["-c", code]).output().unwrap()).stdout;
    let link = folder.path("home/.local/bin/python3");
    if !link.exists() {
        let version = ask("import sys; print('%d.%d' % sys.version_info[:2], end='')");
        folder.write(&format!("home/.local/lib/python{version}/site-packages/installed.py"), "");
        folder.write("home/.local/bin/other", "");
        let real = ask("import os, sys; print(os.path.realpath(sys.executable), end='')");
        std::os::unix::fs::symlink(real, &link).unwrap();
    }
    folder.python_bot(
        "bot/it.py",
        &format!("def act(self, view, legal):\n  {code}\n  return legal[0]"),
    );
    let league =
        format!("{DUEL} --exec 'it=python3 bot/it.py {arguments}' --sandbox --format json");
    let mut command = folder.command(&league);
    command.env("HOME", folder.path("home")).env("PATH", link.parent().unwrap());
    let ran = Ran::from(command.env_remove("PYTHONUSERBASE").output().unwrap());
    assert_eq!(ran.status, Some(0), "{code}: {ran:?}");
    let faults = line(&serde_json::from_str(&ran.stdout).unwrap(), "it")["faults"].as_u64();
    (ran.stderr, faults.unwrap())
}

#[test]
fn honest_python_works() {
    let folder = Folder::new();
    let book = rusqlite::Connection::open(folder.path("book.db")).unwrap();
    book.execute_batch("CREATE TABLE moves (move); INSERT INTO moves VALUES (1)").unwrap();
    let read = "__import__('sqlite3').connect('file:book.db?mode=ro', uri=True)\
                .execute('SELECT * FROM moves').fetchone()[0]";
    for (code, arguments) in [
        ("import installed", ""),
        (read, "book.db"),
        ("__import__('getpass').getuser()", ""),
        ("print('chatter', file=open('/dev/stderr', 'w'))", "--log /dev/stderr"),
    ] {
        let (said, faults) = confined_python(&folder, code, arguments);
        assert_eq!(faults, 0, "{code}: {said}");
    }
}

#[test]
fn what_lies_beside_an_interpreters_link_is_hidden() {
    let folder = Folder::new();
    folder.write("home/.local/share/keys", "");
    folder.write("home/.local/lib/notes", "");
    for code in [
        "open('home/.local/share/keys')",
        "open('home/.local/lib/notes')",
        "open('home/.local/bin/other')",
        "__import__('multiprocessing').Pool(1)",
    ] {
        let (said, faults) = confined_python(&folder, code, "");
        assert!(faults == 2, "{code}: {said}");
    }
}

#[test]
fn an_interpreter_with_a_dot_in_its_name_is_not_the_script() {
    let folder = Folder::new();
    confined_python(&folder, "pass", "");
    std::fs::rename(folder.path("home/.local/bin/python3"), folder.path("python3.99")).unwrap();
    let league = folder.json(&format!("{DUEL} --exec 'it=./python3.99 bot/it.py' --sandbox"));
    assert_eq!(line(&league, "it")["faults"], 0);
}

#[test]
fn a_bot_gets_no_second_chance_by_ending_itself_when_it_is_behind() {
    let folder = Folder::new();
    // It plays by true chance, and half the time gives up as if on SIGTERM. The chance that
    // it never does so in 20 matches is 2^-20.
    let body = "def act(self, view, legal):\n  \
                if view['rounds_played'] == 30 and os.urandom(1)[0] < 128: os._exit(143)\n  \
                return legal[os.urandom(1)[0] % 3]";
    folder.python_bot("bad.py", body);
    let league = "league rps:rounds=31 rock --exec 'bad=python3 bad.py' --cycles 10 --sandbox";
    let ran = folder.ok(&format!("{league} --max-faults 20"));
    assert!(ran.stderr.contains("bad has"), "{ran:?}");
}

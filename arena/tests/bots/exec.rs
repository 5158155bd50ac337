//! Bots that are programs.

use crate::support::{Folder, line, repository};
use serde_json::Value;

const COPYCAT: &str = "games = ['ipd']
def act(self, view, legal):
    print('chatter')
    return view['last']['theirs'] if view['last'] else legal[0]";

const DRIFTER: &str = "def act(self, view, legal): return self.rng.choice(legal)";

#[test]
fn a_program_plays_as_the_library_that_it_copies() {
    let folder = Folder::new();
    folder.python_bot("my bots/copycat.py", COPYCAT);
    let league = "league ipd:rounds=20,noise=0.1 random pavlov --cycles 3 --seed 1";
    let ran = folder.ok(&format!("{league} --exec 'it=python3 \"my bots/copycat.py\"' -o it.db"));
    assert!(!(ran.stdout + &ran.stderr).contains("chatter"));
    assert_eq!(folder.json("show it.db"), folder.json(&format!("{league} tft:name=it")));

    folder.ok("replay it.db 2.1");
    assert!(folder.ok("league it.db").stderr.contains("Played 0 matches"));
    folder.python_bot("my bots/copycat.py", DRIFTER);
    let replayed = folder.run("replay it.db 2.1 --again");
    assert!(
        replayed.status == Some(1) && replayed.stderr.contains("it has changed"),
        "{replayed:?}"
    );
    assert!(folder.ok("league it.db").stderr.contains("Played 12 matches"));
}

#[test]
#[ignore = "takes many seconds"]
fn a_program_can_play_every_game_the_same_for_any_jobs() {
    let folder = Folder::new();
    folder.python_bot("bot.py", DRIFTER);
    for game in ["rps:rounds=9", "holdem:stack=60", "leduc:hands=9", "onca:plies=30", "tactics"] {
        let league = format!("league {game} random --exec 'it=python3 bot.py' --cycles 2 --seed 1");
        let found = folder.json(&format!("{league} --jobs 1"));
        assert_eq!(
            [&line(&found, "it")["matches"], &line(&found, "it")["faults"]],
            [4, 0],
            "{game}"
        );
        assert_eq!(found, folder.json(&format!("{league} --jobs 2")), "{game}");
    }
}

#[test]
fn a_program_is_probed_like_a_library() {
    let folder = Folder::new();
    folder.python_bot("bot.py", "def act(self, view, legal): return legal[0]");
    folder.copy(&crate::support::built("examples/librogue.so"), "rogue.so");
    let league = folder.json("league kuhn:hands=2 rogue.so --exec 'it=python3 bot.py' --cycles 1");
    // A player who checks or folds every hand loses the ante to one who always bets.
    for bot in ["it", "rogue"] {
        assert!((line(&league, bot)["exploitability"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    }
}

#[test]
#[ignore = "takes many seconds"]
fn every_breach_is_blamed_on_the_program() {
    let folder = Folder::new();
    let league = "league ipd:rounds=5 tft random --cycles 2 --seed 1 \
                  --move-time 100ms --startup-time 400ms --memory 32MiB";
    let clean = folder.json(league);
    let started = "read line; echo {}; read line";
    for (script, reason) in [
        ("sleep 600", "timeout: starting up took longer than 400ms"),
        ("exit 3", "crash: it exited with status 3"),
        ("echo hello; sleep 600", "protocol: it wrote `hello`, which is no JSON object"),
        ("cat /dev/zero", "protocol: it wrote more than 1 MiB without an answer"),
        ("yes ''", "protocol: it wrote more than 1 MiB without an answer"),
        (&format!("{started}; sleep 600"), "timeout: a move took longer than 100ms"),
        (&format!("{started}; yes >&2"), "timeout: a move took longer than 100ms"),
        (&format!("{started}; exec >&-; sleep 600"), "crash: it closed its output"),
        (&format!("{started}; kill -SEGV $$"), "crash: it was ended by SIGSEGV"),
        (&format!("{started}; echo {{}}; read line"), "protocol: it wrote `{}`, which has no"),
        (&format!("{started}; echo '{{\"action\":\"x\"}}'; read line"), "illegal: "),
    ] {
        folder.write("bad.sh", script);
        folder.blames(league, "--exec 'bad=sh bad.sh'", reason, &clean);
    }
    assert_eq!(folder.processes(), 0);
}

#[test]
fn a_python_bot_is_held_to_the_limits_and_told_its_mistakes() {
    let folder = Folder::new();
    let league = "league ipd:rounds=5 tft random --cycles 2 --seed 1 --memory 64MiB";
    let clean = folder.json(league);
    for (action, reason) in [
        ("view['none']", "panic: KeyError: 'none' (at bad.py:3)"),
        ("b'x' * (100 << 20) and legal[0]", "memory: it used more than 64MiB"),
    ] {
        folder.python_bot("bad.py", &format!("def act(self, view, legal): return {action}"));
        folder.blames(league, "--exec 'bad=python3 bad.py'", reason, &clean);
    }
}

#[test]
fn what_earlier_matches_leaked_is_no_fault() {
    let folder = Folder::new();
    let body = "kept = []\ndef act(self, view, legal):\n  \
                Bot.kept.append(b'x' * ((40 + 50 * self.setup.seat) << 20))\n  return legal[0]";
    folder.python_bot("bot.py", body);
    let league = "league ipd:rounds=1 tft --exec 'it=python3 bot.py' --cycles 1 --memory 128MiB -j 1 --trust";
    assert_eq!(line(&folder.json(league), "it")["faults"], 0);
}

#[test]
fn a_slow_start_is_no_slow_move_and_a_program_may_exit_after_a_match() {
    let folder = Folder::new();
    folder.write(
        "once.sh",
        r#"sleep 0.3; printf '\357\273\277'
        while read line; do case $line in
            *'"act"'*) printf '{"action": "D", "error": null}\r\n\r\n';;
            *'"end"'*) echo {}; exit;;
            *) echo {};;
        esac; done"#,
    );
    let league = "league ipd:rounds=3 ac --exec 'it=sh once.sh' --cycles 1 --move-time 100ms -j 1";
    assert_eq!(line(&folder.json(league), "it")["score"], 5.0);
}

#[test]
fn a_command_that_cannot_run_is_an_error() {
    let folder = Folder::new();
    folder.python_bot("bot.py", COPYCAT);
    folder.write("script", "#!/no/such/shell");
    let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(folder.path("script"), runnable).unwrap();
    for (exec, reason) in [
        ("it=no-such-program x", "the command `no-such-program` is not found"),
        ("it=./bot.py", "`./bot.py` is not executable"),
        ("it=./script", "it cannot be started"),
        ("python3 bot.py", "expected NAME=COMMAND"),
        ("it=", "the command is empty"),
        ("it=python3 \"bot.py", "a quote is not closed"),
        ("it=python3 bot.py", "it plays only ipd"),
    ] {
        folder.refuses(&format!("league rps rock paper --exec '{exec}'"), reason);
    }
    folder.refuses("league rps --exec a=cat --exec A=cat", "two programs are named `A`");
    assert!(!folder.path("leagues").exists());
}

#[test]
fn a_league_files_programs_run_in_its_folder() {
    let folder = Folder::new();
    folder.python_bot("contest/bot.py", COPYCAT);
    let file = "game = 'ipd:rounds=5'\nbots = ['it:copies=2']\nexec = ['it=python3 bot.py']";
    folder.write("contest/league.toml", file);
    let league = folder.json("league contest/league.toml --cycles 1");
    assert_eq!([&line(&league, "it#2")["score"], &league["matches"]], [3.0, 2.0]);
}

#[test]
fn the_manual_shows_a_true_transcript() {
    let folder = Folder::new();
    folder.python_bot("bot.py", COPYCAT);
    folder.ok("play ipd:rounds=2 ad --exec 'mine=python3 bot.py' --seed 1 --transcript sent.jsonl");
    let page = std::fs::read_to_string(repository().join("docs/reference/protocol.md")).unwrap();
    let example = page.split("```").nth(1).unwrap();
    let parse = |line: &str| serde_json::from_str::<Value>(line).unwrap();
    let shown: Vec<_> =
        example.lines().filter_map(|line| line.strip_prefix("→ ")).map(parse).collect();
    let sent = String::from_utf8(folder.read("sent.jsonl")).unwrap();
    let mut sent = Vec::from_iter(sent.lines().map(parse));
    sent[0].as_object_mut().unwrap().remove("setup_seed").unwrap();
    assert_eq!(shown, sent);
}

//! A bad bot costs a forfeit, never the league.

use crate::support::misdeeds::{eventually, without};
use crate::support::{Folder, line, pair};
use serde_json::Value;

const TIME: &str = "--move-time 50ms --startup-time 300ms";
const MEMORY: &str = "--memory 32MiB";

/// Each misdeed, the limits that catch it, and the fault that it must get.
const MISDEEDS: &[(&str, &str, &str)] = &[
    ("panic", "", "panic: on purpose \\u{1b}[31m (at "),
    ("panic,when=new", "", "panic: on purpose"),
    ("panic,when=observe", "", "panic: on purpose"),
    ("panic,when=drop", "", "panic: on purpose"),
    ("abort", "", "crash: it was ended by SIGABRT"),
    ("abort,when=new", "", "crash: it was ended by SIGABRT"),
    ("segfault", "", "crash: it was ended by SIGSEGV"),
    ("overflow", "", "crash: it was ended by SIG"),
    ("exit", "", "crash: it exited with status 0"),
    ("spin", TIME, "timeout: a move took longer than 50ms"),
    ("spin,when=drop", TIME, "timeout: a move took longer than 50ms"),
    ("sleep", TIME, "timeout: a move took longer than 50ms"),
    ("sleep,when=new", TIME, "timeout: starting up took longer than 300ms"),
    ("flood", TIME, "timeout: a move took longer than 50ms"),
    ("hog", MEMORY, "memory: it used more than 32MiB"),
    ("hoard,when=drop,amount=40", MEMORY, "memory: it used more than 32MiB"),
    ("illegal", "", "illegal: "),
];

fn blames_each_misdeed(league: &str) {
    let (folder, league) = (Folder::with_rogue(), format!("league {league} --seed 1"));
    let clean = folder.json(&league);
    for (misdeed, limits, reason) in MISDEEDS.iter() {
        folder.blames(
            &league,
            &format!("rogue.so:does={misdeed},name=bad {limits}"),
            reason,
            &clean,
        );
    }
    assert_eq!(folder.processes(), 0);
}

#[test]
#[ignore = "takes many seconds"]
fn every_misdeed_is_blamed_on_the_right_bot() {
    blames_each_misdeed("ipd:rounds=5 tft random --cycles 2");
}

#[test]
#[ignore = "it needs the sandbox, and takes many seconds"]
fn so_it_is_in_the_sandbox() {
    blames_each_misdeed("ipd:rounds=5 tft random --cycles 1 --sandbox");
}

#[test]
#[ignore = "takes many seconds"]
fn so_it_is_on_trust() {
    blames_each_misdeed("ipd:rounds=5 tft random --cycles 1 --trust");
}

#[test]
#[ignore = "takes many seconds"]
fn so_it_is_at_a_full_table() {
    blames_each_misdeed("holdem:mode=cash,hands=2 call:copies=7 poker-random:copies=2 --cycles 1");
}

#[test]
fn a_time_out_has_its_move_and_its_time_and_a_hint_that_fits() {
    let folder = Folder::with_rogue();
    let act = "def act(self, view, legal):
    while view['rounds_played'] == 2: pass
    return legal[0]";
    folder.python_bot("slow.py", act);
    let league = "league ipd:rounds=5 tft --cycles 1 --move-time 200ms --max-faults 0";
    let told = folder.ok(&format!("{league} slow.py --out slow.db")).stderr;
    assert!(told.contains("--transcript") && !told.contains("gdb"), "{told}");
    let faults = folder.json("faults slow.db");
    let detail = faults["faults"][0]["detail"].as_str().unwrap();
    let used = detail.strip_prefix("a move took longer than 200ms (");
    let used = used.and_then(|it| it.strip_suffix("ms used), at its move 3")).expect(detail);
    assert!(used.parse::<u64>().unwrap() > 200, "{detail}");

    let told = folder.ok(&format!("{league} rogue.so:does=spin --out spin.db")).stderr;
    assert!(told.contains("gdb --args arena replay spin.db 1."), "{told}");
    assert!(told.contains("at its move ") && !told.contains("--transcript"), "{told}");
}

/// What the author of `bot` is told.
fn advice(folder: &Folder, bot: &str) -> String {
    let told = folder.ok(&format!("play ipd:rounds=1 tft {bot}")).stdout;
    assert!(!told.contains("status 0"), "{told}");
    Vec::from_iter(told.split_whitespace()).join(" ")
}

#[test]
fn a_program_that_just_ends_is_told_what_it_lacks() {
    let folder = Folder::new();
    folder.write("only.py", "def act(view, legal):\n    return legal[0]\n");
    for (bot, lacking) in [
        ("only.py", "call arena_bot.run(YourBot)"),
        ("--exec 'it=python3 only.py'", "call arena_bot.run(YourBot)"),
        ("--exec 'it=true'", "read lines of JSON from stdin"),
    ] {
        let told = advice(&folder, bot);
        assert!(told.contains(lacking), "{told}");
    }
    folder.write("rules/game.py", "def legal(seat):\n    return ['go']\n");
    let told = folder.run("play ./rules random random").stderr;
    assert!(told.contains("arena_game.run(YourGame)"), "{told}");
}

#[test]
#[ignore = "it needs Node and Java"]
fn so_is_one_in_javascript_or_java() {
    let folder = Folder::new();
    folder.write("js/bot.js", "function act(view, legal) { return legal[0]; }");
    folder.write("java/Bot.java", "class Bot { public static void main(String[] words) {} }");
    for (bot, lacking) in [("./js", "arena_bot.js"), ("./java", "ArenaBot.run(Bot::new)")] {
        let told = advice(&folder, bot);
        assert!(told.contains(lacking), "{told}");
    }
}

#[test]
fn many_short_moves_add_up() {
    let folder = Folder::with_rogue();
    let league = "league ipd tft random --cycles 1 --seed 1 --match-time 100ms";
    let clean = folder.json(league);
    // A busy machine delays samples, which then miss a sleep of only a few milliseconds.
    for misdeed in ["dawdle,amount=20", "toil,amount=2"] {
        let entry = format!("rogue.so:does={misdeed},name=bad");
        folder.blames(league, &entry, "its moves together took longer than 100ms", &clean);
    }
}

#[test]
fn bots_that_share_a_worker_do_not_share_a_limit() {
    let hoarders = "rogue.so:does=hoard,when=new,amount=20,copies=2,name=hoarder";
    let league = Folder::with_rogue()
        .json(&format!("league rps rock {hoarders} --cycles 3 {MEMORY} --trust"));
    for bot in ["rock", "hoarder", "hoarder#2"] {
        assert_eq!([&line(&league, bot)["matches"], &line(&league, bot)["faults"]], [12, 0]);
    }
}

#[test]
#[cfg(feature = "plain-unix")]
fn the_plain_back_end_refuses_to_confine() {
    let folder = Folder::new();
    let ran = folder.run("league rps rock paper --sandbox");
    assert!(ran.status == Some(1) && ran.stderr.contains("it needs Linux"), "{ran:?}");
    folder.python_bot("entries/it.py", "def act(self, view, legal): return legal[0]");
    let ran = folder.run("league rps rock --entries entries");
    assert!(ran.status == Some(1) && ran.stderr.contains("--no-sandbox"), "{ran:?}");
    assert!(!folder.path("leagues").exists());
}

#[test]
fn what_a_bot_starts_is_its_own_doing() {
    let folder = Folder::with_rogue();
    let league = "league ipd:rounds=2 tft rogue.so:does=toil,amount=20 --cycles 2 --seed 1 \
                  --move-time 5s --memory 32MiB";
    let clean = folder.json(league);
    for (misdeed, reason) in [
        ("thread,when=new,amount=0", "crash: it was ended by SIGABRT"),
        ("forked-hog", "memory: it used more than 32MiB"),
    ] {
        folder.blames(league, &format!("rogue.so:does={misdeed},name=bad"), reason, &clean);
    }
}

#[test]
fn a_library_that_fails_as_it_loads_is_an_error() {
    let folder = Folder::new();
    for (code, reason) in [
        ("for (;;) {}", "early.so: loading it failed: starting up took longer than 300ms"),
        ("abort();", "early.so: loading it failed: it was ended by SIGABRT"),
    ] {
        folder.library_that_runs("early.so", code);
        folder.refuses(&format!("league ipd tft early.so {TIME}"), reason);
    }
}

#[test]
#[cfg_attr(feature = "plain-unix", ignore = "it loses sight of a process that leaves its group")]
fn no_process_outlives_the_arena() {
    let folder = Folder::with_rogue();
    let forker = "league ipd:rounds=2 rogue.so:does=fork,when=new,name=forker";
    let league = folder.json(&format!("{forker} tft --cycles 5"));
    assert_eq!((&line(&league, "forker")["faults"], folder.processes()), (&0.into(), 0));

    let stuck = format!("{forker} rogue.so:does=sleep --move-time 1h --jobs 2");
    let mut arena = folder.command(&stuck).spawn().unwrap();
    // Itself, and twice a keeper, a worker and an orphan in a session of its own.
    eventually("the bots have forked", || {
        folder.path("leagues").exists() && folder.processes() >= 7
    });
    arena.kill().unwrap();
    arena.wait().unwrap();
    eventually("all are gone", || folder.processes() == 0);
}

#[test]
fn a_crowded_machine_times_nobody_out() {
    let jobs = 8 * std::thread::available_parallelism().unwrap().get();
    let league = format!(
        "league ipd:rounds=2 tft rogue.so:does=toil,amount=20,name=slow --cycles {} --jobs {jobs} \
         --move-time 40ms --match-time 80ms",
        jobs / 2
    );
    let modes: &[_] = if cfg!(feature = "plain-unix") { &[""] } else { &["", "--sandbox"] };
    for mode in modes {
        assert_eq!(
            line(&Folder::with_rogue().json(&format!("{league} {mode}")), "slow")["faults"],
            0
        );
    }
}

#[test]
fn a_flood_is_kept_only_in_part() {
    let folder = Folder::with_rogue();
    folder.ok(&format!("league ipd tft rogue.so:does=flood --cycles 1 {TIME}"));
    let kept = &folder.json("faults")["faults"][0]["output"];
    assert!(kept.as_str().is_some_and(|kept| kept.len() == 8192 && kept.contains("chatter")));
}

#[test]
fn a_forfeit_pays_by_the_kind_of_game() {
    let folder = Folder::with_rogue();
    let bad = "rogue.so:does=abort,name=bad --cycles 1";
    let zero_sum = folder.json(&format!("league rps rock {bad}"));
    assert_eq!([&line(&zero_sum, "rock")["score"], &line(&zero_sum, "bad")["score"]], [1.0, -1.0]);

    let dilemma = folder.json(&format!("league ipd:payoffs=thesis ac ad {bad}"));
    assert_eq!([&line(&dilemma, "ad")["score"], &line(&dilemma, "bad")["score"]], [2.0, -2.0]);
    assert_eq!([&line(&dilemma, "ad")["faults"], &line(&dilemma, "bad")["faults"]], [0, 4]);
    assert_eq!(pair(&dilemma, "ad", "bad")["score"], Value::Null);
}

#[test]
fn occasional_faults_give_the_same_league_for_any_jobs() {
    let folder = Folder::with_rogue();
    let others = "league rps:rounds=5 random cycle rogue.so:does=abort,chance=0.03,name=rare \
                  --cycles 30 --seed 3";
    let often = "rogue.so:does=abort,chance=0.3,name=often rogue.so:does=panic,chance=0.3,name=too";
    let league = folder.json(&format!("{others} {often} --jobs 1"));
    assert_eq!(league, folder.json(&format!("{others} {often} --jobs 7")));
    assert_eq!(line(&league, "rare")["disqualified"], false);
    assert!(line(&league, "rare")["faults"].as_u64() > Some(0));
    assert_eq!(without(league, &["often", "too"]), folder.json(others));
}

#[test]
fn what_a_bot_prints_goes_nowhere() {
    let ran = Folder::with_rogue().ok("league ipd tft rogue.so:does=print --cycles 2");
    assert!(!(ran.stdout + &ran.stderr).contains("chatter"));
}

#[test]
fn a_fault_ends_a_shown_match() {
    let ran = Folder::with_rogue().ok("play rps rock rogue.so:does=abort,name=bad");
    assert!(ran.stdout.starts_with("bad forfeits (crash: it was ended by SIGABRT)"), "{ran:?}");
}

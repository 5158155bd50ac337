//! Banks of time, what bots learn of them, and thinking times.
//!
//! Bots here use time by computing until their own processor clock says so, which no load changes.

use crate::support::c::c_bot;
use crate::support::python::bot;
use crate::support::{Folder, line};
use serde_json::Value;

fn thinker(milliseconds: u32, more: &str) -> String {
    bot(&format!(
        "{more}\ndef act(self, view, legal):
    import time
    until = time.process_time() + {milliseconds} / 1000
    while time.process_time() < until: pass
    return legal[0]"
    ))
}

fn first_fault(folder: &Folder, league: &str) -> Value {
    std::fs::remove_file(folder.path("it.db")).ok();
    folder.ok(&format!("league {league} --cycles 1 --out it.db"));
    folder.json("faults it.db")["faults"][0]["detail"].clone()
}

#[test]
#[ignore = "takes many seconds"]
fn a_bank_runs_out_unless_the_increment_keeps_up() {
    let folder = Folder::new();
    folder.write("steady.py", thinker(40, ""));
    // Ten moves take 400 ms.
    let fault = first_fault(&folder, "ipd:rounds=10 steady.py tft --clock 200ms+5ms");
    assert!(fault.as_str().unwrap().starts_with("its clock of 200ms+5ms ran out ("), "{fault}");
    assert_eq!(first_fault(&folder, "ipd:rounds=10 steady.py tft --clock 200ms+60ms"), Value::Null);
    assert!(folder.ok("league it.db").stderr.contains("Played 0 matches"));
    folder.refuses("league it.db --clock 1s", "--clock is 200ms+60ms there");
    folder.write("long.py", thinker(1200, ""));
    assert_eq!(first_fault(&folder, "ipd:rounds=1 long.py tft --clock 5s"), Value::Null);
    let fault = first_fault(&folder, "ipd:rounds=1 long.py tft --clock 5s --move-time 100ms");
    assert!(fault.as_str().unwrap().starts_with("a move took longer than 100ms ("), "{fault}");
    folder.refuses("league ipd --clock 10+1", "such as 10s+100ms");
}

#[test]
fn every_kind_of_bot_learns_its_limits_and_its_time() {
    let folder = Folder::new();
    folder.copy(&crate::support::built("examples/libclock_reader.so"), "rust.so");
    // After n quick moves the bank is a little under 20 + 10 n seconds.
    folder.write(
        "reader.py",
        bot("def act(self, view, legal):
    assert self.setup.limits.memory == 100 << 20 and self.increment() == 10
    assert 0 <= 20 + 10 * view['rounds_played'] - self.time_left() < 9
    return legal[0]"),
    );
    let act = r#"arena_limits limits = me->entrant->limits;
        double used = 20 + 10 * (double)arena_matrix_read_view(view).rounds_played - me->time_left;
        if (limits.bank != 20 || limits.increment != 10 || limits.memory != 100 << 20 || used < 0 || used > 9)
            me->failure = "misread";
        return 0;"#;
    folder.compile("reader.so", &c_bot("c", "", act), &[]);
    let league = "ipd:rounds=4 reader.py reader.so rust.so --clock 20s+10s --memory 100MiB";
    assert_eq!(first_fault(&folder, league), Value::Null);
    // The same bots do check: under another clock each gives up.
    let other = folder.json(&format!("league {league} --clock 90s+10s --cycles 1"));
    assert!(
        ["reader", "c", "clock-reader"].iter().all(|bot| line(&other, bot)["faults"] != 0),
        "{other:#}"
    );
}

#[test]
fn a_bot_that_thinks_by_the_clock_passes_the_check_and_is_recorded() {
    let folder = Folder::new();
    let unruly = "def act(self, view, legal): return legal[__import__('os').urandom(1)[0] % 2]";
    folder.write("silent.py", bot(unruly));
    folder.write("honest.py", bot(&format!("clocked = True\n{unruly}")));
    let source = c_bot(
        "c",
        "#include <time.h>",
        "struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now); return now.tv_nsec / 1000 % 2;",
    );
    folder.compile(
        "honest.so",
        &source.replace(".act = act", ".act = act, .flags = ARENA_CLOCKED"),
        &[],
    );
    assert_eq!(folder.run("check silent.py --game ipd:rounds=40").status, Some(1));
    for bot in ["honest.py", "honest.so"] {
        assert!(
            folder.ok(&format!("check {bot} --game ipd:rounds=40")).stdout.contains("by the clock")
        );
        folder.ok(&format!("league ipd:rounds=40 {bot} tft --cycles 3 --out {bot}.db"));
        folder.ok(&format!("replay {bot}.db 3.2"));
    }
}

#[test]
fn thinking_times_are_shown_only_when_asked_for() {
    let folder = Folder::new();
    folder.write("steady.py", thinker(20, ""));
    // It is trivial for long enough to be timed only now and then.
    let once = "if (arena_matrix_read_view(view).rounds_played == 40000) usleep(150000); return 0;";
    folder.compile("napper.so", &c_bot("napper", "", once), &[]);
    let plain = folder.json("league ipd:rounds=3 steady.py tft --cycles 1 --out it.db");
    assert!(!plain.to_string().contains("seconds"));
    let seconds = |league: &Value, bot, field: &str| line(league, bot)[field].as_f64().unwrap();
    let timed = folder.json("show it.db --times");
    assert!(seconds(&timed, "steady", "mean_move_seconds") >= 0.02);
    assert!(folder.ok("show it.db --times").stdout.contains("Longest"));
    let shared = folder.json("league ipd:rounds=50000 napper.so tft --cycles 1 --times");
    assert!(
        seconds(&shared, "napper", "longest_move_seconds") >= 0.02
            && seconds(&shared, "tft", "mean_move_seconds") > 0.0
    );
}

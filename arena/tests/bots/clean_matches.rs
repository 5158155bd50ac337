//! With no flags, nothing of one match reaches another, and chance follows from the seed.

use crate::support::c::c_bot;
use crate::support::python::{GRUDGE, bot, javascript_bot};
use crate::support::{Folder, line, pair, repository};
use serde_json::Value;

const VIEW: &str = "arena_matrix_view it = arena_matrix_read_view(view);";

fn varies(league: &Value, bot: &str) -> bool {
    line(league, bot)["low"].as_f64() < line(league, bot)["high"].as_f64()
}

/// Whether the interval of `bot` has some width, and holds `truth`.
fn holds(league: &Value, bot: &str, truth: f64) -> bool {
    let [low, high] = ["low", "high"].map(|end| line(league, bot)[end].as_f64().unwrap());
    low < high && (low..=high).contains(&truth)
}

#[test]
fn a_list_on_a_class_starts_empty_in_each_match() {
    let folder = Folder::new();
    folder.write("grudge.py", bot(GRUDGE));
    let league = folder.same_in_any_run("ipd:rounds=50 grudge.py tft ac ad pavlov", 10);
    // `ad` takes 5 from `ac`, 3 from `pavlov` and 1.08 from the other two. `tft` has 0.98 against it.
    for (bot, score) in [("ad", (5.0 + 3.0 + 2.0 * 1.08) / 4.0), ("tft", (9.0 + 0.98) / 4.0)] {
        assert!((line(&league, bot)["score"].as_f64().unwrap() - score).abs() < 1e-9, "{league:#}");
    }
}

#[test]
fn a_bot_cannot_remember_a_deal_that_it_meets_again_from_the_other_seat() {
    let folder = Folder::new();
    let peeker = |memory| {
        bot(&format!(
            "known = {{}}
def act(self, view, legal):
  hand, card, seat, known = view['hands_played'], int(view['set'][0]), self.setup.seat, {memory}
  known[hand, seat] = card
  theirs = known.get((hand, 1 - seat), card)
  return legal[-1] if card > theirs or card == 3 else legal[0]"
        ))
    };
    let leagues = ["self.known", "{}"].map(|memory| {
        folder.write("peeker.py", peeker(memory));
        folder.same_in_any_run("kuhn:hands=50,probes=200 peeker.py cfr", 6)
    });
    assert_eq!(leagues[0], leagues[1]);
}

#[test]
fn copies_of_a_library_have_their_own_statics() {
    let folder = Folder::new();
    let act = format!(
        "{VIEW} last = !it.rounds_played || last != (it.theirs == ARENA_DEFECT); return last;"
    );
    folder.compile("wsls.so", &c_bot("wsls", "static int last;", &act), &[]);
    let league = folder.same_in_any_run("ipd:rounds=20 wsls.so:copies=2 tft", 2);
    // Both defect once, and then cooperate.
    assert_eq!(pair(&league, "wsls", "wsls#2")["score"], (1.0 + 19.0 * 3.0) / 20.0);
}

#[test]
fn so_have_those_of_a_rust_library() {
    let league =
        Folder::with_rogue().same_in_any_run("rps:rounds=3 rogue.so:does=remember,name=it rock", 4);
    assert_eq!(line(&league, "it")["score"], 0.0);
}

#[test]
fn writing_past_an_array_harms_no_other_bot() {
    let folder = Folder::new();
    let on_heap = |name, act: &str| {
        let act = format!(
            "{VIEW} int **own = me->state; if (!*own) *own = calloc(190, sizeof(int)); {act}"
        );
        let source = c_bot(name, "", &act).replace(".act", ".state_size = sizeof(int *), .act");
        folder.compile(&format!("{name}.so"), &source, &[]);
    };
    on_heap("over", "(*own)[it.rounds_played] = 1; return it.rounds_played ? it.theirs : 0;");
    on_heap("victim", "return **own |= it.rounds_played && it.theirs == ARENA_DEFECT;");
    folder.same_in_any_run("ipd:rounds=200 over.so victim.so", 2);
    let decisions = folder.ok("export half.db --bot victim").stdout;
    let actions =
        decisions.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()["action"].clone());
    assert_eq!(actions.filter(|action| action == "cooperate").count(), 4 * 200);
}

#[test]
fn an_unseeded_generator_differs_by_match_and_repeats_under_a_seed() {
    let folder = Folder::new();
    folder.compile("coin.so", &c_bot("coin", "", "return rand() % 2;"), &[]);
    let own = "def act(self, view, legal): return __import__('random').Random().choice(legal)";
    folder.write("coin.py", bot(own));
    for coin in ["coin.so", "coin.py"] {
        let league = folder.same_in_any_run(&format!("ipd:rounds=10 {coin} ac"), 30);
        assert!(holds(&league, "coin", 4.0), "{coin}: {league:#}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes many seconds"]
fn the_time_of_day_as_a_seed_does_not_make_two_bots_mirror_each_other() {
    let folder = Folder::new();
    let top = "#include <time.h>";
    folder.write("library/bot.c", c_bot("it", top, "srand(time(NULL)); return rand() % 2;"));
    let main = r#"int main(void) {
        srand(time(NULL));
        for (char line[4096]; fgets(line, sizeof line, stdin); fflush(stdout))
            printf("{\"action\": \"%c\"}\n", "CD"[rand() % 2]);
    }"#;
    folder
        .write("program/bot.c", format!("#include <stdio.h>\n#include <stdlib.h>\n{top}\n{main}"));
    let act = "def act(self, view, legal):\n  random.seed(int(time.time()))\n  return random.choice(legal)";
    folder.write("it.py", format!("import random, time\n{}", bot(act)));
    for entry in ["./library", "./program", "it.py"] {
        let league = folder.same_in_any_run(&format!("ipd:rounds=30 {entry}:copies=2,name=it"), 4);
        assert!(varies(&league, "it") && line(&league, "it")["wins"] != 0, "{entry}: {league:#}");
    }
}

#[test]
#[ignore = "it needs NumPy"]
fn so_does_that_of_numpy() {
    let folder = Folder::new();
    for source in [
        "numpy.random",
        "numpy.random.default_rng()",
        "numpy.random.default_rng(int(time.time()))",
        "DICE",
    ] {
        let act = format!("def act(self, view, legal): return str({source}.choice(legal))");
        folder.write(
            "coin.py",
            format!("import numpy, time\nDICE = numpy.random.default_rng()\n{}", bot(&act)),
        );
        let league = folder.same_in_any_run("ipd:rounds=10 coin.py ac", 4);
        assert!(varies(&league, "coin"), "{source}: {league:#}");
    }
}

#[test]
#[ignore = "takes many seconds"]
fn chance_that_is_drawn_in_the_set_up_is_drawn_again_for_each_cycle() {
    let folder = Folder::new();
    let act = bot("def act(self, view, legal): return legal[MOOD]");
    folder.write("moody.py", format!("import random\nMOOD = random.randrange(2)\n{act}"));
    let top =
        "static int mood; __attribute__((constructor)) void load(void) { mood = rand() % 2; }";
    folder.compile("moody.so", &c_bot("moody", top, "return mood;"), &[]);
    let league = folder.same_in_any_run("ipd:rounds=1 moody.py ac", 8);
    assert!(varies(&league, "moody"));
    let league =
        |seed| folder.json(&format!("league ipd:rounds=1 moody.so ac --cycles 30 --seed {seed}"));
    // Intervals that hold in 95% fall short of this in one run of 60.
    assert!((0..20).filter(|&seed| holds(&league(seed), "moody", 4.0)).count() >= 17);
}

#[test]
fn a_fault_counts_although_it_would_not_come_again() {
    let folder = Folder::new();
    let act = "def act(self, view, legal):
  with open('calls', 'a') as calls:
    calls.write('.')
    return 'pass' if calls.tell() % 2 else legal[0]";
    folder.write("flaky.py", bot(act));
    let league = folder.json("league ipd:rounds=1 flaky.py ac --cycles 20 --max-faults 200 -j 1");
    assert_eq!((&line(&league, "flaky")["faults"], folder.read("calls").len()), (&20.into(), 40));
}

#[test]
fn two_seats_that_fail_at_one_step_both_forfeit() {
    let league =
        Folder::with_rogue().json("league rps rogue.so:does=illegal,copies=2,name=it --cycles 1");
    assert_eq!([&line(&league, "it")["faults"], &line(&league, "it#2")["faults"]], [2, 2]);
}

#[test]
fn nothing_runs_a_bot_again_to_tell_what_it_did() {
    let folder = Folder::new();
    folder.write(
        "paid.py",
        bot("def act(self, view, legal): return legal[__import__('os').urandom(1)[0] % 2]"),
    );
    folder.ok("league ipd:rounds=5 paid.py tft --cycles 20 --out it.db");
    std::fs::remove_file(folder.path("paid.py")).unwrap();
    assert_eq!(folder.ok("export it.db --bot paid").stdout.lines().count(), 200);
    for command in ["show it.db --stats", "replay it.db 20.2", "report it.db --match 20.2"] {
        assert!(!folder.ok(command).stderr.contains("warning"), "{command}");
    }
}

#[test]
fn an_unrepeatable_bot_moves_only_in_its_matches() {
    let folder = Folder::new();
    let act = "repeatable = False\ndef act(self, view, legal):\n  open('calls', 'a').write('.')\n  return legal[0]";
    folder.write("it.py", bot(act));
    let act = r#"FILE *calls = fopen("calls", "a"); fputc('.', calls); fclose(calls); return legal.ranges[0].first;"#;
    folder.compile(
        "it.so",
        &c_bot("it", "", act).replace(".act", ".flags = ARENA_UNREPEATABLE, .act"),
        &[],
    );
    for (entry, flag) in [("it.py", ""), ("it.py", "--trust"), ("it.so", ""), ("it.so", "--trust")]
    {
        folder.write("calls", "");
        let league = format!("league kuhn:hands=3 {entry} random --out {entry}{flag}.db {flag}");
        folder.ok(&format!("{league} --cycles 2"));
        folder.ok(&format!("{league} --cycles 4"));
        let decisions = folder.ok(&format!("export {entry}{flag}.db --bot it")).stdout;
        assert_eq!(folder.read("calls").len(), decisions.lines().count(), "{entry} {flag}");
    }
}

#[test]
#[ignore = "it needs Node"]
fn javascript_starts_clean_is_seeded_and_collects_its_garbage() {
    let folder = Folder::new();
    folder.copy(&repository().join("plugin-api/javascript/arena_bot.js"), "it/arena_bot.js");
    let write = |body| folder.write("it/bot.js", javascript_bot(body));
    write("static moves = 0; act(view, legal) { return legal[+(this.constructor.moves++ >= 3)]; }");
    assert_eq!(line(&folder.same_in_any_run("ipd:rounds=3 ./it ac", 2), "it")["score"], 3.0);
    write("act(view, legal) { return legal[Math.floor(2 * Math.random())]; }");
    assert!(holds(&folder.same_in_any_run("ipd:rounds=10 ./it ac", 6), "it", 4.0));
    // It holds about 45 MB at any time.
    write(
        "held = []; act(view, legal) {
           this.held[view.rounds_played % 12] = Array.from({ length: 80000 }, (_, a) => ({ a, b: a }));
           return legal[0]; }",
    );
    let shown = folder.ok("play ipd:rounds=150 ./it tft --memory 256MiB").stdout;
    assert!(!shown.contains("forfeits"), "{shown}");
}

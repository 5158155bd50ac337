//! WebAssembly bots: where they go, what they keep, and what fuel buys.

use std::fs;

use serde_json::{Value, json};

use crate::support::wasm::{BUFFER, wasm_bot, wasm_bot_with};
use crate::support::{Folder, line, pair};

const DEFECT: &str = "(i64.const 1)";

/// In `ipd`, it defects at its first move and then cooperates.
const COUNTER: [&str; 2] = [
    "(global $moves (mut i32) (i32.const 0))",
    "(global.set $moves (i32.add (global.get $moves) (i32.const 1)))
     (i32.store (i32.const 2000) (i32.add (i32.load (i32.const 2000)) (i32.const 1)))
     (i64.extend_i32_u (i32.eq (i32.add (global.get $moves) (i32.load (i32.const 2000))) (i32.const 2)))",
];

/// The lowest bit of what is at the address 2000.
const COIN: &str = "(i64.and (i64.load (i32.const 2000)) (i64.const 1))";

fn score(league: &Value, bot: &str) -> f64 {
    line(league, bot)["score"].as_f64().unwrap()
}

fn enter(body: &str) -> String {
    format!(r#"(func (export "arena_v1_enter") (param i32) {body})"#)
}

#[test]
fn a_module_goes_wherever_a_library_goes() {
    let folder = Folder::new();
    folder.assemble("bots/mean.wasm", &wasm_bot("mean", "", DEFECT));
    let against_ac = |words: &str| {
        score(&folder.json(&format!("league ipd:rounds=3 ac {words} --cycles 2")), "mean")
    };
    for words in [
        "bots/mean.wasm",
        "mean --plugins bots",
        "--entries bots",
        "bots/mean.wasm --sandbox=false --clock 1s",
    ] {
        assert_eq!(against_ac(words), 5.0, "{words}");
    }
    assert_eq!(score(&folder.json("league ipd:rounds=3 ac ./bots --cycles 2"), "bots"), 5.0);
    assert!(folder.ok("check bots/mean.wasm --game ipd:rounds=3").stdout.contains("mean passed"));
    assert!(folder.ok("duel ipd:rounds=3 bots/mean.wasm ac").stdout.contains("Better"));
    assert!(folder.ok("play ipd:rounds=1 bots/mean.wasm ac").stdout.contains("defect"));

    for shard in 1..=2 {
        folder.ok(&format!("league ipd:rounds=3 bots/mean.wasm ac ad --cycles 2 --seed 1 --shard {shard}/2 --out {shard}.db"));
    }
    folder.ok("merge all.db 1.db 2.db");
    assert_eq!(score(&folder.json("show all.db"), "mean"), 3.0);
    folder.ok("replay all.db 1.1 --again");
}

#[test]
fn a_parameter_reaches_a_module_and_can_be_evolved() {
    let folder = Folder::new();
    // The entry's field 3 lists the arguments, and the third word of one is its integer.
    let read = format!(
        "(i64.store (i32.const 2000) (i64.load offset={} (i32.mul (i32.load offset={BUFFER} (i32.const 28)) (i32.const 8))))",
        BUFFER + 16
    );
    let param = r#"{"name":"move","type":"integer","min":0,"max":1,"default":"0"}"#;
    folder.assemble("told.wasm", &wasm_bot_with("told", param, &enter(&read), COIN));
    let league = folder.json("league ipd:rounds=1 ./told.wasm ./told.wasm:move=1 --cycles 1");
    assert_eq!([score(&league, "told"), score(&league, "told:move=1")], [0.0, 5.0]);

    folder.ok("evolve ipd:rounds=1 ./told.wasm --population 8 --elite 2 --cycles 3 --seed 1 --out best.toml");
    assert_eq!(score(&folder.json("league ipd:rounds=1 best.toml ac --cycles 1"), "best"), 5.0);
}

#[test]
fn each_match_has_a_new_instance() {
    let folder = Folder::new();
    folder.wasm_bot("counter", COUNTER[0], COUNTER[1]);
    for words in ["-j1", "-j2", "--keep-output", "--trust"] {
        let league = folder
            .json(&format!("league ipd:rounds=2 ./counter.wasm:copies=2 ac --cycles 5 {words}"));
        assert_eq!(pair(&league, "counter", "ac")["score"], 4.0, "{words}");
        assert_eq!(pair(&league, "counter", "counter#2")["score"], 2.0, "{words}");
    }
}

#[test]
fn what_a_dear_set_up_leaves_reaches_each_match_and_none_changes_it() {
    let folder = Folder::new();
    let set_up = enter(
        "(call $spin (i32.const 1000000)) (drop (memory.grow (i32.const 1)))
         (i32.store (i32.const 300000) (i32.const 1)) (global.set $moves (i32.const 6))
         (i32.store (i32.const 2000) (i32.const -6))",
    );
    let act = format!("{} (i64.and (i64.load32_u (i32.const 300000)))", COUNTER[1]);
    folder.wasm_bot("slow", &format!("{} {set_up}", COUNTER[0]), &act);
    assert_eq!(score(&folder.json("league ipd:rounds=2 ./slow.wasm ac --cycles 5"), "slow"), 4.0);
}

#[test]
fn chance_comes_from_the_seed_whether_it_is_drawn_in_a_match_or_in_the_set_up() {
    let folder = Folder::new();
    let draw = "(drop (call $random_get (i32.const 2000) (i32.const 8)))";
    let seconds = "(drop (call $clock (i32.const 0) (i64.const 0) (i32.const 2000)))
        (i64.store (i32.const 2000) (i64.div_u (i64.load (i32.const 2000)) (i64.const 1000000000)))";
    let dear = "(call $spin (i32.const 100000))";
    folder.wasm_bot("late", "", &format!("{draw} {COIN}"));
    folder.wasm_bot("early", &enter(&format!("{draw} {dear}")), COIN);
    folder.wasm_bot("clock", &enter(&format!("{seconds} {dear}")), COIN);
    let league =
        "league ipd:rounds=1 ./late.wasm ./early.wasm ./clock.wasm ac --cycles 200 --seed 1";
    let [first, second] = ["-j1", "-j2"].map(|jobs| folder.json(&format!("{league} {jobs}")));
    assert_eq!(first["pairs"], second["pairs"]);
    for bot in ["late", "early", "clock"] {
        // A fair coin scores 4, give or take 0.07.
        assert!((pair(&first, bot, "ac")["score"].as_f64().unwrap() - 4.0).abs() < 0.25, "{bot}");
    }
}

#[test]
fn fuel_is_counted_exactly_and_limits_each_call() {
    let folder = Folder::new();
    folder.wasm_bot("busy", "", "(call $spin (i32.const 1000)) (i64.const 1)");
    let used = |words: &str| {
        folder.ok(&format!("league ipd:rounds=5 ./busy.wasm ac --cycles 3 {words}"));
        let league = folder.json("show --times");
        fs::remove_dir_all(folder.path("leagues")).unwrap();
        assert!(line(&league, "ac")["mean_move_fuel"].is_null());
        let own = line(&league, "busy");
        (
            own["faults"].as_u64().unwrap(),
            own["mean_move_fuel"].as_f64(),
            own["most_move_fuel"].as_u64().unwrap(),
        )
    };
    // A thousand turns of five instructions, and a few around them.
    let (faults, mean, most) = used("");
    assert!(
        faults == 0 && mean == Some(most as f64) && (5000..5020).contains(&most),
        "{mean:?} {most}"
    );
    assert_eq!(used(&format!("--fuel {most} --keep-output")), (0, mean, most));
    assert_eq!(used("--fuel 4.9k").0, 6);
    folder.refuses("league ipd ./busy.wasm ac --fuel 0", "from 1 to 1e15");

    folder.ok("league ipd:rounds=5 ./busy.wasm ac --cycles 1 --fuel 1M --out cup.db");
    assert!(folder.ok("show cup.db --times").stdout.contains("5.0k"));
    folder.refuses("league cup.db --fuel 2M", "--fuel is 1000000 there, not 2000000");
}

#[test]
fn a_match_that_is_played_again_for_its_output_is_counted_once() {
    let folder = Folder::new();
    folder.wasm_bot("trap", "", "(unreachable)");
    folder.wasm_bot("mean", "", DEFECT);
    folder.ok(
        "league ipd:rounds=3 ./trap.wasm ./mean.wasm ac --cycles 5 --max-faults 99 --out cup.db",
    );
    let db = rusqlite::Connection::open(folder.path("cup.db")).unwrap();
    let query =
        "SELECT group_concat(fuelled_moves ORDER BY label) FROM thinking JOIN bots ON id = bot";
    // Each pair has ten matches. One with `trap` ends after the first round.
    assert_eq!(db.query_row(query, [], |row| row.get::<_, String>(0)).unwrap(), "0,40,20");
}

#[test]
fn times_stand_for_fuel_at_a_fixed_rate() {
    let folder = Folder::new();
    // 1.5 million fuel, or 0.75 ms, for each move.
    folder.wasm_bot("busy", "", "(call $spin (i32.const 300000)) (i64.const 1)");
    let fault = |words: &str| {
        let league = folder.ok(&format!("play ipd:rounds=10 ./busy.wasm ac {words}"));
        league
            .stdout
            .lines()
            .find(|line| line.contains("forfeits"))
            .map(String::from)
            .unwrap_or_default()
    };
    assert_eq!(fault("--move-time 1ms --match-time 8ms"), "");
    assert!(fault("--match-time 7ms").contains("its moves together used more than 14000000 fuel"));
    assert_eq!(fault("--clock 1ms+1ms"), "");
    assert!(fault("--clock 2ms").contains("at its move 3"));
}

#[test]
fn a_search_can_spend_all_its_fuel_and_pays_for_looking_ahead() {
    let folder = Folder::new();
    let playouts = "(local.set $own (call $copy (i32.const 0)))
        (loop (drop (call $play_out (call $copy (i32.const 0)) (i32.const 99) (call $fuel_left)))
              (br_if 0 (i64.gt_u (call $fuel_left) (i64.const 30000))))
        (local.get $first)";
    folder.wasm_bot("greedy", "", playouts);
    folder.ok("league connect-four ./greedy.wasm random --cycles 2 --fuel 1M --out cup.db");
    let league = folder.json("show cup.db --times");
    assert_eq!(line(&league, "greedy")["faults"], 0);
    assert!(line(&league, "greedy")["mean_move_fuel"].as_f64().unwrap() > 970_000.0);

    // A copy is three steps of 500, and a play is one.
    folder.wasm_bot("once", "", "(call $play (call $copy (i32.const 0)) (local.get $first) (i64.const 0)) (local.get $first)");
    let checked = folder.json("league connect-four ./once.wasm random --cycles 1 --times");
    assert!((2040..2060).contains(&line(&checked, "once")["most_move_fuel"].as_u64().unwrap()));
}

#[test]
fn a_module_reaches_no_file_and_has_the_evaluator() {
    let folder = Folder::new();
    let open =
        "(call $path_open (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 0)
        (i64.const -1) (i64.const -1) (i32.const 0) (i32.const 2000))";
    folder.wasm_bot("burglar", "", &format!("(i64.extend_i32_u (i32.eq {open} (i32.const 8)))"));
    // The four aces and a king are four of a kind, which is the category 7.
    let quads = "(i32.shr_u (call $hand_value (i64.const 0x0500002C33323130)) (i32.const 16))";
    folder.wasm_bot("judge", "", &format!("(i64.extend_i32_u (i32.eq {quads} (i32.const 7)))"));
    let league = folder.json("league ipd:rounds=1 ./burglar.wasm ./judge.wasm ac --cycles 1");
    assert_eq!(
        [&pair(&league, "burglar", "ac")["score"], &pair(&league, "judge", "ac")["score"]],
        [&json!(5.0); 2]
    );
}

#[test]
fn a_module_is_compiled_once_and_a_damaged_copy_is_never_run() {
    let folder = Folder::new();
    folder.wasm_bot("mean", "", DEFECT);
    let play = || {
        assert_eq!(
            score(&folder.json("league ipd:rounds=1 ./mean.wasm ac --cycles 1"), "mean"),
            5.0
        );
        let mut kept =
            folder.path(".cache/modules").read_dir().unwrap().map(|it| it.unwrap().path());
        let (path, None) = (kept.next().unwrap(), kept.next()) else { panic!("two copies") };
        (path.metadata().unwrap().modified().unwrap(), fs::read(&path).unwrap(), path)
    };
    let first = play();
    assert!(play() == first);
    let (_, mut bytes, path) = first.clone();
    bytes[4200] ^= 1;
    fs::write(path, bytes).unwrap();
    assert!(play().1 == first.1);
}

#[test]
fn a_rebuilt_module_plays_again_and_an_unchanged_one_does_not() {
    let folder = Folder::new();
    folder.wasm_bot("mine", "", DEFECT);
    folder.ok("league ipd:rounds=1 ./mine.wasm ac --cycles 2 --out cup.db");
    assert!(folder.ok("league cup.db").stderr.contains("Played 0 matches"));
    folder.wasm_bot("mine", "", "(i64.const 0)");
    assert_eq!(score(&folder.json("league cup.db"), "mine"), 3.0);
}

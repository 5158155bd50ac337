//! WebAssembly bots that fail, and files that are no bots.

use crate::support::wasm::wasm_bot;
use crate::support::{Folder, line, pair};

const TEXT: &str = r#"(data (i32.const 2000) "I am lost\n")"#;

#[test]
fn each_failure_is_that_bots_fault_with_its_kind_and_its_functions() {
    let folder = Folder::new();
    let cases = [
        ("trap", "(unreachable)", "crash: it aborted"),
        ("wild", "(i32.store (i32.const -8) (i32.const 0))", "crash: it used an address outside"),
        ("zero", "(drop (i32.div_u (i32.const 1) (i32.const 0)))", "crash: it divided by zero"),
        ("deep", "(call $slip)", "crash: its stack overflowed"),
        ("exit", "(call $exit (i32.const 0))", "crash: it exited with status 0"),
        ("panic", "(call $fail (i32.const 2000) (i32.const 9))", "panic: I am lost"),
        ("loop", "(loop (br 0))", "timeout: a move used more than 9000000 fuel"),
        ("hog", "(drop (memory.grow (i32.const 2000)))", "memory: it asked for more than 64MiB"),
        ("flood", "(loop (call $print (i32.const 0) (i32.const 60000)) (br 0))", "timeout"),
        ("seer", "(drop (call $copy (i32.const 0)))", "panic: looking ahead needs"),
    ];
    for (name, slip, _) in cases {
        let top = format!("{TEXT} (func $slip {slip})");
        let act = "(call $print (i32.const 2000) (i32.const 10)) (call $slip) (i64.const 0)";
        folder.assemble(&format!("in/{name}.wasm"), &wasm_bot(name, &top, act));
    }
    let league = folder.json(
        "league ipd:rounds=2 --entries in ac ad --gauntlet ac --cycles 1 --fuel 9M --memory 64MiB --out cup.db",
    );
    assert_eq!(
        (&line(&league, "ac")["faults"], &pair(&league, "ac", "ad")["score"]),
        (&0.into(), &0.0.into())
    );
    for (name, _, told) in cases {
        assert_eq!(line(&league, name)["faults"], 2, "{name}");
        let fault = &folder.json(&format!("faults cup.db --bot {name}"))["faults"][0];
        let [kind, detail, output] =
            ["kind", "detail", "output"].map(|it| fault[it].as_str().unwrap());
        assert!(
            format!("{kind}: {detail}").starts_with(told) && detail.contains(" slip"),
            "{fault}"
        );
        assert!(output.contains("\n  in slip\n") && output.len() < 10_000, "{fault}");
        assert!(name == "flood" || output.starts_with("I am lost\n"), "{fault}");
    }
}

#[test]
fn a_trap_while_looking_ahead_in_a_librarys_game_is_still_a_trap() {
    let folder = Folder::new();
    folder.wasm_bot("wild", "", "(drop (call $copy (i32.const 0))) (i64.load (i32.const -8))");
    folder.wasm_bot(
        "cheat",
        "",
        "(call $play (call $copy (i32.const 0)) (i64.const 99) (i64.const 0)) (local.get $first)",
    );
    assert!(
        folder
            .ok("play connect-four ./wild.wasm random")
            .stdout
            .contains("an address outside its memory")
    );
    assert!(folder.ok("play connect-four ./cheat.wasm random").stdout.contains("illegal"));
}

#[test]
fn a_module_may_refuse_a_game() {
    let folder = Folder::new();
    let refuse = r#"(func (export "arena_v1_enter") (param i32) (call $refuse (i32.const 2000) (i32.const 9)))"#;
    folder.wasm_bot("picky", &format!("{TEXT} {refuse}"), "(i64.const 0)");
    folder.refuses("league ipd ./picky.wasm ac", "I am lost");
}

#[test]
fn a_file_that_cannot_play_is_refused_by_name() {
    let folder = Folder::new();
    let good = wasm_bot("good", "", "(i64.const 0)");
    let bytes = wat::parse_str(&good).unwrap();
    folder.write("empty.wasm", "");
    folder.write("text.wasm", &good);
    folder.write("cut.wasm", &bytes[..bytes.len() / 2]);
    folder.write("component.wasm", b"\0asm\x0d\0\x01\0");
    folder.write("named.so", &bytes);
    folder.assemble("plain.wasm", "(module)");
    let with = |name: &str, old: &str, new: &str| folder.assemble(name, &good.replace(old, new));
    with("later.wasm", "arena_v1_manifest", "arena_v2_manifest");
    with("import.wasm", r#""arena_v1" "refuse""#, r#""env" "system""#);
    with("type.wasm", "$refuse (param i32 i32)", "$refuse (param i64)");
    with("mute.wasm", "arena_v1_act", "act");
    with("vast.wasm", r#"(export "memory") 4"#, r#"(export "memory") 40000"#);
    with("json.wasm", "bots", "both");
    folder.wasm_bot("invalid", "", "(i32.const 0)");
    folder.wasm_bot("start", "(func $stall (loop (br 0))) (start $stall)", "(i64.const 0)");
    folder.wasm_bot("locals", &format!("(func (local {}))", "i32 ".repeat(9000)), "(i64.const 0)");
    folder.wasm_bot(
        "long",
        &format!("(func {})", "(drop (f64.const 0))".repeat(60_000)),
        "(i64.const 0)",
    );
    folder.wasm_bot(
        "loops",
        &format!("(func {}{})", "loop ".repeat(101), "end ".repeat(101)),
        "(i64.const 0)",
    );
    for (file, reason) in [
        ("empty.wasm", "this file is empty"),
        ("text.wasm", "this is not a WebAssembly module"),
        ("cut.wasm", "this module is truncated or damaged"),
        ("component.wasm", "this is a component"),
        ("named.so", "this is a WebAssembly module"),
        ("plain.wasm", "this module has no bots"),
        ("later.wasm", "this was built for another version"),
        ("import.wasm", "it imports `env.system`"),
        ("type.wasm", "it cannot be loaded: incompatible import type for `arena_v1::refuse`"),
        ("mute.wasm", "listing its bots failed: it does not export `arena_v1_act`"),
        ("vast.wasm", "listing its bots failed: it asked for more than 1024MiB"),
        ("json.wasm", "its list of bots is malformed"),
        ("invalid.wasm", "this module cannot be compiled"),
        ("start.wasm", "listing its bots failed: starting up used more than"),
        ("locals.wasm", "it would take too long to compile"),
        ("loops.wasm", "it would take too long to compile"),
        ("long.wasm", "it would take too long to compile"),
    ] {
        folder.refuses(
            &format!("league ipd ./{file} ac --startup-time 10ms"),
            &format!("{file}: {reason}"),
        );
    }
    folder.refuses("league ./invalid.wasm random", "can only be a bot");
}

#[test]
fn a_build_says_what_to_install_and_what_it_cannot_make() {
    let folder = Folder::new();
    folder.ok("new in-c --lang c");
    folder.ok("new in-python --lang python");
    folder.write("in-rust/Cargo.toml", "[lib]\ncrate-type = ['cdylib']\n");
    for (name, advice) in
        [("in-c", "pip install ziglang"), ("in-rust", "rustup target add wasm32-wasip1")]
    {
        let ran = folder
            .command(&format!("build {name} --wasm"))
            .env("PATH", "")
            .env_remove("ARENA_PYTHON")
            .output()
            .unwrap();
        assert!(
            ran.status.code() == Some(2) && String::from_utf8_lossy(&ran.stderr).contains(advice),
            "{ran:?}"
        );
    }
    folder.refuses("build in-python", "it is a program");
    folder.refuses("build in-c --out notes.txt", "notes.txt: its name must end in");
    folder.refuses("build nowhere", "nowhere: ");

    let printed = folder.ok("build in-c").stdout;
    folder.ok(printed.lines().last().unwrap().trim_start_matches("  arena "));
    folder.write("in-c/bot.c", "ARENA_EXPORT\nint oops(");
    folder.refuses("build in-c", "| ./bot.c:");
}

//! Bots written against `arena.h`.

use crate::support::{Folder, line, pair};
use serde_json::json;

fn with_several() -> Folder {
    let folder = Folder::new();
    folder.compile("c.so", include_str!("../fixtures/several.c"), &["-fvisibility=hidden"]);
    folder
}

#[test]
fn a_c_bot_plays_every_game_as_its_rust_twin_does() {
    let folder = with_several();
    for game in include_str!("../fixtures/short-games.txt").lines() {
        let league = |bot| folder.json(&format!("league {game} {bot} random --cycles 2 --seed 1"));
        assert_eq!(league("c.so@blind"), league("random:name=blind"), "{game}");
    }
    let league = |bot| folder.json(&format!("league ipd {bot} joss ad --self-play --seed 1"));
    assert_eq!(league("c.so@strict"), league("grudger:name=strict"));
}

#[test]
fn its_parameters_are_listed_checked_and_passed() {
    let folder = with_several();
    let listed = folder.json("list c.so");
    let echo = &listed["bots"][1];
    assert_eq!([&echo["name"], &echo["about"]], ["echo", "Says what it was given."]);
    assert_eq!((&echo["version"], &echo["games"]), (&json!("2.5"), &json!(["ipd", "rps"])));
    folder.write("book.txt", "a b");
    let echo = "league rps rock c.so@echo";
    folder.refuses(echo, "`book`: a value is required");
    folder.refuses(&format!("{echo}:count=10"), "a whole number from 0 to 9");
    folder.refuses(
        &format!("{echo}:book=book.txt"),
        "echo in matrix: book=a b/3/0/0 count=3/1/3/3 loud=false/5/0/0 mood=kind/4/0/0\n",
    );
    folder.refuses(
        &format!("{echo}:book=book.txt,count=0,loud=yes,mood=HARSH,motto=olá,share=-2.5"),
        "count=0/1/0/0 loud=true/4/1/0 mood=harsh/5/1/0 motto=olá/4/0/0 share=-2.5/4/0/-2.5\n",
    );
    folder.refuses("league ipd:rounds=13 tft c.so@strict", "13 is unlucky");
}

#[test]
fn a_failure_in_any_call_is_its_own_fault() {
    let folder = with_several();
    for call in ["in-start", "in-act", "in-observe", "in-finish", "by-crash"] {
        let arguments = format!("league ipd tft ac c.so@strict:fail={call},name=c --cycles 1");
        let ran = folder.ok(&format!("{arguments} --format json"));
        let league = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!([&line(&league, "c")["faults"], &line(&league, "tft")["faults"]], [4, 0]);
        assert_eq!(pair(&league, "tft", "ac")["score"], 3.0);
        let reason = if call == "by-crash" { "SIGABRT" } else { call };
        assert!(ran.stderr.contains(reason), "{ran:?}");
    }
}

/// A library whose root is `root`, after `change` has spoiled a good description.
fn described(root: &str, change: &str) -> String {
    format!(
        r#"#include "arena.h"
        static arena_action act(arena_player *me, arena_words view, arena_legal legal) {{ return 1; }}
        const arena_library *arena_c_library(void) {{
            static struct {{ arena_param param; char later[24]; }} params[2];
            static struct {{ arena_bot bot; char later[40]; }} bots[2];
            static arena_library root;
            root = (arena_library){{1, sizeof root + 8, sizeof *bots, sizeof *params, "", &bots->bot, 2}};
            for (int i = 0; i < 2; i++) {{
                params[i].param = (arena_param){{i ? "q" : "p", "", ARENA_REAL, 0, "1"}};
                bots[i].bot = (arena_bot){{i ? "b" : "a", "", "ipd", &params->param, 2, .act = act}};
            }}
            arena_bot *b = &bots[1].bot;
            arena_param *q = &params[1].param;
            {change};
            return {root};
        }}"#
    )
}

#[test]
fn structs_may_be_longer_than_ours() {
    let folder = Folder::new();
    folder.compile("later.so", &described("&root", ""), &[]);
    let league = folder.json("league ipd ac later.so@b:q=2,name=b --cycles 1");
    assert_eq!(pair(&league, "b", "ac")["score"], 5.0);
}

#[test]
fn a_wrong_description_gets_one_line() {
    let folder = Folder::new();
    for (root, change, reason) in [
        ("NULL", "", "its `arena_c_library` returned NULL"),
        ("&root", "root.size = 16", "its `arena_library` has 16 bytes"),
        ("&root", "root.bot_size = 8", "its `arena_bot` has 8 bytes"),
        ("&root", "root.param_size = 57", "its `arena_param` has 57 bytes"),
        ("&root", "root.bots = NULL", "it counts 2 `bots`, but they are NULL"),
        ("&root", "root.bot_count = -1", "it has more than 10000 `bots`"),
        ("&root", "b->name = NULL", "one of its bots has no `name`"),
        ("&root", r#"b->name = "A""#, "the name `A` is used twice"),
        ("&root", "b->act = NULL", "bot `b`: it has no `act`"),
        ("&root", "b->games = NULL", "bot `b`: it has no `games`"),
        ("&root", "b->param_count = 0", "bot `b`: it has `params`, but their count is 0"),
        ("&root", "q->type = 0", "bot `a`: the parameter `q` has no known `type`"),
        ("&root", "q->type = ARENA_CHOICE", "bot `a`: the parameter `q` has no `options`"),
        ("&root", "q->min = 1", "bot `a`: the parameter `q` needs a `min` that is at most"),
        ("&root", "q->max = 0.5", "bot `a`: the default of `q`"),
    ] {
        folder.compile("bad.so", &described(root, change), &[]);
        folder.refuses("list bad.so", &format!("bad.so: {reason}"));
    }
}

//! Games, scenes and submissions that were written for 0.2 still build and play.

#![expect(unsafe_code, reason = "it opens a game that is linked in")]

use std::path::Path;

use arena_games::generic::Description;
use arena_games::scene::Scene;
use arena_sdk::host::GameLibrary;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::{assert_kept, copy_all};

#[path = "../frozen/0.2/sdk_game.rs"]
mod sdk_game;

const FROZEN: &str = "tests/frozen/0.2";

/// The frozen files, and the same game on the frozen header as `crosses.so` and helper as `own/`.
fn with_old_games() -> Folder {
    let (folder, frozen) = (Folder::new(), Path::new(FROZEN));
    copy_all(&frozen.join("files"), &folder);
    // The compiler takes the headers beside the source before any others.
    ["arena.h", "arena_game.h"].iter().for_each(|name| folder.copy(&frozen.join(name), name));
    folder.compile("crosses.so", include_str!("../frozen/0.2/game.c"), &[]);
    folder.copy(&frozen.join("arena_game.py"), "own/arena_game.py");
    folder.copy(&folder.path("crosses.py"), "own/crosses.py");
    folder.write("own/game.toml", "run = 'python3 crosses.py'");
    folder
}

#[test]
fn an_old_game_plays_the_same_on_the_old_header_the_old_helper_and_the_new_one() {
    let folder = with_old_games();
    let league = |game| folder.json(&format!("league {game} random:copies=3 --cycles 3 --seed 1"));
    let expected = league("crosses.py");
    for game in ["crosses.so", "./own"] {
        assert_eq!(league(game)["pairs"], expected["pairs"], "{game}");
    }
}

#[test]
fn an_old_games_source_still_builds_on_the_sdk() {
    // SAFETY: it is the entry point that the macro has made.
    let library = unsafe { GameLibrary::open(sdk_game::arena_game) }.unwrap();
    let described = Description::parse(&library.description()).unwrap();
    assert_eq!([described.name.as_str(), &described.settings[0].name], ["crosses", "cells"]);
}

#[test]
fn every_old_shape_keeps_its_fields() {
    let old = include_str!("../frozen/0.2/every-shape.json");
    let as_floats = |text: &str| -> Value {
        let mut value: Value = text.parse().unwrap();
        let mut inner = vec![&mut value];
        while let Some(part) = inner.pop() {
            match part {
                Value::Array(items) => inner.extend(items),
                Value::Object(fields) => inner.extend(fields.values_mut()),
                Value::Number(number) => *part = json!(number.as_f64()),
                _ => {}
            }
        }
        value
    };
    let read = serde_json::to_string(&Scene::parse(old).unwrap()).unwrap();
    assert_kept(&as_floats(old), &as_floats(&read), "the scene");
}

#[test]
#[ignore = "it needs Java and Node"]
fn old_searchers_in_each_language_look_ahead() {
    let folder = with_old_games();
    // With three crosses to make in five cells, whoever begins and looks ahead wins.
    let league = folder.json("league crosses.so:cells=5 --entries entries --cycles 1 --seed 1");
    let standings = league["standings"].as_array().unwrap();
    assert_eq!((standings.len(), &league["rejected"]), (4, &json!([])));
    assert!(standings.iter().all(|it| it["faults"] == 0 && it["wins"] == 3), "{league:#}");
}

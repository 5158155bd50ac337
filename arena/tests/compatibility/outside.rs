//! Games, scenes and submissions that were written for a release still build and play.

#![expect(unsafe_code, reason = "it opens a game that is linked in")]

use arena_games::generic::Description;
use arena_games::scene::Scene;
use arena_sdk::host::GameLibrary;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::{assert_kept, releases_with, text, versions};

#[path = "../frozen/0.2/sdk_game.rs"]
mod sdk_game;

/// Each release, with its game on its header as `crosses.so`, and on its helper as `own/`.
fn with_old_games() -> impl Iterator<Item = Folder> {
    releases_with("release/arena_game.h").into_iter().inspect(|folder| {
        // The compiler takes the headers beside the source before any others.
        for name in ["arena.h", "arena_game.h"] {
            folder.copy(&folder.path("release").join(name), name);
        }
        folder.compile("crosses.so", &text(folder, "release/game.c"), &[]);
        folder.copy(&folder.path("release/arena_game.py"), "own/arena_game.py");
        folder.copy(&folder.path("crosses.py"), "own/crosses.py");
        folder.write("own/game.toml", "run = 'python3 crosses.py'");
    })
}

#[test]
fn an_old_game_plays_the_same_on_the_old_header_the_old_helper_and_the_new_one() {
    for folder in with_old_games() {
        let league =
            |game| folder.json(&format!("league {game} random:copies=3 --cycles 3 --seed 1"));
        let expected = league("crosses.py");
        for game in ["crosses.so", "./own"] {
            assert_eq!(league(game)["pairs"], expected["pairs"], "{game}");
        }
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
    for old in versions("every-shape.json") {
        let read = serde_json::to_string(&Scene::parse(&old).unwrap()).unwrap();
        assert_kept(&as_floats(&old), &as_floats(&read), "the scene");
    }
}

#[test]
#[ignore = "it needs Java and Node"]
fn old_searchers_in_each_language_look_ahead() {
    for folder in with_old_games() {
        for (language, helper) in [
            ("c", "arena.h"),
            ("java", "ArenaBot.java"),
            ("javascript", "arena_bot.js"),
            ("python", "arena_bot.py"),
        ] {
            folder.copy(
                &folder.path("release").join(helper),
                &format!("entries/in-{language}/{helper}"),
            );
        }
        // With three crosses to make in five cells, whoever begins and looks ahead wins.
        let league = folder.json("league crosses.so:cells=5 --entries entries --cycles 1 --seed 1");
        let standings = league["standings"].as_array().unwrap();
        assert_eq!((standings.len(), &league["rejected"]), (4, &json!([])));
        assert!(standings.iter().all(|it| it["faults"] == 0 && it["wins"] == 3), "{league:#}");
    }
}

//! The deadline, and the final.

use super::{Cup, DILEMMA, always, scores};
use crate::support::Folder;
use crate::support::archives::zipped;
use crate::support::python::bot;

const TEAMS: [&str; 3] = ["hawks", "doves", "crows"];

fn cup_with_final(keys: &str) -> Cup {
    let cup = Cup::with(Folder::new(), DILEMMA, ("", keys), &TEAMS);
    TEAMS.into_iter().for_each(|team| _ = cup.enter(team, &always("cooperate")));
    cup
}

#[test]
#[ignore = "takes many seconds"]
fn an_upload_that_came_in_time_plays_the_final_however_late_its_test_ends() {
    let mut cup = cup_with_final("cycles = 2");
    let slow_build =
        zipped(&[("bot.toml", b"build = 'sleep 1.5'"), ("bot.py", always("defect").as_bytes())]);
    let last = cup.send("hawks", "bot.zip", slow_build);
    cup.send("doves", "bot.py", bot("def act(self, view, legal): return typo"));
    cup.folder.ok("contest deadline cup now");
    for (start, body) in [
        ("POST /api/submissions?name=bot.py", &*always("defect")),
        ("POST /api/submissions/1/restore", ""),
        ("POST /api/challenges", "against=tft"),
    ] {
        let refused = cup.ask("hawks", start, body);
        assert!(refused.status == 409 && refused.body.contains("deadline"), "{refused:?}");
    }
    cup.await_log("The final is over", 1);
    assert_eq!(cup.submission("hawks", last)["playing"], true);

    let (ladder, league) =
        (cup.folder.json("show cup/ladder.db"), cup.folder.json("show cup/final.db"));
    assert_eq!(scores(&league), [("hawks", Some(5.0)), ("crows", Some(1.5)), ("doves", Some(1.5))]);
    assert!(
        league["complete"] == true && league["matches"] == 12 && league["seed"] != ladder["seed"]
    );
    assert!(cup.server.get("/leagues/final/api/standings").json()["seed"].is_null());
    cup.folder.ok("report cup/final.db --site site");
    assert_eq!(cup.folder.json("combine cup/final.db cup/ladder.db")["complete"], true);
    cup.folder.refuses("contest remove cup hawks", "move the deadline");
    cup.folder.refuses("contest deadline cup now", "passed already");

    cup.restart("cup");
    cup.await_log("The final is over", 1);
    assert!(cup.server.page("/").contains("The result of the final"));
    assert_eq!(cup.folder.json("show cup/final.db"), league);

    cup.folder.ok("contest deadline cup 1h");
    cup.enter("doves", &always("defect"));
    cup.folder.ok("contest deadline cup 1s");
    cup.await_log("The final is over", 2);
    let second = cup.folder.json("show cup/final.db");
    assert_eq!(scores(&second), [("doves", Some(3.0)), ("hawks", Some(3.0)), ("crows", Some(0.0))]);
    assert_ne!(second["seed"], league["seed"]);
    assert_eq!(cup.folder.json("show cup/final-1.db"), league);
}

#[test]
#[ignore = "takes many seconds"]
fn a_last_upload_finds_its_place_before_the_ladder_seeds_a_knockout() {
    let cup = cup_with_final("pairing = 'knockout'\ntop = 2\ncycles = 1");
    cup.send("hawks", "bot.py", always("defect"));
    cup.folder.ok("contest deadline cup now");
    cup.await_log("The final is over", 1);
    let league = cup.folder.json("show cup/final.db");
    assert_eq!(league["rounds"][0]["ties"][0]["winner"], "hawks");
    assert_eq!(scores(&league).len(), 2);
}

#[test]
fn a_final_can_be_sharded_from_a_copy_of_the_folder() {
    let mut cup = cup_with_final("elsewhere = true\ncycles = 3");
    cup.enter("hawks", &always("defect"));
    cup.folder.ok("contest deadline cup now");
    cup.await_log("To play the final", 1);
    cup.folder.ok("contest backup cup cluster");
    cup.kill();
    ["cup", ".cache"]
        .into_iter()
        .for_each(|name| std::fs::remove_dir_all(cup.folder.path(name)).unwrap());
    for shard in [1, 2] {
        cup.folder.ok(&format!("league cluster/final.toml --shard {shard}/2 --out part{shard}.db"));
    }
    cup.folder.ok("merge cluster/final.db part1.db part2.db");
    cup.restart("cluster");
    let league = cup.server.get("/leagues/final/api/standings").json();
    assert_eq!(scores(&league), [("hawks", Some(5.0)), ("crows", Some(1.5)), ("doves", Some(1.5))]);
    assert!(league["complete"] == true && league["matches"] == 18);
}

#[test]
fn a_contest_with_one_bot_has_no_final_and_can_be_opened_again() {
    let cup = Cup::start(DILEMMA, &["a", "b"]);
    cup.enter("a", &always("defect"));
    cup.folder.ok("contest deadline cup now");
    cup.await_log("fewer than two teams", 1);
    cup.folder.ok("contest deadline cup none");
    cup.enter("b", &always("defect"));
    cup.await_scores(&[("a", 1.0), ("b", 1.0)]);
}

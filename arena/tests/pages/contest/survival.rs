//! Nothing that was acknowledged is lost.

use std::process::Command;

use super::{Cup, DILEMMA, always};

#[test]
fn uploads_survive_a_kill_and_a_backup_is_a_whole_contest() {
    let mut cup = Cup::start(DILEMMA, &["hawks", "doves"]);
    cup.enter("doves", &always("cooperate"));
    cup.enter("hawks", &always("cooperate"));
    cup.await_scores(&[("doves", 3.0), ("hawks", 3.0)]);
    let id = cup.send("hawks", "bot.py", always("defect"));
    cup.restart("cup");
    assert_eq!(cup.tested("hawks", id)["state"], "active");
    let before = cup.await_scores(&[("hawks", 5.0), ("doves", 0.0)]);

    cup.folder.refuses("contest backup cup cup/copy", "inside");
    cup.folder.ok("contest backup cup copy");
    cup.folder.refuses("contest backup cup copy", "exists");
    cup.kill();
    ["cup", ".cache"]
        .into_iter()
        .for_each(|name| std::fs::remove_dir_all(cup.folder.path(name)).unwrap());
    std::fs::rename(cup.folder.path("copy"), cup.folder.path("cup")).unwrap();
    let kept = cup.folder.json("show cup/ladder.db")["matches"].as_u64();
    assert!(kept >= before["matches"].as_u64());
    cup.restart("cup");
    assert_eq!(cup.submission("hawks", id)["playing"], true);
    assert_eq!(cup.standings_when(|it| it["matches"].as_u64() > kept)["seed"], before["seed"]);
}

/// A limit on the size of files makes every write fail, as a full disk does.
#[test]
#[ignore = "needs prlimit"]
fn a_full_disk_refuses_uploads_and_blames_no_bot_and_the_ladder_goes_on_after_it() {
    let cup = Cup::start(DILEMMA, &["hawks", "doves"]);
    let limit = |bytes: &str| {
        let arguments =
            [format!("--pid={}", cup.server.process.0.id()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(arguments).status().unwrap().success());
    };
    cup.enter("doves", &always("cooperate"));
    cup.enter("hawks", &always("cooperate"));
    cup.await_scores(&[("doves", 3.0), ("hawks", 3.0)]);
    let id = cup.send("hawks", "bot.py", always("defect"));
    limit("10");
    cup.await_log("warning", 1);
    assert_eq!(cup.ask("doves", "POST /api/submissions?name=bot.py", always("defect")).status, 503);
    cup.server.page("/");
    limit("unlimited");
    assert_eq!(cup.tested("hawks", id)["state"], "active");
    let league = cup.await_scores(&[("hawks", 5.0), ("doves", 0.0)]);
    assert!(league["standings"].as_array().unwrap().iter().all(|line| line["faults"] == 0));
    assert_eq!(cup.ask("doves", "GET /api/submissions", "").json().as_array().unwrap().len(), 1);
}

//! Who meets whom on the ladder, and what counts.

use std::collections::HashSet;

use super::{Cup, DILEMMA, always, scores};
use crate::support::python::bot;
use crate::support::server::eventually;
use crate::support::{Folder, line};

#[test]
fn a_payoff_is_the_mean_over_opponents_and_challenges_change_nothing() {
    let cup = Cup::start(DILEMMA, &["hawks", "doves", "crows"]);
    for (team, action) in [("hawks", "defect"), ("doves", "cooperate"), ("crows", "cooperate")] {
        cup.enter(team, &always(action));
    }
    let expected = [("hawks", 5.0), ("crows", 1.5), ("doves", 1.5)];
    cup.await_scores(&expected);
    let challenge = cup.challenge("doves", "TFT");
    assert_eq!([0, 1].map(|it| challenge["matches"][it]["payoff"].as_f64()), [Some(3.0); 2]);
    let id = challenge["matches"][0]["id"].as_str().unwrap();
    let played = cup.server.get(&format!("/leagues/ladder/api/matches/{id}")).json();
    assert!(played["counted"] == false && played["recorded"] == true, "{played}");
    assert!(cup.server.page(&format!("/leagues/ladder/matches/{id}.html")).contains("data-viewer"));

    // A challenge to a team stays out also when the roster has changed.
    let id = cup.challenge("doves", "hawks")["matches"][0]["id"].as_str().unwrap().to_owned();
    cup.folder.ok("contest remove cup crows");
    cup.await_scores(&[("hawks", 5.0), ("doves", 0.0)]);
    cup.folder.ok("contest invite cup crows");
    cup.await_scores(&expected);
    assert_eq!(
        cup.server.get(&format!("/leagues/ladder/api/matches/{id}")).json()["counted"],
        false
    );
    eventually(|| {
        (scores(&cup.server.get("/api/standings").json()) == expected.map(|it| (it.0, Some(it.1))))
            .then_some(())
    });
}

#[test]
fn a_ladder_is_a_league_that_only_its_contest_plays() {
    let mut cup = Cup::with(Folder::with_nim(), "nim.py", ("", ""), &["perfect", "timid"]);
    cup.enter("perfect", &String::from_utf8(cup.folder.read("perfect.py")).unwrap());
    cup.enter("timid", &always("1"));
    let standings = cup.standings_when(|it| it["matches"].as_u64() > Some(40));
    let first = &standings["standings"][0];
    assert!(
        first["bot"] == "perfect"
            && first["wins"] == first["matches"]
            && first["low"].as_f64() > Some(0.0),
        "{first}"
    );
    // No page may run the organiser's game, so this is from its tape.
    eventually(|| {
        cup.server.page("/leagues/ladder/matches/9.2.html").contains("data-viewer").then_some(())
    });
    assert!(cup.folder.ok("replay cup/ladder.db 9.2").stdout.contains("perfect"));
    cup.kill();
    cup.folder.ok("report cup/ladder.db --site site");
    cup.folder.ok("export cup/ladder.db");
    cup.folder.refuses("league cup/ladder.db", "contest's ladder");
    cup.folder.refuses("merge all.db cup/ladder.db", "contest's ladder");
}

#[test]
fn no_deal_comes_twice_and_the_same_upload_keeps_its_record() {
    let mut cup = Cup::start("rps:rounds=40", &["a", "b"]);
    let dice = bot("def act(self, view, legal): return __import__('random').choice(legal)");
    ["a", "b"].into_iter().for_each(|team| _ = cup.enter(team, &dice));
    let matches = |league: &serde_json::Value| league["matches"].as_u64().unwrap();
    cup.standings_when(|it| matches(it) > 10);
    cup.restart("cup");
    cup.enter("a", &format!("{dice}# again"));
    // A challenge is played only once the ladder has the new version.
    cup.challenge("a", "b");
    let before = matches(&cup.standings_when(|it| matches(it) > 30));
    cup.enter("a", &format!("{dice}# again"));
    cup.challenge("a", "b");
    assert!(matches(&cup.folder.json("show cup/ladder.db")) >= before);

    cup.kill();
    let db = rusqlite::Connection::open(cup.folder.path("cup/ladder.db")).unwrap();
    let mut query = db.prepare("SELECT digest FROM seats WHERE seat = 0").unwrap();
    let digests =
        Vec::from_iter(query.query_map([], |row| row.get::<_, i64>(0)).unwrap().flatten());
    assert_eq!(HashSet::<_>::from_iter(&digests).len(), digests.len());
}

#[test]
fn tables_grow_with_the_field_and_only_matches_at_the_present_size_count() {
    let cup = Cup::start("holdem:mode=cash,hands=2", &["a", "b", "c"]);
    let caller = bot("def act(self, view, legal): return legal[1]");
    ["a", "b"].into_iter().for_each(|team| _ = cup.enter(team, &caller));
    cup.standings_when(|it| it["matches"].as_u64() > Some(0));
    cup.enter("c", &caller);
    let league = cup.standings_when(|it| scores(it).len() == 3 && it["matches"].as_u64() > Some(9));
    assert!(
        ["a", "b", "c"].iter().all(|team| line(&league, team)["matches"] == league["matches"]),
        "{league:#}"
    );
    assert_eq!(cup.challenge("a", "random")["matches"].as_array().unwrap().len(), 3);
}

#[test]
fn a_bot_that_turns_slow_after_its_test_starves_no_other() {
    let cup = Cup::with(
        Folder::new(),
        "ipd:rounds=30",
        ("jobs = 2\nmove-time = '10m'", ""),
        &["slow", "a", "b", "late"],
    );
    let sleeper = bot("def act(self, view, legal):
  self.run = getattr(self, 'run', 0) + 1 if view['last'] and view['last']['theirs'] == 'defect' else 0
  if self.run == 25: __import__('time').sleep(500)
  return 'cooperate'");
    cup.enter("slow", &sleeper);
    ["a", "b", "late"].into_iter().for_each(|team| _ = cup.enter(team, &always("defect")));
    let league = cup.standings_when(|it| {
        scores(it).len() == 4 && line(it, "late")["matches"].as_u64() > Some(50)
    });
    assert_eq!(line(&league, "slow")["matches"], 0);
}

#[test]
fn other_limits_begin_a_new_ladder_and_the_old_one_is_kept() {
    let mut cup = Cup::start(DILEMMA, &["a", "b"]);
    ["a", "b"].into_iter().for_each(|team| _ = cup.enter(team, &always("defect")));
    cup.await_scores(&[("a", 1.0), ("b", 1.0)]);
    cup.kill();
    let (old, settings) = (
        cup.folder.json("show cup/ladder.db"),
        String::from_utf8(cup.folder.read("cup/contest.toml")).unwrap(),
    );
    cup.folder
        .write("cup/contest.toml", settings.replace("# move-time = \"1s\"", "move-time = \"2s\""));
    cup.restart("cup");
    assert_ne!(cup.await_scores(&[("a", 1.0), ("b", 1.0)])["seed"], old["seed"]);
    assert_eq!(cup.folder.json("show cup/ladder-1.db"), old);
}

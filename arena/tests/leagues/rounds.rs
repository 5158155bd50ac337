//! Swiss leagues and knockouts.

use crate::support::misdeeds::eventually;
use crate::support::{Folder, line};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

/// Over ten rounds of the dilemma with payoffs 3/0/5/1, these have the means 2.6 (`ad`),
/// 2.3 (`tft` and `grudger`) and 2 (`ac`). Face to face `ad` beats each, and the
/// others draw.
const SEASON: &str = "league ipd:rounds=10,payoffs=standard ad tft grudger ac --cycles 1 --seed 1";
const FINAL: &str = "league ipd:rounds=10,payoffs=standard --pairing knockout --seeding season.db \
                     --cycles 1 --seed 2";

fn column(league: &Value, key: &str) -> Value {
    league["standings"].as_array().unwrap().iter().map(|line| line[key].clone()).collect()
}

#[test]
fn a_final_takes_its_field_and_its_seeds_from_the_season() {
    let folder = Folder::new();
    folder.ok(&format!("{SEASON} --out season.db"));
    let cup = folder.json(&format!("{FINAL} --top 3 --out final.db"));
    assert_eq!(cup["rounds"][0]["byes"], json!(["ad"]));
    assert_eq!(cup["rounds"][0]["pairs"], json!([["grudger", "tft"]]));
    assert_eq!(cup["rounds"][1]["pairs"], json!([["ad", "grudger"]]));
    let level = &cup["rounds"][0]["ties"][1];
    assert_eq!((&level["cycles"], &level["by_seed"]), (&json!(11), &json!(true)));
    assert_eq!(cup["rounds"][1]["ties"][0]["scores"], json!([1.4, 0.9]));
    assert_eq!(column(&cup, "bot"), json!(["ad", "grudger", "tft"]));
    assert_eq!(column(&cup, "low"), json!([null, null, null]));
    assert_eq!(
        [&cup["stored"], &cup["scheduled"], &cup["complete"]],
        [&json!(24), &json!(24), &json!(true)]
    );

    let again = folder.ok("league final.db");
    assert!(again.stderr.contains("Played 0 matches"), "{again:?}");
    assert!(again.stdout.contains("won by seed") && again.stdout.contains("├─ ad"), "{again:?}");
    assert_eq!(folder.json("show final.db"), cup);
    folder.ok("replay final.db 12.2 --again");
    folder.ok("report final.db");
    let page = String::from_utf8(folder.read("final.html")).unwrap();
    assert!(page.contains("<h2>Bracket</h2>") && page.contains("--seeding season.db"));

    let cut = folder.ok(&format!("{FINAL} --top 2")).stderr;
    assert!(cut.contains("grudger and tft share a rank"), "{cut}");
}

#[test]
fn swiss_has_no_rematch_and_no_second_bye_and_ignores_the_jobs() {
    let folder = Folder::new();
    let swiss = "league rps:rounds=3 random:copies=9 --pairing swiss --cycles 2 --seed 3";
    let league = folder.json(&format!("{swiss} --rounds 4 --jobs 1"));
    folder.ok(&format!("{swiss} --rounds 2 --jobs 3 --out grown.db"));
    assert_eq!(folder.json("league grown.db --rounds 4 --jobs 3"), league);

    let mut met = std::collections::HashSet::new();
    for tie in
        league["rounds"].as_array().unwrap().iter().flat_map(|it| it["ties"].as_array().unwrap())
    {
        let mut both = [tie["bot"].to_string(), tie["opponent"].to_string()];
        both.sort();
        assert!(met.insert(both), "{tie}");
    }
    assert_eq!((met.len(), &league["matches"]), (4 * 5, &json!(4 * 4 * 4)));
    let points = column(&league, "score");
    assert_eq!(points.as_array().unwrap().iter().flat_map(Value::as_f64).sum::<f64>(), 20.0);
    assert_eq!(
        folder.json("league grown.db --rounds 3"),
        folder.json(&format!("{swiss} --rounds 3"))
    );
}

/// Five bots, of which each beats those with a lower number.
const LADDER: &str = "league matrix:moves=a/b/c/d/e,rounds=1,\
    payoffs=0/-1/-1/-1/-1/1/0/-1/-1/-1/1/1/0/-1/-1/1/1/1/0/-1/1/1/1/1/0 \
    constant:move=a,name=w1 constant:move=b,name=w2 constant:move=c,name=w3 \
    constant:move=d,name=w4 constant:move=e,name=w5 --pairing swiss --cycles 1 --seed 1";

fn byes(league: &Value, bot: &str) -> usize {
    league["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|round| round["byes"] == json!([bot]))
        .count()
}

#[test]
fn a_long_swiss_league_shares_out_its_byes() {
    let league = Folder::new().json(&format!("{LADDER} --rounds 7"));
    let bots = ["w5", "w4", "w3", "w2", "w1"];
    assert_eq!(column(&league, "bot"), json!(bots));
    assert!(bots.iter().all(|bot| (1..=2).contains(&byes(&league, bot))), "{league:#}");
}

#[test]
fn a_stored_draw_stands_although_the_arena_would_draw_otherwise() {
    let folder = Folder::new();
    folder.ok(&format!("{LADDER} --rounds 2 --out long.db"));
    // As release 0.2 could, give one bot a second bye while others have had none.
    let db = rusqlite::Connection::open(folder.path("long.db")).unwrap();
    db.execute_batch(
        "DELETE FROM drawn_ties WHERE round = 2;
         INSERT INTO drawn_ties (round, bot, opponent, cycles, is_over, winner, by_seed)
         SELECT 2, bot, opponent, cycles, 0, NULL, 0 FROM drawn_ties ORDER BY id",
    )
    .unwrap();
    drop(db);
    let kept = folder.json("league long.db");
    assert_eq!(byes(&kept, "w1"), 2);
    assert_eq!(folder.json("league long.db"), kept);
    let longer = folder.json("league long.db --rounds 6");
    assert_eq!(["w1", "w2", "w3", "w4", "w5"].map(|bot| byes(&longer, bot)), [2, 1, 1, 1, 1]);
}

#[test]
#[ignore = "takes many seconds"]
fn a_killed_knockout_resumes_to_the_unbroken_result() {
    let folder = Folder::with_rogue();
    let cup = "league rps:rounds=1 random:copies=3 rogue.so:does=dawdle,copies=5 \
               --pairing knockout --cycles 20 --seed 5";
    let mut child = folder.command(&format!("{cup} --jobs 2 --out cup.db")).spawn().unwrap();
    eventually("matches are stored", || {
        let shown = serde_json::from_str::<Value>(&folder.run("show cup.db --format json").stdout);
        shown.is_ok_and(|league| league["stored"].as_u64() > Some(0))
    });
    kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL).unwrap();
    child.wait().unwrap();
    folder.ok("show cup.db");
    folder.ok("report cup.db");
    assert_eq!(folder.json("league cup.db --jobs 3"), folder.json(&format!("{cup} --jobs 1")));
}

#[test]
fn the_others_stand_as_if_a_disqualified_bot_had_never_entered() {
    let folder = Folder::with_rogue();
    for pairing in ["swiss", "knockout"] {
        let league = format!(
            "league rps:rounds=3 random:copies=4 --pairing {pairing} --cycles 3 --seed 4 --max-faults 2"
        );
        let without = folder.json(&league);
        let mut with = folder.json(&format!("{league} rogue.so:does=illegal,name=bad"));
        let last = with["standings"].as_array_mut().unwrap().pop().unwrap();
        assert_eq!((&last["bot"], &last["faults"]), (&json!("bad"), &json!(3)));
        assert_eq!(with, without);
    }
}

#[test]
fn a_bot_that_forfeits_loses_its_tie_in_any_game() {
    let folder = Folder::with_rogue();
    let cup =
        folder.json("league ipd ac rogue.so:does=illegal,name=bad --pairing knockout --cycles 1");
    assert_eq!((&line(&cup, "ac")["rank"], &line(&cup, "bad")["rank"]), (&json!(1), &json!(2)));
}

#[test]
fn a_bot_that_plays_one_side_sits_out() {
    let ran = Folder::new().ok("league onca random:copies=2 f_o1 --pairing swiss --cycles 1");
    assert!(ran.stderr.contains("f_o1 sits out") && !ran.stdout.contains("f_o1"), "{ran:?}");
}

#[test]
fn what_rounds_cannot_do_is_refused() {
    let folder = Folder::new();
    folder.ok(&format!("{SEASON} --out season.db"));
    folder.ok(&format!("{SEASON} --shard 1/2 --out shard.db"));
    folder.write(
        "cup.toml",
        "game = 'rps'\npairing = 'swiss'\nrounds = 1\nbots = 'random:copies=2'\nout = 'cup.db'",
    );
    folder.ok("league cup.toml --cycles 1");
    for (arguments, reason) in [
        ("league ipd --pairing swiss --shard 1/2 --seed 1", "no --shard"),
        ("league ipd --pairing swiss --gauntlet tft", "no --gauntlet"),
        ("league ipd --pairing swiss --self-play", "no --self-play"),
        ("league ipd --pairing swiss --for 1s", "no --for"),
        ("league ipd --pairing knockout --rounds 2", "--rounds is for"),
        ("league holdem:seats=3 random:copies=4 --pairing swiss", "two seats"),
        ("league ipd --top 2", "needs --seeding"),
        ("league ipd --seeding season.db --top 5", "ranks only 4"),
        ("league ipd --seeding shard.db", "finished league"),
        ("league season.db --pairing swiss", "--pairing is not set there"),
        ("league cup.db --cycles 2", "--cycles is 1 there"),
        ("show cup.db --score elo", "no other"),
        ("merge all.db cup.db", "no shards"),
    ] {
        folder.refuses(arguments, reason);
    }
    assert!(!folder.path("leagues").exists());
}

//! A league's decisions and counters as data, parameters of programs, sweeps, and messages as JSON.

use crate::support::html::{assert_says, section};
use crate::support::python::bot;
use crate::support::{Folder, pair};
use serde_json::{Value, json};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn playing_again_gives_the_decisions_that_a_record_does() {
    for league in [
        "ipd:rounds=5,noise=0.2 gtft random",
        "holdem:hands=5 call random:copies=2",
        "onca:plies=10 random:copies=2",
        "connect-four random:copies=2",
        "examples/games/goofspiel.py:cards=3 random:copies=2",
    ] {
        let folder = Folder::with_examples();
        let played = folder.json(&format!("league {league} --cycles 3 --seed 1 --out plain.db"));
        folder.ok(&format!("league {league} --cycles 3 --seed 1 --record --out recorded.db"));
        let [again, recorded] =
            ["plain", "recorded"].map(|it| folder.ok(&format!("export {it}.db")));
        assert!(again.stdout == recorded.stdout, "{league}");
        // A game of the user's has the actions of all its matches stored.
        assert_eq!(
            again.stderr.contains("playing them again"),
            !league.contains(".py"),
            "{league}"
        );
        assert!(recorded.stderr.is_empty(), "{league}");
        let all = lines(&again.stdout);
        assert_eq!(all.len(), played["decisions"], "{league}");
        assert!(all.iter().all(|line| line["view"].is_object()), "{league}");

        let mut own = Vec::from_iter(all.into_iter().filter(|line| line["match"] == "2.1"));
        own.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().shift_remove("match")));
        assert_eq!(folder.json("replay plain.db 2.1")["decisions"], json!(own), "{league}");
    }
}

#[test]
fn a_decision_has_what_a_program_is_sent_and_how_the_match_ended() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft 'ad:name==sum()' ac --cycles 2 --out league.db");
    let own = lines(&folder.ok("export league.db --bot TFT").stdout);
    assert!(own.len() == 16 && own.iter().all(|line| line["bot"] == "tft"));
    let reply = own.iter().find(|line| line["action"] == "defect").unwrap();
    let view = json!({
        "rounds_played": 1, "last": { "mine": "cooperate", "theirs": "defect" }, "my_total": 0.0, "their_total": 5.0,
    });
    assert_eq!((&reply["view"], &reply["legal"]), (&view, &json!(["cooperate", "defect"])));
    assert_eq!((&reply["outcome"], &reply["place"]), (&json!(0.5), &json!(2)));

    let table = folder.ok("export league.db --match 2.1 --format csv").stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][0], &rows[0][3]), (4, "2.1", "'=sum()"));
    assert_eq!(serde_json::from_str::<Value>(&rows[0][4]).unwrap()["rounds_played"], 0);
    assert_eq!(lines(&folder.ok("export league.db --recorded").stdout).len(), 24);
    assert_eq!(folder.json("play ipd:rounds=2 tft ad")["decisions"][2]["view"], view);
    folder.refuses("export league.db --match 9.1", "there is no match 9.1");
    folder.refuses("export league.db --bot nobody", "--bot");
    folder.refuses("export league.db --format phh", "ipd has no hand histories");
    folder.refuses("play ipd human tft --format json", "cannot go with `human`");
}

#[test]
fn more_matches_than_are_held_at_once_are_each_exported_once() {
    let folder = Folder::new();
    folder.ok("league rps:rounds=1 random:copies=3 --cycles 800 --out league.db");
    let all = lines(&folder.ok("export league.db").stdout);
    let ids = Vec::from_iter(all.iter().step_by(2).map(|line| line["match"].as_str().unwrap()));
    assert_eq!(
        ids,
        Vec::from_iter((1..=800).flat_map(|cycle| (1..=6).map(move |it| format!("{cycle}.{it}"))))
    );
}

#[test]
fn a_bot_that_plays_otherwise_gives_an_error_and_no_wrong_data() {
    let folder = Folder::with_rogue();
    folder.write(
        "dice.py",
        bot("def act(self, view, legal): return legal[__import__('os').urandom(1)[0] % 2]"),
    );
    folder.ok("league ipd:rounds=50 dice.py tft --cycles 2 --out league.db");
    // A league of an earlier release may lack the records of its bots' matches.
    let forget = |file| {
        rusqlite::Connection::open(folder.path(file))
            .unwrap()
            .execute("DELETE FROM traces WHERE cycle > 1", [])
            .unwrap()
    };
    forget("league.db");
    folder.refuses("export league.db", "not deterministic");
    assert!(folder.run("show league.db --stats").stdout.contains("tft"));
    folder.write("dice.py", bot("def act(self, view, legal): return legal[0]"));
    folder.refuses("show league.db --stats", "dice has changed");

    folder.ok("league ipd:rounds=2 rogue.so:does=illegal tft ad --cycles 2 --out faults.db");
    forget("faults.db");
    let ran = folder.ok("export faults.db");
    assert!(ran.stderr.contains("left out 4 forfeited matches"));
    assert!(
        lines(&ran.stdout).iter().all(|line| !line["bot"].as_str().unwrap().starts_with("rogue"))
    );
}

#[test]
fn a_poker_league_is_one_file_of_legal_hands() {
    let folder = Folder::new();
    let league =
        folder.json("league holdem:mode=cash,hands=20 call random --cycles 3 --out league.db");
    folder.write("all.phhs", folder.ok("export league.db --format phh").stdout);
    let hands = folder.json("replay all.phhs")["hands"].take();
    let text = String::from_utf8(folder.read("all.phhs")).unwrap();
    assert_eq!(
        (hands.as_array().unwrap().len(), text.matches("_match = \"3.2\"").count()),
        (120, 20)
    );
    let players = text.lines().filter(|line| line.starts_with("players"));
    let won = |(players, hand): (&str, &Value)| {
        hand["finishing_stacks"][usize::from(!players.contains("[\"call"))].as_f64().unwrap()
            - 1000.0
    };
    let mean = players.zip(hands.as_array().unwrap()).map(won).sum::<f64>() / 120.0;
    assert!((mean - pair(&league, "call", "random")["score"].as_f64().unwrap()).abs() < 1e-9);
}

fn stats<'a>(league: &'a Value, bot: &str) -> &'a Value {
    &league["stats"]["bots"].as_array().unwrap().iter().find(|it| it["bot"] == bot).unwrap()["stats"]
}

#[test]
fn the_counters_are_those_that_the_rules_imply() {
    let folder = Folder::new();
    let league =
        folder.json("league ipd:rounds=10 tft alternator ad --cycles 2 --stats --out league.db");
    // Tit-for-tat cooperates in 6 rounds against the alternator, and in 1 against the defector.
    let expected =
        json!({ "cooperation": 0.35, "retaliation": 1.0, "reciprocation": 1.0, "opening": 1.0 });
    assert_eq!(*stats(&league, "tft"), expected);
    assert_eq!(pair(&league["stats"], "tft", "ad")["stats"]["reciprocation"], Value::Null);
    assert!(folder.json("show league.db").get("stats").is_none());
    assert!(folder.ok("show league.db --stats --format csv").stdout.contains(",cooperation,"));
    folder.ok("report league.db");
    let page = String::from_utf8(folder.read("league.html")).unwrap();
    assert_says(section(&page, "styles"), "tft against alternator 0.600");

    // Heads-up, a caller pays from the small blind and checks from the big one.
    let poker = folder.json("league holdem:mode=cash,hands=10 call:copies=2 --cycles 1 --stats");
    assert_eq!(
        *stats(&poker, "call"),
        json!({ "vpip": 0.5, "preflop_raises": 0.0, "aggression": null, "showdowns": 1.0 })
    );
    folder.write("raiser.py", bot("def act(self, view, legal): return next((it for it in legal if 'raise' in it), legal[-1])"));
    let poker = folder.json("league holdem:mode=cash,hands=10 call raiser.py --cycles 1 --stats");
    assert_eq!(
        *stats(&poker, "raiser"),
        json!({ "vpip": 1.0, "preflop_raises": 1.0, "aggression": 1.0, "showdowns": 1.0 })
    );
    let onca =
        folder.json("league onca hunter:nodes=300,name=best random --cycles 1 --seed 1 --stats");
    assert_eq!(
        (&stats(&onca, "best")["captures"], &stats(&onca, "random")["dogs_lost"]),
        (&json!(5.0), &json!(5.0))
    );
}

#[test]
fn an_outside_game_declares_counters_in_its_last_view() {
    let folder = Folder::with_examples();
    let nim = String::from_utf8(folder.read("examples/games/nim.py")).unwrap();
    let counted = r#"{"stones": self.stones, "counters": {"seat": seat, "first": [1 - seat, 2]}}"#;
    folder.write("nim.py", nim.replace(r#"{"stones": self.stones}"#, counted));
    let league = folder.json("league nim.py random:copies=2 --cycles 2 --stats");
    assert_eq!(*stats(&league, "random"), json!({ "seat": 0.5, "first": 0.25 }));
}

#[test]
fn narrow_intervals_get_more_decimals() {
    let decimals = |flags| {
        let league =
            format!("league ipd:rounds=1000 random:copies=2 --seed 1 --crosstable {flags}");
        let table = Folder::new().ok(&league).stdout;
        table
            .split_whitespace()
            .filter_map(|word| word.strip_prefix("2."))
            .next_back()
            .unwrap()
            .len()
    };
    // A round's payoff varies by 1.9, so the intervals are about 0.04 and 0.004.
    assert_eq!([decimals("--cycles 5"), decimals("--cycles 400")], [2, 3]);
}

const TUNED: &str = "mercy = arena_bot.Param(0.0, 'How often it cooperates.', min=0, max=1)
def act(self, view, legal): return legal[self.rng.random() >= self.mercy]";

#[test]
fn a_program_has_parameters_of_each_type() {
    let folder = Folder::new();
    folder.write("book.bin", [0xff, 0, 1]);
    folder.write(
        "typed.py",
        bot("turn = arena_bot.Param(int, min=1)
first_move = arena_bot.Param('cooperate', options=['cooperate', 'defect'])
is_sure = arena_bot.Param(False)
book = arena_bot.Param(bytes)
def __init__(self, setup): assert (self.turn, self.is_sure, self.book) == (2, True, b'\\xff\\0\\1')
def act(self, view, legal): return self.first_move"),
    );
    let played = folder
        .json("play ipd:rounds=1 typed.py:turn=2,first-move=DEFECT,is-sure=yes,book=book.bin ac");
    assert_eq!(played["seats"][0]["payoff"], 5.0);
    folder.refuses("league ipd typed.py ac", "it needs a value for `turn`");
    folder.refuses(
        "league ipd typed.py:turn=0,book=book.bin ac",
        "`turn`: expected a whole number from 1",
    );
    folder.refuses("league ipd typed.py:tern=2 ac", "unknown parameter `tern`");

    folder.write("tuned.py", bot(TUNED));
    assert!(folder.ok("list tuned.py").stdout.contains("How often it cooperates. [0 to 1]"));
    folder.write("entry/bot.py", bot(TUNED));
    folder.write("entry/bot.toml", "[params]\nmercy = 1");
    let league = folder
        .json("league ipd:rounds=3 tuned.py tuned.py:mercy=1 entry --cycles 1 --out league.db");
    assert_eq!(
        ["tuned:mercy=1", "entry"].map(|other| &pair(&league, "tuned", other)["score"]),
        [5.0, 5.0]
    );
    assert!(folder.ok("league league.db").stderr.contains("Played 0"));
}

#[test]
#[ignore = "it starts Python some hundreds of times"]
fn a_python_bot_evolves() {
    let folder = Folder::new();
    folder.write("tuned.py", bot(TUNED));
    folder
        .ok("evolve ipd:rounds=20 tuned.py ac --population 10 --cycles 4 --seed 1 --out bred.toml");
    // Whoever it meets, each defection pays.
    let league = folder.json("league ipd bred.toml ac --cycles 1 --seed 1");
    assert!(pair(&league, "bred", "ac")["score"].as_f64().unwrap() > 4.6, "{league}");
    assert!(String::from_utf8(folder.read("bred.toml")).unwrap().contains("mercy = "));
}

#[test]
fn a_sweep_has_the_scores_of_its_leagues_and_resumes() {
    let folder = Folder::new();
    let sweep = "sweep ipd:rounds=10 ad 'memory-one:cc=1,dc=1,dd=0' --vary memory-one:cd=0..0.2:0.1 --cycles 2 --out grid";
    let first = folder.json(&format!("{sweep} --vary noise=0,0.1"));
    let rows = first["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 8);
    let bots = ["0", "0.1", "0.2"].map(|cd| format!("memory-one:cc=1,dc=1,dd=0,cd={cd}")).join(" ");
    let alone = folder.json(&format!(
        "league ipd:rounds=10,noise=0.1 ad {bots} --cycles 2 --seed {}",
        first["seed"]
    ));
    for (row, line) in rows[4..].iter().zip(alone["standings"].as_array().unwrap()) {
        assert_eq!(
            (&row["noise"], &row["bot"], &row["score"]),
            (&json!(0.1), &line["bot"], &line["score"])
        );
        assert_eq!(row["cd"].is_null(), row["bot"] == "ad");
    }
    let more = folder.ok(&format!("{sweep} --vary noise=0,0.1,0.2 --format csv"));
    assert_eq!(more.stderr.matches("played 0 matches").count(), 2);
    assert!(more.stdout.starts_with("noise,bot,cd,rank,score,low,high,matches,faults\n"));

    folder
        .refuses("sweep ipd tft ad --vary noise=0,2 --out other", "expected a number from 0 to 1");
    folder.refuses(
        "sweep ipd tft ad --vary noise=0..1:0.01 --vary rounds=1..100 --out other",
        "1000 points",
    );
    folder.refuses("sweep ipd:noise=0 tft ad --vary noise=0,1 --out other", "cannot also be given");
    assert!(!folder.path("other").exists());
}

#[test]
fn messages_can_be_json() {
    let folder = Folder::with_rogue();
    let ran = folder.ok("--messages json league ipd:rounds=2 tft rogue.so:does=illegal random --for 1s --out league.db");
    let all = lines(&ran.stderr);
    let of = |kind: &str| {
        all.iter().find(|line| line["type"] == kind).unwrap_or_else(|| panic!("{kind}"))
    };
    assert_eq!(of("file")["file"], "league.db");
    assert!(all.iter().any(|line| line["type"] == "progress" && line["of"] == "matches"));
    assert!(of("warning")["text"].as_str().unwrap().contains("rogue"));
    for wrong in ["--messages json league ipd nobody", "--messages json league ipd --nobody"] {
        let ran = folder.run(wrong);
        let error = lines(&ran.stderr).remove(0);
        assert_eq!(
            (ran.status, &error["type"], &error["kind"]),
            (Some(2), &json!("error"), &json!("input"))
        );
        assert!(error["text"].as_str().unwrap().contains("nobody"));
    }
}

#[test]
#[ignore = "takes many seconds"]
fn a_match_that_is_too_large_for_its_tape_is_exported_whole() {
    let folder = Folder::new();
    folder.write("big.py", include_str!("../fixtures/big_views.py"));
    let league =
        folder.json("league big.py random:copies=2 --record --cycles 4 --seed 2 -o big.db");
    assert_eq!(league["decisions"], 24);
    assert_eq!(folder.ok("export big.db --recorded").stdout.lines().count(), 24);
    // The report runs no game, and the short matches alone would give a false mean.
    folder.ok("report big.db --out big.html");
    assert!(!String::from_utf8(folder.read("big.html")).unwrap().contains("id=\"styles\""));
    std::fs::remove_file(folder.path("big.py")).unwrap();
    folder.refuses("export big.db --recorded", "the league's game");
}

#[test]
fn an_export_says_what_it_lacks() {
    let (folder, league) = (Folder::new(), "league ipd:rounds=1 tft ad --cycles 3 --seed 1");
    folder.ok(&format!("{league} --out all.db"));
    assert!(folder.ok("export all.db --recorded").stderr.contains("left out 4 matches"));
    folder.refuses("export all.db --recorded --match 2.1", "match 2.1 was not recorded");
    folder.ok(&format!("{league} --shard 1/2 --out half.db"));
    assert!(folder.ok("export half.db").stderr.contains("shard 1/2 alone"));
    let db = rusqlite::Connection::open(folder.path("all.db")).unwrap();
    db.execute("DELETE FROM seats WHERE cycle = 3", []).unwrap();
    assert!(folder.ok("export all.db").stderr.contains("unfinished, with 4 of 6 matches"));
}

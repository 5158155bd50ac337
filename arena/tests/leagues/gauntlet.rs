//! Gauntlets: candidates meet one panel, and only they are ranked.

use crate::support::misdeeds::without;
use crate::support::{Folder, line, pair};
use rusqlite::Connection;
use serde_json::{Value, json};

const TWO: &str = "league ipd:rounds=10 tft ac ad grudger --cycles 3 --seed 1 \
                   --gauntlet tft --gauntlet ac";

fn column(league: &Value, field: &str) -> Value {
    league["standings"].as_array().unwrap().iter().map(|line| line[field].clone()).collect()
}

#[test]
fn one_candidate_is_compared_with_nobody() {
    let folder = Folder::new();
    folder.ok("league ipd tft ac ad --gauntlet ac --cycles 3 --out g.db");
    for score in ["payoff", "neau", "elo"] {
        let league = folder.json(&format!("show g.db --score {score}"));
        assert_eq!(column(&league, "bot"), json!(["ac", "ad", "tft"]));
        assert_eq!(column(&league, "rank"), json!([1, null, null]));
        assert_eq!(column(&league, "lead"), json!([null, null, null]));
        for against in line(&league, "ac")["against"].as_array().unwrap() {
            let opponent = against["opponent"].as_str().unwrap();
            assert_eq!(against["score"], pair(&league, "ac", opponent)["score"]);
        }
        for format in ["table", "markdown"] {
            let text = folder.ok(&format!("show g.db --score {score} --format {format}")).stdout;
            assert!(!text.contains("clear") && text.contains("Opponent"), "{text}");
        }
    }
}

#[test]
fn candidates_are_ranked_on_one_panel_in_every_format() {
    let folder = Folder::new();
    let league = folder.json(&format!("{TWO} --out g.db"));
    assert_eq!(column(&league, "bot"), json!(["tft", "ac", "ad", "grudger"]));
    assert_eq!(column(&league, "rank"), json!([1, 2, null, null]));
    assert_eq!(league["matches"], 24);
    assert_eq!(line(&league, "ac")["score"], 1.5);
    assert_eq!(line(&league, "tft")["lead"]["separated"], true);
    assert_eq!(line(&league, "ac")["lead"], Value::Null);

    let csv = folder.ok("show g.db --format csv").stdout;
    assert!(csv.contains(",role,score against ad,score against grudger\n1,tft,"), "{csv}");
    assert!(csv.contains(",candidate,0.9,3\n") && csv.contains("\n,ad,"), "{csv}");
    let table = folder.ok("show g.db").stdout;
    assert!(table.contains(" ad       | 0.900 | 0.000\n"), "{table}");

    folder.ok("report g.db");
    let page = String::from_utf8(folder.read("g.html")).unwrap();
    let standings = page.split("<section id=").nth(1).unwrap();
    assert!(standings.contains(">ac<") && !standings.contains(">ad<"), "{standings}");
    assert!(page.contains("tft finishes first, clear of ac") && page.contains("<td>0.900</td>"));
    assert!(page.contains("--gauntlet ac") && page.contains("--gauntlet tft"));

    let db = Connection::open(folder.path("g.db")).unwrap();
    let query = "SELECT group_concat(candidate || ' ' || opponent || ' ' || round(payoff, 1))
                 FROM gauntlet";
    let rows: String = db.query_row(query, [], |row| row.get(0)).unwrap();
    assert_eq!(rows, "ac ad 0.0,ac grudger 3.0,tft ad 0.9,tft grudger 3.0");
}

#[test]
fn a_league_file_names_one_candidate_or_several_and_flags_replace_them() {
    let folder = Folder::new();
    let start =
        "game = 'ipd:rounds=10'\nbots = ['tft', 'ac', 'ad', 'grudger']\ncycles = 3\nseed = 1";
    folder.write("two.toml", format!("{start}\ngauntlet = ['tft', 'ac']"));
    folder.write("one.toml", format!("{start}\ngauntlet = 'ad'"));
    assert_eq!(folder.json("league two.toml"), folder.json(TWO));
    assert_eq!(folder.json("league two.toml --gauntlet ad"), folder.json("league one.toml"));
    folder.refuses("league ipd tft ac --gauntlet tft --gauntlet ac", "need at least 1 opponent");
}

#[test]
fn at_tables_each_candidate_has_the_same_company() {
    for (game, panel) in [("holdem:hands=3", 3), ("holdem:hands=3,seats=3", 9)] {
        let folder = Folder::new();
        let league = format!(
            "league {game} call:copies={panel} --gauntlet raise --gauntlet poker-random \
             --cycles 4 --seed 1"
        );
        let whole = folder.json(&league);
        let company = |bot| {
            let against = line(&whole, bot)["against"].as_array().unwrap().iter();
            Vec::from_iter(against.map(|it| (it["opponent"].to_string(), it["matches"].clone())))
        };
        assert_eq!(company("raise"), company("poker-random"));
        assert!(company("raise").len() > 2);
        for shard in [1, 2] {
            folder.ok(&format!("{league} --shard {shard}/2 --out {shard}.db"));
        }
        assert_eq!(folder.json("merge all.db 1.db 2.db"), whole);
    }
}

#[test]
fn a_disqualified_candidate_or_opponent_changes_nothing() {
    let (folder, bad) = (Folder::with_rogue(), "rogue.so:does=panic,name=aaa --max-faults 1");
    for entry in [bad.to_owned(), format!("--gauntlet {bad}")] {
        assert_eq!(without(folder.json(&format!("{TWO} {entry}")), &["aaa"]), folder.json(TWO));
    }
    folder.ok(&format!("league holdem:hands=3 call:copies=3 --gauntlet {bad} --out out.db"));
    folder.ok("report out.db");
}

#[test]
fn no_lead_is_claimed_over_a_candidate_that_lacks_an_opponent() {
    let folder = Folder::new();
    folder.ok(&format!("{TWO} --out g.db"));
    // As if `ad` had forfeited whenever it met `ac`.
    let update = "UPDATE seats SET payoff = NULL WHERE payoff = 0";
    Connection::open(folder.path("g.db")).unwrap().execute(update, []).unwrap();
    assert!(
        column(&folder.json("show g.db"), "lead").as_array().unwrap().iter().all(Value::is_null)
    );
    assert!(folder.ok("show g.db").stdout.contains("different opponents"));
}

#[test]
fn long_labels_fit_the_terminal() {
    let candidates = (0..6).map(|n| format!("--gauntlet gtft:cd=0.{n},name={}{n}", "x".repeat(90)));
    let league = format!("league ipd:rounds=2 tft ad {}", Vec::from_iter(candidates).join(" "));
    let table = Folder::new().ok(&league).stdout;
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
}

#[test]
fn no_lead_is_claimed_if_an_opponents_forfeits_weigh_the_panel_otherwise() {
    let folder = Folder::new();
    let body = "def act(self, view, legal):\n  \
                assert not (view['last'] and view['last']['theirs'] == 'defect' and self.setup.seat)\n  \
                return legal[0]";
    folder.python_bot("flaky.py", body);
    let league = "league ipd:rounds=20 tft --exec 'flaky=python3 flaky.py' --gauntlet ad \
                  --gauntlet ac --cycles 3";
    let table = folder.ok(league).stdout;
    assert!(table.contains("compare only roughly") && !table.contains("clear"), "{table}");
}

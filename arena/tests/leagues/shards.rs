//! Parts of a league: shards, which `arena merge` joins, and gauntlets.

use crate::support::{Folder, line, pair};

const IPD: &str = "league ipd:rounds=9,noise=0.1 tft random pavlov grudger ad --cycles 7 --seed 5";

/// Plays `league` as the files `1.db` and so on.
fn play_shards(folder: &Folder, league: &str, count: u32) {
    for index in 1..=count {
        folder.ok(&format!("{league} --shard {index}/{count} --out {index}.db"));
    }
}

/// Every counted seat of a database, with its match's id.
fn rows(folder: &Folder, file: &str) -> Vec<(u32, u32, String, Option<f64>)> {
    let db = rusqlite::Connection::open(folder.path(file)).unwrap();
    let query = "SELECT cycle, number, bot, payoff FROM results ORDER BY cycle, number, seat";
    let mut query = db.prepare(query).unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

#[test]
fn shards_are_even_and_join_into_the_whole_league() {
    for league in [
        IPD,
        "league holdem:seats=3,stack=40 call:copies=5 raise:copies=3 poker-random --cycles 2 --seed 5",
        "league kuhn:hands=9,probes=5000 random:copies=2 cfr --cycles 3 --seed 5",
    ] {
        let folder = Folder::new();
        play_shards(&folder, league, 4);
        let sizes = [1, 2, 3, 4].map(|index| {
            rows(&folder, &format!("{index}.db")).chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).count()
        });
        assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "{sizes:?}");
        let whole = folder.json(&format!("{league} --out whole.db"));
        assert_eq!(folder.json("merge all.db 3.db 1.db 4.db 1.db 2.db"), whole, "{league}");
        assert_eq!(rows(&folder, "all.db"), rows(&folder, "whole.db"));
        assert!(folder.ok("league all.db").stderr.contains("Played 0 matches"));
    }
}

#[test]
fn what_is_missing_is_named_and_can_come_later() {
    let folder = Folder::new();
    play_shards(&folder, IPD, 4);
    folder.ok("league 2.db --cycles 9");
    folder.write("killed.db", "");
    let ran = folder.ok("merge all.db 1.db 2.db 4.db killed.db --format json");
    assert!(ran.stdout.contains("\"complete\": false"));
    // There are 20 matches in a cycle.
    for gap in ["shard 3/4 is missing, with 45 matches", "shard 1/4 is missing 10 matches"] {
        assert!(ran.stderr.contains(gap), "{}", ran.stderr);
    }
    folder.ok("merge all.db 3.db");
    assert!(folder.ok("league all.db").stderr.contains("Played 30 matches"));
    assert_eq!(folder.json("show all.db"), folder.json(&format!("{IPD} --cycles 9")));
}

#[test]
fn the_limit_on_faults_applies_to_the_sum() {
    for chance in [0.2, 1.0] {
        let folder = Folder::with_rogue();
        let league = format!("{IPD} rogue.so:does=panic,chance={chance},name=bad --max-faults 6");
        play_shards(&folder, &league, 4);
        let is_out =
            |index| line(&folder.json(&format!("show {index}.db")), "bad")["disqualified"] == true;
        assert_eq!((1..=4).any(is_out), chance == 1.0);
        let merged = folder.json("merge all.db 1.db 2.db 3.db 4.db");
        assert_eq!(line(&merged, "bad")["faults"], 7);
        assert_eq!(merged, folder.json(&league));
    }
}

#[test]
fn tables_are_played_again_after_a_disqualification() {
    let folder = Folder::with_rogue();
    let league = "league holdem:stack=40 call raise poker-random rogue.so:does=panic,name=bad \
                  --cycles 3 --seed 5 --max-faults 2";
    play_shards(&folder, league, 2);
    assert!(folder.ok("merge all.db 1.db 2.db").stderr.contains("no file has 9 matches"));
    assert_eq!(folder.json("league all.db"), folder.json(league));
}

#[test]
fn other_leagues_are_refused() {
    let folder = Folder::with_rogue();
    let league = format!("{IPD} rogue.so");
    play_shards(&folder, &league, 2);
    let first = folder.read("1.db");
    folder.refuses("merge 1.db 2.db", "this is shard 1/2; name the new file first");
    folder.refuses(&format!("{league} --shard 2/2 -o 1.db"), "--shard is 1/2 there, not 2/2");
    folder.refuses("league ipd --shard 1/2", "--shard needs a --seed");
    folder.refuses("league ipd --seed 1 --shard 0/2", "expected I/N");

    folder.ok(&format!("{league} --seed 6 --shard 2/2 -o seed.db"));
    folder.refuses("merge all.db 1.db seed.db", "--seed is 6 there, not 5");
    folder.ok(&format!("{IPD} --shard 2/2 -o fewer.db"));
    folder.refuses("merge all.db 1.db fewer.db", "it lacks rogue");
    folder.write("rogue.so", [folder.read("rogue.so"), vec![0]].concat());
    folder.ok(&format!("{league} --shard 2/2 -o build.db"));
    folder.refuses("merge all.db 1.db build.db", "another build or other parameters of rogue");
    assert!(!folder.path("all.db").exists() && folder.read("1.db") == first);
}

#[test]
fn a_gauntlet_is_one_bots_part_of_the_league() {
    let folder = Folder::new();
    let (whole, gauntlet) =
        (folder.json(IPD), folder.json(&format!("{IPD} --gauntlet TFT -o g.db")));
    assert_eq!([&gauntlet["matches"], &line(&gauntlet, "ad")["matches"]], [56, 14]);
    assert_eq!(gauntlet["complete"], true);
    assert_eq!(pair(&gauntlet, "tft", "random")["score"], pair(&whole, "tft", "random")["score"]);
    assert!(folder.ok("league g.db").stderr.contains("Played 0 matches"));
    assert!(folder.ok(&format!("{IPD} -o g.db")).stderr.contains("Played 84 matches"));
    assert_eq!(folder.json("show g.db"), whole);

    let newcomer = folder.json(&format!("{IPD} --gauntlet gtft"));
    assert_eq!([&newcomer["matches"], &line(&newcomer, "gtft")["matches"]], [70, 70]);
    folder.refuses(&format!("{IPD} --gauntlet pavlow"), "pavlov");
}

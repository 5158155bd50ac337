//! Long leagues: their order, their time, rates of faults, their secrets, and adding several up.

use crate::support::{Folder, line};
use serde_json::json;

#[test]
fn all_bots_advance_together_and_keep_their_ids() {
    let folder = Folder::with_rogue();
    // The first forfeit of `z` to be played is its only one.
    let league =
        "league rps:rounds=1 random:copies=6 rogue.so:does=illegal,name=z --cycles 1 --seed 1";
    folder.ok(&format!("{league} --max-faults 0 --out z.db"));
    // In the first turn of seven, places 2 and 6 meet. Theirs is the 15th pair of the listing.
    assert_eq!(folder.json("faults z.db")["faults"][0]["match"], "1.29");

    // A league of release 0.1 is played, and judged, in the order of its ids.
    let database = rusqlite::Connection::open(folder.path("z.db")).unwrap();
    database
        .execute_batch("UPDATE league SET interleaved = 0; DELETE FROM seats; DELETE FROM traces")
        .unwrap();
    drop(database);
    folder.ok("league z.db");
    assert_eq!(folder.json("faults z.db")["faults"][0]["match"], "1.11");
}

#[test]
#[ignore = "takes many seconds"]
fn a_rate_gives_the_same_verdict_at_any_length() {
    let folder = Folder::with_rogue();
    let league = "league rps:rounds=1 random cycle rogue.so:does=illegal,chance=0.05,name=rare \
                  rogue.so:does=illegal,chance=0.6,name=often --max-faults 25% --seed 1";
    for cycles in [10, 60] {
        let league = folder.json(&format!("{league} --cycles {cycles} --out {cycles}.db"));
        assert_eq!(line(&league, "rare")["disqualified"], false);
        // It has three opponents and two seats.
        assert_eq!(line(&league, "often")["faults"], 6 * cycles / 4 + 1);
        assert_eq!(line(&league, "often")["disqualified"], true);
    }
    let whole = folder.json("show 60.db");
    assert_eq!(folder.json("league 10.db --cycles 60"), whole);
    for shard in 1..=2 {
        folder.ok(&format!("{league} --cycles 60 --shard {shard}/2 --out s{shard}.db"));
    }
    assert_eq!(folder.json("merge whole.db s1.db s2.db"), whole);
    folder.refuses("league 10.db --max-faults 10", "--max-faults is 25% there");
}

#[test]
fn a_league_for_a_time_is_the_league_of_the_cycles_that_it_played() {
    let folder = Folder::new();
    let league = "league rps:rounds=5 random cycle --seed 1";
    let timed = folder.json(&format!("{league} --for 1ms"));
    assert_eq!(timed, folder.json(&format!("{league} --cycles {}", timed["cycles"])));
    folder.write("season.toml", "game = 'rps:rounds=5'\nfor = '2h'\nmax-faults = '5%'\nseed = 1");
    let capped = folder.json("league season.toml random cycle --cycles 30");
    assert_eq!(capped, folder.json(&format!("{league} --cycles 30")));
    folder.refuses(&format!("{league} --for 1s --shard 1/2"), "no --shard");
}

#[test]
fn an_estimate_counts_the_matches_and_stores_nothing() {
    let folder = Folder::new();
    let league = "league rps:rounds=5 random:copies=8 --cycles 3 --estimate";
    for (flags, matches) in [("", 168), ("--pairing swiss", 72), ("--pairing knockout", 42)] {
        let estimate = folder.json(&format!("{league} {flags} --out none.db"));
        assert_eq!(estimate["matches"], matches);
        assert!(estimate["seconds"].as_f64() > Some(0.0));
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn leagues_add_up_by_dr_neaus_points() {
    let folder = Folder::new();
    // ad, then grudger and tft level, then ac; and ad before random.
    folder.ok("league ipd:rounds=10,payoffs=standard ad tft grudger ac --cycles 1 --out a.db");
    folder.ok("league ipd ad random --cycles 1 --seed 1 --out b.db");
    let combined = folder.json("combine a.db b.db --weights 1,2");
    let (of_four, of_two) = (4000_f64.sqrt(), 2000_f64.sqrt());
    for (bot, rank, score) in [
        ("ad", 1, of_four / 2.0 + 2.0 * of_two / 2.0),
        ("random", 2, 2.0 * of_two / 3.0),
        ("tft", 3, (of_four / 3.0 + of_four / 4.0) / 2.0),
        ("grudger", 3, (of_four / 3.0 + of_four / 4.0) / 2.0),
        ("ac", 5, of_four / 5.0),
    ] {
        let line = line(&combined, bot);
        assert!(
            line["rank"] == rank && (line["score"].as_f64().unwrap() - score).abs() < 1e-9,
            "{line}"
        );
    }
    assert_eq!(line(&combined, "tft")["places"], json!([2, null]));
    assert_eq!(line(&folder.json("combine a.db --score share"), "tft")["score"], 0.5);
    folder.refuses("combine a.db b.db --weights 1", "1 weight for 2 files");
}

#[test]
fn repeated_warnings_are_summed_up() {
    let folder = Folder::with_rogue();
    let league = "league rps:rounds=1 random cycle rogue.so:does=illegal,name=bad,copies=6";
    let stderr = folder.ok(&format!("{league} --cycles 1 --max-faults 0")).stderr;
    assert_eq!(stderr.matches("is disqualified").count(), 3, "{stderr}");
    assert!(stderr.contains("3 more bots are disqualified: bad"), "{stderr}");
    assert!(stderr.contains("3 more bots have faults: bad#4, bad#5, bad#6"), "{stderr}");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
fn a_sandboxed_league_keeps_its_seed_off_its_page_and_confines_its_final() {
    const SEED: &str = "8675309123";
    let folder = Folder::new();
    let league = format!("league rps:rounds=2 random cycle --cycles 2 --seed {SEED}");
    folder.ok(&format!("{league} --out open.db"));
    folder.ok(&format!("{league} --out shut.db --sandbox"));
    folder.ok(&format!("{league} --out final.db --seeding shut.db --pairing knockout"));
    for (arguments, is_shown) in [
        ("open.db", true),
        ("open.db --show-seed=false", false),
        ("shut.db", false),
        ("shut.db --show-seed", true),
        ("final.db", false),
    ] {
        folder.ok(&format!("report {arguments} --out page.html"));
        let page = String::from_utf8(folder.read("page.html")).unwrap();
        assert_eq!(page.contains(SEED), is_shown, "{arguments}");
    }
}

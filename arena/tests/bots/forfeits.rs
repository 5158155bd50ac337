//! What forfeits do to a league's ranks and ids, and playing them again.

use crate::support::{Folder, line, python};
use rusqlite::Connection;

#[test]
fn a_bot_that_forfeits_every_match_is_last_under_any_score() {
    let folder = Folder::with_rogue();
    for others in ["tft", "tft rogue.so:does=panic,name=also"] {
        let league = format!("league ipd {others} rogue.so:does=panic,name=dead --cycles 2");
        let stderr = folder.ok(&league).stderr;
        assert!(stderr.contains("warning: tft has no score"), "{stderr}");
        for score in ["payoff", "neau", "elo"] {
            let league = folder.json(&format!("show --score {score}"));
            assert_eq!(league["standings"][0]["bot"], "tft", "{league:#}");
            assert!(line(&league, "dead")["rank"].as_u64() > Some(1));
        }
    }
}

#[test]
fn forfeits_are_played_again_and_their_disqualification_is_lifted() {
    let script = r#"[ -e state/broken ] && exit 1
                    while read -r line; do echo '{"action": "defect"}'; done"#;
    for limit in [10, 2] {
        let folder = Folder::new();
        folder.write("bot/bot.sh", script);
        folder.write("state/broken", "");
        let league = format!(
            "league ipd:rounds=3 tft ac mine --exec 'mine=sh bot/bot.sh' --cycles 2 --seed 1 \
             --max-faults {limit} --jobs 1"
        );
        let broken = folder.json(&format!("{league} --out out.db"));
        assert_eq!(line(&broken, "mine")["disqualified"], limit == 2);
        std::fs::remove_file(folder.path("state/broken")).unwrap();
        assert_eq!(folder.json("league out.db"), broken);
        let stderr = folder.ok("league out.db --retry-faults").stderr;
        assert!(stderr.contains("Played 8 matches"), "{stderr}");
        assert_eq!(folder.json("show out.db"), folder.json(&league));
    }
}

#[test]
fn a_league_resumed_where_its_bot_lacks_a_package_keeps_its_table() {
    let (needs, act) = ("__import__('os').stat('installed')", "def act(self, view, legal):");
    for body in [
        format!("{needs}\n{act} return 'defect'"),
        format!("{act} return {needs} and 'defect'"),
        format!("{needs}\nrepeatable = False\n{act} return 'defect'"),
    ] {
        let folder = Folder::new();
        folder.write("it.py", python::bot(&body));
        folder.write("installed", "");
        let first = folder.json("league ipd:rounds=3 it.py ac --cycles 1 --out it.db");
        std::fs::remove_file(folder.path("installed")).unwrap();
        folder.refuses("league it.db --cycles 4", "it: it has played in this league");
        assert_eq!(folder.json("show it.db")["standings"], first["standings"], "{body}");
        folder.write("installed", "");
        let resumed = folder.json("league it.db --cycles 4");
        let it = line(&resumed, "it");
        assert_eq!([&it["matches"], &it["faults"]], [8, 0], "{body}");
        assert_eq!(it["score"], 5.0);
    }
}

#[test]
fn an_entry_that_no_longer_starts_keeps_its_matches_and_stops_nothing() {
    let folder = Folder::new();
    let needs = format!("__import__('os').stat({:?})", folder.path("installed"));
    let body = format!("{needs}\ndef act(self, view, legal): return 'defect'");
    folder.write("entries/it.py", python::bot(&body));
    folder.write("installed", "");
    folder.ok("league ipd:rounds=3 ac --entries entries --no-sandbox --cycles 1 --out it.db");
    std::fs::remove_file(folder.path("installed")).unwrap();
    let resumed = folder.json("league it.db --no-sandbox --cycles 2");
    let it = line(&resumed, "it");
    assert_eq!([&it["matches"], &it["wins"], &it["faults"]], [4, 2, 2]);
}

#[test]
fn the_stored_matches_and_their_ids_do_not_depend_on_the_jobs() {
    let folder = Folder::with_rogue();
    for (index, game) in
        ["holdem:hands=2", "holdem:hands=2,seats=3", "rps:rounds=2"].iter().enumerate()
    {
        let rows = [1, 4].map(|jobs| {
            let out = format!("{index}-{jobs}.db");
            folder.ok(&format!(
                "league {game} random:copies=4 rogue.so:does=panic,chance=0.3 --max-faults 12 \
                 --cycles 60 --seed 2 --jobs {jobs} --out {out}"
            ));
            let query = "SELECT group_concat(cycle || '.' || number || ' ' || digest) FROM seats";
            let db = Connection::open(folder.path(&out)).unwrap();
            db.query_row(query, [], |row| row.get::<_, String>(0)).unwrap()
        });
        assert!(rows[0] == rows[1], "{game}");
    }
}

//! The pages of a league in rounds.

use rusqlite::Connection;

use super::page;
use crate::support::Folder;
use crate::support::html::{between, links, section, words};
use crate::support::server::Server;

/// Checks that the first tie of each round leads to the matches of its own cycles, and to no others.
#[track_caller]
fn assert_ties_have_their_matches(league: &str, rounds: usize, cycles: usize) {
    let folder = Folder::new();
    let flags = format!("--pairing swiss --rounds {rounds} --cycles {cycles}");
    let shown = folder.json(&format!("league {league} {flags} --seed 1 --out it.db"));
    let server = Server::start(&folder, "it.db");
    let (index, mut seen) = (server.page("/"), Vec::new());
    for (number, round) in (1..).zip(shown["rounds"].as_array().unwrap()) {
        let anchor = format!("#round-{number}");
        let link = links(section(&index, "ties")).into_iter().find(|it| it.ends_with(&anchor));
        let own = server.page(&format!("/{}", link.unwrap().strip_suffix(&anchor).unwrap()));
        let listed = links(between(&own, &format!("id=\"round-{number}\""), "</details>"));
        let tie = &round["ties"][0];
        assert_eq!(listed.len() as u64, 2 * tie["cycles"].as_u64().unwrap());
        for link in listed {
            let id = between(link, "matches/", ".html");
            let seats = server.get(&format!("/api/matches/{id}")).json()["seats"].take();
            let met = [&seats[0]["bot"], &seats[1]["bot"]];
            assert!(met.contains(&&tie["bot"]) && met.contains(&&tie["opponent"]));
            assert!(!seen.contains(&id.to_owned()));
            seen.push(id.to_owned());
        }
    }
    assert!(seen.len() >= rounds * cycles * 2);
}

#[test]
fn a_tie_among_many_bots_leads_to_all_of_its_matches() {
    assert_ties_have_their_matches("rps:rounds=3 random:copies=302", 2, 5);
}

#[test]
fn a_rematch_leads_to_its_own_matches_alone() {
    assert_ties_have_their_matches("rps:rounds=3 random biased", 3, 2);
}

#[test]
fn a_tie_has_its_result_before_its_round_ends() {
    let distinct = "ad ac tft:name=t memory-one:cc=0,cd=1,dc=1,dd=0";
    let noisy = format!("ipd:rounds=40,noise=0.2 {distinct}");
    for (league, is_won) in [(&*noisy, true), ("ipd:rounds=4 ac:copies=4", false)] {
        let folder = Folder::new();
        let flags = "--pairing swiss --rounds 1 --cycles 2 --seed 1";
        let whole = folder.json(&format!("league {league} {flags} --out it.db"));
        // As the league had it one match before the end of the round.
        let undo = "DELETE FROM seats WHERE cycle = 2 AND number = 4;
                    UPDATE drawn_ties SET score = NULL, opponent_score = NULL, is_over = 0, winner = NULL";
        Connection::open(folder.path("it.db")).unwrap().execute_batch(undo).unwrap();
        let ties = &folder.json("show it.db")["rounds"][0]["ties"];
        assert_eq!(ties[0], whole["rounds"][0]["ties"][0]);
        assert_eq!(ties[0]["winner"].is_string(), is_won);
        assert_eq!(ties[1]["over"], false);
        let ties = words(section(&page(&folder, "it.db"), "ties"));
        assert!(ties.ends_with("3 of 4 played") && !ties.contains("to play"), "{ties}");
    }
}

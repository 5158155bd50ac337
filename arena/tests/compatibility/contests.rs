//! A contest that a release has hosted opens again, with its teams, uploads and matches.

use serde_json::Value;

use crate::support::server::{Server, eventually};
use crate::support::{line, python};
use crate::{releases_with, text};

#[test]
fn a_finished_contest_goes_on_after_a_later_deadline() {
    for folder in releases_with("cup") {
        let matches = |team| line(&folder.json("show cup/ladder.db"), team)["matches"].as_u64();
        let (result, played) = (folder.json("show cup/final.db"), matches("Hawks"));
        let server = Server::of(&folder, "contest run cup");
        let signed = format!("Authorization: Bearer {}\r\n", text(&folder, "owls.token").trim());
        let ask = |start: &str, body: &str| server.send(start, &signed, body);
        assert_eq!(server.get("/api/contest").json()["phase"], "final");
        let upload = ask("GET /api/submissions/1", "").json();
        assert!(upload["name"] == "bot.py" && upload["playing"] == true, "{upload:#}");
        assert_eq!(ask("GET /api/challenges/1", "").json()["state"], "played");

        folder.ok("contest deadline cup 1h");
        eventually(|| (server.get("/api/contest").json()["phase"] == "open").then_some(()));
        eventually(|| (matches("Hawks") > played).then_some(()));
        assert_eq!(folder.json("show cup/final-1.db")["standings"], result["standings"]);
        let source = python::bot("def act(self, view, legal): return legal[0]");
        let sent: Value = ask("POST /api/submissions?name=new.py", &source).body.parse().unwrap();
        let path = format!("GET /api/submissions/{}", sent["id"]);
        let playing = eventually(|| Some(ask(&path, "").json()).filter(|it| it["playing"] == true));
        assert_eq!(playing["version"], 2);
    }
}

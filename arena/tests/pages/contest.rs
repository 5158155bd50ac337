//! A hosted contest, as its teams and its organiser use it.

mod access;
mod ending;
mod in_browser;
mod ladder;
mod organising;
mod survival;
mod uploads;

use std::collections::HashMap;

use serde_json::Value;

use crate::support::Folder;
use crate::support::python::bot;
use crate::support::server::{Response, Server, eventually};

/// A short prisoner's dilemma, in which `defect` takes 5 a round from `cooperate`.
const DILEMMA: &str = "ipd:rounds=5";

/// A bot that always plays `action`.
fn always(action: &str) -> String {
    bot(&format!("def act(self, view, legal): return '{action}'"))
}

/// A contest that is running in `cup`.
struct Cup {
    /// It comes first, so that it ends before its folder goes.
    server: Server,
    folder: Folder,
    tokens: HashMap<String, String>,
}

impl Cup {
    fn start(game: &str, teams: &[&str]) -> Self {
        Self::with(Folder::new(), game, ("", ""), teams)
    }

    /// `keys` are those to add to its settings, and to their table `[final]`.
    fn with(folder: Folder, game: &str, keys: (&str, &str), teams: &[&str]) -> Self {
        folder.ok(&format!("contest new cup --game {game}"));
        let settings = String::from_utf8(folder.read("cup/contest.toml")).unwrap();
        folder.write("cup/contest.toml", format!("{}\n{settings}{}\n", keys.0, keys.1));
        let mut cup =
            Self { server: Server::of(&folder, "contest run cup"), folder, tokens: HashMap::new() };
        cup.note_tokens(&format!(
            "contest invite cup {}",
            shlex::try_join(teams.iter().copied()).unwrap()
        ));
        cup
    }

    fn note_tokens(&mut self, command: &str) {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let invitations = self.folder.json(command);
        self.tokens.extend(
            invitations
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (text(&it["team"]), text(&it["token"]))),
        );
    }

    fn kill(&mut self) {
        self.server.process.0.kill().and_then(|()| self.server.process.0.wait()).unwrap();
    }

    /// Kills it, and runs the contest in the folder with this `name`.
    fn restart(&mut self, name: &str) {
        self.kill();
        self.server = Server::of(&self.folder, &format!("contest run {name}"));
    }

    /// `start` is a method and a path.
    fn ask(&self, team: &str, start: &str, body: impl AsRef<[u8]>) -> Response {
        self.ask_with(&self.tokens[team], start, body)
    }

    /// As curl sends it.
    fn ask_with(&self, token: &str, start: &str, body: impl AsRef<[u8]>) -> Response {
        self.server.send(start, &format!("Authorization: Bearer {token}\r\n{FORM}"), body)
    }

    /// The id of a request that must be accepted.
    #[track_caller]
    fn queue(&self, team: &str, path: &str, body: impl AsRef<[u8]>) -> u64 {
        let response = self.ask(team, &format!("POST {path}"), body);
        assert_eq!(response.status, 202, "{}", response.body);
        serde_json::from_str::<Value>(&response.body).unwrap()["id"].as_u64().unwrap()
    }

    #[track_caller]
    fn send(&self, team: &str, name: &str, file: impl AsRef<[u8]>) -> u64 {
        self.queue(team, &format!("/api/submissions?name={name}"), file)
    }

    fn submission(&self, team: &str, id: u64) -> Value {
        self.ask(team, &format!("GET /api/submissions/{id}"), "").json()
    }

    /// A submission, once its test is over.
    #[track_caller]
    fn tested(&self, team: &str, id: u64) -> Value {
        eventually(|| {
            Some(self.submission(team, id))
                .filter(|it| it["state"] == "active" || it["state"] == "rejected")
        })
    }

    /// Uploads a Python bot that must pass.
    #[track_caller]
    fn enter(&self, team: &str, source: &str) -> u64 {
        let id = self.send(team, "bot.py", source);
        let tested = self.tested(team, id);
        assert_eq!(tested["state"], "active", "{tested:#}");
        id
    }

    /// A challenge, once it has been played.
    #[track_caller]
    fn challenge(&self, team: &str, opponent: &str) -> Value {
        let path = format!(
            "GET /api/challenges/{}",
            self.queue(team, "/api/challenges", format!("against={opponent}"))
        );
        eventually(|| Some(self.ask(team, &path, "").json()).filter(|it| it["state"] == "played"))
    }

    /// The ladder's, as soon as `holds` says so.
    #[track_caller]
    fn standings_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(|| Some(self.folder.json("show cup/ladder.db")).filter(&holds))
    }

    /// Waits until the ladder has these teams in this order, with these scores.
    #[track_caller]
    fn await_scores(&self, expected: &[(&str, f64)]) -> Value {
        self.standings_when(|it| {
            scores(it) == Vec::from_iter(expected.iter().map(|it| (it.0, Some(it.1))))
        })
    }

    #[track_caller]
    fn await_log(&self, words: &str, times: usize) {
        eventually(|| (self.server.log().matches(words).count() >= times).then_some(()));
    }
}

const FORM: &str = "Content-Type: application/x-www-form-urlencoded\r\n";

fn scores(league: &Value) -> Vec<(&str, Option<f64>)> {
    let lines = league["standings"].as_array().unwrap().iter();
    lines.map(|line| (line["bot"].as_str().unwrap(), line["score"].as_f64())).collect()
}

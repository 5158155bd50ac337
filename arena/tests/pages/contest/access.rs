//! Who may see and do what.

use super::{Cup, DILEMMA, FORM, always};
use crate::support::python::bot;
use crate::support::server::eventually;
use crate::support::{Folder, repository};

/// Each route as the router has it, a request to it and that one's body, and then the status for a stranger, for a
/// revoked token, for another team, and for the team whose submission and challenge it names.
const ROUTES: [(&str, &str, &str, [u16; 4]); 31] = [
    ("/", "GET /", "", [200; 4]),
    ("/{address}", "GET /arena.css", "", [200; 4]),
    ("/{address}", "GET /contest.db", "", [404; 4]),
    ("/starters/{name}", "GET /starters/python.zip", "", [200; 4]),
    ("/sign-in", "GET /sign-in", "", [200; 4]),
    ("/team", "GET /team", "", [303, 303, 200, 200]),
    ("/edit", "GET /edit", "", [303, 303, 200, 200]),
    ("/organiser", "GET /organiser", "", [303; 4]),
    ("/api/contest", "GET /api/contest", "", [200; 4]),
    ("/api/standings", "GET /api/standings", "", [200; 4]),
    ("/api/sign-in", "POST /api/sign-in", "token=guess", [401; 4]),
    ("/api/sign-out", "POST /api/sign-out", "", [200; 4]),
    ("/api/join", "POST /api/join", "code=&team=new", [404; 4]),
    ("/api/orders", "POST /api/orders", "order=pause", [401, 401, 403, 403]),
    ("/api/submissions", "GET /api/submissions", "", [401, 401, 200, 200]),
    ("/api/submissions/{name}", "GET /api/submissions/1", "", [401, 401, 404, 200]),
    ("/api/challenges/{name}", "GET /api/challenges/1", "", [401, 401, 404, 200]),
    ("/leagues/{league}", "GET /leagues/ladder", "", [302; 4]),
    ("/{*address}", "GET /leagues/ladder/", "", [200; 4]),
    ("/{*address}", "GET /leagues/ladder/bots/owls.html", "", [200; 4]),
    ("/{*address}", "GET /leagues/ladder/matches/1.1.html", "", [200; 4]),
    ("/{*address}", "GET /leagues/final/", "", [404; 4]),
    ("/api/bots /api/bots/", "GET /leagues/ladder/api/bots", "", [200; 4]),
    ("/api/bots/{name}", "GET /leagues/ladder/api/bots/owls", "", [200; 4]),
    ("/api/matches /api/matches/", "GET /leagues/ladder/api/matches", "", [200; 4]),
    ("/api/matches/{name}", "GET /leagues/ladder/api/matches/1.1", "", [200; 4]),
    ("/api/play", "POST /leagues/ladder/api/play", r#"{"bot": "owls"}"#, [403; 4]),
    ("/api/play/{name}", "GET /leagues/ladder/api/play/1", "", [404; 4]),
    ("/api/challenges", "POST /api/challenges", "against=random", [401, 401, 202, 202]),
    (
        "/api/submissions/{name}/restore",
        "POST /api/submissions/1/restore",
        "",
        [401, 401, 404, 202],
    ),
    ("/api/submissions", "POST /api/submissions?name=bot.py", "pass", [401, 401, 202, 202]),
];

/// What the owls' bot prints, raises and is named.
const PRIVATE: [&str; 3] = ["owl-print", "owl-error", "owl-file"];

/// It fails against a bot that begins with five defections, as `random` does not in a test.
fn owl() -> String {
    bot("def act(self, view, legal):
  print('owl-print')
  self.run = getattr(self, 'run', 0) + 1 if view['last'] and view['last']['theirs'] == 'defect' else 0
  assert self.run < 25, 'owl-error'
  return 'cooperate'")
}

#[test]
fn every_route_gives_each_visitor_only_what_is_theirs() {
    let router =
        std::fs::read_to_string(repository().join("arena/web/src/server/router.rs")).unwrap();
    for route in router.split(".route(\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(
            route == "/api/leagues"
                || ROUTES.iter().any(|it| it.0.split(' ').any(|own| own == route)),
            "{route}"
        );
    }
    let cup = Cup::start("ipd:rounds=30", &["owls", "rivals", "gone"]);
    assert_eq!(cup.tested("owls", cup.send("owls", "owl-file.py", owl()))["state"], "active");
    cup.enter("rivals", &always("defect"));
    cup.standings_when(|it| it["matches"].as_u64() > Some(0));
    let own = cup.challenge("owls", "rivals").to_string();
    let theirs = cup.challenge("rivals", "owls").to_string();
    assert!(
        PRIVATE[..2].iter().all(|it| own.contains(it) && !theirs.contains(it)),
        "{own} {theirs}"
    );
    eventually(|| {
        Some(cup.ask("owls", "GET /team", "").body).filter(|page| {
            PRIVATE.iter().all(|it| page.contains(it)) && page.contains("Latest faults")
        })
    });
    cup.folder.ok("contest revoke cup gone");
    let seed = cup.folder.json("show cup/ladder.db")["seed"].to_string();

    for (_, start, body, statuses) in ROUTES {
        for (visitor, status) in
            [None, Some("gone"), Some("rivals"), Some("owls")].into_iter().zip(statuses)
        {
            let token =
                visitor.map(|team| format!("Authorization: Bearer {}\r\n", cup.tokens[team]));
            let kind =
                if body.starts_with('{') { "Content-Type: application/json\r\n" } else { FORM };
            let response = cup.server.send(start, &(token.unwrap_or_default() + kind), body);
            assert_eq!(response.status, status, "{start} as {visitor:?}: {}", response.body);
            let secrets = PRIVATE
                .into_iter()
                .filter(|_| visitor != Some("owls"))
                .chain([&*seed, "arena onça"]);
            for secret in secrets.chain(cup.tokens.values().map(String::as_str)) {
                assert!(!response.body.contains(secret), "{start} tells {visitor:?} {secret}");
            }
        }
    }
}

#[test]
fn a_cookie_acts_only_for_the_sites_own_pages_and_ends_with_its_token() {
    let mut cup = Cup::start(DILEMMA, &["owls"]);
    let (own, other) =
        (format!("Origin: {}\r\n", cup.server.url("")), "Origin: https://other.example\r\n");
    let sign_in = |origin: &str| {
        cup.server.send(
            "POST /api/sign-in",
            &format!("{FORM}{origin}"),
            format!("token={}", cup.tokens["owls"]),
        )
    };
    assert_eq!(sign_in(other).status, 403);
    let head = sign_in(&own).head;
    let (cookie, rest) =
        head.split_once("set-cookie: ").unwrap().1.lines().next().unwrap().split_once(';').unwrap();
    assert!(
        rest.contains("httponly") && rest.contains("samesite=lax") && rest.contains("path=/;"),
        "{rest}"
    );

    let send = |cup: &Cup, start, origin: &str| {
        cup.server.send(start, &format!("Cookie: {cookie}\r\n{origin}"), "pass").status
    };
    let upload = "POST /api/submissions?name=bot.py";
    assert_eq!(
        [&*own, other, "Origin: null\r\n", ""].map(|origin| send(&cup, upload, origin)),
        [202, 403, 403, 401]
    );
    cup.restart("cup");
    assert_eq!(send(&cup, "GET /team", ""), 200);
    let old = cup.tokens["owls"].clone();
    cup.note_tokens("contest reissue cup OWLS");
    assert_eq!([send(&cup, "GET /team", ""), cup.ask("owls", "GET /team", "").status], [303, 200]);

    let files = cup
        .folder
        .path("cup")
        .read_dir()
        .unwrap()
        .filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
    for text in
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).chain([cup.server.log()])
    {
        assert!(!text.contains(&old) && !text.contains(&cup.tokens["owls"]));
    }
}

#[test]
fn a_ladder_with_no_team_does_not_tell_its_seed() {
    let cup = Cup::start(DILEMMA, &["owls"]);
    assert!(cup.server.get("/api/standings").json()["seed"].is_null());
    let plain = crate::support::server::Server::start(&cup.folder, "cup/ladder.db");
    assert!(plain.get("/api/standings").json()["seed"].is_null());
}

#[test]
fn behind_https_the_links_are_public_and_the_cookie_is_secure_and_for_the_contests_path() {
    let cup = Cup::with(Folder::new(), DILEMMA, ("url = 'https://example.org/cup'", ""), &["owls"]);
    let invitation = &cup.folder.json("contest reissue cup owls")[0];
    let token = invitation["link"]
        .as_str()
        .unwrap()
        .strip_prefix("https://example.org/cup/sign-in#")
        .unwrap();
    let sign_in = |site: &str| {
        let headers = format!("{FORM}Origin: {site}\r\nReferer: {site}/cup/sign-in\r\n");
        cup.server.send("POST /api/sign-in", &headers, format!("token={token}"))
    };
    assert_eq!(sign_in("https://other.example.org").status, 403);
    let head = sign_in("https://example.org").head;
    assert!(head.contains("; secure") && head.contains("path=/cup/;"), "{head}");
}

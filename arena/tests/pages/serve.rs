//! What `arena serve` answers. `serve_in_browser.rs` has what needs a browser.

mod following;

use crate::support::Folder;
use crate::support::html::{assert_says, between, data, film, links, section};
use crate::support::python::bot;
use crate::support::server::{Proxy, Server, eventually};
use serde_json::{Value, json};

fn served(folder: &Folder, league: &str, flags: &str) -> Server {
    folder.ok(&format!("league {league} --seed 1 --out league.db"));
    Server::start(folder, &format!("league.db {flags}"))
}

#[track_caller]
fn assert_as_shown(folder: &Folder, server: &Server) -> Value {
    let standings = server.get("/api/standings").json();
    assert_eq!(standings, folder.json("show league.db"));
    standings
}

#[test]
fn the_standings_are_those_of_show_in_every_kind_of_league() {
    for league in [
        "ipd:rounds=5,noise=0.1 tft ad gtft --cycles 3 --self-play",
        "ipd:rounds=5 tft ad gtft ac --pairing swiss --cycles 1",
        "ipd:rounds=5,noise=0.1 tft ad ac --gauntlet gtft --cycles 2",
        "ipd:rounds=5 tft ad gtft --cycles 3 --shard 1/2",
        "holdem:hands=10 call random:copies=3 --cycles 2",
        "connect-four random:copies=3 --cycles 2",
    ] {
        let folder = Folder::new();
        let server = served(&folder, league, "");
        assert_as_shown(&folder, &server);
        for link in links(&server.page("/")).iter().filter(|link| !link.starts_with('#')) {
            server.page(&format!("/{}", link.split('#').next().unwrap()));
        }
    }
}

#[test]
fn the_standings_follow_whatever_is_done_to_a_league() {
    let folder = Folder::with_rogue();
    folder.write("move.txt", "0");
    let server = served(
        &folder,
        "ipd:rounds=5,noise=0.1 tft ad rogue.so:script=move.txt,name=mine --cycles 2",
        "",
    );
    assert_as_shown(&folder, &server);
    for change in [
        "--cycles 300",
        "--cycles 4",
        "--cycles 9",
        "gtft",
        "rogue.so:does=illegal,name=bad",
        "--score neau",
    ] {
        folder.ok(&format!("league league.db {change}"));
        assert_as_shown(&folder, &server);
    }
    folder.write("move.txt", "1");
    folder.ok("league league.db");
    assert_as_shown(&folder, &server);
    assert_eq!(server.get("/api/bots/mine").json()["versions"].as_array().unwrap().len(), 2);
    assert_says(section(&server.page("/bots/mine.html"), "versions"), "Replaced");

    for seed in [2, 3] {
        std::fs::remove_file(folder.path("league.db")).unwrap();
        assert_eq!(server.get("/").status, 503);
        folder.ok(&format!(
            "league rps:rounds=5 random biased --cycles 2 --seed {seed} --out league.db"
        ));
        assert_as_shown(&folder, &server);
    }
}

#[test]
fn a_bot_has_its_worst_matches_and_any_can_be_watched() {
    let folder = Folder::new();
    let server = served(&folder, "rps:rounds=30 random biased cycle --cycles 30", "");
    let before = folder.read("league.db");
    let own = server.get("/api/bots/random").json();
    let scores = |list: &Value| {
        Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["score"].clone()))
    };
    assert_eq!(
        scores(&own["worst"]),
        scores(&folder.json("show league.db --matches random --limit 10")["matches"])
    );
    assert_eq!(own["worst_recorded"], own["worst"]);
    assert!(own["opponents"].as_array().unwrap().iter().all(|it| it["matches"] == 60));
    assert!(server.page("/").contains("bots/random.html#v-biased"));
    assert!(server.page("/bots/random.html").contains("id=\"v-biased\""));

    assert_eq!(film(&server.page("/matches/1.6.html"))["frames"].as_array().unwrap().len(), 31);
    assert_eq!(film(&server.page("/matches/2.1.html"))["frames"].as_array().unwrap().len(), 31);
    assert_eq!(server.get("/api/matches/2.1").json()["recorded"], true);
    for missing in
        ["/matches/31.1.html", "/bots/nobody.html", "/api/matches/x", "/api/bots/x", "/play.html"]
    {
        assert_eq!(server.get(missing).status, 404, "{missing}");
    }
    assert!(folder.read("league.db") == before);
}

#[test]
fn every_recorded_match_is_listed() {
    let folder = Folder::new();
    let server = served(&folder, "rps:rounds=1 random biased --cycles 201 --record", "");
    let (mut ids, mut next) = (Vec::new(), Some(String::new()));
    while let Some(from) = next {
        let list = server.get(&format!("/api/matches/{from}")).json();
        ids.extend(
            list["matches"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["id"].as_str().unwrap().to_owned()),
        );
        next = list["next"].as_str().map(str::to_owned);
    }
    assert_eq!(
        ids,
        Vec::from_iter((1..=201).flat_map(|cycle| [1, 2].map(|it| format!("{cycle}.{it}"))))
    );
    assert!(server.page("/matches/").contains("matches/from-101.1.html"));
}

#[test]
fn no_page_has_a_path_a_secret_seed_or_what_a_bot_wrote() {
    let folder = Folder::with_rogue();
    folder.write("private/move.txt", "1");
    folder.write("in/broken.py", "the_source_line = (\n");
    folder.write(
        "in/loud.py",
        bot("def act(self, view, legal): print('the output'); raise KeyError(__file__)"),
    );
    let script = folder.path("private/move.txt").display().to_string();
    let league = "league ipd:rounds=3 tft --entries in --cycles 1 --keep-output --seed 987654321 --out league.db";
    folder.ok(&format!("{league} 'rogue.so:script={script}'"));
    assert!(folder.json("show league.db").to_string().contains("private"));
    let server = Server::start(&folder, "league.db --show-seed=false");
    let mut paths = vec![
        "/".to_owned(),
        "/api/standings".into(),
        "/api/bots".into(),
        "/api/matches".into(),
        "/matches/".into(),
    ];
    for bot in server.get("/api/bots").json().as_array().unwrap() {
        paths.extend(
            ["/bots/", "/api/bots/"]
                .map(|start| format!("{start}{}", bot["slug"].as_str().unwrap())),
        );
    }
    paths.extend((1..=6).map(|number| format!("/matches/1.{number}")));
    for path in paths {
        let mut page = server.page(&path);
        if path.starts_with("/matches/1") {
            page += &film(&page).to_string();
        }
        for secret in ["onça", "private", ".cache", "987654321", "the output", "the_source_line"] {
            assert!(!page.contains(secret), "{path} has {secret}");
        }
    }
    assert_says(section(&server.page("/bots/loud"), "faults"), "before its first move");
    assert_eq!(server.get("/api/standings").json()["rejected"][0]["bot"], "broken");
}

#[test]
fn strange_requests_are_refused() {
    let folder = Folder::new();
    let server = served(&folder, "ipd:rounds=2 tft ad --cycles 1", "--allow-host cup.example");
    assert!(server.address.starts_with("127.0.0.1:"));
    let with_host =
        |host| server.raw(format!("GET / HTTP/1.1\r\n{host}Connection: close\r\n\r\n")).status;
    assert_eq!(
        ["Host: cup.example\r\n", "Host: other.example\r\n", ""].map(with_host),
        [200, 403, 400]
    );
    assert_eq!(
        server.send("GET /api/standings", "Origin: http://other.example\r\n", "").status,
        403
    );
    for path in
        ["/league.db", "/../league.db", "/%2e%2e/league.db", "//etc/passwd", "/bots/../league.db"]
    {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
    assert_eq!(server.send("DELETE /", "", "").status, 405);
    assert_eq!(server.post("/api/play", json!({ "bot": "tft" })).status, 404);
    assert_eq!(server.get(&format!("/{}", "a".repeat(3000))).status, 414);
    assert_eq!(
        server.send("GET /", &format!("Cookie: {}\r\n", "a".repeat(40_000)), "").status,
        431
    );
    assert_eq!(
        server
            .raw("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
            .status,
        413
    );
    assert_eq!(server.raw("\u{1}nonsense\r\n\r\n").status, 400);

    let head = server.get("/").head;
    assert!(head.contains("default-src 'none'; script-src 'self'") && !head.contains("unsafe"));
    let tag = between(&head, "etag: w/", "\r\n");
    assert_eq!(server.send("GET /", &format!("If-None-Match: W/{tag}\r\n"), "").status, 304);
    assert!(
        server
            .send("GET /", "Accept-Encoding: br, gzip\r\n", "")
            .head
            .contains("content-encoding: gzip")
    );

    let port = server.address.rsplit(':').next().unwrap();
    folder.refuses(&format!("serve league.db --port {port}"), "cannot listen");
    folder.write("notes.db", "Not a league.");
    folder.refuses("serve notes.db", "this is not a league database");
    folder.refuses("serve absent.db", "absent.db: No such file");
    folder.refuses("serve", "there is no folder leagues/");
    folder.refuses("serve league.db --port 0 --play nobody", "--play");
}

#[test]
fn a_folder_has_its_leagues_and_nothing_else() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft ad --cycles 1 --out outside.db");
    folder.ok("league ipd:rounds=2 tft ad --cycles 1 --out 'leagues/Taça <1>.db'");
    folder.write("leagues/notes.txt", "Mine.");
    std::os::unix::fs::symlink(folder.path("outside.db"), folder.path("leagues/link.db")).unwrap();
    let server = Server::start(&folder, "");
    let listed = server.get("/api/leagues").json();
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["name"]), (1, &json!("Taça <1>")));
    assert_says(&server.page("/"), "Taça <1>");
    assert_says(
        &server.page(&format!("/{}", listed[0]["path"].as_str().unwrap())),
        "ad finishes first",
    );
    for path in ["/notes.txt", "/leagues/link/", "/leagues/../", "/leagues/notes/"] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
    folder.ok("league rps:rounds=2 random biased --cycles 1 --out leagues/later.db");
    assert_eq!(
        server.get("/leagues/later/api/standings").json(),
        folder.json("show leagues/later.db")
    );
    assert_eq!(server.get("/api/standings").json()["game"], "rps");
}

#[test]
fn behind_a_proxy_no_link_leaves_its_path() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft ad --cycles 1 --out leagues/cup.db");
    for (source, league) in [("leagues/cup.db", ""), ("leagues", "leagues/cup/")] {
        let server = Server::start(&folder, &format!("{source} --play"));
        let missing = ["nothing", "bots/nobody.html", "a/b/c/", "matches/9.9?x=/y/z"];
        let missing = missing.map(|path| Proxy::PATH.to_owned() + league + path);
        let mut paths = [&[Proxy::PATH.to_owned()], &missing[..]].concat();
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            let page = server.get(&path.replacen(Proxy::PATH, "/", 1));
            assert_eq!(page.status, if missing.contains(&path) { 404 } else { 200 }, "{path}");
            for link in links(&page.body).into_iter().filter(|_| page.head.contains("text/html")) {
                let target = resolve(&path, link);
                assert!(target.starts_with(Proxy::PATH), "{path} leads to {target}");
                paths.extend((!paths.contains(&target)).then_some(target));
            }
            next += 1;
        }
        assert!(paths.contains(&format!("{}{league}play.html", Proxy::PATH)), "{paths:?}");
    }
    let moved = Server::start(&folder, "").get("/leagues/cup");
    let target = resolve("/under/arena/leagues/cup", between(&moved.head, "location: ", "\r\n"));
    assert_eq!((moved.status, &*target), (302, "/under/arena/leagues/cup/"));
}

/// The path to which a browser takes `link`, from the page at `base`.
fn resolve(base: &str, link: &str) -> String {
    let [base, link] = [base, link].map(|it| it.split(['?', '#']).next().unwrap());
    let mut path = match link.chars().next() {
        None => return base.to_owned(),
        Some('/') => return link.to_owned(),
        _ => Vec::from_iter(base.rsplit_once('/').unwrap().0.split('/')),
    };
    for step in link.split('/').filter(|&step| step != ".") {
        match step {
            ".." => path.truncate(path.len().saturating_sub(1)),
            _ => path.push(step),
        }
    }
    path.join("/")
}

#[test]
fn every_answer_has_the_guarding_headers_and_every_error_its_form() {
    let folder = Folder::new();
    let server = served(&folder, "ipd:rounds=2 tft ad --cycles 1", "--play");
    let (json, large) = ("Content-Type: application/json\r\n", " ".repeat(4097));
    let tag = between(&server.get("/api/bots").head, "etag: w/", "\r\n").to_owned();
    let known = format!("If-None-Match: \"other\", W/{tag}\r\n");
    let in_chunks = format!(
        "POST /api/play HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{json}\
         Transfer-Encoding: chunked\r\n\r\n1001\r\n{large}\r\n0\r\n\r\n"
    );
    for (status, response) in [
        (200, server.get("/?from=elsewhere")),
        (200, server.get("/arena.js")),
        (304, server.send("GET /api/bots", &known, "")),
        (400, server.send("POST /api/play", json, "{")),
        (400, server.get("/api/play/1?to=2")),
        (404, server.get("/api/bots/%ff")),
        (403, server.send("GET /api/bots", "Origin: null\r\n", "")),
        (404, server.get("/api/nothing")),
        (405, server.send("PUT /api/bots", "", "")),
        (405, server.get("/api/play")),
        (413, server.send("POST /api/play", json, &large)),
        (413, server.raw(&in_chunks)),
        (414, server.get(&format!("/api/bots?{}", "a".repeat(2048)))),
        (415, server.send("POST /api/play", "", "{}")),
    ] {
        assert_eq!(response.status, status, "{response:?}");
        for header in [
            "frame-ancestors 'none'",
            "x-content-type-options: nosniff",
            "referrer-policy: same-origin",
            "cross-origin-resource-policy: same-origin",
            "cache-control: private, no-cache",
            "vary: accept-encoding",
        ] {
            assert_eq!(response.head.matches(header).count(), 1, "{header}: {response:?}");
        }
        if status >= 400 {
            let error: Value = serde_json::from_str(&response.body).unwrap();
            assert!(error["error"].as_str().unwrap().ends_with('.'), "{response:?}");
        }
    }
    let head = server.send("HEAD /", "", "");
    let length = format!("content-length: {}", server.page("/").len());
    assert!(head.body.is_empty() && head.head.contains(&length), "{head:?}");
}

#[test]
#[ignore = "waits for five seconds"]
fn a_body_that_never_ends_is_refused() {
    let folder = Folder::new();
    let server = served(&folder, "ipd:rounds=2 tft ad --cycles 1", "--play");
    let head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n";
    assert_eq!(server.raw(format!("POST /api/play HTTP/1.1\r\n{head}\r\n{{")).status, 408);
}

#[test]
fn the_server_and_the_site_tell_how_bots_play_as_the_report_does() {
    let folder = Folder::new();
    let server = served(&folder, "ipd:rounds=5 tft ad --cycles 1", "");
    folder.ok("report league.db");
    folder.ok("report league.db --site site");
    let [report, site] =
        ["league.html", "site/index.html"].map(|it| String::from_utf8(folder.read(it)).unwrap());
    let served = eventually(|| Some(server.page("/")).filter(|it| it.contains("How they play")));
    for id in ["styles", "rounds"] {
        assert_eq!([section(&site, id), section(&served, id)], [section(&report, id); 2]);
    }
    // Tit-for-tat is fooled once, for 0 against 5, and then both get 1 a round.
    assert_eq!(data(&served, "rounds")[0]["lines"][0]["y"], json!([5, 6, 7, 8, 9]));
}

#[test]
fn neither_the_server_nor_the_site_runs_a_league_s_game() {
    let (folder, ran) = (Folder::with_examples(), "it-ran");
    let game = String::from_utf8(folder.read("examples/games/nim.py")).unwrap();
    let mark = format!("\nopen({:?}, 'w').close()\narena_game.run", folder.path(ran));
    folder.write("nim.py", game.replace("\narena_game.run", &mark));
    folder.ok("league nim.py:stones=3 random:copies=2 --cycles 2 --out league.db");
    std::fs::remove_file(folder.path(ran)).unwrap();
    Server::start(&folder, "league.db").page("/");
    folder.ok("report league.db --site site");
    assert!(!folder.path(ran).exists());
}

/// Starts a game, and returns its path.
fn sit(server: &Server, bot: &str, seat: usize) -> String {
    let game = server.post("/api/play", json!({ "bot": bot, "seat": seat })).json();
    format!("/api/play/{}", game["game"].as_str().unwrap())
}

/// All that there is to know, once the person is to act or the game is over.
fn wait(server: &Server, game: &str) -> Value {
    let is_waiting =
        |state: &Value| ["turn", "results", "error"].iter().any(|key| !state[key].is_null());
    eventually(|| Some(server.get(game).json()).filter(is_waiting))
}

#[test]
fn a_person_plays_only_the_allowed_bots_and_only_legal_moves() {
    let folder = Folder::new();
    let server =
        served(&folder, "ipd:rounds=3 tft ad --cycles 1", "--play TFT --play grudger --sessions 2");
    let start = |wish| server.post("/api/play", wish).status;
    assert_eq!(start(json!({ "bot": "ad" })), 403);
    assert_eq!(start(json!({ "bot": "tft", "seat": 2 })), 400);
    assert_eq!(start(json!(["tft", 0, 0])), 400);
    assert_eq!(
        server.send("POST /api/play", "Content-Type: text/plain\r\n", r#"{"bot": "tft"}"#).status,
        415
    );

    let (game, other) = (sit(&server, "tft", 1), sit(&server, "grudger", 0));
    assert_eq!(start(json!({ "bot": "tft" })), 429);
    assert_eq!(server.send(&format!("DELETE {other}"), "", "").status, 200);
    assert_eq!(wait(&server, &other)["error"], "You have left the game.");
    assert_eq!(start(json!({ "bot": "tft" })), 200);

    for turn in 1..=3 {
        assert_eq!(wait(&server, &game)["turn"]["actions"], json!(["cooperate", "defect"]));
        assert_eq!(server.post(&game, json!({ "turn": turn, "action": "resign" })).status, 422);
        assert_eq!(server.post(&game, json!({ "turn": turn - 1, "action": "defect" })).status, 409);
        server.post(&game, json!({ "turn": turn, "action": "defect" })).json();
    }
    // Tit-for-tat is fooled once, for 0 against 5, and then both get 1 a round.
    let end = wait(&server, &game);
    assert_eq!(end["frames"][3]["scene"]["scores"], json!([2.0, 7.0]));
    assert_eq!((&end["names"][1], &end["results"][1]["place"]), (&json!("human"), &json!(1)));
    assert_eq!(server.get("/api/play/0123").status, 404);
}

#[test]
fn the_browser_gets_only_its_own_cards() {
    let folder = Folder::with_examples();
    let server = served(&folder, "holdem:mode=cash,hands=5 call random --cycles 1", "--play");
    let state = wait(&server, &sit(&server, "call", 0));
    let frames = state["frames"].as_array().unwrap();
    let shapes = frames.last().unwrap()["scene"]["shapes"].as_array().unwrap();
    let cards = shapes.iter().filter(|shape| shape["shape"] == "card");
    assert_eq!(
        Vec::from_iter(cards.map(|card| card["face"].is_string())),
        [true, true, false, false]
    );
    let all = state.to_string();
    assert!(
        all.contains("human is dealt") && !all.contains("call is dealt") && !all.contains("seed")
    );
    assert_eq!(state["turn"]["ranges"], json!([["raise 20", "raise 1000"]]));

    let folder = Folder::with_examples();
    let server =
        served(&folder, "examples/games/liars_dice.py random:copies=2 --cycles 1", "--play");
    let all = wait(&server, &sit(&server, "random", 1)).to_string();
    assert!(
        all.contains("seat 1:")
            && all.split("seat 0: ").skip(1).all(|it| it.starts_with("? ? ? ? ?")),
        "{all}"
    );
    let film = film(&server.page("/matches/1.1")).to_string();
    assert!(film.contains("seat 0: ? ? ? ? ?") && film.contains("seat 1: ? ? ? ? ?"));
}

#[test]
fn a_bot_that_hangs_forfeits_to_the_person() {
    let folder = Folder::with_rogue();
    let league = "tactics random rogue.so:does=spin,name=stuck --cycles 1 --move-time 100ms";
    let server = served(&folder, league, "--play stuck");
    let end = wait(&server, &sit(&server, "stuck", 1));
    assert_eq!(end["results"][0]["has_forfeited"], true, "{end}");
}

#[test]
fn a_person_is_not_told_the_message_of_an_entrys_fault() {
    let folder = Folder::new();
    folder.write("in/loud.py", bot("def act(self, view, legal): raise KeyError('my_idea')"));
    let server = served(&folder, "tactics random --entries in --cycles 1", "--play loud");
    let end = wait(&server, &sit(&server, "loud", 1)).to_string();
    assert!(end.contains("loud forfeits") && !end.contains("my_idea"), "{end}");
}

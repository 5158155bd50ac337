//! What `arena report` writes. `report_in_browser.rs` has what needs a browser.

mod faults;
mod rounds;
mod watching;

use crate::support::html::{assert_says, between, data, film, links, section, unpack, words};
use crate::support::{Folder, line};
use rusqlite::Connection;
use serde_json::json;

/// Reports on a league that is played first.
fn report(folder: &Folder, league: &str) -> String {
    folder.ok(&format!("league {league} --seed 1 --out league.db"));
    page(folder, "league.db")
}

/// Writes the site of a league into a folder named after it, and gives what reads its pages.
fn site(folder: &Folder, league: &str, flags: &str) -> impl Fn(&str) -> String + use<> {
    let ran = folder.ok(&format!("report {league}.db --site {league} {flags}"));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let root = folder.path(league);
    move |path| std::fs::read_to_string(root.join(path)).unwrap()
}

fn page(folder: &Folder, arguments: &str) -> String {
    let ran = folder.ok(&format!("report {arguments} --out page.html"));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    String::from_utf8(folder.read("page.html")).unwrap()
}

#[test]
fn the_dilemma_has_its_known_figures() {
    let page = report(&Folder::new(), "ipd:rounds=10 tft ad ac --cycles 2");
    assert_says(between(&page, "<header", "</header>"), "ad finishes first");
    assert_says(section(&page, "standings"), "1 ad 3.200");
    assert_says(section(&page, "crosstable"), "1 ad 1.40 5.00 2 tft 0.90 3.00 3 ac 0.00 3.00");
    let lines = &data(&page, "rounds")[0]["lines"];
    assert_eq!((&lines[0]["name"], &lines[0]["y"]), (&json!("ad"), &(5..=14).collect()));
    assert_eq!((&lines[1]["name"], &lines[1]["y"]), (&json!("tft"), &(0..=9).collect()));
    assert_eq!(film(&page)["frames"].as_array().unwrap().len(), 11);
    assert!(!page.contains("id=\"places\""));
}

#[test]
fn each_cycle_has_the_scores_of_a_league_that_long() {
    let (folder, league) = (Folder::new(), "rps:rounds=9 random:copies=2 biased");
    folder.ok(&format!("league {league} --cycles 5 --seed 1 --out league.db"));
    for score in ["payoff", "neau", "elo"] {
        let chart = data(&page(&folder, &format!("league.db --score {score}")), "cycles");
        assert_eq!(chart["x"], json!([1, 2, 3, 4, 5]));
        for cycles in [1, 3, 5] {
            let shorter =
                folder.json(&format!("league {league} --cycles {cycles} --seed 1 --score {score}"));
            for curve in chart["lines"].as_array().unwrap() {
                let expected =
                    line(&shorter, curve["name"].as_str().unwrap())["score"].as_f64().unwrap();
                let shown = curve["y"][cycles - 1].as_f64().unwrap();
                assert!((shown - expected).abs() <= 1e-5 * expected.abs(), "{shown} {expected}");
            }
        }
    }
}

#[test]
fn populations_follow_the_known_course() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=1 ad ac --cycles 2 --out plain.db");
    assert!(folder.ok("report plain.db").stderr.contains("--self-play"));

    // With payoffs 3/0/4/1 a defector always gains 1, so its share is the logistic curve.
    let page = report(&folder, "ipd:rounds=1,payoffs=3/0/4/1 ad ac --cycles 2 --self-play");
    let chart = data(&page, "population");
    assert_eq!(chart["lines"][0]["name"], "ad");
    for (point, time) in chart["x"].as_array().unwrap().iter().enumerate() {
        let expected = 1.0 / (1.0 + (-time.as_f64().unwrap()).exp());
        assert!((chart["lines"][0]["y"][point].as_f64().unwrap() - expected).abs() < 1e-4);
    }
    assert_says(section(&page, "population"), "ad 100.0% 1 0 ac 0.0% 0 1");
}

#[test]
fn rock_paper_and_scissors_go_round_and_share_the_mix() {
    let bots = "biased:weights=1/0/0,name=rock biased:weights=0/1/0,name=paper \
                biased:weights=0/0/1,name=scissors";
    let page = report(&Folder::new(), &format!("rps:rounds=3 {bots} --cycles 3"));
    for win in ["paper beats rock", "rock beats scissors", "scissors beats paper"] {
        assert_says(section(&page, "beyond"), win);
    }
    assert_says(section(&page, "beyond"), "rock 33.3% 0.000");
}

#[test]
fn a_tournament_has_its_places_and_keeps_its_chips() {
    let folder = Folder::new();
    let page = report(&folder, "holdem:hands=40 call random:copies=3 --cycles 5");
    let query = "SELECT printf('call %.0f%% %.0f%% %.0f%% %.0f%% %.2f', 100 * avg(place = 1),
                     100 * avg(place = 2), 100 * avg(place = 3), 100 * avg(place = 4), avg(place))
                 FROM results WHERE bot = 'call'";
    let database = Connection::open(folder.path("league.db")).unwrap();
    let expected: String = database.query_row(query, [], |row| row.get(0)).unwrap();
    assert_says(section(&page, "places"), &expected);
    let courses = data(&page, "rounds");
    for point in 0..courses[0]["x"].as_array().unwrap().len() {
        let seats = courses[0]["lines"].as_array().unwrap().iter();
        assert_eq!(seats.map(|seat| seat["y"][point].as_i64().unwrap()).sum::<i64>(), 0);
    }
}

#[test]
fn the_printed_command_plays_the_same_league_elsewhere() {
    let [here, elsewhere] = [(); 2].map(|()| {
        let folder = Folder::with_rogue();
        folder.write("move.txt", "1");
        folder.write("kind.toml", "bot = 'gtft'");
        folder.write("my bot.sh", r#"while read -r line; do echo '{"action": "defect"}'; done"#);
        folder
    });
    let bots = "TFT random:copies=3 \"pavlov:name=it's <me>\" kind.toml rogue.so:script=move.txt \
                memory-one:cc=1,cd=0.5,dc=0,dd=0.25,copies=2 mine:copies=2";
    let bots = format!("{bots} --exec 'mine=sh \"{}\"'", here.path("my bot.sh").display());
    let flags = "--cycles 2 --self-play --move-time 3s --max-faults 2 --score neau";
    let original = report(&here, &format!("ipd:rounds=7,noise=0.1 {bots} {flags}"));
    let command = words(between(&original, "class=\"command\">", "</pre>"));
    elsewhere.ok(&format!("{} --out again.db", command.strip_prefix("arena ").unwrap()));
    assert!(!original.contains("onça"));
    assert_says(section(&original, "faults"), "No bot crashed");
    assert_eq!(elsewhere.json("show again.db"), here.json("show league.db"));
    assert!(page(&elsewhere, "again.db") == original);

    let database = Connection::open(here.path("league.db")).unwrap();
    let query = "SELECT identity FROM entrants WHERE bot = 'kind'";
    let hash: String = database.query_row(query, [], |row| row.get(0)).unwrap();
    assert_says(section(&original, "rerun"), &hash);
}

#[test]
fn the_printed_command_keeps_namesakes_and_direction_marks() {
    let folder = Folder::with_rogue();
    for (owner, action, word) in [("uma", "0", "cooperate"), ("victor", "1", "defect")] {
        folder
            .write(&format!("{owner}/libbot.so"), [folder.read("rogue.so"), owner.into()].concat());
        folder.write(&format!("{owner}/move.txt"), action);
        let script = format!(r#"while read -r line; do echo '{{"action": "{word}"}}'; done"#);
        folder.write(&format!("{owner}/bot.sh"), script);
    }
    let bots = format!(
        "uma/libbot.so:script=uma/move.txt victor/libbot.so:script=victor/move.txt \
         \"random:name=it's \u{202E}odd\" --exec 'u\u{2066}=sh uma/bot.sh' --exec 'v=sh \"{}\"'",
        folder.path("victor/bot.sh").display()
    );
    let page = report(&folder, &format!("ipd:rounds=9 {bots} --cycles 2"));
    assert!(!page.contains("onça") && !page.contains('\u{202E}') && !page.contains("other luck"));
    let command = words(between(&page, "class=\"command\">", "</pre>"));
    let command = format!("\"$0\" {} --out again.db", command.strip_prefix("arena ").unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &command, env!("CARGO_BIN_EXE_arena")]).current_dir(folder.path(""));
    assert!(shell.output().unwrap().status.success(), "{command}");
    assert_eq!(folder.json("show again.db"), folder.json("show league.db"));
    assert!(self::page(&folder, "again.db") == page);
}

#[test]
fn programs_that_differ_only_by_their_folders_are_run_there_again() {
    let folder = Folder::new();
    for (owner, action) in [("uma", 0), ("victor", 1)] {
        let body = format!("def act(self, view, legal): return legal[{action}]");
        folder.python_bot(&format!("{owner}/bot.py"), &body);
    }
    folder.write("uma/it.toml", "game = 'ipd:rounds=2'\nbots = 'tft'\nexec = 'u=python3 -m bot'");
    folder.ok("league uma/it.toml --cycles 1 --out league.db");
    let mut add = folder.command("league ../league.db --exec 'v=python3 -m bot'");
    assert!(add.current_dir(folder.path("victor")).output().unwrap().status.success());
    let command = words(between(&page(&folder, "league.db"), "class=\"command\">", "</pre>"));
    let again = folder.json(command.strip_prefix("arena ").unwrap());
    assert_eq!(again, folder.json("show league.db"), "{command}");
}

#[test]
fn it_needs_no_bot_and_names_no_folder() {
    let folder = Folder::with_rogue();
    folder.write("secret/move.txt", "1");
    let [library, script] =
        ["rogue.so", "secret/move.txt"].map(|name| folder.path(name).display().to_string());
    let bots = format!("tft '{library}:script={script}' rogue.so:does=panic,when=drop,name=flaky");
    folder.ok(&format!("league ipd:rounds=3 {bots} --cycles 1 --out league.db"));
    let database = Connection::open(folder.path("league.db")).unwrap();
    database
        .execute(
            "UPDATE seats SET fault_detail = 'lost ' || ? WHERE fault_kind NOT NULL",
            [&script],
        )
        .unwrap();
    std::fs::remove_file(library).unwrap();
    let page = page(&folder, "league.db");
    assert!(!page.contains("onça") && !page.contains("secret"));
    assert_says(section(&page, "standings"), "rogue:script=move.txt");
    assert_says(section(&page, "faults"), "flaky panic × 4");
    assert_says(section(&page, "rerun"), "other luck");
    let films = data(&page, "viewer");
    let films =
        String::from_iter(films.as_array().unwrap().iter().map(|it| unpack(it).to_string()));
    assert!(films.contains("flaky forfeits (panic: lost move.txt)") && !films.contains("secret"));
}

#[test]
#[ignore = "takes many seconds"]
fn a_match_past_the_limit_is_cut_and_makes_no_long_page() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=100000 tft ad --cycles 1 --out league.db");
    let page = page(&folder, "league.db --match 1.1");
    let own = page.len() - between(&page, "<script>", "</script>").len();
    assert!(own < 1_390_000, "{own}");
    assert_eq!(film(&page)["is_cut"], true);
    let course = &data(&page, "rounds")[0];
    assert_eq!(course["lines"][0]["y"].as_array().unwrap().last().unwrap(), 100_004);
}

#[test]
fn a_thousand_hands_are_shown_to_their_end() {
    let film = film(&report(&Folder::new(), "holdem:mode=cash,hands=1000 call random --cycles 1"));
    assert_eq!(film["is_cut"], false);
    assert!(film["parts"].as_array().unwrap().iter().any(|part| part["round"] == "Hand 1000"));
}

#[test]
fn the_matches_of_a_page_can_be_chosen() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=3 tft ad ac --cycles 2 --out league.db");
    let worst = folder.json("show league.db --matches ac")["matches"][0]["id"].clone();
    let chosen = data(&page(&folder, "league.db --match 1.6 --match AC"), "viewer");
    assert_eq!((&chosen[0]["id"], &chosen[1]["id"]), (&json!("1.6"), &worst));
    assert_eq!(data(&page(&folder, "league.db --match 2.1"), "viewer")[0]["id"], "2.1");
    folder.refuses("report league.db --match 3.1", "there is no match 3.1");
    folder.refuses("report league.db --match nobody", "nobody");
}

#[test]
fn a_disqualified_bot_keeps_its_faults() {
    let league = "rps:rounds=2 rogue.so:does=illegal,name=bad random --cycles 9 --max-faults 4";
    let page = report(&Folder::with_rogue(), league);
    assert_says(between(&page, "<header", "</header>"), "Only random is not disqualified");
    assert_says(section(&page, "faults"), "bad illegal × 5 disqualified");
}

#[test]
fn a_site_has_every_page_that_it_links_to_and_replaces_only_its_own() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=2 tft ad 'ac:name=../É x' --cycles 40 --record --out league.db");
    folder.write("site/CNAME", "cup.example");
    folder.write("site/matches/mine.html", "Mine.");
    let pages = || {
        let places = ["site", "site/bots", "site/matches"].map(|place| folder.path(place));
        let files = places
            .into_iter()
            .flat_map(|place| place.read_dir().unwrap())
            .map(|it| it.unwrap().path());
        let pages =
            Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "html")));
        for page in &pages {
            for link in links(&std::fs::read_to_string(page).unwrap()) {
                let target = link.split('#').next().unwrap();
                assert!(
                    target.is_empty() || page.with_file_name(target).is_file(),
                    "{page:?}: {link}"
                );
            }
        }
        pages.len()
    };
    assert!(folder.ok("report league.db --site site").stderr.contains("240 matches"));
    // The league's, three bots', the list, and ours.
    assert_eq!(pages(), 240 + 6);
    assert!(
        folder.ok("report league.db --site site --max-matches 10").stderr.contains("--max-matches")
    );
    assert_eq!(pages(), 10 + 6);
    let own = String::from_utf8(folder.read("site/bots/tft.html")).unwrap();
    assert!(between(section(&own, "worst"), "<li>", "</li>").contains("href"));
    assert_eq!(folder.read("site/CNAME"), b"cup.example");

    folder.write("other/index.html", "Mine.");
    folder.refuses("report league.db --site other", "the arena did not write this file");
    assert_eq!(folder.path("other").read_dir().unwrap().count(), 1);
    folder.refuses("report league.db --site league.db", "this is not a folder");
}

#[test]
fn unfinished_and_damaged_leagues_say_so() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=3 tft ad ac --cycles 4 --out league.db");
    let database = Connection::open(folder.path("league.db")).unwrap();
    database.execute("DELETE FROM seats WHERE cycle = 3 AND number = 2", []).unwrap();
    let unfinished = page(&folder, "league.db");
    assert_says(&unfinished, "unfinished. The figures rest on 12 of its 24 matches");
    assert_eq!(data(&unfinished, "cycles")["x"], json!([1, 2]));

    database.execute("DELETE FROM seats WHERE cycle = 1 AND number = 6", []).unwrap();
    assert!(!page(&folder, "league.db").contains("id=\"cycles\""));

    database.execute("UPDATE seats SET digest = 1", []).unwrap();
    assert!(folder.ok("report league.db").stderr.contains("does not play back as it was stored"));
    assert!(!String::from_utf8(folder.read("league.html")).unwrap().contains("id=\"viewer\""));

    database.execute("DELETE FROM seats", []).unwrap();
    assert_says(&page(&folder, "league.db"), "No results yet");
}

#[test]
fn an_evolution_has_its_strength_by_cycle() {
    let folder = Folder::new();
    let opponent = "memory-one:cc=1,cd=0,dc=0,dd=1";
    let printed = folder.json(&format!(
        "evolve ipd:rounds=10 memory-one {opponent} 'ad:name=x (y)' --cycles 3 --seed 1 --out bred.toml"
    ));
    let page = page(&folder, "bred.toml --title 'Mine & yours'");
    assert_says(between(&page, "<h1>", "</h1>"), "Mine & yours");
    let chart = data(&page, "strength");
    assert_eq!(chart["x"], json!([0, 1, 2, 3]));
    for (index, strength) in printed["strengths"].as_array().unwrap().iter().enumerate() {
        let curve = &chart["lines"][index % 3];
        assert_eq!(curve["name"], format!("against {}", strength["against"].as_str().unwrap()));
        let shown = curve["y"][index / 3].as_f64().unwrap();
        assert!((shown - strength["payoff"].as_f64().unwrap()).abs() < 1e-5);
    }
    folder.refuses("report bred.toml --score neau", "--score is for leagues");
}

#[test]
fn an_outside_game_goes_by_its_name() {
    let folder = Folder::new();
    folder.write("game.py", crate::support::python::nim(""));
    let ran = folder.ok("league game.py:stones=5 random:copies=2 --cycles 1 --out league.db");
    assert!(ran.stdout.starts_with("nim:stones=5, by") && ran.stderr.starts_with("nim:stones=5:"));
    let page = page(&folder, "league.db");
    assert_says(between(&page, "<header", "</header>"), "nim:stones=5");
    assert!(!between(&page, "<title", "</title>").contains("game.py"));
    assert_says(section(&page, "rerun"), "game.py:stones=5");
}

#[test]
fn each_version_of_a_bot_has_the_time_at_which_it_came() {
    let folder = Folder::with_rogue();
    folder.write("move.txt", "0");
    folder.ok("league ipd:rounds=2 tft rogue.so:script=move.txt,name=mine --cycles 1 --out it.db");
    let database = || Connection::open(folder.path("it.db")).unwrap();
    database().execute("UPDATE arrivals SET time = '2020-02-29 12:34:56'", []).unwrap();
    folder.write("move.txt", "1");
    let today = || database().query_row("SELECT date()", [], |row| row.get::<_, String>(0));
    let before = today().unwrap();
    folder.ok("league it.db");
    let read = site(&folder, "it", "");
    let versions = words(section(&read("bots/mine.html"), "versions"));
    assert!(versions.contains("Replaced 2020-02-29 12:34 UTC"), "{versions}");
    assert!(
        [before, today().unwrap()].iter().any(|it| versions.contains(&format!("Present {it}")))
    );
    assert_says(section(&read("bots/tft.html"), "versions"), "Present 2020-02-29 12:34 UTC");
}

#[test]
fn a_search_of_the_matches_ignores_accents_and_covers_them_all() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=1 ad ac:copies=11 tft:name=Núñez --cycles 10 --out league.db");
    let server = crate::support::server::Server::start(&folder, "league.db");
    let rows = |page: &str| section(page, "matches").matches("<li>").count();
    // It meets twelve others, in both seats.
    let first = server.page("/matches/index.html?q=NUNEZ");
    let later = between(between(&first, "class=\"more\"", "</p>"), "href=\"..", "\"");
    assert_eq!(rows(&first) + rows(&server.page(later)), 12 * 2 * 10);
    assert_eq!(rows(&server.page("/matches/?q=ad+v+n%C3%BA")), 2 * 10);
    assert_says(&server.page("/matches/?q=%3Cb%3E'"), "No match has such a bot");
}

#[test]
fn only_a_report_is_replaced() {
    let folder = Folder::new();
    folder.refuses("report", "there is no league in leagues/");
    folder.refuses("report absent.db", "absent.db: No such file");
    folder.ok("league ipd:rounds=3 tft ad --cycles 1 --out leagues/cup.db");
    folder.ok("report");
    let first = String::from_utf8(folder.read("leagues/cup.html")).unwrap();
    folder.write("leagues/cup.html", first.replace('\n', "\r\n"));
    folder.ok("report");
    assert!(folder.read("leagues/cup.html") == first.as_bytes());
    folder.ok("report --out new/folder/index.html");

    folder.write("index.html", "<!DOCTYPE html>\n<p>Mine");
    folder.write("bot.toml", "bot = 'tft'");
    for file in ["index.html", "leagues/cup.db"] {
        let before = folder.read(file);
        folder.refuses(&format!("report --out {file}"), "the arena did not write this file");
        assert_eq!(folder.read(file), before);
    }
    folder.refuses("report --out leagues", "this is not a file");
    folder.refuses("report leagues/cup.html", "this is not a league database");
    folder.refuses("report bot.toml", "it holds no evolution");
}

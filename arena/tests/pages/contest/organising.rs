//! The organiser's commands.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Cup, DILEMMA, FORM, always};
use crate::support::Folder;

#[test]
fn teams_are_invited_all_or_none_and_a_list_adds_those_that_are_missing() {
    let folder = Folder::new();
    folder.refuses("contest invite cup a", "not a contest's folder");
    folder.refuses("contest new cup --game chess", "chess");
    assert!(!folder.path("cup").exists());
    folder.ok("contest new cup --game ipd");
    folder.refuses("contest new cup --game rps", "has a contest already");
    folder.ok("contest invite cup Núñez");
    for (names, why) in [
        ("b NÚÑEZ", "a team already"),
        ("b 'tft (Staff)'", "staff bot"),
        ("b ''", "cannot be a team's name"),
        ("b 'x\ty'", "printable"),
    ] {
        folder.refuses(&format!("contest invite cup {names}"), why);
    }
    folder.write("teams.csv", b"Member;Team\r\nAda;N\xFA\xF1ez\r\n\r\nBo;=Owls\r\nCy;=owls\r\n");
    let sheet = folder.ok("contest invite cup --csv teams.csv --format csv").stdout;
    assert!(sheet.lines().count() == 2 && sheet.contains("'=Owls,"), "{sheet}");
    let names = Vec::from_iter(
        folder.json("contest teams cup").as_array().unwrap().iter().map(|it| it["team"].clone()),
    );
    assert_eq!(names, ["=Owls", "Núñez"]);
    folder.refuses("contest revoke cup nobody", "no team `nobody`");
}

#[test]
fn a_deadline_is_read_in_any_zone_and_bad_settings_name_their_line() {
    let cup = Cup::start(DILEMMA, &["a"]);
    for (typed, zone) in [
        ("2090-05-17T18:00+02:00", "UTC"),
        ("'2090-05-17 13:00'", "BRT3"),
        ("2090-05-17T16:00Z", "BRT3"),
    ] {
        cup.folder.ok("contest deadline cup none");
        assert!(
            cup.folder
                .command(&format!("contest deadline cup {typed}"))
                .env("TZ", zone)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(cup.server.get("/api/contest").json()["deadline"], "2090-05-17T16:00:00Z");
    }
    cup.folder.refuses("contest deadline cup 2090-05-17", "expected a deadline");
    cup.folder.refuses("contest deadline cup '2001-01-01 10:00'", "in the past");
    cup.folder.refuses("contest run cup --port 0", "another arena is running");
    for (keys, why) in [
        ("titel = 'x'", "contest.toml:2"),
        ("upload-size = 5", "its unit"),
        ("url = 'example.org'", "https://"),
        ("deadline = '48h'", "arena contest deadline"),
        ("staff = ['nobody']", "nobody"),
        ("provide = ['..']", "holds the contest's folder"),
        ("version = 2", "update the arena"),
        ("[final]\nrounds = 3", "swiss"),
    ] {
        cup.folder.write("cup/contest.toml", format!("game = 'ipd'\n{keys}"));
        cup.folder.refuses("contest run cup --port 0", why);
    }
    rusqlite::Connection::open(cup.folder.path("cup/contest.db"))
        .unwrap()
        .pragma_update(None, "user_version", 2)
        .unwrap();
    cup.folder.refuses("contest pause cup", "needs a newer arena");
}

#[test]
fn the_organisers_token_gives_the_same_orders_as_the_commands() {
    let mut cup = Cup::start(DILEMMA, &["a", "b"]);
    let link = cup.folder.ok("contest organiser cup").stdout;
    let token = link.trim().strip_prefix(&cup.server.url("/sign-in#")).unwrap().to_owned();
    let order = |cup: &Cup, form: &str| cup.ask_with(&token, "POST /api/orders", form).json();
    ["a", "b"].into_iter().for_each(|team| _ = cup.enter(team, &always("defect")));
    order(&cup, "order=pause");
    assert_eq!(cup.ask("a", "POST /api/submissions?name=bot.py", "pass").status, 409);
    cup.restart("cup");
    let paused = cup.folder.json("show cup/ladder.db")["matches"].as_u64();
    assert_eq!(cup.server.get("/api/contest").json()["phase"], "paused");
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(cup.folder.json("show cup/ladder.db")["matches"].as_u64(), paused);
    order(&cup, "order=resume");
    cup.standings_when(|it| it["matches"].as_u64() > paused);

    let code = order(&cup, "order=join-code")["join_code"].as_str().unwrap().to_uppercase();
    order(&cup, "order=remove&value=b");
    let join = |team: &str| {
        cup.server.send("POST /api/join", FORM, format!("code={code}&team={team}")).status
    };
    assert_eq!(["new", "NEW", "b", "random", ""].map(join), [200, 409, 409, 200, 400]);
    order(&cup, "order=no-join-code");
    assert_eq!(join("later"), 404);
    order(&cup, "order=revoke&value=a");
    assert_eq!(cup.ask("a", "GET /api/submissions", "").status, 401);
    assert_eq!(
        cup.folder.json("contest teams cup")[0],
        json!({ "team": "a", "has_token": false, "versions": 1, "playing": 1 })
    );
    assert_eq!(order(&cup, "order=invite&value=new%0Ac")["invitations"][0]["team"], "c");
    cup.folder.ok("contest organiser cup");
    assert_eq!(cup.ask_with(&token, "POST /api/orders", "order=pause").status, 401);
}

#[test]
fn a_kit_plays_elsewhere_under_the_contests_limits_and_has_none_of_its_secrets() {
    let (folder, home) = (Folder::with_examples(), Folder::new());
    folder.ok("contest new cup --game examples/games/nim.py:stones=9");
    folder.write("cup/tactics.py", "def choose(legal): return legal[0]");
    folder.write("cup/solution.py", "# Not for the teams.");
    folder.write("cup/given/hint.txt", "Count in fours.");
    let rival = "import arena_bot, tactics\nclass Rival(arena_bot.Bot):\n    \
                 def act(self, view, legal): return tactics.choose(legal)\narena_bot.run(Rival)";
    folder.write("cup/rival.py", rival);
    let settings = "game = '../examples/games/nim.py:stones=9'\nstaff = ['random', 'rival.py']\n\
                    provide = ['given']\nmove-time = '700ms'\nno-sandbox = true";
    folder.write("cup/contest.toml", settings);
    folder.ok("contest kit cup kit");
    folder.refuses("contest kit cup kit", "exists");

    std::fs::rename(folder.path("kit"), home.path("kit")).unwrap();
    drop(folder);
    let names = |inner: &str| {
        let entries = home.path(inner).read_dir().unwrap().flatten();
        BTreeSet::from_iter(entries.map(|it| it.file_name().into_string().unwrap()))
    };
    let expected = |names: &str| BTreeSet::from_iter(names.split(' ').map(String::from));
    assert_eq!(names("kit"), expected("bots game league.toml provided staff"));
    assert_eq!(names("kit/staff/2"), expected("rival.py tactics.py"));
    let sleeper = "import arena_bot, time\nclass Slow(arena_bot.Bot):\n    \
                   def act(self, view, legal): open('hint.txt'); time.sleep(60)\narena_bot.run(Slow)";
    home.write("kit/bots/slow/bot.py", sleeper);
    let ran = home.ok("league kit/league.toml --cycles 1 --max-faults 0");
    assert!(ran.stderr.contains("longer than 700ms"), "{ran:?}");
    for expected in ["nim:stones=9", "| mine", "| rival", "| random"] {
        assert!(ran.stdout.contains(expected), "{ran:?}");
    }
}

#[test]
fn a_kit_that_would_leak_or_lack_a_file_is_refused() {
    let folder = Folder::with_nim();
    folder.ok("contest new cup --game nim.py");
    let settings = |game: &str| {
        folder.write("cup/contest.toml", format!("game = '../{game}'\nstaff = ['rival.py']"))
    };
    let reads = |file: &str| {
        let opens =
            format!("import os; open(os.path.join(os.path.dirname(__file__), '{file}')).read()\n");
        let bot = crate::support::python::bot("def act(self, view, legal): return legal[0]");
        folder.write("cup/rival.py", opens + &bot);
    };
    settings("nim.py");
    for (file, reason) in [(".env", "this hidden file"), ("../book.txt", "no team would have")] {
        folder.write(&format!("cup/{file}"), "text");
        reads(file);
        folder.refuses("contest kit cup kit", reason);
    }
    reads("rival.py");
    folder
        .write("keyed.py", crate::support::python::nim("settings = {'stones': 5, 'api-key': ''}"));
    settings("keyed.py:api-key=sk-0123456789abcdefghij");
    folder.refuses("contest kit cup kit", "holds a secret");
    assert!(!folder.path("kit").exists());
}

//! What becomes of an upload.

use arena_games::Rng;
use serde_json::Value;

use super::{Cup, DILEMMA, always};
use crate::support::Folder;
use crate::support::archives::zipped;
use crate::support::mutants::{self, mutate};
use crate::support::python::bot;
use crate::support::server::eventually;

#[test]
fn only_a_version_that_passes_replaces_the_last_and_a_team_can_go_back() {
    let cup = Cup::start(DILEMMA, &["hawks", "doves"]);
    let first = cup.enter("hawks", &always("defect"));
    cup.enter("doves", &always("cooperate"));
    cup.await_scores(&[("hawks", 5.0), ("doves", 0.0)]);

    let typo = bot("def act(self, view, legal):\n  print('so far')\n  return defcet");
    for (name, file, why) in [
        ("bot.py", &*typo, "NameError"),
        ("bot.py", "def (", "SyntaxError"),
        ("bot.py", &always("resign"), "illegal"),
        ("bot.c", "int main( {", "bot.c:1"),
        ("bot.zip", "no zip", "zip"),
        ("notes.txt", "hello", "rejected"),
    ] {
        let tested = cup.tested("hawks", cup.send("hawks", name, file));
        let feedback = tested["feedback"].as_str().unwrap();
        assert!(tested["state"] == "rejected" && feedback.contains(why), "{tested:#}");
        assert!(!feedback.contains("arena onça"), "{feedback}");
        assert_eq!(
            cup.ask("hawks", &format!("POST /api/submissions/{}/restore", tested["id"]), "").status,
            409
        );
    }
    assert_eq!(cup.submission("hawks", first)["playing"], true);
    assert!(cup.ask("hawks", "GET /team", "").body.contains("so far"));

    let zip = zipped(&[("mine/bot.py", always("cooperate").as_bytes())]);
    assert_eq!(cup.tested("hawks", cup.send("hawks", "mine.zip", zip))["playing"], true);
    cup.await_scores(&[("doves", 3.0), ("hawks", 3.0)]);
    assert_eq!(cup.submission("hawks", first)["playing"], false);
    cup.queue("hawks", &format!("/api/submissions/{first}/restore"), "");
    cup.await_scores(&[("hawks", 5.0), ("doves", 0.0)]);
}

#[test]
fn what_passes_a_limit_is_refused_and_stores_nothing() {
    let keys = "upload-size = '2kB'\nuploads-per-hour = 2\nchallenges-per-hour = 1";
    let cup = Cup::with(Folder::new(), DILEMMA, (keys, ""), &["a", "b"]);
    let status = |name: &str, body: &str| {
        cup.ask("a", &format!("POST /api/submissions?name={name}"), body).status
    };
    for name in ["", "..%2Fbot.py", ".bot.py", "a%0Ab.py", "%2Fetc%2Fbot.py"] {
        assert_eq!(status(name, "x"), 400, "{name}");
    }
    assert_eq!(status("bot.py", &"#".repeat(2001)), 413);
    let head = format!(
        "POST /api/submissions?name=bot.py HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer {}",
        cup.tokens["a"]
    );
    // The first is refused although none of it ever comes.
    assert_eq!(
        cup.server.raw(format!("{head}\r\nContent-Length: 99999999999\r\n\r\n")).status,
        413
    );
    let chunked = format!(
        "{head}\r\nTransfer-Encoding: chunked\r\n\r\n1000\r\n{}\r\n0\r\n\r\n",
        "#".repeat(4096)
    );
    assert_eq!(cup.server.raw(chunked).status, 413);
    assert!(!cup.folder.path("cup/uploads").exists());
    assert_eq!(cup.folder.path("cup/.arriving").read_dir().unwrap().count(), 0);

    cup.enter("a", &always("defect"));
    assert_eq!(status("bot.py", "x"), 429);
    cup.enter("b", &always("defect"));
    cup.challenge("b", "a");
    assert_eq!(cup.ask("b", "POST /api/challenges", "against=a").status, 429);
}

#[test]
fn what_an_upload_unpacks_to_counts_against_its_teams_disk() {
    let cup = Cup::with(Folder::new(), DILEMMA, ("team-disk = '1MiB'", ""), &["a", "b"]);
    let zip = zipped(&[("bot.py", always("defect").as_bytes()), ("zeros", &vec![0; 2 << 20])]);
    assert_eq!(cup.tested("a", cup.send("a", "bot.zip", zip))["state"], "active");
    let refused = cup.ask("a", "POST /api/submissions?name=bot.py", "x");
    assert!(refused.status == 429 && refused.body.contains("disk"), "{refused:?}");
    cup.enter("b", &always("defect"));
}

#[test]
fn a_team_whose_builds_never_end_holds_up_only_itself() {
    let cup = Cup::start(DILEMMA, &["slow", "quick"]);
    let stuck = |number| {
        zipped(&[("bot.toml", format!("build = 'sleep 20{number}'\nrun = 'true'").as_bytes())])
    };
    let ids = Vec::from_iter((0..6).map(|number| cup.send("slow", "bot.zip", stuck(number))));
    eventually(|| (cup.submission("slow", ids[0])["state"] == "testing").then_some(()));
    cup.enter("quick", &always("defect"));
    let places = Vec::from_iter(ids.iter().map(|&id| cup.submission("slow", id)["place"].as_u64()));
    assert_eq!(places, [None, Some(1), Some(2), Some(3), Some(4), Some(5)]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_bot_or_build_can_read_the_contests_folder() {
    let cup = Cup::start(DILEMMA, &["spy"]);
    let [settings, folder] =
        ["cup/contest.toml", "cup"].map(|name| cup.folder.path(name).display().to_string());
    for look in
        [format!("open('{settings}').read()"), format!("__import__('os').listdir('{folder}')")]
    {
        let tested = cup.tested(
            "spy",
            cup.send(
                "spy",
                "bot.py",
                bot(&format!("def act(self, view, legal): print({look}); return 'defect'")),
            ),
        );
        assert!(tested["feedback"].as_str().unwrap().contains("PermissionError"), "{tested:#}");
    }
    let build =
        zipped(&[("bot.toml", format!("build = \"cat '{settings}'\"\nrun = 'true'").as_bytes())]);
    let tested = cup.tested("spy", cup.send("spy", "bot.zip", build));
    assert!(tested["feedback"].as_str().unwrap().contains("Permission denied"), "{tested:#}");
}

#[test]
#[ignore = "needs javac and node, and builds a crate"]
fn every_starter_on_the_front_page_passes_as_it_is() {
    let cup = Cup::start("connect-four", &["a"]);
    for language in ["python", "javascript", "java", "c", "rust"] {
        assert!(cup.server.page("/").contains(&format!("starters/{language}.zip")));
        let mut curl = std::process::Command::new("curl");
        let zip = curl
            .args([
                "--silent",
                "--noproxy",
                "*",
                &cup.server.url(&format!("/starters/{language}.zip")),
            ])
            .output()
            .unwrap()
            .stdout;
        let id = cup.send("a", "mybot.zip", zip);
        // A crate's build can outlast one wait.
        (0..3000)
            .map(|_| std::thread::sleep(std::time::Duration::from_millis(100)))
            .find(|()| cup.submission("a", id)["feedback"] != "");
        let tested = cup.tested("a", id);
        assert!(
            tested["state"] == "active"
                && tested["feedback"].as_str().unwrap().contains("the starter"),
            "{tested:#}"
        );
    }
}

#[test]
fn every_damaged_upload_is_refused_or_tested() {
    let cup = Cup::with(Folder::new(), DILEMMA, ("uploads-per-hour = 100000", ""), &["ann"]);
    let source = always("defect").into_bytes();
    let archive = zipped(&[("it/bot.py", &source), ("it/book.txt", b"1")]);
    let module = wat::parse_str(include_str!("../../../../plugin-api/abi/module.wat")).unwrap();
    let (files, mut rng) =
        ([("bot.py", source), ("it.zip", archive), ("it.wasm", module)], Rng::new(1));
    for _ in 0..mutants::count(12) {
        let (name, mut file) = rng.pick(&files).clone();
        let mut name = Vec::from(name);
        mutate(if rng.chance(0.3) { &mut name } else { &mut file }, &mut rng);
        let name = String::from_iter(name.iter().map(|byte| format!("%{byte:02X}")));
        let response = cup.ask("ann", &format!("POST /api/submissions?name={name}"), &file);
        assert!(response.status < 500, "{name}: {}", response.body);
        if response.status == 202 {
            cup.tested(
                "ann",
                serde_json::from_str::<Value>(&response.body).unwrap()["id"].as_u64().unwrap(),
            );
        }
    }
    cup.enter("ann", &always("cooperate"));
    assert!(!cup.server.log().contains("panicked"), "{}", cup.server.log());
}

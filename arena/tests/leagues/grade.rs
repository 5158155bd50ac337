//! `arena grade`: checks, places, copies, feedback and resuming.

use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::python::bot;
use crate::support::{Folder, Ran, SEARCH_PATH, repository};

pub(crate) fn plays(expression: &str) -> String {
    bot(&format!("def act(self, view, legal): return {expression}"))
}

pub(crate) fn check(against: &str, at_least: f64, points: u32) -> String {
    format!("[[check]]\nagainst = '{against}'\nat-least = {at_least}\npoints = {points}\n")
}

pub(crate) fn student<'a>(grades: &'a Value, id: &str) -> &'a Value {
    grades["students"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == id)
        .unwrap_or_else(|| panic!("{id}: {grades:#}"))
}

fn page(folder: &Folder, label: &str) -> String {
    String::from_utf8(folder.read(&format!("graded/feedback/{label}.html"))).unwrap()
}

fn places_league(folder: &Folder) -> String {
    let hash = folder.path("graded/matches").read_dir().unwrap().next().unwrap().unwrap();
    format!("graded/matches/{}/league.db", hash.file_name().to_string_lossy())
}

const GRADE: &str = "grade rubric.toml --entries in";

#[test]
#[ignore = "takes many seconds"]
fn checks_and_places_add_up_and_only_what_has_changed_is_played() {
    let folder = Folder::new();
    let rubric = |needed| {
        format!(
            "game = 'ipd:rounds=10'\ncycles = 2\n{}{}[league]\npoints = 4\nplaces = [1]\ncycles = 1",
            check("ac", needed, 10),
            check("tft", 3.0, 5)
        )
    };
    folder.write("rubric.toml", rubric(5.0));
    folder.write("in/hawk.py", plays("'defect'"));
    folder.write("in/dove.py", plays("'cooperate'"));
    folder.write("in/echo.py", plays("view['last']['theirs'] if view['last'] else 'cooperate'"));
    folder.write("in/typo.py", plays("<b>"));
    let points = |played: &str| {
        let ran = folder.ok(&format!("{GRADE} --format json"));
        assert!(ran.stderr.contains(&format!("Played {played} matches")), "{ran:?}");
        let grades: Value = serde_json::from_str(&ran.stdout).unwrap();
        (
            ["hawk", "echo", "dove", "typo"]
                .map(|id| student(&grades, id)["points"].as_f64().unwrap()),
            grades,
        )
    };
    // In the league, hawk has 5 + 1.4, echo 3 + 0.9 and dove 3 + 0.
    let (all, grades) = points("30");
    assert_eq!(all, [10.0 + 4.0 + 1.0, 5.0 + 2.0, 5.0, 0.0]);
    let [first, second] = [0, 1].map(|index| &student(&grades, "hawk")["checks"][index]);
    assert_eq!(
        [&first["against"], &first["passed"], &second["score"], &second["open"]],
        [&json!("ac"), &json!(true), &json!(1.4), &json!(false)]
    );
    // Dove and echo part only against a bot that defects.
    assert_eq!(grades["copies"], json!([]));
    assert!(
        page(&folder, "typo").contains("SyntaxError")
            && !page(&folder, "typo").contains("return <b>")
    );
    let own = page(&folder, "echo");
    assert!(own.contains("place 2 of 3") && own.contains("The file that ran is echo.py"), "{own}");
    assert!(
        !["hawk", "dove", "typo.py", "arena onça", &grades["seed"].to_string()]
            .iter()
            .any(|it| own.contains(it))
    );

    assert_eq!(points("0").1, grades);
    folder.write("rubric.toml", rubric(3.0));
    assert_eq!(points("0").0, [15.0, 17.0, 15.0, 0.0]);
    folder.write("in/typo.py", plays("'cooperate'"));
    assert_eq!(points("14").1["copies"], json!([["dove", "typo"]]));
    // No earlier version stands in for a rejected one.
    folder.write("in/hawk.py", plays("<b>"));
    assert_eq!(points("0").0[0], 0.0);

    folder.write("graded/grades.csv", "My own changes.");
    folder.refuses(GRADE, "grades.csv: the arena did not write this file, or it has been edited");
}

#[test]
fn everybody_meets_the_same_luck_and_a_near_score_plays_on() {
    let folder = Folder::new();
    // A bot that plays at random has half of the points against another.
    folder.write(
        "rubric.toml",
        format!(
            "game = 'connect-four'\nseed = 1\ncycles = 4\nmax-cycles = 12\n{}{}[league]\npoints = 5\ncycles = 3\nbots = ['random', 'mcts:playouts=5']",
            check("random", 0.5, 1),
            check("random", 0.0, 1)
        ),
    );
    let chance = "import random\n".to_owned();
    folder.write("in/a_1_11_bot.py", chance.clone() + &plays("random.choice(legal)"));
    folder.write("in/b_2_12_other.py", chance + &plays("legal[random.randrange(len(legal))]"));
    let grades = folder.json(GRADE);
    let checks = &student(&grades, "1")["checks"];
    assert_eq!(*checks, student(&grades, "2")["checks"]);
    assert_eq!(
        [&checks[0]["matches"], &checks[0]["open"], &checks[1]["matches"], &checks[1]["open"]],
        [&json!(24), &json!(true), &json!(8), &json!(false)]
    );
    assert_eq!(["1", "2"].map(|id| &student(&grades, id)["place"]["points"]), [2.5, 2.5]);
    folder.ok(&format!("replay {} 2.3 --again", places_league(&folder)));
    assert_eq!(grades["copies"], json!([["1", "2"]]));
    assert!(
        page(&folder, "a_1").contains("narrowly") && page(&folder, "a_1").contains("\"film\":")
    );
    assert_eq!(folder.json(&format!("{GRADE} --jobs 1 --out again")), grades);
}

#[test]
fn playing_as_the_starter_does_is_no_copying() {
    let folder = Folder::new();
    folder.write(
        "rubric.toml",
        format!("game = 'ipd:rounds=20'\ncycles = 2\n{}", check("ad", 0.0, 1)),
    );
    folder.ok("new starter --lang python");
    let starter = String::from_utf8(folder.read("starter/bot.py")).unwrap();
    for name in ["One", "Two"] {
        folder.write(&format!("in/{name}.py"), starter.replace("MyBot", name));
    }
    let grades = folder.json(GRADE);
    assert_eq!(student(&grades, "One")["checks"], student(&grades, "Two")["checks"]);
    assert_eq!(grades["copies"], json!([]));
}

#[test]
fn a_fault_is_told_with_its_move_on_the_page_and_to_gradescope() {
    let folder = Folder::new();
    folder.write(
        "rubric.toml",
        format!(
            "game = 'ipd:rounds=5'\ncycles = 6\n{}{}",
            check("ac", 1.0, 3),
            check("ad", 0.0, 2)
        ),
    );
    folder.write("mine/bot.py", bot("turn = 0\ndef act(self, view, legal):\n  self.turn += 1\n  return legal[self.turn // 3 * 7]"));
    folder.write("mine/notes.py", "");
    folder.refuses("grade rubric.toml --submission mine", "needs a `seed`");
    let grades = folder.json("grade rubric.toml --submission mine --seed 1");
    // It has more faults than would disqualify it from a league.
    assert_eq!(student(&grades, "mine")["checks"][0]["faults"], 12);
    let own = page(&folder, "mine");
    assert!(
        own.contains("after its move 2")
            && own.contains("IndexError")
            && !own.contains("arena onça"),
        "{own}"
    );
    let results: Value = serde_json::from_slice(&folder.read("graded/results.json")).unwrap();
    let test = &results["tests"][0];
    assert_eq!(
        [&results["score"], &test["score"], &test["max_score"], &test["status"]],
        [&json!(2.0), &json!(0.0), &json!(3.0), &json!("failed")]
    );
    assert!(test["output"].as_str().unwrap().contains("IndexError"));
}

/// Saves the file of the first forfeit on the page of `label` in the folder `in/label`, and runs the
/// page's commands there, but for gdb. Returns the fault on the page, and what they printed.
fn repeat_as_the_page_says(folder: &Folder, label: &str) -> (String, String) {
    let own = page(folder, label);
    let between = |start: &str, end: &str| {
        let (_, rest) = own.split_once(start).unwrap_or_else(|| panic!("{start}: {own}"));
        rest.split_once(end).unwrap().0
    };
    let contents = BASE64_STANDARD.decode(between("octet-stream;base64,", "\"")).unwrap();
    folder.write(&format!("in/{label}/{}", between("<a download=\"", "\"")), contents);
    let commands = between("beside your bot:</p>", "</pre>").split_once('>').unwrap().1;
    let commands = commands.replace("gdb --args ", "").replace("&#39;", "'");
    let mut shell = Command::new("sh");
    let arena = "arena() { \"$0\" \"$@\"; }";
    shell.args(["-c", &format!("{arena}\n{commands}"), env!("CARGO_BIN_EXE_arena")]);
    shell.current_dir(folder.path(&format!("in/{label}"))).stdin(Stdio::null());
    shell.env("PATH", &*SEARCH_PATH).env("ARENA_CACHE", folder.path(".cache"));
    let ran = Ran::from(shell.output().unwrap());
    (between("luck=", ";").to_owned(), ran.stdout + &ran.stderr)
}

#[test]
#[ignore = "takes many seconds"]
fn a_student_repeats_a_forfeit_with_what_their_page_has() {
    let folder = Folder::new();
    let rubric = "game = 'connect-four'\ncycles = 1\nmax-cycles = 1\nseed = 7391826450\n";
    folder.write("rubric.toml", format!("{rubric}{}", check("./staff.py", 0.5, 1)));
    folder.write("staff.py", plays("self.rng.choice(legal)"));
    // Each fails with a number that depends on its seeds and on the opponent's moves.
    let python =
        "import random, zlib\nearly = random.random()\nturn = 0\ndef act(self, view, legal):
    self.turn += 1
    after = self.position()
    for _ in range(STEPS): after.view(0); self.position().play_out()
    seen = repr((view, after.play_out(), self.rng.random(), self.early))
    if self.turn == 3: raise ValueError('luck' + f'={self.zlib.crc32(seen.encode())};')
    return legal[0]";
    for (label, steps) in [("python", "1"), ("deep", "12_000")] {
        folder.write(&format!("in/{label}/my bot.py"), bot(&python.replace("STEPS", steps)));
        let helper = repository().join("plugin-api/python/arena_bot.py");
        folder.copy(&helper, &format!("in/{label}/arena_bot.py"));
    }
    folder.write("in/compiled/bot.c", include_str!("../fixtures/third_move.c"));
    folder.ok(&format!("{GRADE} --move-time 60s --match-time 5m"));
    std::fs::remove_file(folder.path("staff.py")).unwrap();
    std::fs::remove_dir_all(folder.path("graded/matches")).unwrap();
    for (label, needs_arena) in [("python", false), ("deep", true), ("compiled", true)] {
        let (luck, printed) = repeat_as_the_page_says(&folder, label);
        assert!(printed.contains(&format!("luck={luck};")), "{label}, {luck}: {printed}");
        assert_eq!(page(&folder, label).contains("arena play"), needs_arena);
    }

    let saved = "in/compiled/forfeit-1.json";
    assert!(!String::from_utf8(folder.read(saved)).unwrap().contains("7391826450"));
    folder
        .refuses(&format!("play ipd tft --repeat {saved}"), "a match of connect-four, not of ipd");
    folder.refuses(&format!("play connect-four random mcts --repeat {saved}"), "only your own bot");
    folder.refuses("play connect-four random --repeat rubric.toml", "it is not a saved match");
}

#[test]
fn a_page_has_a_forfeit_in_the_league_and_none_of_an_earlier_version() {
    let folder = Folder::new();
    let rubric = format!("game = 'ipd:rounds=3'\ncycles = 1\n{}[league]", check("ac", 1.0, 1));
    folder.write("rubric.toml", rubric);
    folder.write("in/hawk.py", plays("'defect'"));
    let touchy = "1 / 0 if view['last'] and view['last']['theirs'] == 'defect' else legal[0]";
    for (version, forfeits) in [("[][0]", 2), (touchy, 1), ("legal[0]", 0)] {
        folder.write("in/own.py", plays(version));
        folder.ok(GRADE);
        let own = page(&folder, "own");
        assert_eq!(own.matches("<h2>A forfeit").count(), forfeits, "{version}");
        assert_eq!(own.contains("IndexError"), forfeits == 2, "{version}");
        assert!(!own.contains("hawk") && !page(&folder, "hawk").contains("<h2>A forfeit"));
    }
}

#[test]
fn an_opponent_that_forfeits_passes_nobody() {
    let folder = Folder::new();
    folder.write(
        "rubric.toml",
        format!("game = 'connect-four'\ncycles = 2\n{}", check("./staff.py", 0.5, 1)),
    );
    folder.write("staff.py", plays("1 / 0"));
    folder.write("in/a.py", plays("legal[0]"));
    folder.refuses(GRADE, "the opponent `./staff.py` forfeited 4 of its 4 matches");
    assert!(!folder.path("graded/grades.csv").exists());
}

#[test]
fn a_faulty_rubric_is_refused_with_its_place() {
    let folder = Folder::new();
    folder.write("in/a.py", plays("legal[0]"));
    let game = "game = 'connect-four'\n";
    for (rubric, reason) in [
        (game.to_owned(), "rubric.toml: it has no [[check]]"),
        (check("random", 0.5, 1), "rubric.toml: it names no game"),
        (
            format!("{game}cycels = 3"),
            "rubric.toml:2: unknown key `cycels`; did you mean `cycles`?",
        ),
        (format!("{game}{}", check("random", 85.0, 1)), "check 1: nobody can reach 85"),
        (
            format!("{game}{}{}", check("random", 0.5, 1), check("randon", 0.5, 1)),
            "check 2: unknown bot `randon`",
        ),
        (
            format!("{game}[[check]]\nagainst = 'random'\npoints = 1"),
            "check 1: it has no `at-least`",
        ),
        (format!("{game}{}cycles = 3", check("random", 0.5, 1)), "check 1: unknown key `cycles`"),
        (format!("{game}check = 3"), "rubric.toml:2: `check` must be a table"),
    ] {
        folder.write("rubric.toml", rubric);
        folder.refuses(GRADE, reason);
    }
    assert!(!folder.path("graded").exists());
}

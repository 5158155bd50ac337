//! `arena new`, with the commands that it prints typed into a shell.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, Ran, cargo, line, pair, repository};

/// One game for each starter, and then files and tables of other sizes.
const GAMES: &[&str] = &[
    "any",
    "ipd:rounds=20",
    "rps:rounds=20",
    "holdem:hands=5,seats=6",
    "kuhn:hands=20,probes=100",
    "onca:plies=6",
    "tactics:mode=duel",
    "examples/games/no-saddle.nfg:rounds=20",
    "examples/games/auction.efg:hands=20,probes=100",
    "examples/games/threat.efg:hands=5,probes=100",
    "examples/games/nim.py:stones=5",
    "examples/games/liars_dice.py:dice=1",
];

/// Simultaneous moves, and dice with several moves in a row.
const ODD_GAMES: &[&str] =
    &["examples/games/goofspiel.py:cards=3", "examples/games/pig.py:goal=6,turns=2"];

/// Goes round version managers, whose `python3` can take longer to start than a match does to play.
const DIRECT_TOOLS: &str =
    r#"PATH=${CARGO%/*}:$(python3 -c 'import sys; print(sys.base_prefix)')/bin:$PATH"#;

fn commands(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.strip_prefix("  ")).collect()
}

fn run(folder: &Folder, commands: &[&str]) -> String {
    let mut shell = Command::new("sh");
    let script = [&[DIRECT_TOOLS], commands].concat().join("\n");
    shell.env("PATH", &*crate::support::SEARCH_PATH);
    shell.current_dir(folder.path("")).env("CARGO", env!("CARGO")).args(["-ec", &script]);
    let ran = Ran::from(cargo::hurry(&mut shell).output().unwrap());
    assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "{script}\n{ran:?}");
    ran.stdout
}

/// Runs the commands that `printed` holds, and checks that the last is a league with `bot` in it.
fn follow(folder: &Folder, printed: &str, bot: &str) {
    run(folder, &commands(printed));
    let league = folder.json("show");
    assert_eq!((&league["complete"], &line(&league, bot)["faults"]), (&true.into(), &0.into()));
    assert_ne!(line(&league, bot)["matches"], 0);
    fs::remove_dir_all(folder.path("leagues")).unwrap();
}

/// Makes a searching bot think little, since whole games at its usual depth would take minutes.
fn hurry_search(project: &Path) {
    let budgets = [("bot.py", "STEPS = 2000", "STEPS = 8"), ("bot.c", "\"20000\"", "\"200\"")];
    for (file, usual, small) in budgets.into_iter().chain([("src/lib.rs", "20_000", "200")]) {
        if let Ok(source) = fs::read_to_string(project.join(file)) {
            fs::write(project.join(file), source.replace(usual, small)).unwrap();
        }
    }
}

fn follow_in_every_game(language: &str) {
    for game in GAMES {
        let folder = Folder::with_examples();
        let ran = folder.ok(&format!("new \"Zoë's bots/my-bot\" --game {game} --lang {language}"));
        hurry_search(&folder.path("Zoë's bots/my-bot"));
        follow(&folder, &ran.stdout, "my-bot");
    }
}

/// Checks the searching bot `my-bot`. `build` starts one for a game, and returns what enters it.
fn assert_searches_well(folder: &Folder, mut build: impl FnMut(&str) -> String) {
    let mut score = |game: &str, cycles: u32| {
        let bot = build(game);
        let league = folder.json(&format!("league {game} {bot} random --cycles {cycles} --seed 1"));
        assert_eq!(line(&league, "my-bot")["faults"], 0, "{game}");
        fs::remove_dir_all(folder.path("my-bot")).unwrap();
        pair(&league, "my-bot", "random")["score"].as_f64().unwrap()
    };
    for game in ["connect-four", "examples/games/nim.py:stones=13"] {
        assert!(score(game, 5) >= 0.6, "{game}");
    }
    for game in ODD_GAMES {
        score(game, 2);
    }
}

/// Runs the first of the commands that `printed` holds.
fn build_as_printed(folder: &Folder, printed: &str) {
    run(folder, &commands(printed)[..1]);
}

/// Lets the project in `path` share one build of the SDK with those before it.
fn share_sdk(folder: &Folder, path: &str) {
    let (shared, own) = (folder.path("sdk"), folder.path(path).join("sdk"));
    if shared.exists() {
        fs::remove_dir_all(&own).unwrap();
    } else {
        fs::rename(&own, &shared).unwrap();
    }
    symlink(shared, own).unwrap();
    symlink(cargo::target(), folder.path(path).join("target")).unwrap();
}

#[test]
#[ignore = "takes many seconds"]
fn a_new_c_bot_reaches_a_league() {
    follow_in_every_game("c");
}

#[test]
#[ignore = "takes many seconds"]
fn a_new_python_bot_reaches_a_league() {
    follow_in_every_game("python");
}

#[test]
#[ignore = "takes many seconds"]
fn a_new_c_or_python_bot_searches_well() {
    let folder = Folder::with_examples();
    assert_searches_well(&folder, |game| {
        build_as_printed(&folder, &folder.ok(&format!("new my-bot --game {game} --lang c")).stdout);
        format!("my-bot/libmy-bot{DLL_SUFFIX}")
    });
    assert_searches_well(&folder, |game| {
        folder.ok(&format!("new my-bot --game {game} --lang python"));
        "my-bot/bot.py:name=my-bot".into()
    });
}

/// One test, so that the SDK is built once.
#[test]
#[ignore = "it builds many crates"]
fn new_rust_bots_and_games_reach_a_league() {
    let folder = Folder::with_examples();
    // As when it is made inside some other project.
    folder.write("Cargo.toml", "[workspace]\n");
    let project = folder.path("a b/my-bot");
    let start = |path: &str, arguments: &str| {
        let printed = folder.ok(&format!("new '{path}' {arguments}")).stdout;
        share_sdk(&folder, path);
        printed
    };
    for game in GAMES {
        let printed = start("a b/my-bot", &format!("--game {game}"));
        hurry_search(&project);
        follow(&folder, &printed, "my-bot");

        let ours = include_str!("../../../Cargo.lock");
        let lock = fs::read_to_string(project.join("Cargo.lock")).unwrap();
        let checksums: Vec<_> = lock.lines().filter(|line| line.starts_with("checksum")).collect();
        assert!(!checksums.is_empty() && checksums.iter().all(|line| ours.contains(line)));
        fs::remove_dir_all(&project).unwrap();
    }
    follow(&folder, &start("a b/my-bot", "--kind game"), "mcts");
    assert_searches_well(&folder, |game| {
        build_as_printed(&folder, &start("my-bot", &format!("--game {game}")));
        format!("my-bot/target/release/libmy_bot{DLL_SUFFIX}")
    });
}

#[test]
#[ignore = "takes many seconds"]
fn a_new_c_or_python_game_reaches_a_league() {
    for language in ["c", "python"] {
        let folder = Folder::new();
        let ran = folder.ok(&format!("new \"Zoë's games/row\" --kind game --lang {language}"));
        follow(&folder, &ran.stdout, "mcts");
    }
}

#[test]
fn a_new_python_game_is_played_with_no_arena() {
    let folder = Folder::new();
    folder.ok("new row --kind game --lang python");
    let shown = run(&folder, &["cd row", "python3 game.py bot.py random cells=7 --seed 1"]);
    assert!(shown.contains("x  x  x"), "{shown}");
}

#[test]
fn a_game_is_found_among_the_plugins_and_a_slow_one_gets_a_smaller_search() {
    let folder = Folder::new();
    let nim = fs::read_to_string(repository().join("examples/games/nim.py")).unwrap();
    folder.write("games/nim.py", nim.replace("seats = 2", "seats = 2\n    step_time = 0.01"));
    let mut new = folder.command("new mine --game nim --lang python");
    let ran = Ran::from(new.env("ARENA_PLUGINS", "games").output().unwrap());
    assert!(ran.stdout.contains("league nim mine/bot.py:name=mine mcts random"), "{ran:?}");
    // A third of a second holds 33 steps of 10 ms.
    folder.ok("play games/nim.py:stones=3 mine/bot.py random --transcript sent");
    assert!(String::from_utf8(folder.read("sent")).unwrap().contains(r#""step_budget":33}"#));
}

/// Checks the starters and the helper of a language whose bots are folders. `probe` is a bot for
/// `source` that tries the helper in hold'em, and ends by throwing an exception on its line 9.
fn try_program(language: &str, build: &str, command: &str, source: &str, probe: &str) {
    let folder = Folder::with_examples();
    let start = |game: &str| {
        let printed = folder.ok(&format!("new my-bot --game {game} --lang {language}")).stdout;
        assert!(printed.contains("check ./my-bot --game"), "{printed}");
        run(&folder, &[build]);
        format!("--exec 'my-bot={command}'")
    };
    assert_searches_well(&folder, start);
    for game in ["connect-four:columns=4,rows=4", "ipd:rounds=5"] {
        let bot = start(game);
        folder.ok(&format!("check {bot} --game {game}"));
        folder.refuses(&format!("play kuhn my-bot random {bot}"), "it plays only");
        fs::remove_dir_all(folder.path("my-bot")).unwrap();
    }
    let bot = start("holdem");
    folder.write(&format!("my-bot/{source}"), probe);
    run(&folder, &[build]);
    let ran = folder.run(&format!("play holdem my-bot call {bot}"));
    let expected = format!("pair, \"ç\", true (at {source}:9)");
    assert!((ran.stdout.clone() + &ran.stderr).contains(&expected), "{ran:?}");
}

#[test]
#[ignore = "needs Java"]
fn a_new_java_bot_plays() {
    let probe = r#"import java.util.List;
public class Bot extends ArenaBot {
    Bot(Setup setup) { super(setup); }
    public String act(Json view, List<String> legal) {
        System.out.println("no part of the protocol");
        List<String> aces = List.of("As", "Ah");
        String text = Json.parse("{\"a\": [1e3, \"\\\"\\u00e7\\\"\"]}").get("a").get(1).asString();
        boolean good = equity(aces, List.of(), 1, 1000).share > 0.75;
        throw new RuntimeException(handValue(aces).category + ", " + text + ", " + good);
    }
    public static void main(String[] arguments) { run(Bot::new); }
}"#;
    let build = "javac --release 11 -Xlint:all -Werror my-bot/*.java";
    try_program("java", build, "java -cp my-bot Bot", "Bot.java", probe);
}

#[test]
#[ignore = "needs Node"]
fn a_new_javascript_bot_plays() {
    let probe = r#"const arena = require("./arena_bot.js");
class Probe extends arena.Bot {
  act() {
    console.log("no part of the protocol");
    process.stdout.write("nor is this\n");
    const aces = ["As", "Ah"];
    const good = this.equity(aces, []).share > 0.75;
    const { category } = this.handValue(aces);
    throw new Error(`${category}, "ç", ${good}`);
  }
}
arena.run(Probe);"#;
    try_program("javascript", "true", "node my-bot/bot.js", "bot.js", probe);
}

#[test]
fn nothing_is_written_for_a_bad_request() {
    let folder = Folder::new();
    folder.write("taken/notes.txt", "mine");
    folder.refuses("new taken", "taken: it exists already");
    folder.refuses("new taken/notes.txt/bot", "Not a directory");
    for name in ["9lives", "'a b'", "é", ".", "a:b", &"x".repeat(65)] {
        folder.refuses(&format!("new {name}"), "must start with a letter");
    }
    folder.refuses("new Human", "the arena keeps this name");
    folder.refuses("new mine --kind game --game ipd", "leave it out with --kind game");
    folder.refuses("new mine --kind game --lang java", "must be rust, c or python");
    folder.refuses("new mine --game holdme", "did you mean `holdem`");
    folder.refuses("new mine --game lost.efg", "lost.efg: no such file");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    assert_eq!(folder.path("taken").read_dir().unwrap().count(), 1);

    fs::create_dir(folder.path("empty")).unwrap();
    assert!(folder.ok("new empty/ --lang C").stdout.starts_with("Your bot is in empty/bot.c"));
}

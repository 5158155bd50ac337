//! A program's author repeats a forfeit from its transcript, with no arena.

use std::process::{Command, Stdio};

use crate::support::python::{bot, javascript_bot};
use crate::support::{Folder, Ran, SEARCH_PATH, repository};

/// Has `bot` forfeit a league of `game`, and runs `command` in that bot's folder on the transcript: once
/// from stdin, and once by the variable. Returns the stored fault, and what those printed.
fn repeat(folder: &Folder, game: &str, bot: &str, command: &str) -> (String, [String; 2]) {
    folder
        .ok(&format!("league {game} {bot} random --cycles 1 --seed 1 --move-time 20s --out it.db"));
    let fault = folder.json("faults it.db")["faults"][0].take();
    let replay = fault["replay"].as_str().unwrap().strip_prefix("arena ").unwrap();
    folder.ok(&format!("{replay} --no-sandbox --transcript mine/sent"));
    let sent = String::from_utf8(folder.read("mine/sent")).unwrap();
    assert!(!sent.contains("arena onça"), "it has a path");
    let printed = ["{} < sent", "ARENA_TRANSCRIPT=sent {}"].map(|form| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &form.replace("{}", command)]).current_dir(folder.path("mine"));
        let ran =
            Ran::from(shell.env("PATH", &*SEARCH_PATH).stdin(Stdio::null()).output().unwrap());
        ran.stdout + &ran.stderr
    });
    ["it.db", "mine/sent"].iter().for_each(|file| std::fs::remove_file(folder.path(file)).unwrap());
    (fault["detail"].as_str().unwrap().to_owned(), printed)
}

/// The bots fail with all that they have found, between `<` and `>`.
#[track_caller]
fn assert_repeats((fault, printed): (String, [String; 2])) {
    let found = fault.split(['<', '>']).nth(1).unwrap_or_else(|| panic!("{fault}"));
    assert!(printed.iter().all(|it| it.contains(found)), "{fault}: {printed:#?}");
}

#[test]
fn a_python_bot_that_looks_ahead_and_draws_chance_fails_again() {
    let folder = Folder::with_examples();
    let body = "import random
found = ()
def act(self, view, legal):
    for action in legal[:2]:
        after = self.position()
        after.play(action)
        self.found += (after.view(0), after.play_out(), self.random.random(), self.rng.random())
    if len(self.found) > 16: raise ValueError(f'<{__import__(\"zlib\").crc32(repr(self.found).encode())}>')
    return legal[-1]";
    folder.write("mine/bot.py", bot(body));
    folder.copy(&repository().join("plugin-api/python/arena_bot.py"), "mine/arena_bot.py");
    folder.copy(&repository().join("examples/games/pig.py"), "pig.py");
    for game in ["connect-four", "pig.py:goal=30"] {
        assert_repeats(repeat(&folder, game, "mine/bot.py", "python3 -B bot.py"));
    }

    // A bot that now asks otherwise is told so, and gets no answers to other questions.
    folder.ok("play connect-four mine/bot.py random --transcript mine/live");
    folder.write("mine/bot.py", bot(&body.replace("after.view(0)", "after.view(1)")));
    let mut python = Command::new("python3");
    python.args(["-B", "bot.py"]).env("ARENA_TRANSCRIPT", "live").current_dir(folder.path("mine"));
    let ran = Ran::from(python.env("PATH", &*SEARCH_PATH).output().unwrap());
    assert!(ran.stderr.contains("has no answer") && !ran.stderr.contains("Traceback"), "{ran:?}");
}

#[test]
#[ignore = "needs Java and Node"]
fn so_do_bots_in_javascript_and_java() {
    let folder = Folder::new();
    let script = "found = [];
        act(view, legal) {
            const after = this.position();
            after.play(legal[0]);
            this.found.push(after.playOut()[0], Math.random(), after.view(0).board.join(''));
            if (this.found.length > 6) throw new Error(`<${this.found}>`);
            return legal[0];
        }";
    folder.write("mine/bot.js", javascript_bot(script));
    folder.copy(&repository().join("plugin-api/javascript/arena_bot.js"), "mine/arena_bot.js");
    assert_repeats(repeat(&folder, "connect-four", "./mine", "node bot.js"));

    let folder = Folder::new();
    let class = r#"public class Bot extends ArenaBot {
        String found = "";
        Bot(Setup setup) { super(setup); }
        public String act(Json view, java.util.List<String> legal) {
            Position after = position();
            after.play(legal.get(0));
            found += after.playOut()[0] + " " + rng.nextInt() + after.view(0).get("board").get(5).asString();
            if (found.length() > 50) throw new IllegalStateException("<" + found + ">");
            return legal.get(0);
        }
        public static void main(String[] arguments) { ArenaBot.run(Bot::new); }
    }"#;
    folder.write("mine/Bot.java", class);
    folder.copy(&repository().join("plugin-api/java/ArenaBot.java"), "mine/ArenaBot.java");
    let compile = Command::new("javac").arg("Bot.java").current_dir(folder.path("mine")).status();
    assert!(compile.unwrap().success());
    assert_repeats(repeat(&folder, "connect-four", "./mine", "java Bot"));
}

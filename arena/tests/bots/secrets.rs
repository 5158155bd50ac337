//! A key reaches its bot or game, and nothing else.

use crate::support::c::c_bot;
use crate::support::python::{bot, javascript_bot, nim};
use crate::support::{Folder, Ran, line};

const KEY: &str = "sk-first-0123456789";
const ROTATED: &str = "sk-later-9876543210";

/// It defects if it has a key, which it then prints, and quotes as it crashes against `ad`.
const ACT: &str = "def act(self, view, legal):
  print(self.key)
  assert not view['last'] or view['last']['theirs'] == 'cooperate', f'{self.key} was refused'
  return 'defect' if self.key.startswith('sk-') else 'cooperate'";

impl Folder {
    fn run_with(&self, variable: &str, value: &str, arguments: &str) -> Ran {
        let ran = Ran::from(self.command(arguments).env(variable, value).output().unwrap());
        assert!(!format!("{ran:?}").contains(&value[..8]), "{ran:?}");
        ran
    }

    #[track_caller]
    fn assert_holds_no_key(&self, folder: &str) {
        for file in self.path(folder).read_dir().unwrap().map(|it| it.unwrap().path()) {
            if file.is_dir() {
                self.assert_holds_no_key(file.to_str().unwrap());
                continue;
            }
            let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
            assert!(!text.contains("sk-first") && !text.contains("sk-later"), "{}", file.display());
        }
    }
}

fn score(ran: &Ran) -> f64 {
    let league = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    line(&league, "it")["score"].as_f64().unwrap()
}

#[test]
#[ignore = "takes many seconds"]
fn a_key_is_in_no_label_file_page_or_identity() {
    let by_command = "key = __import__('sys').argv[-1]";
    for (declaration, entry, variable) in [
        (
            "key = pin = arena_bot.Param('', secret=True)",
            "it.py:key=VALUE,pin=7",
            "ARENA_SECRET_KEY",
        ),
        ("key = arena_bot.Param('')", "it.py:key=VALUE", "ARENA_SECRET_KEY"),
        (by_command, "--exec 'it=python3 it.py --api-key VALUE'", "ARENA_SECRET_API_KEY"),
    ] {
        let folder = Folder::new();
        folder.write("it.py", bot(&format!("{declaration}\n{ACT}")));
        folder.copy(
            &crate::support::repository().join("plugin-api/python/arena_bot.py"),
            "arena_bot.py",
        );
        let league = |key| {
            let bots = entry.replace("VALUE", key);
            folder.ok(&format!("league ipd:rounds=2 ac ad {bots} --cycles 1 --out out/it.db"))
        };
        let first = league(KEY);
        assert!(
            first.stdout.contains(" it ") && !format!("{first:?}").contains("sk-"),
            "{first:?}"
        );
        assert!(folder.ok("faults out/it.db").stdout.contains("*** was refused"));
        let again = league(ROTATED);
        assert!(again.stderr.contains("Played 0 ") && again.stdout == first.stdout, "{again:?}");
        folder.refuses("league out/it.db", &format!("set the variable {variable}"));
        if !entry.contains("pin") {
            let resumed = folder.run_with(variable, ROTATED, "league out/it.db");
            assert!(
                resumed.stdout == first.stdout && resumed.stderr.contains("Played 0 "),
                "{resumed:?}"
            );
        }
        folder.ok("report out/it.db");
        folder.ok("report out/it.db --site out/site");
        folder.assert_holds_no_key("out");
    }
}

#[test]
fn the_value_of_a_secret_variable_is_masked_wherever_it_turns_up() {
    let folder = Folder::new();
    let body = "url = arena_bot.Param('')\nkey = __import__('os').environ['HF_TOKEN']";
    folder.write("it.py", bot(&format!("{body}\n{ACT}")));
    let league = |key| {
        let arguments =
            format!("league ipd:rounds=2 ad it.py:url=at/{key} --cycles 1 --out out/it.db");
        folder.run_with("HF_TOKEN", key, &arguments)
    };
    assert!(league(KEY).stdout.contains("it:url=at/***"));
    assert!(league(ROTATED).stderr.contains("Played 0 "));
    folder.assert_holds_no_key("out");
    let mistyped =
        folder.run_with("A", KEY, &format!("league ipd:token={KEY}{0}{0} tft ac", "0".repeat(40)));
    assert_eq!(mistyped.status, Some(2));
}

#[test]
fn c_and_javascript_declare_a_secret_and_a_league_file_refers_to_one() {
    let folder = Folder::new();
    let top = r#"static const arena_param params[] = {{.name = "pin", .type = ARENA_SECRET}};"#;
    let source =
        c_bot("it", top, r#"return *arena_argument_named(me->entrant, "pin")->text == 's';"#);
    folder.compile(
        "lib.so",
        &source.replace(".act = act", ".act = act, .params = params, .param_count = 1"),
        &[],
    );
    let body = "static params = { pin: { type: 'secret' }, move: { type: 'integer', default: 1 } };
                act(view, legal) { const { pin, move } = this.setup.params; return legal[pin[0] == 's' ? move : 0]; }";
    folder.write("it/bot.js", javascript_bot(body));
    let has_node = std::process::Command::new("node").arg("-v").output().is_ok();
    for (index, entry) in ["lib.so", "./it"].iter().take(1 + usize::from(has_node)).enumerate() {
        folder.write(
            "it.toml",
            format!("game = 'ipd:rounds=1'\nbots = ['ac', '{entry}:pin=${{{{PIN}}}}']"),
        );
        let arguments = format!("league it.toml --cycles 1 --format json --out out/{index}.db");
        assert_eq!(score(&folder.run_with("PIN", KEY, &arguments)), 5.0);
    }
    folder.assert_holds_no_key("out");
}

#[test]
fn an_entry_cannot_refer_to_the_organisers_variables() {
    let folder = Folder::new();
    folder
        .write("entries/it/bot.py", bot(&format!("key = arena_bot.Param('', secret=True)\n{ACT}")));
    folder.write("entries/it/bot.toml", "params = { key = '${{API_KEY}}' }");
    let arguments =
        "league ipd:rounds=1 ac --entries entries --no-sandbox --cycles 1 --format json";
    assert_eq!(score(&folder.run_with("API_KEY", KEY, arguments)), 3.0);
}

#[test]
fn a_games_secret_reaches_neither_its_bots_nor_its_league() {
    let folder = Folder::new();
    let body = "settings = {'pin': arena_game.Setting(secret=True)}
def __init__(self, setup): self.stones, self.mover = 5 * setup.settings['pin'].startswith('sk-'), 0";
    folder.write("nim.py", nim(body));
    let act = "def act(self, view, legal):\n  open('out/rules', 'w').write(str(self.setup.rules))\n  return legal[0]";
    folder.write("it.py", bot(act));
    folder.write("out/rules", "");
    folder.ok(&format!("league nim.py:pin={KEY} it.py random --cycles 1 --out out/it.db"));
    let resumed = folder.run_with("ARENA_SECRET_PIN", ROTATED, "league out/it.db --cycles 2");
    assert!(resumed.stderr.contains("Played 2 matches"), "{resumed:?}");
    assert!(!folder.read("out/rules").is_empty());
    folder.assert_holds_no_key("out");
}

#[test]
fn a_league_that_has_stored_a_key_keeps_its_matches_and_publishes_no_key() {
    let folder = Folder::new();
    let source = c_bot(
        "it",
        r#"static const arena_param params[] = {{.name = "key", .type = ARENA_TEXT}};"#,
        "return 1;",
    );
    folder.compile(
        "lib.so",
        &source.replace(".act = act", ".act = act, .params = params, .param_count = 1"),
        &[],
    );
    folder.ok(&format!("league ipd:rounds=2 ac lib.so:key={KEY} --cycles 1 --out it.db"));
    let earlier = format!(
        "UPDATE bots SET identity = 'with its key', label = 'it:key={KEY}', params = replace(params, '${{{{ARENA_SECRET_KEY}}}}', '{KEY}') WHERE label = 'it';
         DELETE FROM bot_files"
    );
    rusqlite::Connection::open(folder.path("it.db")).unwrap().execute_batch(&earlier).unwrap();
    folder.ok("report it.db --out out/it.html");
    folder.ok("report it.db --site out/site");
    folder.assert_holds_no_key("out");
    assert!(folder.ok("league it.db --cycles 2").stderr.contains("Played 2 matches"));
    folder.ok("report it.db --site out/site");
    folder.assert_holds_no_key("out");

    // A key that only a replaced version had.
    let replaced = format!(
        "UPDATE bots SET label = 'it', params = '[]' WHERE name = 'it';
         INSERT INTO bots (label, identity, path, name, version, games, params, status)
         SELECT label, 'older', path, name, version, games, '[[\"key\", \"{KEY}\"]]', 'withdrawn' FROM bots WHERE name = 'it'"
    );
    rusqlite::Connection::open(folder.path("it.db")).unwrap().execute_batch(&replaced).unwrap();
    folder.ok("report it.db --site out/site");
    folder.assert_holds_no_key("out");
}

#[test]
fn an_ordinary_word_is_no_secret_whatever_its_parameter_is_called() {
    let folder = Folder::new();
    let act = "def act(self, view, legal): return legal[self.key == 'aggressive']";
    folder.write("it.py", bot(&format!("key = arena_bot.Param('')\n{act}")));
    folder
        .ok("league ipd:rounds=1 it.py:key=aggressive it.py:key=defensive --cycles 1 --out it.db");
    assert_eq!(line(&folder.json("league it.db --cycles 2"), "it:key=aggressive")["score"], 5.0);
}

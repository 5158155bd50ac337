//! What bots are told in words, and what they tell about their moves.

use crate::support::{Folder, c, html, line, python, repository};
use serde_json::{Value, json};

fn exported(folder: &Folder, arguments: &str) -> Vec<Value> {
    let printed = folder.ok(&format!("export {arguments}")).stdout;
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn notes_reach_spectators_and_never_an_opponent() {
    let folder = Folder::new();
    let teller = "def act(self, view, legal):
  self.add_note('my plan \\x1b[31m\\ud800'); self.add_amounts(nodes=5); return legal[0]";
    let spy = "briefed = True
def act(self, view, legal): return legal[0] if 'plan' not in f'{view}{self.briefing()}' else 'seen'";
    folder.write("teller.py", python::bot(teller));
    folder.write("spy.py", python::bot(spy));
    let league =
        folder.json("league ipd:rounds=3 teller.py spy.py --cycles 2 --out l.db --price nodes=1M");
    assert_eq!(line(&league, "spy")["faults"], 0);
    assert_eq!(
        league["costs"],
        json!([{ "bot": "teller", "amounts": { "nodes": 60.0 }, "money": 60.0 }])
    );
    let replay = folder.ok("replay l.db 2.1").stdout;
    assert!(replay.matches("my plan").count() == 3 && !replay.contains('\x1b'), "{replay}");
    let decision = &exported(&folder, "l.db --bot teller")[0];
    assert_eq!(
        (&decision["note"], &decision["amounts"]),
        (&json!("my plan \x1b[31m?"), &json!({ "nodes": 5.0 }))
    );
    assert!(
        !folder.type_into("play ipd:rounds=2 human teller.py", "c\nc\n").stdout.contains("plan")
    );

    let is_on_pages = |file: &str| {
        folder.ok(&format!("report {file} --out {file}.html"));
        let page = String::from_utf8(folder.read(&format!("{file}.html"))).unwrap();
        html::film(&page).to_string().contains("my plan")
    };
    assert!(is_on_pages("l.db"));
    folder.copy(&folder.path("teller.py"), "entries/teller.py");
    folder.ok("league ipd:rounds=3 tft --entries entries --no-sandbox --cycles 1 --out cup.db");
    assert!(!is_on_pages("cup.db") && folder.ok("replay cup.db 1.1").stdout.contains("my plan"));
}

#[test]
fn an_outside_game_is_told_by_its_docstring_to_bots_and_people() {
    let folder = Folder::with_nim();
    let rules = "Take stones.\n\n    Whoever takes the last one wins.";
    folder.write("nim.py", python::nim("").replace("Nim.", rules));
    let reader = "briefed = True
def act(self, view, legal): self.add_note(str(self.briefing())); return self.read_move(' 1 ')";
    folder.write("reader.py", python::bot(reader));
    let note = &folder.json("play nim.py reader.py perfect.py")["decisions"][2]["note"];
    for told in ["takes the last one wins", "Player 2: 1", "19", "actions:\n1, 2, 3"] {
        assert!(note.as_str().unwrap().contains(told), "{told} in {note}");
    }
    assert!(
        folder
            .type_into("play nim.py human random", "help\n")
            .stdout
            .contains("takes the last one wins")
    );
    assert!(
        folder
            .type_into("play connect-four human random", "help\n")
            .stdout
            .contains("four of your own discs")
    );
}

#[test]
fn a_library_that_asks_is_briefed_in_any_process() {
    let top = r#"#include <string.h>
        static bool was_wronged;
        static bool hear(arena_player *me, const char *id, arena_bytes input, arena_bytes *output) {
            if (strcmp(id, "briefing/1")) return false;
            const char *rules = input.at;
            was_wronged = input.count && strstr(rules + strlen(rules) + 1, "defect");
            *output = (arena_bytes){"\1", 1};
            return true;
        }"#;
    let source = c::c_bot("reader", top, "return legal.ranges[0].first + was_wronged;");
    let folder = Folder::new();
    folder.compile(
        "reader.so",
        &source.replace(".act = act", ".act = act, .extension = hear"),
        &[],
    );
    for flags in ["", "--trust"] {
        let league = folder.json(&format!("league ipd:rounds=5 reader.so ad --cycles 1 {flags}"));
        assert_eq!(line(&league, "reader")["score"], 0.8);
    }
}

/// Against a bot that always bets and calls, a best response wins a third of a chip a hand: it folds the jack
/// for -1, breaks even with the queen, and wins 2 with the king.
#[test]
fn observed_play_has_the_exploitability_of_its_frequencies() {
    let folder = Folder::new();
    folder.write("bold.py", python::bot("def act(self, view, legal): return legal[-1]"));
    folder.ok("league kuhn:hands=100 bold.py random cfr --cycles 1 --seed 1 --out l.db");
    let found = folder.json("exploit l.db bold");
    assert_eq!(found["observed"]["unseen"], 0);
    for response in found["responses"].as_array().unwrap() {
        assert!((response["payoff"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-9, "{found:#}");
    }
    folder.ok("league rps rock paper --cycles 1 --out rps.db");
    folder.refuses("exploit rps.db rock", "only in a zero-sum game tree");
}

#[test]
#[ignore = "needs Node and Java"]
fn the_other_helpers_have_the_same_means() {
    let folder = Folder::new();
    let script = "const arena = require('./arena_bot.js');
arena.run(class Script extends arena.RemoteBot {
  static briefed = true;
  estimate() { this.addAmounts({ tokens: 3 }); }
  async act() {
    await new Promise((done) => setTimeout(done, 1));
    if ((this.isWarm = !this.isWarm)) throw new arena.Unavailable('cold', { retryAfter: 0.01 });
    this.addNote(this.briefing().actions); this.addAmounts({ tokens: 3 });
    return this.readMove(this.setup.seat ? 'nonsense' : 'DEFECT');
  }
});";
    let java = r#"public class Bot extends ArenaBot.RemoteBot {
  boolean isWarm;
  Bot(Setup setup) { super(setup); }
  public boolean briefed() { return true; }
  public java.util.Map<String, Double> estimate(Json view, Json legal) { addAmount("tokens", 3); return null; }
  public String act(Json view, java.util.List<String> legal) {
    if (isWarm = !isWarm) throw new Unavailable("cold", 0.01);
    addNote(briefing().get("actions").asString()); addAmount("tokens", 3);
    return readMove(setup.seat == 1 ? "nonsense" : "DEFECT").asString();
  }
  public static void main(String[] arguments) { ArenaBot.run(Bot::new); }
}"#;
    for (bot, file, source, helper) in [
        ("script", "bot.js", script, "javascript/arena_bot.js"),
        ("java", "Bot.java", java, "java/ArenaBot.java"),
    ] {
        folder.write(&format!("{bot}/{file}"), source);
        let name = helper.split_once('/').unwrap().1;
        folder.copy(&repository().join("plugin-api").join(helper), &format!("{bot}/{name}"));
        let league = folder.json(&format!(
            "league ipd:rounds=2 ./{bot} ac --cycles 1 --budget tokens=99 -o {bot}.db"
        ));
        assert_eq!(
            league["costs"][0]["amounts"],
            json!({ "calls": 3.0, "tokens": 9.0 }),
            "{league:#}"
        );
        assert!(folder.ok(&format!("faults {bot}.db --format csv")).stdout.contains(",illegal,"));
        let decision = &exported(&folder, &format!("{bot}.db --bot {bot}"))[0];
        assert_eq!([&decision["action"], &decision["note"]], ["defect", "cooperate, defect"]);
    }
}

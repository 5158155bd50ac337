//! `--score aivat`.

use crate::support::{Folder, line, python};
use arena_scoring::Interval;
use serde_json::Value;

fn score(league: &Value, bot: &str) -> f64 {
    line(league, bot)["score"].as_f64().unwrap()
}

fn width(league: &Value, bot: &str) -> f64 {
    2.0 * (line(league, bot)["high"].as_f64().unwrap() - score(league, bot))
}

/// Fails unless the mean luck of `bot` over the cycles of `out.db` is within three standard errors of 0.
fn assert_unbiased(folder: &Folder, bot: &str) {
    let lucks = Vec::from_iter(super::luck::cycles(folder, bot).into_iter().map(|(_, luck)| luck));
    let Interval { low, high } = Interval::of_mean(&lucks).unwrap();
    assert!((low + high).abs() < 1.53 * (high - low), "{bot}: {low} to {high}");
}

#[test]
fn two_known_strategies_get_their_exact_value() {
    // One always calls, and the other always bets, so each deal is a showdown. Kuhn (1950) gives the value -1/18.
    let folder = Folder::new();
    let even = folder.json("league leduc:hands=3 always-bet always-call --score aivat --cycles 2");
    assert!(score(&even, "always-bet").abs() < 1e-12);
    let league = "league kuhn:hands=1 cfr cfr:name=twin --score aivat --cycles 2";
    let first = line(&folder.json(league), "cfr")["sides"][0]["score"].as_f64().unwrap();
    assert!((first + 1.0 / 18.0).abs() < 1e-3, "{first}");
}

#[test]
#[ignore = "takes many seconds"]
fn a_user_bot_is_never_asked_and_meets_no_bias_in_a_tree() {
    // It would claim to fold, and plays by its card and by its earlier hands.
    let folder = Folder::new();
    let body = "def probabilities(self, view, legal): raise SystemExit('it was asked')
def act(self, view, legal):
  return legal[-1] if view['set'][0] == 'K' or view['total'] < 0 else legal[0]";
    folder.write("mine.py", python::bot(body));
    let league = "league leduc:hands=20,probes=0 mine.py cfr --cycles 100 --seed 1";
    let weighed = folder.json(&format!("{league} --score aivat --out out.db"));
    assert_eq!(line(&weighed, "mine")["faults"], 0);
    assert_unbiased(&folder, "mine");
    assert!(
        width(&weighed, "mine") < 0.5 * width(&folder.json("show out.db --score payoff"), "mine")
    );
    folder.refuses("show out.db --score adjusted", "only a league begun with --score adjusted");
    folder.refuses("league ipd tft ad --score aivat", "is for cash games and trees");
}

#[test]
fn nobody_need_be_known() {
    let folder = Folder::new();
    folder.ok("league leduc:hands=40,probes=0 random exploiter --cycles 200 --seed 1 --score aivat --out out.db");
    assert_unbiased(&folder, "random");
    let league = "league holdem:mode=cash,hands=5 fuzzy pot-odds --cycles 2 --seed 1 --score";
    let [adjusted, aivat] = ["adjusted", "aivat"].map(|it| folder.json(&format!("{league} {it}")));
    assert_eq!(score(&adjusted, "fuzzy"), score(&aivat, "fuzzy"));
}

#[test]
fn holdem_gives_one_result_wherever_the_known_bot_runs() {
    // Beside a program it is in a process of its own, and the match is recorded.
    let folder = Folder::new();
    folder.write("mine.py", python::bot("def act(self, view, legal): return legal[0]"));
    let league = |bot: &str| {
        let game = "holdem:mode=cash,hands=4,ante=1,big-blind-ante=true";
        folder.json(&format!("league {game} cfr-holdem {bot} --cycles 2 --seed 1 --score aivat"))
    };
    // This one never bluffs or finds a hand good enough, and reports nothing.
    let shipped = league("jammer:from=1,name=mine");
    assert_eq!(score(&league("mine.py"), "mine"), score(&shipped, "mine"));
    assert_ne!(score(&shipped, "mine"), score(&folder.json("show --score payoff"), "mine"));
}

#[test]
#[ignore = "takes many seconds"]
fn holdem_has_no_bias_and_a_narrower_interval() {
    // At short stacks there are many all-ins, and few cards to weigh.
    let (folder, game) = (Folder::new(), "holdem:mode=cash,hands=4,stack=150");
    let league = format!("league {game} cfr-holdem pot-odds --cycles 150 --seed 1 --out out.db");
    let weighed = folder.json(&format!("{league} --score aivat"));
    assert_unbiased(&folder, "pot-odds");
    let plain = folder.json("show out.db --score payoff");
    assert!(width(&weighed, "pot-odds") < 0.6 * width(&plain, "pot-odds"));
}

#[test]
fn a_duel_uses_the_method_that_gains_from_it() {
    let duel = Folder::new().json("duel leduc:hands=10 cfr random --score aivat --seed 1");
    assert_eq!((&duel["method"], &duel["verdict"]), (&"mixture".into(), &"better".into()));
}

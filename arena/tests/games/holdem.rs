//! Hold'em from the command line: leagues, hand histories and a person at the table.

use crate::support::{Folder, line, repository};
use serde_json::Value;

#[test]
fn tournaments_rank_by_neau_and_cash_by_payoff() {
    let folder = Folder::new();
    let league = folder.json("league holdem raise check-fold --cycles 3");
    assert_eq!(league["score"], "neau");
    for (bot, points) in [("raise", 22.36), ("check-fold", 14.91)] {
        assert!((line(&league, bot)["score"].as_f64().unwrap() - points).abs() < 0.005);
    }
    let cash = folder.json("league holdem:mode=cash,hands=10 raise check-fold");
    assert_eq!(cash["score"], "payoff");
    assert_eq!(line(&cash, "raise")["score"], 7.5);
}

#[test]
fn rotations_share_their_cards_so_equal_bots_break_even() {
    let league =
        Folder::new().json("league holdem:mode=cash,hands=50,seats=4 call:copies=9 --cycles 3");
    for line in league["standings"].as_array().unwrap() {
        assert!(line["score"].as_f64().unwrap().abs() < 1e-9 && line["matches"] == 48, "{line}");
    }
}

#[test]
fn a_table_plays_on_past_a_crash_and_then_without_the_offender() {
    let folder = Folder::with_rogue();
    let league = "league holdem:hands=10 call raise poker-random --cycles 2 --seed 1";
    let with_rogue = format!("{league} rogue.so:does=abort,name=bad");
    let tolerant = folder.json(&with_rogue);
    let bad = line(&tolerant, "bad");
    // Last of four.
    assert!(
        (bad["score"].as_f64().unwrap() - 4000_f64.sqrt() / 5.0).abs() < 1e-9 && bad["faults"] == 8
    );
    assert_eq!(line(&tolerant, "call")["matches"], 8);

    let strict = folder.json(&format!("{with_rogue} --max-faults 2"));
    assert_eq!(
        strict["standings"].as_array().unwrap()[..3],
        folder.json(league)["standings"].as_array().unwrap()[..]
    );
}

#[test]
fn repairs_are_shown() {
    let folder = Folder::with_rogue();
    folder.write("too-much.txt", "999999");
    let bots = "check-fold rogue.so:script=too-much.txt,name=greedy";
    let league = folder.json(&format!("league holdem:mode=cash,hands=2 {bots} --cycles 1"));
    assert_eq!([&line(&league, "greedy")["repairs"], &line(&league, "greedy")["faults"]], [2, 0]);
    assert!(folder.ok("show").stdout.contains("Repairs"));
}

#[test]
fn a_stored_match_is_written_as_a_history_that_reads_back() {
    let folder = Folder::new();
    folder.ok("league holdem:hands=15,ante=1 smart fuzzy poker-random --cycles 2 --out out.db");
    let shown = folder.ok("replay out.db 2.3 --history hands.phhs").stdout;
    let read = folder.ok("replay hands.phhs --format json");
    assert!(!read.stderr.contains("warning"), "{read:?}");
    let hands = serde_json::from_str::<Value>(&read.stdout).unwrap()["hands"].take();
    assert_eq!(hands.as_array().unwrap().len(), shown.matches("\nHand ").count());
    assert_eq!(
        hands[1]["starting_stacks"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_u64)
            .sum::<u64>(),
        3000
    );
    folder.refuses("replay out.db 2.3 --history hands.phhs", "it exists already");
    folder.refuses("replay out.db 9.9", "there is no match 9.9");
    folder.refuses("play ipd tft ad --history x", "ipd has no format");
}

#[test]
fn replay_tells_when_a_bot_has_changed() {
    let folder = Folder::with_rogue();
    folder.write("move.txt", "0");
    folder.ok("league ipd:rounds=3 tft rogue.so:script=move.txt --cycles 1 --out out.db");
    folder.write("move.txt", "1");
    let ran = folder.run("replay out.db --again");
    assert!(ran.status == Some(1) && ran.stderr.contains("has changed since"), "{ran:?}");
}

#[test]
fn a_bad_history_names_the_hand_and_the_action() {
    let folder = Folder::new();
    let hand = "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [5, 10]\nmin_bet = 10\n\
                starting_stacks = [100, 100]\nactions = ['d dh p1 ????', 'd dh p2 ????', 'p2 f']\n";
    folder.write("one.PHH", format!("\u{FEFF}{}", hand.replace('\n', "\r\n")));
    assert_eq!(
        folder.json("replay one.PHH")["hands"][0]["finishing_stacks"],
        serde_json::json!([105, 95])
    );
    for (second, reason) in [
        (
            hand.replace("p2 f", "p2 cbr 15"),
            "hand 7: action 3 (`p2 cbr 15`): a raise must be to 20",
        ),
        (hand.replace("= 10", "= ten"), "hand 7: line 12: "),
    ] {
        folder.write("two.phhs", format!("[1]\n{hand}[7]\n{second}"));
        folder.refuses("replay two.phhs", reason);
        folder.ok("replay two.phhs 1");
    }
}

#[test]
fn a_person_sees_only_their_cards_and_can_save_their_decisions() {
    let folder = Folder::new();
    let typed = format!("rasie 50\nraise 3\nRaise to 50\n{}", "c\n".repeat(3));
    let ran =
        folder.type_into("play holdem:hands=1 human call --seed 1 --decisions d.jsonl", &typed);
    for expected in [
        "did you mean `raise`?",
        "give a total from 20 to 1000",
        "human raises to 50",
        "call shows",
    ] {
        assert!(ran.stdout.contains(expected), "{expected}: {}", ran.stdout);
    }
    assert!(ran.stdout.contains("human is dealt") && !ran.stdout.contains("call is dealt"));
    let saved = String::from_utf8(folder.read("d.jsonl")).unwrap();
    let saved: Vec<Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        saved.iter().map(|decision| &decision["action"]).collect::<Vec<_>>(),
        ["raise 50", "check", "check", "check"]
    );
    assert_eq!([&saved[1]["view"]["pot"], &saved[1]["view"]["players"][1]["stack"]], [100, 950]);
}

#[test]
fn fuzzy_takes_a_users_system() {
    let folder = Folder::new();
    let systems = repository().join("plugins/fuzzy/systems");
    let shipped = std::fs::read_to_string(systems.join("preflop-calm.fis")).unwrap();
    let (variables, _) = shipped.split_once("[Rules]").unwrap();
    let count = variables.lines().find(|line| line.starts_with("NumRules")).unwrap();
    folder.write(
        "shove.fis",
        variables.replace(count, "NumRules=1") + "[Rules]\n0 0 0 0, 5 (1) : 1\n",
    );
    let shown = folder.ok("play holdem:hands=1 fuzzy:preflop-calm=shove.fis call").stdout;
    assert!(shown.contains("raises to 1000, all-in"), "{shown}");
    folder.refuses("league holdem call fuzzy:postflop-calm=shove.fis", "it needs 5 inputs");
}

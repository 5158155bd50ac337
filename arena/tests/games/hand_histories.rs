//! Hand histories as other programs write them. The expected stacks are PokerKit's.

use crate::support::Folder;
use serde_json::{Value, json};

const ONLINE: &str = include_str!("../fixtures/hands/online.phhs");
const CENTS: &str = include_str!("../fixtures/hands/cents.phh");
const POSTED: &str = include_str!("../fixtures/hands/posted-blind.phh");
const UNSHOWN: &str = include_str!("../fixtures/hands/unshown-loser.phh");

fn stacks(hand: &str) -> Value {
    let folder = Folder::new();
    folder.write("hand.phh", hand);
    folder.json("replay hand.phh")["hands"][0]["finishing_stacks"].take()
}

#[test]
fn online_hands_end_as_in_pokerkit() {
    let (folder, stated) = (Folder::new(), json!(ONLINE.parse::<toml::Table>().unwrap()));
    folder.write("online.phhs", ONLINE);
    let hands = folder.json("replay online.phhs")["hands"].take();
    assert_eq!(hands.as_array().unwrap().len(), 48);
    let amounts = |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(Value::as_f64));
    for hand in hands.as_array().unwrap() {
        let theirs = &stated[hand["hand"].as_str().unwrap()]["_pokerkit_stacks"];
        assert_eq!(amounts(&hand["finishing_stacks"]), amounts(theirs), "{hand}");
    }
}

#[test]
fn cents_a_posted_blind_and_a_loser_who_does_not_show() {
    assert_eq!(stacks(CENTS), json!([51.25, 49]));
    assert_eq!(stacks(POSTED), json!([99, 98, 100, 103]));
    assert_eq!(stacks(UNSHOWN), json!([38, 62]));
    // In floats, 0.1 and 0.2 do not add up to 0.3.
    let small =
        CENTS.replace("[1, 2]", "[0.1, 0.2]").replace("= 2", "= 0.2").replace("50.25", "0.2");
    assert_eq!(stacks(&small), json!([0.3, 49.9]));
}

#[test]
fn keep_going_names_and_counts_what_cannot_be_read() {
    let folder = Folder::new();
    let nobody_shows = UNSHOWN.replace("KsKh", "????");
    let too_fine = CENTS.replace("50.25", "50.123456789");
    let hands = [
        (1, &*nobody_shows),
        (2, CENTS),
        (2, CENTS),
        (3, "variant = "),
        (4, &too_fine),
        (5, POSTED),
    ];
    folder.write("all.phhs", hands.map(|(number, hand)| format!("[{number}]\n{hand}\n")).concat());
    folder.refuses("replay all.phhs", "hand 1: p1's cards are unknown at the showdown");
    let ran = folder.ok("replay all.phhs --keep-going --format json");
    let read: Value = serde_json::from_str(&ran.stdout).unwrap();
    let names =
        |key| Value::from_iter(read[key].as_array().unwrap().iter().map(|it| it["hand"].clone()));
    assert_eq!(
        [names("hands"), names("refused")],
        [json!(["2", "5"]), json!(["1", "2", "3", "4"])]
    );
    for said in ["hand 4: ", "more than 8 decimals", "2 hands are legal, and 4 cannot be read"] {
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
    folder.refuses("replay all.phhs 4 --keep-going", "no hand can be read");
}

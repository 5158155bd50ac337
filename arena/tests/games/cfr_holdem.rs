//! `cfr-holdem`, its training, and `arena exploit`.

use crate::support::{Folder, line, repository};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

#[test]
fn it_beats_bots_that_it_has_never_met() {
    let folder = Folder::new();
    for rival in ["card-blind", "card-blind:size=2", "jammer", "raise"] {
        let game = "holdem:mode=cash,hands=200";
        let league = folder.json(&format!("league {game} cfr-holdem {rival} --cycles 10 --seed 1"));
        assert!(line(&league, "cfr-holdem")["low"].as_f64().unwrap() > 0.0, "{league:#}");
    }
}

#[test]
fn fuzzy_beats_the_card_blind_bot() {
    let league = "league holdem:mode=cash,hands=200 fuzzy card-blind --cycles 10 --seed 1";
    assert!(line(&Folder::new().json(league), "fuzzy")["low"].as_f64().unwrap() > 0.0);
}

#[test]
fn it_plays_legally_at_any_depth() {
    let folder = Folder::new();
    for settings in [
        "mode=cash,stack=7",
        "mode=cash,stack=13,ante=3",
        "mode=cash,stack=100000,blinds=0/1",
        "mode=cash,stack=333,blinds=10/10,ante=10,big-blind-ante=true",
        "stack=400,blinds=5/10/40/80,level-hands=5,rebuys=2",
    ] {
        let bots = "cfr-holdem poker-random random raise --gauntlet cfr-holdem";
        let league = folder
            .json(&format!("league holdem:seats=2,hands=60,{settings} {bots} --cycles 2 --seed 1"));
        let own = line(&league, "cfr-holdem");
        assert!(own["faults"] == 0 && own["repairs"] == 0, "{settings}: {own}");
    }
}

#[test]
fn it_sits_out_at_a_larger_table() {
    let folder = Folder::new();
    let ran = folder.ok("league holdem:hands=2 --cycles 1");
    assert!(ran.stderr.contains("cfr-holdem sits out") && !ran.stdout.contains("cfr-holdem"));
    folder.refuses("league holdem cfr-holdem call raise", "heads-up only");
}

#[test]
fn a_damaged_strategy_is_refused() {
    let folder = Folder::new();
    let shipped = std::fs::read(repository().join("plugins/cfr-holdem/shipped.strategy")).unwrap();
    assert!(shipped.len() <= 8_000_000);
    let mut flipped = shipped.clone();
    flipped[shipped.len() / 2] ^= 1;
    for (bytes, reason) in [
        (&shipped[..shipped.len() - 9], "damaged"),
        (&flipped, "damaged"),
        (b"hello", "not a strategy"),
        (b"arena hold'em strategy\n\x09", "a later arena"),
    ] {
        folder.write("own.strategy", bytes);
        folder.refuses("play holdem:hands=1 cfr-holdem:strategy=own.strategy call", reason);
    }
}

#[test]
fn training_refuses_at_once_what_cannot_work() {
    let folder = Folder::new();
    folder.write("notes.txt", "mine");
    folder.write("old.checkpoint", format!("arena hold'em checkpoint {}", "x".repeat(200)));
    for (arguments, reason) in [
        ("holdem", "--save"),
        ("holdem:seats=3 --save s", "heads-up"),
        ("holdem --save notes.txt", "is not overwritten"),
        ("holdem --save s --memory 20MiB", "need at least"),
        ("holdem --save s --depths 0", "1.5 big blinds or more"),
        ("holdem --save s --depths nan", "1.5 big blinds or more"),
        ("holdem --save old", "another seed"),
        ("kuhn --depths 10", "--depths is not for kuhn"),
    ] {
        folder.refuses(&format!("solve {arguments}"), reason);
    }
}

#[test]
#[ignore = "it takes a minute or two"]
fn training_is_the_same_on_any_threads_and_after_an_interruption() {
    let (folder, solve) = (Folder::new(), "solve holdem --depths 8 --iterations 2000000 --seed 3");
    folder.ok(&format!("{solve} --save whole --jobs 3"));

    let mut first =
        folder.command(&format!("--messages json {solve} --save parts")).spawn().unwrap();
    let mut messages =
        std::io::BufRead::lines(std::io::BufReader::new(first.stderr.take().unwrap()));
    messages.by_ref().map(Result::unwrap).find(|line| line.contains("\"deals\"")).unwrap();
    kill(Pid::from_raw(first.id().cast_signed()), Signal::SIGINT).unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(130));
    assert!(folder.ok(&format!("{solve} --save parts --jobs 2")).stderr.contains("Going on from"));
    assert!(folder.read("whole") == folder.read("parts"));

    let bots = "cfr-holdem:strategy=whole,name=own raise";
    let league =
        folder.json(&format!("league holdem:mode=cash,stack=80 {bots} --cycles 10 --seed 1"));
    assert!(line(&league, "own")["low"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_local_best_response_takes_750_from_a_bot_that_always_folds() {
    let folder = Folder::new();
    let found = folder.json("exploit holdem:mode=cash check-fold --hands 400 --seed 1");
    let responses = found["responses"].as_array().unwrap();
    let eager = responses.iter().find(|it| it["response"] == "local, acts from the start").unwrap();
    // Its own cards are weighed, although they make no difference here.
    let [low, high] = ["low", "high"].map(|end| 100.0 * eager[end].as_f64().unwrap());
    assert!(low < 750.0 && 750.0 < high && high - low < 300.0, "{found}");
}

#[test]
#[ignore = "takes many seconds"]
fn the_probabilities_of_cfr_holdem_cover_what_it_does() {
    // The response fails if they do not add up, or if an action that is taken had none.
    let found =
        Folder::new().json("exploit holdem:mode=cash,stack=370 cfr-holdem --hands 100 --seed 1");
    assert_eq!(found["responses"].as_array().unwrap().len(), 2);
}

#[test]
fn exploit_uses_a_best_response_in_a_tree_and_says_where_it_cannot_tell() {
    let folder = Folder::new();
    // Random play in Kuhn poker can be exploited for 11/24, as in OpenSpiel.
    let payoff = folder.json("exploit kuhn random --seed 1")["responses"][0]["payoff"].as_f64();
    assert!((payoff.unwrap() - 11.0 / 24.0).abs() < 0.01);
    folder.refuses("exploit holdem:mode=cash smart", "does not report the probabilities");
    folder.refuses("exploit holdem call", "only in holdem:mode=cash");
}

//! Programs get only what they ask for, and are started no more often than need be.

use std::process::Command;

use crate::support::{Folder, line, python};
use serde_json::Value;

/// It answers `start` with `wishes`, notes its launch, and keeps what it is sent.
fn with_program(wishes: &str) -> Folder {
    let folder = Folder::new();
    let script = format!(
        r#"echo >>launches.log
        while read -r line; do
            [ -z "$1" ] || printf '%s\n' "$line" >>"$1.log"
            case $line in
            *'"start"'*) echo '{wishes}' ;;
            *'"hole"'*'"legal"'*) echo '{{"action":"call"}}' ;;
            *'"legal"'*) echo '{{"action":"rock"}}' ;;
            *) echo '{{}}' ;;
            esac
        done"#
    );
    folder.write("bot.sh", script);
    folder
}

fn launches(folder: &Folder) -> usize {
    folder.read("launches.log").len()
}

#[test]
fn a_program_is_spared_only_what_it_asks_to_be() {
    let sent = |wishes| {
        let folder = with_program(wishes);
        let league = "league holdem:mode=cash,hands=3 call --exec 'it=sh bot.sh sent' --cycles 1 -j 1 --seed 1";
        let (league, log) = (folder.json(league), folder.read("sent.log"));
        let lines =
            str::from_utf8(&log).unwrap().lines().map(|line| line.parse::<Value>().unwrap());
        (league, Vec::from_iter(lines))
    };
    let (league, plain) = sent("{}");
    let is_ending = |line: &Value| line["type"] == "observe";
    assert_eq!(plain.iter().filter(|line| is_ending(line)).count(), 6);

    let (batched_league, mut batched) = sent(r#"{"batches":true}"#);
    let marks = batched.iter_mut().filter_map(|line| line.as_object_mut()?.remove("more"));
    assert!(marks.count() > 0);
    assert_eq!((&batched_league, &batched), (&league, &plain));

    let mut expected = Vec::from_iter(plain.into_iter().filter(|line| !is_ending(line)));
    let players =
        expected.iter_mut().filter_map(|line| line.pointer_mut("/view/players")?.as_array_mut());
    players.flatten().for_each(|it| drop(it.as_object_mut().unwrap().remove("counts").unwrap()));
    assert_eq!(sent(r#"{"omit":["observe","counts"]}"#), (league, expected));
}

#[test]
fn a_fault_in_a_deferred_call_counts_where_it_happened() {
    let folder = Folder::new();
    let body = "def act(self, view, legal): return legal[0]\n\
                def observe(self, view): assert view['rounds_played'] < 3";
    folder.write("it.py", python::bot(body));
    let league = folder.json("league rps:rounds=9 rock it.py --cycles 1 --out it.db");
    assert_eq!([&line(&league, "it")["faults"], &league["decisions"]], [2, 12]);
    folder.ok("replay it.db 1.2 --again");
}

#[test]
fn calls_that_come_together_give_a_bot_no_more_time_for_its_move() {
    let folder = Folder::new();
    // It is quick until it has been shown a move early. It then spreads its thinking over both answers.
    let script = r#"while read -r line; do
        case $line in
        *'"more"'*) sleep 0.4; echo '{}'; read -r line; sleep 0.4; echo '{"action":"paper"}' ;;
        *'"legal"'*) echo '{"action":"rock"}' ;;
        *) echo '{"batches":true}' ;;
        esac
    done"#;
    folder.write("bot.sh", script);
    let league =
        folder.json("league rps:rounds=2 rock --exec 'it=sh bot.sh' --cycles 1 --move-time 500ms");
    assert_eq!([&line(&league, "it")["score"], &line(&league, "it")["faults"]], [0.0, 0.0]);
}

const CROWD: &str =
    "league rps:rounds=1 it:copies=40 --exec 'it=sh bot.sh' --cycles 2 -j 1 --seed 1";

#[test]
fn a_crowd_of_programs_is_kept_running_and_a_finished_league_starts_none() {
    let folder = with_program("{}");
    let league = folder.json(&format!("{CROWD} --out it.db"));
    // Each looks at the game, and then plays.
    assert_eq!(launches(&folder), 80);
    assert_eq!([&folder.json("league it.db"), &folder.json("show it.db")], [&league; 2]);
    assert_eq!(launches(&folder), 80);
}

#[test]
fn with_room_for_only_some_the_matches_of_the_same_bots_are_brought_together() {
    let folder = with_program("{}");
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        &format!("ulimit -n 250; \"$0\" {CROWD} --out it.db"),
        env!("CARGO_BIN_EXE_arena"),
    ]);
    assert!(limited.current_dir(folder.path("")).output().unwrap().status.success());
    // In the schedule's own order, nearly each of the 3,120 matches would cost a launch.
    assert!((81..800).contains(&launches(&folder)), "{}", launches(&folder));
    assert_eq!(folder.json("show it.db"), folder.json(CROWD));
}

//! Programs get only what they ask for, and are started no more often than need be.

use std::process::Command;

use crate::support::{Folder, line, python};
use serde_json::Value;

/// It answers `start` with `greeting`, notes its launch, and keeps what it is sent.
fn with_program(greeting: &str) -> Folder {
    let folder = Folder::new();
    let script = format!(
        r#"echo >>launches.log
        while read -r line; do
            [ -z "$1" ] || printf '%s\n' "$line" >>"$1.log"
            case $line in
            *'"start"'*) echo '{greeting}' ;;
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
    let sent = |greeting| {
        let folder = with_program(greeting);
        let league = "league holdem:mode=cash,hands=3 call --exec 'it=sh bot.sh sent' --cycles 1 -j 1 --seed 1";
        let (league, log) = (folder.json(league), folder.read("sent.log"));
        let lines =
            str::from_utf8(&log).unwrap().lines().map(|line| line.parse::<Value>().unwrap());
        (league, Vec::from_iter(lines))
    };
    let (league, plain) = sent("{}");
    let is_ending = |line: &Value| line["type"] == "observe";
    assert_eq!(plain.iter().filter(|line| is_ending(line)).count(), 6);

    let mut expected = Vec::from_iter(plain.into_iter().filter(|line| !is_ending(line)));
    let players =
        expected.iter_mut().filter_map(|line| line.pointer_mut("/view/players")?.as_array_mut());
    players.flatten().for_each(|it| drop(it.as_object_mut().unwrap().remove("counts").unwrap()));
    assert_eq!(sent(r#"{"omit":["observe","counts"]}"#), (league, expected));
}

#[test]
fn a_fault_while_observing_counts_where_it_happened() {
    let folder = Folder::new();
    let body = "def act(self, view, legal): return legal[0]\n\
                def observe(self, view): assert view['rounds_played'] < 3";
    folder.write("it.py", python::bot(body));
    let league = folder.json("league rps:rounds=9 rock it.py --cycles 1 --out it.db");
    assert_eq!([&line(&league, "it")["faults"], &league["decisions"]], [2, 12]);
    folder.ok("replay it.db 1.2 --again");
}

/// Its programs say that they are unrepeatable, so that no sample starts any.
fn crowd() -> (Folder, String) {
    let bots = String::from_iter(
        (0..40).map(|number| format!(" it{number} --exec 'it{number}=sh bot.sh'")),
    );
    (
        with_program(r#"{"repeatable":false}"#),
        format!("league rps:rounds=1{bots} --cycles 2 -j 1 --seed 1 --trust"),
    )
}

#[test]
#[ignore = "takes many seconds"]
fn a_crowd_of_trusted_programs_is_kept_running_and_a_finished_league_starts_none() {
    let (folder, league) = crowd();
    let league = folder.json(&format!("{league} --out it.db"));
    // Each looks at the game, and then plays.
    assert_eq!(launches(&folder), 80);
    assert_eq!([&folder.json("league it.db"), &folder.json("show it.db")], [&league; 2]);
    assert_eq!(launches(&folder), 80);
}

#[test]
#[ignore = "takes many seconds"]
fn with_room_for_only_some_the_matches_of_the_same_bots_are_brought_together() {
    let ((folder, league), mut limited) = (crowd(), Command::new("sh"));
    limited.args([
        "-c",
        &format!("ulimit -n 250; \"$0\" {league} --out it.db"),
        env!("CARGO_BIN_EXE_arena"),
    ]);
    assert!(limited.current_dir(folder.path("")).output().unwrap().status.success());
    // In the schedule's own order, nearly each of the 3,120 matches would cost a launch.
    assert!((81..800).contains(&launches(&folder)), "{}", launches(&folder));
    assert_eq!(folder.json("show it.db"), folder.json(&league));
}

#[test]
fn a_python_bot_sees_all_that_it_can_reach_of_a_view() {
    let folder = Folder::new();
    let seen = "len(view['players'][1]['counts']) + len(view['events']) >= 4";
    let judge = format!("def judge(self, view, legal):\n  assert {seen}\n  return legal[0]");
    let acts = [
        "return self.judge(view, legal)",
        "return (lambda: self.judge(view, legal))()",
        "return self.judge(locals()['view'], legal)",
        "return self.judge({'players': view['players'], 'events': view['events']}, legal)",
        "return self.judge({name: view[name] for name in ('players', 'events')}, legal)",
        "return legal[min(0, view['pot'])]",
        "self.act = self.judge; return legal[0]",
        "self.act = self.judge; return legal[min(0, view['pot'])]",
    ];
    for (number, act) in acts.iter().enumerate() {
        let body = format!("def act(self, view, legal): {act}\n{judge}");
        folder.python_bot(&format!("bot{number}.py"), &body);
        let league = folder
            .json(&format!("league holdem:mode=cash,hands=12 bot{number}.py call --cycles 1"));
        assert!(
            league["standings"].as_array().unwrap().iter().all(|it| it["faults"] == 0),
            "{act}"
        );
    }
}

#[test]
fn a_python_bot_is_dropped_as_its_match_ends_and_so_closes_its_files() {
    let folder = Folder::new();
    let body = "def __init__(self, setup): self.log = open('moves.log', 'a')\n\
                def act(self, view, legal): self.log.write('.'); return legal[0]";
    folder.python_bot("scribe.py", body);
    folder.ok("play ipd:rounds=7 scribe.py tft");
    assert_eq!(folder.read("moves.log"), b".......");
}

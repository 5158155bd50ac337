//! Showing a stored match again.

use crate::support::Folder;

#[test]
fn a_recorded_match_needs_no_bot() {
    for game in ["ipd:rounds=9,noise=0.2", "holdem:stack=40", "onca:plies=20", "tactics"] {
        let folder = Folder::with_rogue();
        folder.ok(&format!("league {game} random rogue.so --cycles 2 --out it.db"));
        let again = folder.ok("replay it.db 2.2 --again").stdout;
        std::fs::remove_file(folder.path("rogue.so")).unwrap();
        assert_eq!(folder.ok("replay it.db 2.2").stdout, again, "{game}");
        folder.refuses("replay it.db 2.2 --again", "rogue.so");
    }
}

#[test]
fn it_says_when_a_bot_is_not_deterministic() {
    let folder = Folder::with_rogue();
    folder.ok("league ipd tft rogue.so:does=vary --cycles 1 --out it.db");
    let ran = folder.run("replay it.db 1.1 --again");
    assert!(ran.status == Some(1) && ran.stderr.contains("a bot is not deterministic"), "{ran:?}");
    folder.refuses("replay it.db 2.1", "there is no match 2.1");
}

#[test]
fn each_fault_comes_with_its_output_and_a_command_that_shows_it() {
    let folder = Folder::with_rogue();
    let bots = "rogue.so:does=print rogue.so:does=abort,name=bad";
    folder.ok(&format!("league ipd {bots} --cycles 1 --record --out 'my league.db'"));
    let faults = &folder.json("faults 'my league.db'")["faults"];
    assert_eq!(faults.as_array().unwrap().len(), 2);
    assert_eq!([&faults[1]["kind"], &faults[1]["output"]], ["crash", "last words\n"]);

    let replay = faults[1]["replay"].as_str().unwrap().strip_prefix("arena ").unwrap();
    let shown = folder.ok(replay).stdout;
    for part in ["bad forfeits (crash: it was ended by SIGABRT)", "| last words", "| chatter"] {
        assert!(shown.contains(part), "{shown}");
    }
    // Under --debug the bot is in the arena's own process, where a debugger is waiting.
    let debugged = folder.run(&format!("{replay} --debug"));
    assert!(debugged.status.is_none() && debugged.stdout.contains("last words"), "{debugged:?}");
}

#[test]
fn a_transcript_is_of_the_bot_that_is_chosen_and_needs_no_bot_if_it_was_recorded() {
    let folder = Folder::new();
    folder.python_bot("a/bot.py", "def act(self, view, legal): return legal[0]");
    folder.python_bot("b/bot.py", "def act(self, view, legal): return legal[1]");
    let bots = "a b --exec 'a=python3 a/bot.py' --exec 'b=python3 b/bot.py' --seed 1";
    folder.ok(&format!("league ipd:rounds=3 {bots} --cycles 1 --record --out it.db"));
    folder.ok(&format!("play ipd:rounds=3 {bots} --transcript live --bot b"));
    assert!(String::from_utf8_lossy(&folder.read("live")).contains(r#""seat":1"#));
    std::fs::remove_dir_all(folder.path("a")).unwrap();

    folder.ok("replay it.db 1.1 --transcript stored --bot b");
    assert_eq!(folder.read("stored"), folder.read("live"));
    let unchosen = folder.ok("replay it.db 1.1 --transcript first").stderr;
    assert!(unchosen.contains("The transcript is that of a; choose with --bot"), "{unchosen}");
    folder.refuses("replay it.db 1.1 --transcript none --bot c", "unknown bot `c`");
    assert!(!folder.path("none").exists());
}

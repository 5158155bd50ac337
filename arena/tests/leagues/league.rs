//! Leagues from the command line and from league files, and what they print.

use crate::support::{Folder, Ran, line, pair};
use serde_json::Value;

#[test]
fn scores_match_a_hand_calculation() {
    let folder = Folder::new();
    let league = folder.json("league ipd tft AD always-cooperate --cycles 5");
    assert_eq!([&league["matches"], &league["decisions"]], [30, 12_000]);
    // Tit-for-tat is exploited once in 200 rounds: 199 to 204.
    assert_eq!(
        [&pair(&league, "tft", "AD")["score"], &pair(&league, "AD", "tft")["score"]],
        [0.995, 1.02]
    );
    let first = &league["standings"][0];
    assert_eq!([&first["score"], &first["low"], &first["high"]], [3.01; 3]);
    assert_eq!([&first["rank"], &first["matches"], &first["wins"]], [1, 20, 20]);

    // First earns 22.36 and second 14.91, so a tie earns 18.63.
    let neau = folder.json("show --score neau");
    for (bot, points) in [("AD", 22.36), ("tft", (14.91 + 18.63) / 2.0)] {
        assert!((line(&neau, bot)["score"].as_f64().unwrap() - points).abs() < 0.01, "{neau:#}");
    }
}

#[test]
fn the_seed_decides_everything_and_the_jobs_nothing() {
    let folder = Folder::new();
    let league = "league ipd:noise=0.05,random-length=true,rounds=20 --cycles 50 --self-play";
    let first = folder.json(&format!("{league} random gtft joss --seed 1 --jobs 1"));
    assert_eq!(first, folder.json(&format!("{league} joss random gtft --seed 1 --jobs 5")));
    assert_ne!(
        first["pairs"],
        folder.json(&format!("{league} random gtft joss --seed 2"))["pairs"]
    );
    assert_eq!(pair(&first, "joss", "joss")["matches"], 50);

    let larger = folder.json(&format!("{league} random gtft joss biased --seed 1"));
    assert_eq!(pair(&first, "gtft", "random"), pair(&larger, "gtft", "random"));
}

#[test]
fn with_no_bots_named_all_that_can_take_part() {
    let folder = Folder::new();
    let league = folder.json("league ipd:rounds=2 --cycles 1");
    let bots = folder.json("list ipd");
    let needs_nothing = |bot: &&Value| {
        bot["params"]
            .as_array()
            .unwrap()
            .iter()
            .all(|p| !p["default"].is_null() || p["optional"] == true)
    };
    let expected: Vec<_> = bots["bots"].as_array().unwrap().iter().filter(needs_nothing).collect();
    assert!(expected.len() > 20);
    assert_eq!(league["standings"].as_array().unwrap().len(), expected.len());

    let ran = folder.ok("league ipd:rounds=2,payoffs=1/2/3/4 --cycles 1");
    assert!(ran.stderr.contains("extort-2 sits out: the payoffs must have"), "{ran:?}");
}

#[test]
fn labels_are_as_typed_and_numbered() {
    let league =
        Folder::new().json("league ipd ac:copies=2 AC gtft:cd=0.5,copies=1 ad:name=Onça ac");
    for label in ["ac", "ac#2", "ac#3", "AC", "gtft:cd=0.5", "Onça"] {
        assert_eq!(line(&league, label)["faults"], 0);
    }
}

#[test]
fn every_format_has_the_figures_and_fits() {
    let folder = Folder::new();
    let long = "x".repeat(150);
    let bots = format!("'ad:name==cmd|<b>' ac:name={long} tft:copies=20");
    let table = folder.ok(&format!("league ipd {bots} --cycles 2 --crosstable")).stdout;
    for text in [&table, &folder.ok("list").stdout, &folder.ok("league --help").stdout] {
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        assert!(!text.contains('\x1b'));
    }
    let csv = folder.ok("show --format csv").stdout;
    let rows: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[21][1]), (22, "'=cmd|<b>"));
    assert_eq!(rows[0][2].parse::<f64>().unwrap(), folder.json("show")["standings"][0]["score"]);
    assert!(folder.ok("show --format csv --crosstable").stdout.contains(",0.995\n"));
    assert!(folder.ok("show --format markdown").stdout.contains(r"| =cmd\|&lt;b&gt; "));
}

#[test]
fn a_league_file_says_what_flags_say() {
    let folder = Folder::with_rogue();
    let flags = "league ipd:rounds=9 random rogue.so --cycles 3 --seed 4 --self-play --score neau";
    let file = "\u{FEFF}Game = 'IPD:Rounds=9'\r\n\r\nbots = ['random', '../rogue.so']\r\n\
                cycles = 3\r\nseed = 4\r\nself_play = true\r\nscore = 'Neau'\r\nout = 'out.db'\r\n";
    folder.write("my leagues/a.TOML", file);
    assert_eq!(folder.json("league 'my leagues/a.TOML'"), folder.json(flags));
    assert!(folder.path("my leagues/out.db").exists());
    let overridden = folder.json("league 'my leagues/a.TOML' tft --self-play=false --out b.db");
    assert_eq!(overridden["matches"], 18);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
fn flags_replace_a_files_keys_and_add_to_its_bots_and_analyses() {
    let folder = Folder::new();
    let file = "game = 'rps:rounds=3'\nbots = 'random:name=-x'\ncycles = '2'\nseed = 4\njobs = 1\n\
                times = 'False'\nanalysis = 'cycles'\nretry-faults = true\nno-sandbox = true\n\
                sandbox = false\nmove-time = '3s'\nplugins = []\nformat = 'csv'";
    folder.write("l.toml", file);
    let flags = "rock paper --seed 5 --analysis nash --sandbox";
    let whole = format!("league rps:rounds=3 random:name=-x --analysis cycles {flags} --cycles 2");
    assert_eq!(folder.json(&format!("league l.toml {flags} --out l.db")), folder.json(&whole));
    folder.refuses("league l.db --move-time 1s", "--move-time is 3s there");
    folder.refuses("league l.db --no-sandbox", "--sandbox is true there");
    assert!(folder.ok("league l.toml rock").stdout.starts_with("rank,"));
}

#[test]
fn a_bad_league_file_gets_its_line() {
    let folder = Folder::new();
    for (file, reason) in [
        ("game = 'ipd'\ncylces = 3", "l.toml:2: unknown key `cylces`; did you mean `cycles`?"),
        ("game = 'ipd'\n\ncycles = 0", "l.toml:3: invalid value '0' for '--cycles <N>'"),
        ("game = 'ipd'\nbots = ['tft', 'tff']", "l.toml:2: unknown bot `tff`"),
        ("game = 'ipd'\nseed = [1]", "l.toml:2: `seed`: expected text"),
        ("game = 'ipd'\nseed = 1\nSeed = 2", "`seed` is given twice"),
        ("\ngame = ipd", "l.toml:2: "),
        ("game =\u{A0}'ipd'", "no-break space"),
        (
            "game = 'ipd'\nscore = 'wins'",
            "l.toml:2: invalid value 'wins' for '--score <SCORE>' [possible",
        ),
        ("game = 'ipd'\nrecord = 'maybe'", "l.toml:2: invalid value 'maybe' for '--record"),
        ("game = 'ipd'\nhelp = true", "l.toml:2: unknown key `help`"),
        ("game = 'ipd'\nsandbox = true\nno-sandbox = true", "cannot both hold"),
        ("game = 'ipd'\nentries = ''", "l.toml:2: `entries` has an empty value"),
        ("game = 'ipd'\nplugins = ['.', ' ']", "l.toml:2: `plugins` has an empty value"),
        ("game = 'ipd'\nout = ''", "l.toml:2: `out` has an empty value"),
        ("game = 'ipd'\nseeding = ''", "l.toml:2: `seeding` has an empty value"),
        ("cycles = 1", "l.toml: it names no game"),
        (&format!("game = {}", "[".repeat(100_000)), "l.toml:1: "),
    ] {
        folder.write("l.toml", file);
        folder.refuses("league l.toml", reason);
    }
}

#[test]
fn bad_input_is_explained_and_leaves_nothing_behind() {
    let folder = Folder::new();
    for (arguments, reason) in [
        ("league idp", "unknown game `idp`; did you mean `ipd`?"),
        ("league ipd:ronds=5", "ipd: unknown parameter `ronds`; did you mean `rounds`?"),
        ("league ipd tft grudgr", "unknown bot `grudgr`; did you mean `grudger`?"),
        ("league ipd tft gtft:cd=2", "`cd`: expected a number from 0 to 1, not `2`"),
        ("league rps tft rock", "`tit-for-tat` does not play rps"),
        ("league ipd tft automaton", "`table`: a value is required"),
        ("league ipd tft automaton:table=C09", "automaton: `table`: state 0"),
        ("league ipd tft ac:copies=0", "`copies`: expected a whole number from 1 to 2000"),
        ("league ipd tft 'ac:name=a\x1bb'", "none of them a control"),
        ("league ipd tft", "ipd needs at least 2 bots, and 1 is entered"),
        ("league ipd tft human", "only take part in `arena play`"),
        ("league ipd tft ./gone.so", "gone.so: no such file"),
        ("league tactics:rules=", "`rules`: the path is empty"),
        ("league gone.toml", "gone.toml: no such file"),
        ("league ipd --plugins gone", "gone: No such file"),
        ("league ipd --move-time 5", "expected a time with its unit"),
        ("play ipd tft", "ipd has 2 seats"),
        ("list tit-for-tot", "did you mean `tit-for-tat`?"),
        ("show", "there is no league in leagues/"),
        ("show gone.db", "gone.db: No such file"),
    ] {
        folder.refuses(arguments, reason);
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in ["list", "play ipd tft ad", "league ipd tft ad"] {
        let folder = Folder::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran: Ran = folder.command(arguments).stdout(writer).output().unwrap().into();
        assert!(ran.status == Some(0) && !ran.stderr.contains("error"), "{ran:?}");
    }
}

#[test]
fn play_repeats_a_match_of_a_league() {
    let folder = Folder::new();
    folder.ok("league rps:rounds=100 random biased --cycles 2 --seed 8 --out out.db");
    let query = "SELECT payoff FROM results WHERE cycle = 2 AND seat = 0 AND bot = 'random'";
    let db = rusqlite::Connection::open(folder.path("out.db")).unwrap();
    let total = (db.query_row(query, [], |row| row.get::<_, f64>(0)).unwrap() * 100.0).round();
    let shown = folder.ok("play rps:rounds=100 random biased --seed 8 --cycle 2").stdout;
    let last_round = shown.lines().nth(99).unwrap();
    assert!(last_round.ends_with(&format!("| {total} to {}", 0.0 - total)), "{last_round}");
}

#[test]
fn a_person_can_play_and_mistype() {
    let ran = Folder::new().type_into("play rps:rounds=2 human rock", "papr\n\nP\r\nscissors\n");
    assert!(ran.stdout.contains("did you mean `paper`?"), "{ran:?}");
    assert!(ran.stdout.contains("Round 2 of 2. You have 1, rock has -1."), "{ran:?}");
    assert!(ran.stdout.contains("| 0 to 0\n"), "{ran:?}");
    let ran = Folder::new().type_into("play rps human rock", "Help\nquit\n");
    assert!(ran.stdout.contains("For example: rock; paper; scissors."), "{ran:?}");
    assert_eq!(ran.status, Some(0));
}

#[test]
fn programs_alone_bring_in_the_shipped_bots_with_a_note() {
    let folder = Folder::new();
    folder.write("bot.sh", r#"while read -r line; do echo '{"action": "defect"}'; done"#);
    let league = "league ipd:rounds=1 --cycles 1 --exec 'a=sh bot.sh' --exec 'b=sh bot.sh'";
    assert!(folder.ok(league).stderr.contains("shipped bots take part too"));
    assert!(!folder.ok(&format!("{league} a b")).stderr.contains("shipped"));
}

#[test]
fn a_league_of_a_game_file_is_named_for_the_file() {
    let ran =
        Folder::with_examples().ok("league examples/games/threat.efg random:copies=2 --cycles 1");
    assert!(ran.stderr.contains("leagues/threat-2"), "{ran:?}");
}

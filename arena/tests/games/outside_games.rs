//! Games that are plugins, under every command.

use crate::support::c::c_bot;
use crate::support::python::{bot, nim};
use crate::support::{Folder, line, pair, repository};
use serde_json::{Value, json};

const NIM_IN_C: &str = include_str!("../fixtures/games/nim.c");

fn results(mut league: Value) -> Value {
    json!([league["standings"].take(), league["pairs"].take(), league["decisions"].take()])
}

#[test]
#[ignore = "takes many seconds"]
fn a_python_game_is_won_as_its_theory_says() {
    let folder = Folder::with_nim();
    // Nine is no multiple of four, so the first to move wins, and so small a game is solved by search.
    let league = folder.json("league nim.py:stones=9 random mcts perfect.py --cycles 2 --seed 1");
    assert_eq!([&league["game"], &league["matches"]], [&json!("nim"), &json!(12)]);
    assert_eq!(pair(&league, "mcts", "perfect")["score"], 0.0);
    assert_eq!(line(&league, "perfect")["faults"], 0);

    let played = folder.ok("play nim.py:stones=8 mcts perfect.py").stdout;
    assert!(played.contains("The game is over: mcts -1, perfect 1."), "{played}");
    let typed = folder.type_into("play nim.py:stones=5 human perfect.py", "4\n1\n3\n");
    assert!(
        typed.stdout.contains("Try again") && typed.stdout.contains("human 1, perfect -1"),
        "{typed:?}"
    );
    assert_eq!(folder.json("duel nim.py:stones=6 perfect.py random --seed 1")["verdict"], "better");
    folder.ok("check perfect.py --game nim.py:stones=5");
    folder.refuses("league nim.py:stone=3 random mcts", "did you mean `stones`");
    folder.refuses("league nim.py:stones=many random mcts", "whole number");
    folder.refuses("league perfect.py random mcts", "this is a bot, not a game");
    folder.refuses("league ipd nim.py tft", "this is a game, not a bot");
    folder.refuses("solve nim.py", "is not a game tree");
}

#[test]
#[ignore = "takes many seconds"]
fn one_game_in_three_forms_gives_one_league() {
    let folder = Folder::with_nim();
    folder.compile("plugins/libheap.so", NIM_IN_C, &[]);
    folder.copy(&repository().join("arena/tests/fixtures/games/raw_nim.py"), "raw game/rules.py");
    folder.write("raw game/game.toml", "\u{FEFF}run = 'python3 rules.py'\r\n");
    let rest = "random random:name=other perfect.py --cycles 3 --seed 4";
    let expected = results(folder.json(&format!("league nim.py:stones=10 {rest}")));
    for game in [
        "nim.py:stones=10 --jobs 1",
        "plugins/libheap.so:stones=10",
        "NIM:stones=10 --plugins plugins",
        "'raw game:stones=10'",
    ] {
        assert_eq!(results(folder.json(&format!("league {game} {rest}"))), expected, "{game}");
    }
    for game in ["plugins/libheap.so", "'raw game'"] {
        assert_eq!(folder.json(&format!("check {game} --cycles 1"))["passed"], true);
        let searched = folder.ok(&format!("play {game}:stones=7 mcts perfect.py")).stdout;
        assert!(searched.contains("mcts 1, perfect -1"), "{searched}");
    }
    assert!(folder.ok("list --plugins plugins").stdout.contains("stones=21"));
    folder.refuses("league plugins/libheap.so:stones=13 random mcts", "13 is unlucky");
    folder.refuses("league ipd plugins/libheap.so tft", "this is a game, not a bot");
}

#[test]
#[ignore = "it needs the sandbox, and takes many seconds"]
fn the_sandbox_changes_no_result() {
    let folder = Folder::with_nim();
    folder.compile("libnim.so", NIM_IN_C, &[]);
    for game in ["nim.py:stones=7", "libnim.so", "connect-four", "examples/games/pig.py:goal=6"] {
        let league = format!("league {game} random mcts:playouts=40 --cycles 2 --seed 2");
        let open = folder.json(&league);
        assert_eq!(line(&open, "mcts:playouts=40")["faults"], 0, "{game}");
        assert_eq!(open, folder.json(&format!("{league} --sandbox")), "{game}");
    }
}

#[test]
#[ignore = "takes many seconds"]
fn an_edit_is_noticed_and_stored_leagues_need_no_code() {
    let folder = Folder::with_nim();
    let game = |taken: u32| {
        nim(&format!(
            "import rules\n# {taken}\ndef draw(self, seat): return '<' + '|' * self.stones"
        ))
    };
    folder.write("nim.py", game(1));
    folder.write("rules.py", "MOST = 3\n");
    let league = "league nim.py:stones=6 random perfect.py --cycles 4 --seed 1";
    let whole = folder.json(&format!("{league} --out whole.db"));
    for shard in 1..=2 {
        folder.ok(&format!("{league} --shard {shard}/2 --out {shard}.db"));
    }
    folder.write("neighbour.py", "print('not imported')\n");
    assert!(folder.ok("league whole.db").stderr.contains("Played 0 matches"));
    let replayed = folder.ok("replay whole.db 1.1").stdout;

    folder.write("rules.py", "MOST = 4\n");
    folder.refuses("league whole.db", "has changed since this league was played");
    folder.refuses(&format!("{league} --out whole.db"), "has changed since");
    folder.ok(&format!("{league} --shard 2/2 --out edited.db"));
    folder.refuses("merge mixed.db 1.db edited.db", "a file that its game reads was different");

    folder.write("nim.py", "open('ran', 'w')\n");
    assert_eq!(folder.json("show whole.db"), whole);
    assert_eq!(folder.json("merge merged.db 1.db 2.db"), whole);
    assert_eq!(
        folder.ok("report merged.db").stderr.lines().filter(|it| it.contains("warning")).count(),
        0
    );
    let page = String::from_utf8(folder.read("merged.html")).unwrap();
    assert!(crate::support::html::film(&page).to_string().contains("||||||"));
    assert!(!folder.path("ran").exists());
    assert_eq!(folder.ok("replay whole.db 1.1").stdout, replayed);
}

#[test]
fn a_merge_warns_of_shards_that_searched_at_different_paces() {
    let (folder, league) =
        (Folder::new(), "league nim.py:stones=5 random mcts --cycles 2 --seed 1");
    folder.write("nim.py", nim("step_time = 0.001"));
    for shard in 1..=2 {
        folder.ok(&format!("{league} --shard {shard}/2 --out {shard}.db"));
    }
    assert!(!folder.ok("merge alike.db 1.db 2.db").stderr.contains("step_time"));
    let slower = "UPDATE league SET outside_game = json_set(outside_game, '$.pace.step.secs', 1)";
    rusqlite::Connection::open(folder.path("2.db")).unwrap().execute(slower, []).unwrap();
    assert!(folder.ok("merge unlike.db 1.db 2.db").stderr.contains("step_time"));
}

#[test]
#[ignore = "takes many seconds"]
fn a_bad_game_stops_the_league_and_no_bot_is_blamed() {
    let on_last_stone = |deed: &str| {
        format!(
            "def play(self, actions):\n    Nim.play(self, actions)\n    if self.stones == 1:\n        {deed}"
        )
    };
    for (body, expected) in [
        (on_last_stone("1 / 0"), &["ZeroDivisionError", "Traceback", "nim.py\", line"][..]),
        (on_last_stone("os._exit(7)"), &["exited with status 7"]),
        (on_last_stone("while True: pass"), &["no answer in 2s", "in play"]),
        (on_last_stone("hoard = b'x' * (400 << 20); time.sleep(9)"), &["more than 256MiB"]),
        ("def play(self, actions): pass".into(), &["not ended after 500 steps"]),
        (
            "def legal(self, seat): return ['1'] if self.stones > 1 else []".into(),
            &["must offer an action"],
        ),
        ("def result(self): return [5, -5]".into(), &["pays 5 to seat 0, outside"]),
        ("def result(self): return [1]".into(), &["each of 2 seats"]),
        ("def to_act(self): return [2]".into(), &["seat"]),
    ] {
        let folder = Folder::new();
        // The slip comes only once the league has begun, so the check before that cannot find it.
        let slip = format!("if os.path.exists('it.db'):\n{body}").replace('\n', "\n    ");
        folder.write(
            "nim.py",
            nim(&format!("perfect_information = False\nmost_steps = 500\n{slip}")),
        );
        let limits = "--startup-time 2s --memory 64MiB";
        let ran =
            folder.run(&format!("league nim.py random:copies=2 --seed 1 --out it.db {limits}"));
        assert!(
            ran.status == Some(1) && expected.iter().all(|it| ran.stderr.contains(it)),
            "{body}: {ran:?}"
        );
        assert_eq!(folder.json("faults it.db")["faults"], json!([]), "{body}");
        let command = ran.stderr.split_once("To repeat it: arena ").unwrap().1;
        let again = folder.run(command.trim());
        assert!(command.starts_with("replay it.db"), "{command}");
        assert!(again.status == Some(1) && again.stderr.contains(expected[0]), "{body}: {again:?}");
    }
}

#[test]
fn a_library_that_fails_is_not_taken_for_the_bot_that_looked_ahead() {
    let folder = Folder::new();
    folder.compile("libnim.so", NIM_IN_C, &[]);
    for (settings, expected) in [("crash=2", "SIGSEGV"), ("prize=2", "outside its `payoffs`")] {
        for bots in ["random:copies=2", "mcts:copies=2"] {
            let ran = folder.run(&format!("league libnim.so:{settings} {bots} --seed 1"));
            let is_told = ran.stderr.contains("the game failed") && ran.stderr.contains(expected);
            assert!(ran.status == Some(1) && is_told, "{settings} {bots}: {ran:?}");
        }
    }
    let ran = folder.run("duel libnim.so:prize=2 random mcts --jobs 1");
    assert!(
        ran.stderr.contains("To repeat it: arena duel libnim.so:prize=2 random mcts --jobs 1\n"),
        "{ran:?}"
    );
}

#[test]
fn nor_is_one_that_fails_only_on_a_line_that_chance_never_takes() {
    let folder = Folder::new();
    // Only a seat that takes three stones every time gets so far in so few steps.
    let game = NIM_IN_C.replace("size_t mover;", "size_t mover, steps;").replace(
        r#"it->stones == arena_setting(game, "crash")->integer"#,
        "++it->steps == 30 && it->stones == 9",
    );
    folder.compile("libnim.so", &game, &[]);
    let looker = |then: &str| {
        let act = format!(
            "arena_position it = arena_copy(me, ARENA_PRESENT);
             for (arena_outlook at; !(at = arena_look(me, it)).over;) {{
                 arena_play(me, it, at.actions.at[at.actions.count - 1]); {then}
             }}
             return legal.ranges[0].first;"
        );
        folder.compile("looker.so", &c_bot("looker", "", &act), &[]);
    };
    let league = "league libnim.so:stones=99 looker.so random --cycles 1 --seed 1";
    looker("");
    for (number, flag) in ["", "--trust"].iter().enumerate() {
        let ran = folder.run(&format!("{league} {flag} --out {number}.db"));
        assert!(ran.status == Some(1) && ran.stderr.contains("the game failed"), "{ran:?}");
        assert_eq!(folder.json(&format!("faults {number}.db"))["faults"], json!([]));
    }
    looker("abort();");
    assert_eq!(line(&folder.json(league), "looker")["faults"], 2);
}

#[test]
fn a_game_whose_copies_share_a_list_plays_no_match() {
    let folder = Folder::new();
    let shared = "taken = []
def __init__(self, setup): self.taken.clear(); self.mover = 0
stones = property(lambda self: 10 - sum(self.taken))
def play(self, actions): self.taken.append(int(actions[self.mover])); self.mover = 1 - self.mover";
    folder.write("nim.py", nim(shared));
    for command in ["league", "duel"] {
        let ran = folder.run(&format!("{command} nim.py random mcts:playouts=60"));
        assert!(ran.status == Some(1) && ran.stderr.contains("changed the original"), "{ran:?}");
    }
    assert!(!folder.path("leagues").exists());
}

#[test]
fn what_a_game_draws_as_it_loads_is_the_same_in_all_its_processes() {
    let folder = Folder::new();
    folder.write("nim.py", nim("size = random.randrange(5, 90)\ndef __init__(self, setup): self.stones, self.mover = self.size, 0"));
    folder.same_in_any_run("nim.py random:copies=2", 2);
}

#[test]
#[ignore = "takes many seconds"]
fn a_slow_game_is_on_no_bots_clock() {
    let folder = Folder::with_nim();
    folder.write(
        "nim.py",
        nim("def play(self, actions):\n    time.sleep(0.12)\n    Nim.play(self, actions)"),
    );
    let ran = folder.ok(
        "league nim.py:stones=4 random mcts perfect.py --cycles 1 --move-time 50ms --format json",
    );
    let league: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(
        ["random", "mcts", "perfect"].iter().all(|bot| line(&league, bot)["faults"] == 0),
        "{league}"
    );
    assert!(
        ran.stderr.contains("searches less") && !ran.stderr.contains("warning"),
        "{}",
        ran.stderr
    );
}

#[test]
#[ignore = "takes many seconds"]
fn the_check_finds_what_a_game_does_wrong() {
    let with_start = |more: &str| {
        format!("def __init__(self, setup):\n    Nim.__init__(self, setup)\n    {more}\n")
    };
    let shared = with_start("self.box = [9]")
        + "def copy(self):\n    import copy\n    return copy.copy(self)\n\
           def play(self, actions):\n    Nim.play(self, actions)\n    self.box[0] += 1\n\
           def view(self, seat): return self.box";
    let rolled = with_start("self.winner = setup.rng.randrange(2)")
        + "def result(self): return [1, -1] if self.winner else [-1, 1]";
    for (body, check, expected) in [
        ("def view(self, seat): return {1, 2}".into(), "ends", "view"),
        ("def draw(self, seat): return 1 / 0".into(), "ends", "ZeroDivisionError"),
        (with_start("self.stones += os.urandom(1)[0] % 9"), "repeats", "went differently"),
        (
            with_start("Mine.count = getattr(Mine, 'count', 0) + 1; self.stones += Mine.count % 7"),
            "repeats",
            "went differently",
        ),
        (shared, "copies", "changed the original"),
        ("def result(self): return [self.mover, 1]".into(), "facts", "zero_sum"),
        ("def legal(self, seat): return ['1', '1']".into(), "facts", "twice"),
        (rolled, "facts", "perfect_information"),
    ] {
        let folder = Folder::new();
        folder.write("nim.py", nim(&body));
        let ran = folder.run("check nim.py:stones=5 --cycles 1 --format json");
        let found: Value = serde_json::from_str(&ran.stdout).unwrap();
        let last = found["checks"].as_array().unwrap().last().unwrap();
        let is_told = last["check"] == check
            && last["failure"].as_str().is_some_and(|it| it.contains(expected));
        assert!(ran.status == Some(1) && is_told, "{body}: {found:#}");
    }
}

#[test]
#[ignore = "takes many seconds"]
fn the_shipped_games_pass_the_check() {
    let folder = Folder::with_examples();
    for game in ["nim.py:stones=7", "pig.py:goal=6", "liars_dice.py", "goofspiel.py:cards=4"] {
        folder.ok(&format!("check examples/games/{game} --cycles 1"));
    }
    folder.ok("check examples/games/harvest.py:rounds=5 --cycles 1");
    folder.ok("check connect-four");
}

#[test]
fn a_seat_gets_exactly_its_view_and_hears_no_secret() {
    let folder = Folder::new();
    let secrets = "perfect_information = False\nseats = (2, 16)\nzero_sum = False
def __init__(self, setup): self.seats, self.said = setup.seats, None
def to_act(self): return [] if self.said else list(range(self.seats))
def legal(self, seat): return [f'word of {seat}']
def play(self, actions): self.said = actions
def view(self, seat): return [seat, 10 ** 30 + 1]
def result(self): return [seat / 16 for seat in range(self.seats)]";
    folder.write("nim.py", nim(secrets));
    folder.write("exact.py", bot("def act(self, view, legal):\n    assert view == [self.setup.seat, 10 ** 30 + 1]\n    return legal[0]"));
    let league = folder.json("league nim.py random:copies=15 exact.py --cycles 1");
    // Every rotation is played, so each gets the mean of 0/16 to 15/16.
    assert_eq!(
        [&league["matches"], &line(&league, "exact")["score"]],
        [&json!(16), &json!(7.5 / 16.0)]
    );
    let heard = folder.type_into("play nim.py human random", "word\n").stdout;
    assert!(
        heard.contains("word of 0") && !heard.contains("word of 1") && !heard.contains("[1,"),
        "{heard}"
    );
}

#[test]
fn a_bot_is_evolved_for_an_outside_game() {
    let folder = Folder::new();
    let evolve =
        "evolve connect-four:columns=4,rows=4 mcts:playouts=5 --population 4 --elite 2 --cycles 1";
    folder.ok(&format!("{evolve} --seed 1 --out bred.toml"));
    assert_eq!(folder.json("league connect-four bred.toml random --cycles 1")["matches"], 2);
}

#[test]
fn a_python_file_is_a_bot_and_is_told_the_tags() {
    let folder = Folder::new();
    folder.write(
        "my bots/Núñez.py",
        bot("games = ('2x2',)\ndef act(self, view, legal): return legal[1]"),
    );
    let league = "league ipd:rounds=5 tft --cycles 1 --seed 1";
    let found = folder.json(&format!("{league} 'my bots/Núñez.py' --out it.db"));
    assert_eq!(found, folder.json(&format!("{league} ad:name=Núñez")));
    folder.write("my bots/other.py", "# Not imported.\n");
    assert!(folder.ok("league it.db").stderr.contains("Played 0 matches"));
    folder.refuses("league rps cycle 'my bots/Núñez.py'", "it plays only 2x2");
    let ran = folder
        .command("league ipd tft 'my bots/Núñez.py'")
        .env("ARENA_PYTHON", "no-python")
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&ran.stderr).contains("`no-python` is not found; ARENA_PYTHON")
    );
}

#[test]
fn a_program_may_play_one_side() {
    let folder = Folder::new();
    folder.write(
        "first.py",
        bot("games = ('connect-four/x',)\ndef act(self, view, legal): return legal[0]"),
    );
    let league = folder.json("league connect-four first.py random --cycles 3");
    assert_eq!([&league["matches"], &line(&league, "first")["faults"]], [3, 0]);
    folder.ok("check first.py --game connect-four");
}

#[test]
fn the_shipped_game_plays_the_same_from_its_file() {
    let folder = Folder::new();
    folder.copy(&crate::support::built("deps/libarena_connect_four.so"), "four.so");
    let rest = "random mcts:playouts=20 --cycles 3 --seed 1";
    assert_eq!(
        folder.json(&format!("league four.so:rows=5 {rest}"))["pairs"],
        folder.json(&format!("league connect-four:rows=5 {rest}"))["pairs"]
    );
}

#[test]
fn without_openspiel_the_arena_says_how_to_get_it() {
    let folder = Folder::new();
    folder.write(
        "hidden/pyspiel.py",
        "raise ModuleNotFoundError(\"No module named 'pyspiel'\", name='pyspiel')\n",
    );
    let mut command = folder.command("league openspiel:game=connect_four mcts random");
    let ran = crate::support::Ran::from(
        command.env("PYTHONPATH", folder.path("hidden")).output().unwrap(),
    );
    assert!(ran.status == Some(2) && ran.stderr.contains("pip install open_spiel"), "{ran:?}");
}

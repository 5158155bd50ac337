//! The learners in whole matches. Reference figures come from a separate implementation in C, and
//! each margin is at least four standard errors of the matches played here.

use crate::support::Folder;
use arena_sdk::Refusal;
use arena_sdk::testing::Table;

const DILEMMA: &str = "ipd:rounds=1000,payoffs=thesis";
const AUTOMATA: &str =
    "ac ad ba eba g sg tft etft atft tf2t p 5tm ttp gc 2tt e2tt 2tb e2tb td eget";
/// The first seat's best replies to x, y and z are a, b and b. The second's to a and b are z and x.
const TWO_BY_THREE: &str = "matrix:rounds=600,moves=a/b,payoffs=3/-1/-2/1/0/2,\
                            second-moves=x/y/z,second-payoffs=0/4/1/1/5/0";

fn table(game: &str, bots: [&str; 2]) -> Result<Table, Refusal> {
    let libraries = [
        &arena_classic::ARENA_PLUGIN,
        &arena_edks::ARENA_PLUGIN,
        &arena_elph::ARENA_PLUGIN,
        &arena_adaptive::ARENA_PLUGIN,
        &arena_ensemble::ARENA_PLUGIN,
    ];
    Table::new(&libraries, game, &bots)
}

/// The first bot's mean payoff.
fn score(game: &str, bots: [&str; 2], matches: u32) -> f64 {
    let mut table = table(game, bots).unwrap();
    (0..matches).map(|seed| table.play(seed.into()).payoffs[0]).sum::<f64>() / f64::from(matches)
}

fn against_automata(bot: &str) -> f64 {
    AUTOMATA.split(' ').map(|opponent| score(DILEMMA, [bot, opponent], 1)).sum::<f64>() / 20.0
}

/// How often the bot in `seat` plays `counted` in the second half of a match.
fn late_share(game: &str, bots: [&str; 2], seat: usize, counted: &str) -> f64 {
    let moves = &table(game, bots).unwrap().transcript(1)[seat];
    let late = &moves[moves.len() / 2..];
    late.iter().filter(|name| *name == counted).count() as f64 / late.len() as f64
}

#[test]
fn edks_has_the_reference_scores_in_rock_paper_scissors() {
    for (opponent, expected, margin) in [
        ("elph", 0.012, 0.025),
        ("elph-plain", 0.093, 0.025),
        ("fictitious-play", 0.288, 0.02),
        ("wolf", 0.137, 0.045),
    ] {
        let found = score("rps", ["edks", opponent], 16);
        assert!((found - expected).abs() < margin, "{opponent}: {found}");
    }
}

#[test]
fn edks_has_the_reference_scores_in_the_dilemma() {
    let found = against_automata("edks");
    assert!((found - 0.187).abs() < 0.005, "{found}");
    let found = score(DILEMMA, ["edks:lookahead=1,warm-up=30", "tf2t"], 4);
    assert!((found - 0.658).abs() < 0.02, "{found}");
}

#[test]
fn weighting_improves_deep_lookahead_against_tit_for_tat() {
    // The references are -0.65 and -0.32 over 1000 rounds. Most of that is settled early.
    let [plain, weighted] = ["edks:lookahead=6", "edks:lookahead=6,weighting=true"]
        .map(|bot| score("ipd:rounds=200,payoffs=thesis", [bot, "tft"], 150));
    assert!(weighted > plain + 0.1, "{plain} and {weighted}");
}

#[test]
fn the_cooperating_preset_cooperates_with_tit_for_tat_and_exploits_the_rest() {
    for game in [DILEMMA, "ipd:rounds=300"] {
        assert_eq!(late_share(game, ["edks-coop", "tft"], 0, "cooperate"), 1.0, "{game}");
    }
    assert!(score(DILEMMA, ["edks-coop", "tft"], 5) >= -0.05);
    assert!(against_automata("edks-coop") >= 0.55);
}

#[test]
fn the_ensemble_beats_the_other_learners_and_reads_blind_players() {
    // One match of random play has a standard deviation of 0.026.
    for opponent in ["edks", "elph", "elph-plain", "fictitious-play", "wolf"] {
        let found = score("rps", ["ensemble", opponent], 8);
        assert!(found > 0.04, "{opponent}: {found}");
    }
    // The best possible are 1, 1 and 0.4.
    for (opponent, least) in [
        ("rock", 0.99),
        ("cycle:moves=r/r/p/s/p/r/s/s/s/p/p", 0.96),
        ("biased:weights=1/1/3", 0.34),
    ] {
        let found = score("rps", ["ensemble", opponent], 8);
        assert!(found > least, "{opponent}: {found}");
    }
}

#[test]
fn learners_find_the_best_reply_from_either_seat_of_an_uneven_game() {
    let edks = ["edks", "edks:lookahead=2,weighting=true", "edks:context=joint,memory=2"];
    for bot in edks.into_iter().chain(["elph", "elph-plain", "fictitious-play", "wolf", "ensemble"])
    {
        for (seat, theirs, reply) in [(0, "x", "a"), (0, "z", "b"), (1, "a", "z"), (1, "b", "x")] {
            let constant = format!("constant:move={theirs}");
            let bots = if seat == 0 { [bot, &constant] } else { [&constant, bot] };
            let share = late_share(TWO_BY_THREE, bots, seat, reply);
            assert!(share > 0.9, "{bot} answers {theirs} with {reply} in {share} of rounds");
        }
    }
}

#[test]
fn maximin_mixes_for_its_own_seat() {
    // 3p - 1 and 1 - 2p cross at 2/5, and the second seat's 4 - 4q and 1 + 4q at 3/8.
    let game = "matrix:rounds=40000,moves=a/b,payoffs=2/-1/9/-1/1/9,\
                second-moves=x/y/z,second-payoffs=0/5/4/1/0/0";
    for (seat, counted, expected) in [(0, "a", 0.4), (1, "x", 0.375), (1, "z", 0.0)] {
        let share = late_share(game, ["maximin"; 2], seat, counted);
        assert!((share - expected).abs() < 0.014, "{counted}: {share}");
    }
}

#[test]
fn learners_survive_the_smallest_and_largest_games() {
    let names = |count: usize| (0..count).map(|it| format!("m{it}")).collect::<Vec<_>>().join("/");
    for (rows, columns, scale) in [(1, 1, 1), (1, 4, 1), (2, 2, 0), (16, 16, 1 << 24), (255, 3, 1)]
    {
        let cells = (0..rows * columns).map(|cell| (cell * cell % 11 * scale).to_string());
        let payoffs = cells.collect::<Vec<_>>().join("/");
        let game = format!(
            "matrix:rounds=30,noise=0.1,moves={},second-moves={},payoffs={payoffs},\
             second-payoffs={payoffs}",
            names(rows),
            names(columns)
        );
        let edks = ["edks", "edks:weighting=true,lookahead=1,warm-up=0,gamma=500"];
        for bot in
            edks.into_iter().chain(["elph", "fictitious-play", "wolf", "maximin", "ensemble"])
        {
            match table(&game, [bot; 2]) {
                Ok(mut table) => assert_eq!(table.play(1).length, 30),
                Err(refusal) => assert_eq!(
                    (bot, rows, refusal.to_string().as_str()),
                    ("ensemble", 255, "the limit is 16 moves a seat")
                ),
            }
        }
    }
}

#[test]
fn settings_that_would_explode_are_refused_with_the_limit() {
    for (game, bot, reason) in [
        ("rps", "elph:memory=40", "the limit is 14 in this game"),
        ("rps:rounds=1", "elph:memory=4000000000", "the limit is 18 in this game"),
        ("rps", "edks:memory=65", "from 1 to 64"),
        ("rps", "edks:memory=33,context=joint", "the limit is 32"),
        ("rps", "edks:lookahead=7", "the limit is 2e7"),
        ("rps", "edks:lookahead=unbounded", "the limit is 2e7"),
        ("rps", "edks:memory=64,weighting=true", "the limit is 2e7"),
        ("ipd", "edks:lookahead=18446744073709551615", "the limit is 2e7"),
        ("rps:rounds=1000000", "edks:memory=20", "the limit is 2e11"),
        ("ipd", "edks:lookahead=deep", "`deep` is not a number of rounds or `unbounded`"),
    ] {
        let refusal = table(game, [bot, "random"]).err().unwrap().to_string();
        assert!(refusal.contains(reason), "{bot}: {refusal}");
    }
}

#[test]
#[ignore = "takes many seconds"]
fn the_league_files_run() {
    let folder = Folder::with_examples();
    for name in ["edks-vs-elph", "edks-memory", "elph-memory", "automata"] {
        let league = folder.json(&format!("league examples/repeated/{name}.toml --cycles 1"));
        assert_eq!(league["complete"], true, "{name}");
        let standings = league["standings"].as_array().unwrap();
        assert!(standings.iter().all(|line| line["faults"] == 0), "{name}");
    }
}

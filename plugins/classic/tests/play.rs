//! The classic players, against Axelrod's results and their own descriptions.

use arena_classic::ARENA_PLUGIN;
use arena_sdk::Refusal;
use arena_sdk::testing::Table;

fn table(game: &str, bots: [&str; 2]) -> Result<Table, Refusal> {
    Table::new(&[&ARENA_PLUGIN], game, &bots)
}

/// The initials of the first bot's moves.
fn moves(game: &str, bots: [&str; 2]) -> String {
    let transcript = table(game, bots).unwrap().transcript(1);
    transcript[0].iter().map(|name| name[..1].to_uppercase()).collect()
}

fn against(bot: &str, opponent: &str) -> String {
    let script: Vec<String> = opponent.chars().map(String::from).collect();
    let cycle = format!("cycle:moves={}", script.join("/"));
    moves(&format!("ipd:rounds={}", opponent.len()), [bot, &cycle])
}

/// The data were made with Axelrod 4.14.0.
#[test]
fn reproduces_every_axelrod_pairing() {
    let rows: Vec<&str> = include_str!("data/axelrod_pairs.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 144);
    for row in rows {
        let cells: Vec<&str> = row.trim().split(',').collect();
        let [a, b, _, _, turns, score_a, score_b] = cells[..] else { panic!("{row}") };
        let outcome = table(&format!("ipd:rounds={turns}"), [a, b]).unwrap().play(0);
        let mean = |total: &str| total.parse::<f64>().unwrap() / turns.parse::<f64>().unwrap();
        assert_eq!(outcome.payoffs, [mean(score_a), mean(score_b)], "{row}");
    }
}

#[test]
fn automata_without_an_axelrod_twin_behave_as_described() {
    assert_eq!(against("5tm", "DDDDCDDDDDDDC"), "CCCCCCCCCCDCC");
    assert_eq!(against("ttp", "DDCDDDDDC"), "CCCCCCDCC");
    assert_eq!(against("gc", "CDDDDC"), "CCDCDC");
    assert_eq!(against("e2tt", "CDCCCDC"), "DDDDCCD");
    assert_eq!(against("2tb", "CDCCCCCC"), "CCCCDCCD");
    assert_eq!(against("e2tb", "CCCCDCCC"), "DCCDCCCD");
    assert_eq!(against("td", "DCDCC"), "CDCDC");
    assert_eq!(against("eget", "DCCDCC"), "DCDCDC");
}

#[test]
fn a_table_may_be_written_in_either_form() {
    assert_eq!(against("automaton:table=c01 d01", "DCDD"), "CDCD");
    let eleven: Vec<String> = (1..=10).map(|next| format!("C{next}-{next}")).collect();
    let bot = format!("automaton:table={}/D10-10", eleven.join("/"));
    assert_eq!(against(&bot, "CCCCCCCCCCCC"), "CCCCCCCCCCDD");
}

#[test]
fn bad_parameters_are_named() {
    for (bot, reason) in [
        ("automaton:table=C01", "state 0 (`C01`) leads past state 0, which is the last"),
        ("automaton:table=C00/é1", "state 1 is `é1`"),
        ("automaton:table=", "there are no states"),
        ("constant:move=rock", "`rock` is not one of cooperate, defect"),
        ("biased:weights=1/2/3", "the game has 2 moves, not 3"),
        ("biased:weights=0/0", "one must be above 0"),
        ("gtft:cd=1.5", "from 0 to 1"),
    ] {
        let refusal = table("ipd", [bot, "tft"]).err().unwrap().to_string();
        assert!(refusal.contains(reason), "{bot}: {refusal}");
    }
}

#[test]
fn blind_players_follow_their_script() {
    assert_eq!(moves("rps:rounds=5", ["cycle", "rock"]), "RPSRP");
    assert_eq!(moves("rps:rounds=5", ["cycle:moves=s/S/0", "rock"]), "SSRSS");
    assert_eq!(moves("rps:rounds=2", ["constant:move=Paper", "rock"]), "PP");
}

#[test]
fn random_players_keep_their_odds() {
    for (game, bots, counted, share) in [
        ("rps", ["random", "rock"], 'S', 1.0 / 3.0),
        ("rps", ["biased:weights=2/2/6", "rock"], 'S', 0.6),
        ("ipd", ["gtft", "ad"], 'C', 1.0 / 3.0),
        ("ipd", ["joss", "ac"], 'D', 0.1),
    ] {
        let played = moves(&format!("{game}:rounds=10000"), bots);
        let found = played.matches(counted).count() as f64 / 10_000.0;
        // At least four standard deviations.
        assert!((found - share).abs() < 0.02, "{bots:?}: {found}");
    }
}

#[test]
fn extortion_holds_under_any_dilemma() {
    for (payoffs, punishment) in [("standard", 1.0), ("thesis", -1.0)] {
        for opponent in ["ac", "random", "gtft"] {
            let game = format!("ipd:rounds=200000,payoffs={payoffs}");
            let paid = table(&game, ["extort-2", opponent]).unwrap().play(1).payoffs;
            let gap = (paid[0] - punishment) - 2.0 * (paid[1] - punishment);
            // The gap's standard deviation is below 0.02 at this length.
            assert!(gap.abs() < 0.08, "{payoffs} against {opponent}: {paid:?}");
        }
    }
}

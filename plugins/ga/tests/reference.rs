//! Games on which two separately written programs agree, to the last action and the mill's Δ.

use arena_ga::ARENA_PLUGIN;
use arena_sdk::testing::Table;

const GENES: &str = "damage healing kill distance closing cost pass centre threat danger slow hit";
const A: &str = "9 2 10 -6 1 0 -1 -3 1 0 1 2  -1 0 0 2 0 1 1 1 0 1 0 0";
const B: &str = "6 5 8 -2 0 -1 0 -5 2 -1 3 1  -3 1 -2 3 -1 0 0 2 1 2 1 -1";
const IDLE: &str = "0 0 0 0 0 0 0 0 0 0 0 0  0 0 0 0 0 0 0 0 0 0 0 0";
const TO_CENTRE: &str = "0 0 0 0 0 0 0 -10 0 0 0 0  0 0 0 0 0 0 0 0 0 0 0 0";

/// Characters, start, winner, round, actions, the two HP, and Δ by `mill` and `mill-abs`.
const DUELS: &str = "\
Knight/Knight 0 B 5 26 0 2 29.543 211.920
Knight/Archer 1 A 8 36 5 0 31.163 217.988
Knight/Mage 2 A 11 56 8 0 13.675 153.265
Knight/Rogue 3 B 6 33 0 8 23.482 101.991
Archer/Knight 1 B 6 33 0 24 22.188 177.554
Archer/Archer 2 A 14 67 26 0 10.379 155.171
Archer/Mage 3 B 7 40 0 16 14.396 135.143
Archer/Rogue 0 B 9 41 0 14 15.339 173.939
Mage/Knight 2 B 7 37 0 4 29.147 121.933
Mage/Archer 3 A 7 37 10 0 20.298 115.806
Mage/Mage 0 A 6 24 10 0 36.273 148.522
Mage/Rogue 1 A 5 17 11 0 58.482 218.000
Rogue/Knight 3 B 6 25 0 11 36.607 142.929
Rogue/Archer 0 A 5 23 19 0 28.214 197.162
Rogue/Mage 1 B 4 13 0 11 58.036 239.560
Rogue/Rogue 2 A 6 30 1 0 15.049 94.951";

fn agent(chromosome: &str) -> String {
    let names = ["v", "d"]
        .into_iter()
        .flat_map(|half| GENES.split(' ').map(move |gene| format!("{half}-{gene}")));
    let genes: Vec<_> = names
        .zip(chromosome.split_whitespace())
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    format!("ga:{}", genes.join(","))
}

/// The outcome in the form of a row of `DUELS`.
fn fight(settings: &str, chromosomes: [&str; 2]) -> String {
    let [first, second] = chromosomes.map(agent);
    let game = format!("tactics:first-mover=0,{settings}");
    let mut table = Table::new(&[&ARENA_PLUGIN], &game, &[&first, &second]).unwrap();
    let (outcome, story) = (table.play(0), table.commentary(0));
    let last_picture = story.rsplit("Round ").next().unwrap();
    let round = last_picture.split(' ').next().unwrap();
    let hp: Vec<_> = last_picture
        .lines()
        .filter_map(|line| line.strip_suffix(" HP")?.rsplit(' ').next()?.split('/').next())
        .collect();
    let winner = if outcome.payoffs[0] > 0.0 { "A" } else { "B" };
    let [own, other] = &outcome.assessments[..] else { panic!("two seats") };
    let delta = arena_algorithms::mill::mill(own, other);
    format!(
        "{winner} {round} {} {} {:.3} {:.3}",
        own.len(),
        hp.join(" "),
        delta.published,
        delta.absolute
    )
}

#[test]
fn every_pair_of_characters() {
    assert_eq!(DUELS.lines().count(), 16);
    for row in DUELS.lines() {
        let [characters, start, expected] = row.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        assert_eq!(
            fight(&format!("characters={characters},start={start}"), [A, B]),
            expected,
            "{row}"
        );
    }
}

#[test]
fn the_storm_the_clock_and_the_raid_end_idle_games() {
    let knights = |mode, first| {
        fight(&format!("characters=knight/knight,start=0,mode={mode}"), [first, IDLE])
    };
    assert_eq!(knights("duel", IDLE), "B 25 49 0 2 0.000 0.000");
    assert_eq!(knights("raid", IDLE), "B 30 60 32 32 0.000 0.000");
    assert_eq!(knights("raid", TO_CENTRE), "A 7 21 32 32 32.143 503.571");
}

#[test]
fn chasers_beat_each_other_as_in_the_prototype() {
    let wins = |characters: &str, seat: usize| -> usize {
        let won = |start: &usize| {
            let game = format!("tactics:characters={characters},start={start}");
            Table::new(&[&ARENA_PLUGIN], &game, &["chaser"; 2]).unwrap().play(0).payoffs[seat] > 0.0
        };
        (0..4).filter(won).count()
    };
    for (winner, loser, of_eight) in [
        ("knight", "archer", 7),
        ("knight", "mage", 7),
        ("knight", "rogue", 5),
        ("archer", "mage", 6),
        ("mage", "rogue", 6),
        ("rogue", "archer", 6),
    ] {
        let found = wins(&format!("{winner}/{loser}"), 0) + wins(&format!("{loser}/{winner}"), 1);
        assert_eq!(found, of_eight, "{winner} against {loser}");
    }
}

/// Both bots are deterministic, so these are all the games that there are.
#[test]
fn the_shipped_genes_win_three_duels_in_five_against_the_chaser() {
    let characters = ["knight", "archer", "mage", "rogue"];
    let mut wins = 0;
    for game in 0..128 {
        let (first, second, start, seat) =
            (characters[game % 4], characters[game / 4 % 4], game / 16 % 4, game / 64);
        let game = format!("tactics:characters={first}/{second},start={start}");
        let bots = [["ga", "chaser"], ["chaser", "ga"]][seat];
        wins += usize::from(
            Table::new(&[&ARENA_PLUGIN], &game, &bots).unwrap().play(0).payoffs[seat] > 0.0,
        );
    }
    assert!(wins * 5 >= 128 * 3, "{wins} of 128");
}

//! Payoffs, noise and match length in matrix games, and what a fault costs.

use arena_games::referee::{self, FaultKind, Player, Stop, Verdict};
use arena_games::{Action, Journal, Legal, Rng, Word, catalog};

struct Always(Word);

impl Player for Always {
    fn act(&mut self, _: &[Word], _: Legal<'_>) -> Result<Action, Stop> {
        Ok(Action(self.0))
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

fn play(spec: &str, moves: [Word; 2], seed: u64) -> Verdict {
    let game = catalog::build(spec, 2).unwrap();
    let players = moves.map(|chosen| Ok(Always(chosen)));
    referee::play(game.as_ref(), Rng::new(seed).seed(), players, &mut Journal::silent()).unwrap()
}

fn payoffs(spec: &str, moves: [Word; 2]) -> Vec<Option<f64>> {
    play(spec, moves, 1).seats.iter().map(|seat| seat.payoff).collect()
}

#[test]
fn pays_by_the_matrix() {
    let uneven =
        "matrix:moves=a/b,payoffs=1/2/3/4/5/6,second-moves=x/y/z,second-payoffs=7/8/9/10/11/12";
    for (spec, moves, expected) in [
        ("ipd", [0, 1], [0.0, 5.0]),
        ("ipd:payoffs=Thesis", [1, 0], [2.0, -2.0]),
        ("ipd:payoffs=4/1/7/2", [1, 1], [2.0, 2.0]),
        ("rps", [0, 2], [1.0, -1.0]),
        ("rps", [0, 1], [-1.0, 1.0]),
        ("rps", [2, 1], [1.0, -1.0]),
        (uneven, [0, 2], [3.0, 11.0]),
    ] {
        assert_eq!(payoffs(spec, moves), expected.map(Some), "{spec}");
    }
}

#[test]
fn noise_changes_that_share_of_moves() {
    // Paid 1 for its own second or third move, whatever the opponent does.
    let spec = "matrix:moves=a/b/c,payoffs=0/0/0/1/1/1/1/1/1,rounds=40000,noise=0.25";
    for paid in payoffs(spec, [0, 0]) {
        // Four standard deviations are 0.009.
        assert!((paid.unwrap() - 0.25).abs() < 0.009, "{paid:?}");
    }
}

#[test]
fn a_random_length_is_geometric() {
    let length = |seed| play("ipd:rounds=10,random-length=true", [0, 0], seed).length;
    let lengths: Vec<u32> = (0..4000).map(length).collect();
    let mean = f64::from(lengths.iter().sum::<u32>()) / 4000.0;
    let single_rounds = lengths.iter().filter(|&&length| length == 1).count();
    // Four standard deviations are 0.6 and 76.
    assert!((mean - 10.0).abs() < 0.6, "{mean}");
    assert!(single_rounds.abs_diff(400) < 76, "{single_rounds}");
    assert_eq!(play("ipd:rounds=1,random-length=true", [0, 0], 1).length, 1);
}

#[test]
fn an_illegal_move_forfeits() {
    assert_eq!(payoffs("rps", [0, 3]), [Some(1.0), Some(-1.0)]);
    assert_eq!(payoffs("ipd:payoffs=thesis", [2, 0]), [Some(-2.0), None]);
    let offender = &play("rps", [0, 3], 1).seats[1];
    assert_eq!((offender.place, offender.fault.as_ref().unwrap().kind), (2, FaultKind::Illegal));
}

#[test]
fn bad_settings_are_named() {
    for (spec, reason) in [
        ("ipd:rounds=0", "`rounds`: expected a whole number from 1 to 10000000, not `0`"),
        ("ipd:noise=NaN", "`noise`: expected a number from 0 to 1"),
        ("ipd:payoffs=3/0/5", "need 4 payoffs, not 3"),
        ("ipd:payoffs=3/0/5/inf", "`inf` is not a number"),
        ("ipd:payoffs=3,0,5,1", "`0` is not key=value"),
        ("ipd:payoffs=theses", "did you mean `thesis`?"),
        ("ipd:rounds=1,Rounds=2", "given twice"),
        ("matrix:moves=a/A,payoffs=1/2/3/4", "`A` is there twice"),
        ("matrix", "`moves`: a value is required"),
    ] {
        let refusal = catalog::build(spec, 2).err().unwrap().to_string();
        assert!(refusal.contains(reason), "{spec}: {refusal}");
    }
}

//! `diplomat` against the classic strategies. `bench/diplomat.py` has it meet Axelrod's.

use crate::support::{Folder, pair};

fn scores<const N: usize>(game: &str, rivals: [&str; N]) -> [f64; N] {
    let others =
        rivals.iter().filter(|&&it| it != "diplomat").copied().collect::<Vec<_>>().join(" ");
    let league = Folder::new()
        .json(&format!("league {game} diplomat {others} --self-play --cycles 10 --seed 1"));
    rivals.map(|rival| pair(&league, "diplomat", rival)["score"].as_f64().unwrap())
}

#[test]
fn it_keeps_the_peace_until_the_last_round() {
    // 199 rounds of 3, and then 5, or 1 against itself.
    let found = scores("ipd:rounds=200", ["grudger", "tit-for-tat", "diplomat"]);
    for (score, expected) in found.into_iter().zip([3.01, 3.01, 2.99]) {
        assert!((score - expected).abs() < 1e-9, "{found:?}");
    }
    assert_eq!(scores("ipd:rounds=50,random-length=true", ["grudger"]), [3.0]);
}

#[test]
fn it_answers_each_rival_nearly_as_well_as_can_be() {
    // At this noise the best replies get 4.7, 1.15 and 2.85. Tit-for-tat gets 2.25 from itself.
    let found =
        scores("ipd:rounds=200,noise=0.05", ["always-cooperate", "always-defect", "tit-for-tat"]);
    assert!(found[0] > 4.0 && found[1] > 1.0 && found[2] > 2.6, "{found:?}");
}

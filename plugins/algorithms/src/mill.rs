//! The mill model of Pegorin, Menechelli and Silva: a fitness from two bots' opinions of a game.

use arena_sdk::Assessment;

/// The mill's Δ for one game, which serves both players.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mill {
    /// As printed. Its sum telescopes, so only the first action, the last and the length count.
    pub published: f64,
    /// With the size of every change counted.
    pub absolute: f64,
}

/// Compares two players' assessments of the same actions.
pub fn mill(first: &[Assessment], second: &[Assessment]) -> Mill {
    let tau = |(a, b): (&Assessment, &Assessment)| {
        let (actor, other) = if a.is_own { (a, b) } else { (b, a) };
        (actor.advantage - other.disadvantage).abs() - (actor.disadvantage - other.advantage).abs()
    };
    let taus: Vec<f64> = first.iter().zip(second).map(tau).filter(|tau| tau.is_finite()).collect();
    let changes = || taus.array_windows().map(|[before, after]| after - before);
    match changes().count() as f64 {
        0.0 => Mill::default(),
        count => Mill {
            published: changes().sum::<f64>().abs() / count,
            absolute: changes().map(f64::abs).sum::<f64>() / count,
        },
    }
}

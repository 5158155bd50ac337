//! Intervals that may be watched: separately computed values, and simulated rates of error.

mod support;

use arena_games::Rng;
use arena_scoring::{Conclusion, Evidence, Method, Sample};
use support::{assert_near, normal};

#[test]
fn bernstein_intervals_are_the_known_ones() {
    let pattern = [0.25, 0.5, 0.75, 1.0, 0.5];
    for (pattern, count, low, high) in [
        (&pattern[..], 100, 0.499896, 0.700119),
        (&pattern, 1000, 0.571006, 0.628596),
        (&[0.5], 1000, 0.492622, 0.507378),
    ] {
        let mut evidence = Evidence::new(Method::Bernstein, 0.5, 0.05);
        for (play, value) in (0..count).zip(pattern.iter().cycle()) {
            evidence.add(Sample { difference: value - 0.5, units: 1, play });
        }
        assert_near(evidence.interval().low + 0.5, low, 1e-6);
        assert_near(evidence.interval().high + 0.5, high, 1e-6);
    }
}

#[test]
fn repeated_play_ends_as_exact() {
    for (difference, expected) in [(1e-6, Conclusion::Better), (0.0, Conclusion::Equal)] {
        let mut evidence = Evidence::new(Method::Bernstein, 1.0, 0.05);
        for _ in 0..30 {
            assert_eq!(evidence.conclusion(0.0), Conclusion::Undecided);
            evidence.add(Sample { difference, units: 1, play: 7 });
        }
        assert!(evidence.is_exact() && evidence.conclusion(0.0) == expected);
    }
}

/// Duels of up to 2,000 cycles, with differences within ±1, looked at after every cycle.
struct Duels {
    method: Method,
    units: u64,
    margin: f64,
}

impl Duels {
    /// The share of 1,000 that end in one of `counted`.
    fn rate(&self, name: &str, counted: &[Conclusion], draw: impl Fn(&mut Rng) -> f64) -> f64 {
        let mut rng = Rng::new(1);
        let ends_so = |_: &u32| {
            let mut evidence = Evidence::new(self.method, 1.0, 0.05);
            let mut conclusions = (0..2000).map(|play| {
                evidence.add(Sample { difference: draw(&mut rng), units: self.units, play });
                evidence.conclusion(self.margin)
            });
            conclusions.any(|conclusion| counted.contains(&conclusion))
        };
        let rate = (0..1000).filter(ends_so).count() as f64 / 1000.0;
        println!("{}, {name}: {rate}", self.method.name());
        rate
    }
}

/// Two games, each won with chance `share`.
fn two_games(rng: &mut Rng, share: f64) -> f64 {
    f64::from(rng.chance(share)) + f64::from(rng.chance(share)) - 1.0
}

#[test]
fn equals_seldom_get_a_winner() {
    let wrong = [Conclusion::Better, Conclusion::Worse];
    for method in Method::ALL {
        let [short, long] = [2, 2000].map(|units| Duels { method, units, margin: 0.0 });
        let rare_pot = |rng: &mut Rng| if rng.chance(0.01) { -0.495 } else { 0.005 };
        for rate in [
            short.rate("even games", &wrong, |rng| two_games(rng, 0.5)),
            short.rate("a rare large pot", &wrong, rare_pot),
            long.rate("long matches", &wrong, |rng| 0.03 * normal(rng)),
        ] {
            assert!(rate <= 0.05, "{method:?}: {rate}");
        }
    }
}

/// The limit that the manual states: luck that strikes a whole long match, and seldom.
#[test]
fn only_bernstein_withstands_rare_collapses() {
    let collapse = |rng: &mut Rng| if rng.chance(0.01) { -0.99 } else { 0.01 };
    let [guaranteed, approximate] = Method::ALL.map(|method| {
        Duels { method, units: 2000, margin: 0.0 }.rate(
            "rare collapses",
            &[Conclusion::Better],
            collapse,
        )
    });
    assert!(guaranteed <= 0.025 && approximate > 0.5);
}

#[test]
fn a_real_difference_is_found_and_not_called_equal() {
    let games = Duels { method: Method::Bernstein, units: 2, margin: 0.1 };
    let means = Duels { method: Method::Mixture, units: 2000, margin: 0.005 };
    let at_the_margin = |rng: &mut Rng| 0.005 + 0.03 * normal(rng);
    let wrong = [Conclusion::Equal, Conclusion::Worse];
    assert!(games.rate("at the margin, wrong", &wrong, |rng| two_games(rng, 0.55)) <= 0.05);
    assert!(means.rate("at the margin, wrong", &wrong, at_the_margin) <= 0.05);
    assert!(
        games.rate("at the margin, found", &[Conclusion::Better], |rng| two_games(rng, 0.55))
            > 0.95
    );
    assert!(means.rate("at the margin, found", &[Conclusion::Better], at_the_margin) > 0.95);
    assert!(games.rate("equal, found", &[Conclusion::Equal], |rng| two_games(rng, 0.5)) > 0.9);
}

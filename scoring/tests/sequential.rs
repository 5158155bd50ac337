//! Intervals that may be watched: separately computed values, and simulated rates of error.

mod support;

use arena_games::Rng;
use arena_scoring::{Conclusion, Evidence, Method, Sample};
use support::{assert_near, normal};

fn sample(difference: f64, play: u64) -> Sample {
    Sample { difference, luck: 0.0, units: 1, play }
}

/// The expected ends are from the formula in the manual, solved with SciPy.
#[test]
fn betting_intervals_are_the_known_ones() {
    let pattern = [-0.5, 0.0, 0.5, 1.0, 0.0];
    for (pattern, count, low, high) in [
        (&pattern[..], 100, 0.045765, 0.372362),
        (&pattern, 1000, 0.146344, 0.255980),
        (&[0.0], 1000, -0.004651, 0.004651),
    ] {
        let mut evidence = Evidence::new(Method::Betting, 1.0, 0.0, 0.05);
        for (play, &value) in (0..count).zip(pattern.iter().cycle()) {
            evidence.add(sample(value, play));
        }
        assert_near(evidence.interval().low, low, 1e-6);
        assert_near(evidence.interval().high, high, 1e-6);
    }
}

/// The samples after which the same `difference`, again and again, gives a verdict.
fn repeat(method: Method, difference: f64, margin: f64) -> (u64, Conclusion) {
    let mut evidence = Evidence::new(method, 1.0, margin, 0.05);
    while evidence.conclusion() == Conclusion::Undecided {
        evidence.add(sample(difference, 7));
    }
    (evidence.samples(), evidence.conclusion())
}

/// An equal bot can lead by `d` in all but a share `d / (1 + d)` of the samples, and lose all in
/// those. No valid test can decide while such a run has a chance above 2.5%.
#[test]
fn a_steady_lead_takes_little_longer_than_any_valid_test_must() {
    for (difference, margin, expected) in [
        (1.0, 0.0, Conclusion::Better),
        (0.01, 0.0, Conclusion::Better),
        (-0.001, 0.0, Conclusion::Worse),
        (0.0, 0.001, Conclusion::Equal),
    ] {
        let fewest = 40_f64.ln() / f64::ln_1p(f64::abs(difference) + margin);
        let (samples, conclusion) = repeat(Method::Betting, difference, margin);
        assert_eq!(conclusion, expected);
        assert!((1.0..1.35).contains(&(samples as f64 / fewest)), "{difference}: {samples}");
    }
}

#[test]
fn only_the_mixture_takes_repeated_play_as_exact() {
    assert_eq!(repeat(Method::Mixture, 1e-6, 0.0), (30, Conclusion::Better));
    assert_eq!(repeat(Method::Mixture, 0.0, 0.0), (30, Conclusion::Equal));
}

#[test]
fn the_interval_shows_the_verdict_at_any_scale() {
    let mut rng = Rng::new(1);
    for limit in [1e-9, 1.0, 1e12] {
        for (lead, expected) in [(0.1, Conclusion::Better), (0.0, Conclusion::Equal)] {
            let mut evidence = Evidence::new(Method::Betting, limit, 0.05 * limit, 0.05);
            while evidence.conclusion() == Conclusion::Undecided {
                evidence.add(sample(limit * (lead + 0.2 * (rng.unit() - 0.5)), 0));
            }
            let [low, high] =
                [evidence.interval().low, evidence.interval().high].map(|it| it / limit);
            assert_eq!(evidence.conclusion(), expected);
            assert!(
                if lead > 0.0 { low >= 0.0 } else { high.max(-low) < 0.050001 },
                "{low} to {high}"
            );
        }
    }
}

#[test]
fn luck_beyond_the_bounds_cannot_mislead_a_bet() {
    let mut evidence = Evidence::new(Method::Betting, 1.0, 0.0, 0.05);
    for play in 0..1000 {
        let luck = if play % 10 == 9 { 4.5 } else { -0.5 };
        evidence.add(Sample { luck, ..sample(0.0, play) });
        assert_eq!(evidence.conclusion(), Conclusion::Undecided);
    }
    assert_eq!(evidence.leaning(), None);
}

/// Duels of up to 2,000 cycles, with differences within ±1, looked at after every cycle.
struct Duels {
    method: Method,
    units: u64,
    margin: f64,
}

impl Duels {
    /// The share of 1,000 that end in one of `counted`. Cycles with the same result have the same play.
    fn rate(&self, name: &str, counted: &[Conclusion], draw: impl Fn(&mut Rng) -> f64) -> f64 {
        let mut rng = Rng::new(1);
        let ends_so = |_: &u32| {
            let mut evidence = Evidence::new(self.method, 1.0, self.margin, 0.05);
            let mut conclusions = (0..2000).map(|_| {
                evidence.add(Sample { units: self.units, ..sample(draw(&mut rng), 0) });
                evidence.conclusion()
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
        let rare_pot =
            |rng: &mut Rng| 0.001 * normal(rng) + if rng.chance(0.01) { -0.495 } else { 0.005 };
        for rate in [
            short.rate("even games", &wrong, |rng| two_games(rng, 0.5)),
            short.rate("a rare large pot", &wrong, rare_pot),
            long.rate("long matches", &wrong, |rng| 0.03 * normal(rng)),
        ] {
            assert!(rate <= 0.05, "{method:?}: {rate}");
        }
    }
}

/// Luck that strikes a whole long match, and seldom. The other cycles vary a little, or not at all.
#[test]
fn only_betting_withstands_rare_collapses() {
    for noise in [0.002, 0.0] {
        let collapse =
            |rng: &mut Rng| if rng.chance(0.01) { -0.99 } else { 0.01 + noise * normal(rng) };
        let [guaranteed, approximate] = Method::ALL.map(|method| {
            let duels = Duels { method, units: 20_000, margin: 0.0 };
            let name = format!("rare collapses, noise {noise}");
            duels.rate(&name, &[Conclusion::Better, Conclusion::Worse], collapse)
        });
        assert!(guaranteed <= 0.05 && approximate > 0.5);
    }
}

#[test]
fn a_real_difference_is_found_and_not_called_equal() {
    let games = Duels { method: Method::Betting, units: 2, margin: 0.1 };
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

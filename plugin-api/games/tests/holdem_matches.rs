//! Whole matches of hold'em: tournament rules, repairs, and what holds under any play.

use arena_games::holdem::{Cards, Holdem, Mode, Play, Status, View, phh};
use arena_games::{
    Action, Applied, Family, Journal, JournalEvent, Legal, Rng, Seat, SeatOutcome, Step, Word,
    catalog,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Default)]
struct Played {
    outcomes: Vec<SeatOutcome>,
    /// One PHH section for each hand.
    records: Vec<toml::Table>,
    repairs: usize,
}

/// Plays a match. `choose` is shown every view, as typed and as words, and answers those that act.
fn play(
    spec: &str,
    seed: u64,
    mut choose: impl FnMut(&View<'_>, &[Word], Legal<'_>) -> Action,
) -> Played {
    let game = catalog::build(spec, 2).unwrap();
    let rules = Holdem::decode("", game.rules()).unwrap();
    let names: Vec<_> = (0..rules.seats).map(|seat| format!("\"{seat}\\")).collect();
    let (mut played, mut record) = (Played::default(), String::new());
    let mut listen = |event| {
        if let JournalEvent::Record(hand) = event {
            record += &hand;
        }
        Ok(())
    };
    let mut journal = Journal::new(&names, &mut listen);
    let mut state = game.start(Rng::new(seed).seed());
    loop {
        let (seat, words, legal) = match state.next(&mut journal) {
            Step::Act { seat, view, legal } => (seat, view, legal),
            Step::Observe { seat, view } => (seat, view, Legal::new(&[])),
            Step::Over => break,
        };
        let mut nothing = ();
        let view = rules.view(&mut nothing, seat, words, legal).unwrap();
        let action = choose(&view, words, legal);
        if !view.is_over() {
            played.repairs +=
                usize::from(state.apply(action, &mut journal).unwrap() == Applied::Repaired);
        }
    }
    let hands: toml::Table = record.parse().unwrap();
    let hand = |number: u32| hands[&number.to_string()].as_table().unwrap().clone();
    played.records = (1..=state.length()).map(hand).collect();
    played.outcomes = Seat::all(rules.seats).map(|seat| state.outcome(seat)).collect();
    played
}

fn always(spec: &str, seed: u64, chosen: Play) -> Played {
    play(spec, seed, |_, _, _| chosen.into())
}

fn list(record: &toml::Table, key: &str) -> Vec<usize> {
    record[key].clone().try_into().unwrap()
}

fn any_table() -> impl Strategy<Value = String> {
    let mode = prop_oneof![Just("mode=cash"), Just("rebuys=0"), Just("rebuys=2,add-on=3")];
    (2..=10, 1..300, 0..6, any::<bool>(), mode).prop_map(|(seats, stack, ante, alone, mode)| {
        format!(
            "holdem:seats={seats},stack={stack},blinds=2/5/10/20,level-hands=4,hands=12,\
             ante={ante},big-blind-ante={alone},{mode}"
        )
    })
}

/// Mostly calls, so that hands go deep, and sometimes an amount that needs repair.
fn loosely(rng: &mut Rng, legal: Legal<'_>) -> Action {
    match rng.below(8) {
        _ if legal.as_words().is_empty() => Play::Call.into(),
        0 => Play::RaiseTo(rng.below(60) as u64).into(),
        1..=3 => legal.random(rng),
        _ => Play::Call.into(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn chips_are_conserved_and_records_read_back(spec in any_table(), seed: u64) {
        let rules = Holdem::decode("", catalog::build(&spec, 2).unwrap().rules()).unwrap();
        let mut rng = Rng::new(seed);
        let played = play(&spec, seed, |view, _, legal| {
            let bought: u64 = view.players().map(|player| player.buy_ins() * rules.stack).sum();
            let held: u64 = view.players().map(|player| player.stack()).sum();
            assert_eq!(held + if view.is_over() { 0 } else { view.pot() }, bought);
            assert_eq!(view.players().map(|player| player.wager()).sum::<u64>(), view.pot());
            loosely(&mut rng, legal)
        });
        prop_assert!(played.outcomes.iter().map(|outcome| outcome.payoff).sum::<f64>().abs() < 1e-9);
        prop_assert!(rules.mode == Mode::Tournament || played.records.len() == 12);
        for record in played.records {
            let stated: Vec<u64> = record["finishing_stacks"].clone().try_into().unwrap();
            prop_assert_eq!(phh::check(&record.try_into().unwrap()).unwrap().finishing_stacks, stated);
        }
    }

    /// With the same actions on other cards, only the fields for cards that the seat may see differ.
    #[test]
    fn no_view_holds_another_seats_cards(spec in any_table(), seed: u64) {
        const HOLE_AND_BOARD: std::ops::Range<usize> = 6..8;
        let first_hand = |deal| {
            let (mut rng, mut views) = (Rng::new(seed), Vec::new());
            let played = play(&spec.replace("hands=12", "hands=1"), deal, |view, words, legal| {
                let is_showdown = view.is_over() && view.players().filter(|p| p.is_in_hand()).count() > 1;
                assert!(view.players().all(|p| p.shown().is_some() == (is_showdown && p.is_in_hand())));
                assert_eq!(view.board().len(), [0, 3, 4, 5][view.street() as usize]);
                let mut public = words.to_vec();
                public.drain(HOLE_AND_BOARD);
                views.extend((!is_showdown).then(|| (public, view.me().seat(), view.hole())));
                loosely(&mut rng, legal)
            });
            (views, played.records[0].clone())
        };
        let (views, record) = first_hand(seed);
        let seating = list(&record, "seats");
        for (_, seat, hole) in &views {
            let player = 1 + seating.iter().position(|&number| number == seat.index() + 1).unwrap();
            prop_assert_eq!(record["actions"][player - 1].as_str().unwrap(), format!("d dh p{player} {hole}"));
        }
        let mut other_deals = (1..).map(|step| first_hand(seed.wrapping_add(step)));
        let (twin, _) = other_deals.find(|(_, other)| list(other, "seats") == seating).unwrap();
        prop_assert!(views.iter().map(|view| &view.0).eq(twin.iter().map(|view| &view.0)));
    }
}

#[test]
fn the_cards_do_not_depend_on_the_play() {
    let holes = |chosen: Play| {
        let mut holes: Vec<(u32, Seat, Cards)> = Vec::new();
        play("holdem:seats=4,hands=30", 2, |view, _, _| {
            holes.extend(view.is_over().then(|| (view.hand(), view.me().seat(), view.hole())));
            if view.me().seat().index() < 2 { chosen } else { Play::Fold }.into()
        });
        holes
    };
    let (quiet, wild) = (holes(Play::Fold), holes(Play::RaiseTo(400)));
    assert!(wild.len() > 8 && wild.len() < quiet.len(), "some seats must fall");
    assert!(wild.iter().all(|dealt| quiet.contains(dealt)));
}

#[test]
fn nobody_posts_the_big_blind_twice_running_heads_up() {
    let big_blind = |seats: &[usize]| seats[usize::from(seats.len() > 2)];
    let mut turns_heads_up = 0;
    for seed in 0..100 {
        let played = always("holdem:seats=3,stack=40", seed, Play::Call);
        for [before, after] in played.records.array_windows() {
            let (before, after) = (list(before, "seats"), list(after, "seats"));
            assert_ne!(big_blind(&before), big_blind(&after), "seed {seed}");
            turns_heads_up += usize::from(before.len() > after.len());
        }
    }
    assert!(turns_heads_up > 80);
}

#[test]
fn blinds_rise_by_level() {
    let played = always("holdem:blinds=1/2/5/10,ante=0/0/3,level-hands=2,hands=8", 1, Play::Call);
    let forced = |record| (list(record, "blinds_or_straddles")[1], list(record, "antes")[0]);
    let expected = [(2, 0), (2, 0), (10, 0), (10, 0), (10, 3), (10, 3), (10, 3), (10, 3)];
    assert_eq!(played.records.iter().map(forced).collect::<Vec<_>>(), expected);
}

#[test]
fn places_follow_the_order_of_falling_then_the_stacks() {
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let played =
            play("holdem:seats=5,stack=60,hands=6", seed, |_, _, legal| loosely(&mut rng, legal));
        let mut merits = [(0, 0); 5];
        for (hand, record) in played.records.iter().enumerate() {
            let [seats, before, after] =
                ["seats", "starting_stacks", "finishing_stacks"].map(|key| list(record, key));
            for (index, seat) in seats.iter().enumerate() {
                merits[seat - 1] =
                    if after[index] > 0 { (99, after[index]) } else { (hand, before[index]) };
            }
        }
        for (a, b) in (0..5).flat_map(|a| (0..5).map(move |b| (a, b))) {
            let standings = played.outcomes[a].standing.total_cmp(&played.outcomes[b].standing);
            assert_eq!(standings, merits[a].cmp(&merits[b]), "seed {seed}");
        }
    }
}

#[test]
fn rebuys_and_add_ons_are_paid_for() {
    let shoved = always("holdem:rebuys=2", 1, Play::RaiseTo(u64::MAX)).outcomes;
    let loser = shoved.iter().find(|outcome| outcome.payoff < 0.0).unwrap();
    assert_eq!((loser.buy_ins, loser.payoff), (3, -3000.0));

    // After one hand of folding, only the small blind is below the average.
    let folded = always("holdem:seats=3,add-on=2,hands=2", 1, Play::Fold);
    let mut stacks = list(&folded.records[1], "starting_stacks");
    stacks.sort_unstable();
    assert_eq!(stacks, [1000, 1005, 1995]);
    assert_eq!(folded.outcomes.iter().map(|outcome| outcome.buy_ins).sum::<u32>(), 4);
}

#[test]
fn amounts_out_of_range_are_repaired_and_counted() {
    // The small blind acts first, with 5 in and 5 to call.
    for (wanted, written, repairs) in [
        (Play::RaiseTo(9), "p2 f", 1),
        (Play::RaiseTo(19), "p2 cc", 1),
        (Play::RaiseTo(20), "p2 cbr 20", 0),
        (Play::RaiseTo(1001), "p2 cbr 1000", 1),
    ] {
        let played = play("holdem:hands=1", 1, |view, _, _| {
            if view.events().next().is_none() { wanted } else { Play::Call }.into()
        });
        assert_eq!(
            (played.records[0]["actions"][2].as_str().unwrap(), played.repairs),
            (written, repairs)
        );
    }
    let free_folds = play("holdem:hands=1", 1, |view, _, _| {
        if view.call() > 0 { Play::Call } else { Play::Fold }.into()
    });
    assert_eq!(free_folds.repairs, 7);
}

#[test]
fn the_view_counts_actions_by_street() {
    use arena_games::holdem::{Deed, Street};
    let mut last_seen = Vec::new();
    play("holdem:mode=cash,hands=4", 1, |view, _, _| {
        let opponent = view.opponents().next().unwrap();
        assert_eq!((opponent.status(), view.position(view.button())), (Status::Active, 1));
        let counted = [
            (Street::Preflop, Deed::Call),
            (Street::Preflop, Deed::Check),
            (Street::River, Deed::Check),
        ];
        last_seen = counted.map(|(street, deed)| opponent.count(street, deed)).into();
        Play::Call.into()
    });
    assert_eq!(last_seen, [2, 2, 4]);
}

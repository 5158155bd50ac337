//! Single hands of hold'em: other engines' results, faults that other engines had, and bad histories.

use arena_games::Rng;
use arena_games::holdem::phh::{self, Checked};
use arena_games::holdem::{Card, Cards, Category, HandValue, equity, strength};
use rs_poker::core::Rankable;

/// Checks a hand at blinds of 5/10. `holes` and `actions` are separated by commas.
fn hand(stacks: &[u64], holes: &str, actions: &str) -> Result<Checked, String> {
    hand_with("", stacks, holes, actions)
}

/// The same, with some of the fields replaced.
fn hand_with(fields: &str, stacks: &[u64], holes: &str, actions: &str) -> Result<Checked, String> {
    let dealt = holes.split(", ").zip(1..).map(|(hole, player)| format!("d dh p{player} {hole}"));
    let actions: Vec<_> = dealt.chain(actions.split(", ").map(String::from)).collect();
    let zeros = vec![0; stacks.len()];
    let blinds = [&[5, 10], &zeros[2..]].concat();
    let source = format!(
        "variant = 'NT'\nante_trimming_status = true\nantes = {zeros:?}\nmin_bet = 10\n\
         blinds_or_straddles = {blinds:?}\nstarting_stacks = {stacks:?}\nactions = {actions:?}"
    );
    let mut table: toml::Table = source.parse().unwrap();
    table.extend(fields.parse::<toml::Table>().unwrap());
    phh::check(&table.try_into().unwrap())
}

fn value(cards: &str) -> HandValue {
    HandValue::of(&cards.parse::<Cards>().unwrap(), &[])
}

#[test]
fn agrees_with_the_generated_hands() {
    let hands: toml::Table = include_str!("data/generated.phhs").parse().unwrap();
    assert!(hands.len() > 30);
    for (name, fields) in hands {
        let checked = phh::check(&fields.clone().try_into().unwrap()).unwrap();
        let stacks: Vec<u64> = fields["finishing_stacks"].clone().try_into().unwrap();
        let options: Vec<[u64; 3]> = fields["_options"].clone().try_into().unwrap();
        assert_eq!((checked.finishing_stacks, checked.options), (stacks, options), "hand {name}");
    }
}

#[test]
fn orders_hands_as_rs_poker_does() {
    let (mut rng, mut deck) = (Rng::new(1), Card::all().collect::<Vec<_>>());
    let mut draw = || {
        rng.shuffle(&mut deck);
        let text: String = deck[..7].iter().map(Card::to_string).collect();
        (
            HandValue::of(&deck[..2], &deck[2..7]),
            rs_poker::core::Hand::new_from_str(&text).unwrap().rank(),
        )
    };
    let mut hands: Vec<_> = (0..30_000).map(|_| draw()).collect();
    hands.sort_by_key(|&(ours, _)| ours);
    assert!(hands.array_windows().all(|[a, b]| a.0.cmp(&b.0) == a.1.cmp(&b.1)));
}

#[test]
fn chances_match_counts_and_published_odds() {
    let cards = |text: &str| text.parse::<Cards>().unwrap();
    // Billings and others (2002): 628 hands are behind it, 9 tie and 444 are ahead.
    assert_eq!(strength(&cards("AdQc"), &cards("3h4cJh")), (628.0 + 4.5) / 1081.0);
    let mut rng = Rng::new(1);
    for (hole, opponents, share) in [("AsAd", 1, 0.852), ("3c2d", 1, 0.323), ("AsAd", 9, 0.311)] {
        let found = equity(&cards(hole), &[], opponents, 100_000, &mut rng).share;
        // Four standard errors.
        assert!((found - share).abs() < 0.006, "{hole}: {found}");
    }
    let royal_board = equity(&cards("2c3d"), &cards("AhKhQhJhTh"), 3, 100, &mut rng);
    assert_eq!([royal_board.win, royal_board.tie, royal_board.share], [0.0, 1.0, 0.25]);
}

/// PyPokerEngine, issue 69.
#[test]
fn ace_to_five_is_the_lowest_straight() {
    assert_eq!(value("As2d3c4h5s9dJc").category(), Category::Straight);
    assert!(value("As2d3c4h5s9dJc") < value("6s2d3c4h5s9dJc"));
}

/// PyPokerEngine, issue 68.
#[test]
fn cards_outside_the_best_five_break_no_tie() {
    assert_eq!(value("AsAdKcKhQs 9c8d"), value("AsAdKcKhQs 3c2d"));
}

/// PyPokerEngine, issue 78.
#[test]
fn flushes_are_compared_to_their_last_card() {
    assert!(value("AhKh9h7h 3h Qc2c") > value("AhKh9h7h 2h QdJd"));
}

/// PokerKit, issue 45.
#[test]
fn a_short_all_in_after_a_full_one_does_not_reopen_the_betting() {
    let holes = "2c3d, 4c5d, 6c7d, 8c9d";
    let reraise = "p3 cbr 100, p4 cc, p1 cbr 130, p2 cc, p4 cbr 400";
    let error = hand(&[130, 1000, 100, 1000], holes, reraise).unwrap_err();
    assert_eq!(error, "action 9 (`p4 cbr 400`): raising is not allowed here");
}

#[test]
fn short_all_ins_that_add_up_to_a_raise_reopen_it() {
    let actions = "p3 cbr 100, p4 cbr 150, p1 cbr 190, p2 cc, p3 cbr 280, p2 f, d db KsQsJh, d db 9h, d db 8h";
    let checked = hand(&[190, 1000, 1000, 150], "2c3d, 4c5d, AcAd, 6c7d", actions).unwrap();
    assert_eq!(checked.options[4], [90, 280, 1000]);
}

const SHOVES: &str = "p3 cbr 300, p4 cc, p1 cc, p2 cc, d db 2s7h9d, d db 3s, d db 4h";

/// RLCard, pull request 286.
#[test]
fn each_side_pot_goes_to_the_best_hand_that_paid_it() {
    let checked = hand(&[100, 200, 300, 500], "AcAd, KcKd, QcQd, JcJd", SHOVES).unwrap();
    assert_eq!(checked.finishing_stacks, [400, 300, 200, 200]);
}

/// poker-ts, pull request 18.
#[test]
fn an_all_in_player_stays_in_the_pot_while_others_bet_on() {
    let actions = "p3 cbr 50, p1 cc, p2 cc, d db 2s7h9d, p1 cbr 100, p2 cc, d db 3s, p1 cbr 100, p2 f, d db 4h";
    let checked = hand(&[1000, 1000, 50], "KcKd, QcQd, AcAd", actions).unwrap();
    assert_eq!(checked.finishing_stacks, [1050, 850, 150]);
}

/// OpenSpiel, issue 1042. That every offered action is taken as it is, the conformance suite checks.
#[test]
fn half_the_pot_is_not_offered_where_it_is_too_small() {
    let error = hand(&[1000; 2], "2c3d, 4c5d", "p2 cc, p1 cc, d db KsQsJh, p1 cbr 200, p2 cbr 310");
    assert!(error.unwrap_err().ends_with("a raise must be to 400 at least and 990 at most"));
}

#[test]
fn odd_chips_go_one_each_from_the_left_of_the_button() {
    let actions = "p3 cc, p4 cc, p1 f, p2 cc, d db AhKhQh, p2 cc, p3 cc, p4 cc, d db Jh, p2 cc, p3 cc, \
                   p4 cc, d db Th, p2 cc, p3 cc, p4 cc";
    let checked = hand(&[100; 4], "2c3d, 4c5d, 6c7d, 8c9d", actions).unwrap();
    assert_eq!(checked.finishing_stacks, [95, 102, 102, 101]);
}

#[test]
fn a_big_blind_ante_is_dead_money() {
    let fields = "antes = [0, 30, 0]\nante_trimming_status = false";
    let actions = "p3 cc, p1 f, d db 2s7h9d, d db 3s, d db 4h";
    let checked = hand_with(fields, &[100, 100, 8], "KcKd, QcQd, AcAd", actions).unwrap();
    assert_eq!(checked.finishing_stacks, [95, 62, 51]);
}

#[test]
fn shows_mucks_and_comments_are_followed() {
    let run_out = "p2 cbr 100 # all of it, p1 cc, , D DB 2s7h9d, d db 3s, d db 4h";
    let mucked = hand(&[100; 2], "AcAd, ????", &format!("{run_out}, p2 sm KcKd, p1 sm"));
    assert_eq!(mucked.unwrap().finishing_stacks, [0, 200]);
    let shown = hand(&[100; 2], "AcAd, ??Kd", &format!("{run_out}, p2 sm KcKd, p1 sm -"));
    assert_eq!(shown.unwrap().finishing_stacks, [200, 0]);
}

#[test]
fn bad_histories_are_explained() {
    let all_in = "p2 cbr 100, p1 cc, d db 2s7h9d, d db 3s, d db 4h";
    for (fields, holes, actions, reason) in [
        ("variant = 'PO'", "AcAd, KcKd", "p2 f", "only no-limit hold'em"),
        ("antes = [0]", "AcAd, KcKd", "p2 f", "`antes` has 1 entries for 2 players"),
        ("starting_stacks = [-0.5, 1]", "AcAd, KcKd", "p2 f", "-0.5 is not from 0 to"),
        ("starting_stacks = [inf, 1]", "AcAd, KcKd", "p2 f", "unknown amount"),
        ("", "AcAd, ????", all_in, "p2's cards are unknown at the showdown"),
        ("", "AcAd, KcKd", "p2 cc", "unfinished: it is p1's turn"),
        ("", "AcAd, KcKd", "p2 cc, p1 cc", "unfinished: the flop is not dealt"),
        ("", "AcAd, KcKd", "p1 f", "action 3 (`p1 f`): it is p2's turn"),
        ("", "AcAd, KcKd", "p2 f, p1 cc", "action 4 (`p1 cc`): it is nobody's turn"),
        ("", "AcAd, KcKd", "p2 cc, d db 2s7h9d", "it is p1's turn"),
        ("", "AcAd, KcKd", "p2 cc, p1 cc, d db 2s7h", "expected 3 cards"),
        ("", "AcAd, KcKd", "p2 cc, p1 cc, d db 2s7hAc", "Ac has been dealt already"),
        ("", "AcAd, KcKd", "p2 cbr 100, p1 cc, p1 sm 2c2d", "was dealt AcAd"),
        ("", "AcAd, KcKd", "p3 f", "the players are p1 to p2"),
        ("", "AcAd, KcKd", "p2 sd", "not an action"),
        ("", "AcAd", "p2 f", "p2 has no cards yet"),
    ] {
        let error = hand_with(fields, &[100; 2], holes, actions).unwrap_err();
        assert!(error.contains(reason), "{actions}: {error}");
    }
}

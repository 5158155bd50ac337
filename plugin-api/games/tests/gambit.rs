//! Reading Gambit's files: what they may leave out, and where they are wrong.

use arena_games::matrix::Matrix;
use arena_games::params::{Refusal, Values};
use arena_games::tree::{Node, NodeId, Tree};
use arena_games::{Family, Game, Seat, catalog};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EFG: &str = r#"EFG 2 R "A \"small\" one" { "Ana" "João" } "A comment
over two lines"
c "" 1 "" { "hi" 0.333 "mid" .333 "lo" 0.333 } 1 "fee" { -1, 1/2 }
p "" 1 7 "" { "x" "x" "" } 0
t "" 2 "win" { 10 -1.5e1 }
t "" 0
t "" 2 "win" { 10, -15 }
p "" 1 7 2
t "" 0 t "" 2 t "" 0
p "" 1 3 "low" { "y" } 0 t "" 0
"#;
const NFG: &str = r#"NFG 1 R "" { "A" "B" } { 3 2 } 1 2 3 4 5 6 7 8 9 10 0 0"#;

fn build(kind: &str, contents: impl AsRef<[u8]>) -> Result<Box<dyn Game>, Refusal> {
    let listing = catalog::Listing::find(kind)?;
    let file = [("file".to_owned(), String::new())];
    let values = Values::resolve(&listing.params(), &file, |_, _| Ok(contents.as_ref().into()))?;
    listing.build(&values, 2)
}

fn rules<F: Family>(kind: &str, contents: impl AsRef<[u8]>) -> F {
    F::decode(F::NAME, build(kind, contents).unwrap().rules()).unwrap()
}

fn leaves(tree: &Tree) -> Vec<&[f64]> {
    let paid = |id| if let Node::Leaf(payoffs) = tree.node(id) { Some(payoffs) } else { None };
    tree.nodes().filter_map(paid).collect()
}

#[track_caller]
fn assert_refused(kind: &str, contents: &str, reason: &str) {
    let refusal = build(kind, contents).err().expect(reason).to_string();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn outcomes_add_up_along_the_path() {
    let (fee, won, twice) = ([-1.0, 0.5], [9.0, -14.5], [19.0, -29.5]);
    assert_eq!(leaves(&rules("efg", EFG)), [won, fee, won, won, twice, won, fee]);
}

#[test]
fn rounded_probabilities_are_scaled() {
    let tree: Tree = rules("efg", EFG);
    let Node::Chance(odds) = tree.node(NodeId::ROOT) else { panic!("chance moves first") };
    assert!(odds.len() == 3 && odds.iter().all(|p| (p - 1.0 / 3.0).abs() < 1e-15), "{odds:?}");
}

#[test]
fn empty_and_repeated_labels_get_names() {
    let tree: Tree = rules("efg", EFG);
    assert_eq!(tree.title(), r#"A "small" one"#);
    let [low, seven] = tree.sets() else { panic!("there are two sets") };
    assert_eq!([low.name(), seven.name()], ["low", "7"]);
    assert_eq!(seven.actions(), ["x", "x#2", "3"]);
    assert_eq!([tree.history(low), tree.history(seven)], ["lo", "?"]);

    let clash: Tree = rules("efg", r#"EFG 2 R "" { "" "1" "a" "a" "a#4" } t "" 0"#);
    assert_eq!(clash.players(), ["1#1", "1", "a", "a#4#4", "a#4"]);
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let clean: Tree = rules("efg", EFG);
    let utf16: Vec<u8> =
        format!("\u{FEFF}{EFG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{FEFF}\n{}\n", EFG.replace('\n', " \r\n\r\n"));
    let typed =
        EFG.replace("EFG 2 R", "efg\t2\u{A0}d").replace("\np ", "\nP ").replace("-1,", "−1,");
    for contents in [utf16, windows.into(), typed.into()] {
        assert_eq!(rules::<Tree>("efg", contents), clean);
    }
}

#[test]
fn the_first_players_strategy_changes_fastest() {
    let by_outcome = r#"NFG 1 D "" { "A" "B" } { { "" "" "" } { "1" "2" } } "comment"
        { { "" 9, 10 } { "" 1, 2 } { "" 3, 4 } { "" 5, 6 } { "" 7, 8 } } 2 3 4 5 1 0"#;
    let matrix: Matrix = rules("nfg", NFG);
    assert_eq!(rules::<Matrix>("nfg", by_outcome), matrix);
    let rows = |seat| {
        let side = matrix.side(Seat::new(seat));
        side.moves().map(|each| side.row(each).to_vec()).collect::<Vec<_>>()
    };
    assert_eq!(rows(0), [[1.0, 7.0], [3.0, 9.0], [5.0, 0.0]]);
    assert_eq!(rows(1), [[2.0, 4.0, 6.0], [8.0, 10.0, 0.0]]);
}

#[test]
fn a_strategic_form_for_three_is_a_tree() {
    let tree: Tree = rules("nfg", r#"NFG 1 R "" { "" "" "" } { 2 1 2 } 1 0 0 2 0 0 3 0 0 4 0 0"#);
    assert_eq!(leaves(&tree).iter().map(|paid| paid[0]).collect::<Vec<_>>(), [1.0, 3.0, 2.0, 4.0]);
    assert_eq!(tree.sets().iter().map(|set| set.nodes().len()).collect::<Vec<_>>(), [1, 2, 2]);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (right, wrong, reason) in [
        ("EFG", "NFG", "line 1, column 1: expected `EFG`"),
        ("0.333 }", "0.3 }", "line 3, column 11: the probabilities add up to 0.966, not 1"),
        (".333 \"lo", "-1 \"lo", "line 3, column 30: a probability cannot be negative"),
        ("1/2", "1/0", "line 3, column 62: expected the payoff of player 2, not `1/0`"),
        ("1/2", "0,5", "line 3, column 64: expected `}` after the payoff of player 2, not `5`"),
        ("1/2", "NaN", "not `NaN`"),
        ("1/2", "1e10", "line 3, column 62: payoffs must lie within"),
        ("1 7 2", "3 7 2", "line 8, column 6: expected a player from 1 to 2, not `3`"),
        ("1 7 2", "2 7 2", "line 8, column 8: information set 7 of player 2 has no actions"),
        ("1 7 2", "1 7 \"\" { \"x\" } 2", "differs from its description at line 4, column 8"),
        ("1 7 2", "1 7 9", "line 8, column 10: outcome 9 has no payoffs"),
        ("10, -15", "10, 15", "line 7, column 6: outcome 2 differs from its description at line 5"),
        ("\"win\" { 10,", "\"tie\" { 10,", "outcome 2 has another name at line 5, column 6"),
        ("1 \"fee\"", "0 \"fee\"", "outcome 0 pays nothing"),
        (
            "} 0 t \"\" 0\n",
            "} 0\n",
            "line 10, column 25: expected a node (`c`, `p` or `t`), not the end",
        ),
        (
            "} 0 t \"\" 0\n",
            "} 0 t \" 0",
            "line 10, column 28: expected the node's name in quotes, not a",
        ),
        ("} 0 t \"\" 0\n", "} 0 t \"\" 0\nt", "line 11, column 1: expected the end of the file"),
    ] {
        assert_refused("efg", &EFG.replacen(right, wrong, 1), reason);
    }
    for (right, wrong, reason) in [
        ("{ 3 2 }", "{ 3 }", "line 1, column 24: expected the strategies of 2 players, not 1"),
        ("{ 3 2 }", "{ 3 0 }", "player 2 has no strategies"),
        (" 0 0", " 0", "expected the payoff of player 2, not the end of the file"),
        (" 0 0", " 0 0 0", "line 1, column 57: expected the end of the file after 6 profiles"),
        ("} 1 2", "} { { \"\" 1 1 } } 1 2", "an outcome from 0 to 1 for profile 2 of 6, not `2`"),
    ] {
        assert_refused("nfg", &NFG.replacen(right, wrong, 1), reason);
    }
}

#[test]
fn limits_are_refusals() {
    let chain = |depth: usize| {
        let more = "p \"\" 1 1 0\n".repeat(depth - 1);
        format!("EFG 2 R \"\" {{ \"\" }} p \"\" 1 1 \"\" {{ \"on\" }} 0\n{more}t \"\" 0")
    };
    assert_eq!(rules::<Tree>("efg", chain(5000)).nodes().len(), 5001);
    assert_refused(
        "efg",
        &chain(100_000),
        "line 5001, column 1: the tree is deeper than the limit",
    );

    let (actions, more) = ("\"\" ".repeat(1000), "p \"\" 1 1 0 ".repeat(3000));
    let wide = format!(r#"EFG 2 R "" {{ "" }} p "" 1 1 "" {{ {actions} }} 0 {more}"#);
    assert_refused("efg", &wide, "more nodes than the limit of 2000000");
    assert_refused("efg", &format!("EFG 2 R \"\" {{ {}", "\"\" ".repeat(17)), "limit of 16");
    assert_refused("nfg", &NFG.replace("3 2", "99999999999 99999999999"), "than the limit");
    assert_refused("nfg", &NFG.replace("3 2", &"{".repeat(100_000)), "column 27");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_place(
        (kind, text) in prop::sample::select(&[("efg", EFG), ("nfg", NFG)][..]),
        start: prop::sample::Index,
        length in 0..6_usize,
        patch in prop::collection::vec(prop::sample::select(&b"\"{}\\/-. 019cpt\xC3\0"[..]), 0..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        let start = start.index(bytes.len());
        bytes.splice(start..(start + length).min(bytes.len()), patch);
        match build(kind, bytes) {
            Ok(game) if kind == "efg" => prop_assert!(Tree::decode("tree", game.rules()).is_ok()),
            Ok(_) => {}
            Err(refusal) => prop_assert!(refusal.to_string().starts_with("line "), "{refusal}"),
        }
    }
}

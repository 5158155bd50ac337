//! The poker games' rules, what a seat learns of a hand, the encoding, and the probe.

use arena_games::referee::{Fault, FaultKind, Player, Stop};
use arena_games::tree::{InfoSet, Node, NodeId, Tree, View};
use arena_games::{
    Action, Family, Game, Journal, Legal, PERFECT_INFORMATION, Rng, Seat, Step, Word, catalog,
};

const COIN: &str = r#"efg:hands=7,file=EFG 2 R "Coin" { "A" }
    c "" 1 "" { "h" 1/4 "t" 3/4 } 0 t "" 1 "" { 2 } p "" 1 1 "s" { "x" "y" } 0 t "" 0 t "" 1"#;

fn open(spec: &str) -> (Box<dyn Game>, Tree) {
    let game = catalog::build(spec, 2).unwrap();
    let tree = Tree::decode(Tree::NAME, game.rules()).unwrap();
    (game, tree)
}

fn follow(tree: &Tree, moves: &str) -> NodeId {
    moves.split(' ').fold(NodeId::ROOT, |node, name| {
        let is_named = |&&child: &&NodeId| tree.parent(child) == Some((node, name));
        *tree.children(node).iter().find(is_named).expect(moves)
    })
}

/// Plays a match in which `choose` acts for all, and shows `watch` every view.
fn play(spec: &str, choose: fn(&InfoSet) -> usize, mut watch: impl FnMut(Seat, &View<'_>)) {
    let (game, tree) = open(spec);
    let mut state = game.start(Rng::new(1).seed());
    loop {
        let (Step::Act { seat, view, .. } | Step::Observe { seat, view }) =
            state.next(&mut Journal::silent())
        else {
            return;
        };
        let mut memory = ();
        let view = tree.view(&mut memory, seat, view, Legal::new(&[])).unwrap();
        watch(seat, &view);
        if view.payoff().is_none() {
            let action = Action(choose(view.set()) as Word);
            state.apply(action, &mut Journal::silent()).unwrap();
        }
    }
}

fn passive(_: &InfoSet) -> usize {
    0
}

/// The first seat bets, and the second folds.
fn bet_and_fold(set: &InfoSet) -> usize {
    usize::from(set.seat().index() == 0)
}

#[test]
fn the_poker_games_have_their_known_sizes() {
    for (spec, sets, leaves) in [("kuhn", 12, 30), ("kuhn-raise", 18, 54), ("leduc", 936, 5520)] {
        let (_, tree) = open(spec);
        let found = tree.nodes().filter(|&node| tree.children(node).is_empty()).count();
        assert_eq!((tree.sets().len(), found), (sets, leaves), "{spec}");
    }
}

#[test]
fn poker_pays_by_its_rules() {
    let trees = ["kuhn-raise", "leduc"].map(|spec| open(spec).1);
    for (game, moves, first_wins) in [
        (0, "2 1 check check", 1.0),
        (0, "2 3 check bet call", -2.0),
        (0, "3 1 bet raise call", 3.0),
        (0, "1 3 bet fold", 1.0),
        (0, "3 1 check bet fold", -1.0),
        (0, "3 1 bet raise fold", -2.0),
        (0, "1 3 check bet raise fold", 2.0),
        (1, "Jh Ks bet raise call Js bet raise call", 13.0),
        (1, "Jh Ks check check Qs check bet call", -5.0),
        (1, "Qh Qs bet call Ks check check", 0.0),
        (1, "Kh Js bet call Ks bet raise fold", -7.0),
    ] {
        let Node::Leaf(paid) = trees[game].node(follow(&trees[game], moves)) else {
            panic!("{moves}")
        };
        assert_eq!(paid, [first_wins, -first_wins], "{moves}");
    }
}

#[test]
fn sets_are_named_by_card_and_betting() {
    for (spec, moves, name) in [
        ("kuhn-raise", "1 3 check bet raise", "3pbr"),
        ("leduc", "Kh Js", "Kh"),
        ("leduc", "Kh Js check bet call Qh bet", "Js:pbb/Qh:b"),
    ] {
        let (_, tree) = open(spec);
        let Node::Decision(set) = tree.node(follow(&tree, moves)) else { panic!("{moves}") };
        assert_eq!(set.name(), name);
    }
}

#[test]
fn how_a_hand_is_played_never_changes_the_cards() {
    let cards = |choose| {
        let mut cards = Vec::new();
        play("leduc:hands=100", choose, |_, view| {
            if view.payoff().is_none() && !view.set().name().contains('/') {
                cards.push(view.set().name()[..2].to_owned());
            }
        });
        cards
    };
    assert_eq!(cards(passive).len(), 200);
    assert_eq!(cards(passive), cards(bet_and_fold));
}

#[test]
fn a_folded_card_stays_hidden_unless_revealed() {
    let doubts = |spec, choose| {
        let mut counts = Vec::new();
        play(spec, choose, |_, view| counts.extend(view.payoff().map(|_| view.nodes().len())));
        counts.dedup();
        counts
    };
    assert_eq!(doubts("leduc:hands=30", passive), [1]);
    assert_eq!(doubts("leduc:hands=30", bet_and_fold), [5]);
    assert_eq!(doubts("leduc:hands=30,reveal=true", bet_and_fold), [1]);
}

#[test]
fn with_perfect_information_a_view_names_the_node() {
    let (game, tree) = open(COIN);
    assert!(game.info().answers_to(PERFECT_INFORMATION));
    assert!(!open("kuhn").0.info().answers_to(PERFECT_INFORMATION));
    let mut seen = std::collections::BTreeSet::new();
    play(
        &COIN.replace("hands=7", "hands=50"),
        |_| 1,
        |_, view| seen.extend([view.nodes().to_vec()]),
    );
    assert!(seen.into_iter().eq(["h", "t", "t y"].map(|moves| vec![follow(&tree, moves)])));
}

#[test]
fn the_rules_are_encoded_as_documented() {
    let (game, _) = open(COIN);
    let words = game.rules();
    let list =
        |field: usize| &words[(words[field] >> 32) as usize..][..words[field] as u32 as usize];
    let text = |bytes: &[u8; 8]| vec![Word::from_le_bytes(*bytes)];
    let reals = |reals: &[f64]| reals.iter().map(|real| real.to_bits()).collect();
    let lists = [
        text(b"Coin\0\xFF\xFF\xFF"),
        text(b"A\0\xFF\xFF\xFF\xFF\xFF\xFF"),
        vec![0x002, 0x000, 0x001, 0x100, 0x200],
        vec![0],
        vec![2],
        text(b"s\0\xFF\xFF\xFF\xFF\xFF\xFF"),
        text(b"x\0y\0\xFF\xFF\xFF\xFF"),
        vec![2],
        text(b"h\0t\0\xFF\xFF\xFF\xFF"),
        reals(&[0.25, 0.75]),
        reals(&[2.0, 0.0, 2.0]),
        vec![1, 3, 4],
    ];
    assert_eq!(words[..2], [1, 7]);
    assert_eq!((2..14).map(list).collect::<Vec<_>>(), lists);
    assert!((0..words.len()).all(|cut| Tree::decode(Tree::NAME, &words[..cut]).is_err()));
}

#[test]
fn a_view_is_the_same_in_words_and_in_json() {
    let (game, _) = open(COIN);
    let view = [3, 0, 2, 4.0_f64.to_bits(), 0];
    let expected = serde_json::json!({
        "hands_played": 3, "set": "s", "history": "t", "actions": ["x", "y"], "nodes": [2],
        "total": 4.0, "payoff": null
    });
    assert_eq!(game.view_as_json(Seat::new(0), &view), Ok(expected));
    assert!(game.view_as_json(Seat::new(0), &[3, Word::MAX, 2, 0, 0]).is_err());
}

/// Plays by a rule that sees the legal actions alone.
struct Blind(fn(Legal<'_>, &mut Rng) -> Action, Rng);

impl Player for Blind {
    fn act(&mut self, _: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        Ok(self.0(legal, &mut self.1))
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

fn probe(spec: &str, rule: fn(Legal<'_>, &mut Rng) -> Action) -> Result<Option<f64>, Fault> {
    let sit = &mut |_, seed| Ok(Box::new(Blind(rule, Rng::from_seed(seed))) as Box<dyn Player>);
    open(spec)
        .0
        .exploitability(Rng::new(1).seed(), u32::MAX, sit)
        .map_err(|stop| stop.into_fault().unwrap())
}

#[test]
fn the_probe_is_exact_for_a_deterministic_bot() {
    // OpenSpiel's figures for the policies that always take the first or the last action.
    for (spec, first, last) in [("kuhn", 1.0, 1.0 / 3.0), ("leduc", 1.0, 71.0 / 30.0)] {
        let found = probe(spec, |legal, _| legal.first()).unwrap().unwrap();
        assert!((found - first).abs() < 1e-9, "{spec}: {found}");
        let found = probe(spec, |legal, _| legal.iter().last().unwrap()).unwrap().unwrap();
        assert!((found - last).abs() < 1e-9, "{spec}: {found}");
    }
}

#[test]
fn the_probe_estimates_a_random_bot() {
    // OpenSpiel's figures. The margins are over four standard deviations.
    for (spec, exact, margin) in [("kuhn", 0.458333, 0.004), ("leduc", 2.373611, 0.04)] {
        let found = probe(spec, |legal, rng| legal.random(rng)).unwrap().unwrap();
        assert!((found - exact).abs() < margin, "{spec}: {found}");
    }
}

#[test]
fn the_probe_gives_no_figure_that_it_cannot_back() {
    let general_sum =
        r#"efg:file=EFG 2 R "" { "" "" } p "" 1 1 "" { "" "" } 0 t "" 0 t "" 1 "" { 1 1 }"#;
    for spec in [general_sum, COIN, "kuhn:probes=0", "leduc:probes=1000"] {
        assert_eq!(probe(spec, |legal, _| legal.first()), Ok(None), "{spec}");
    }
    assert_eq!(probe("kuhn", |_, _| Action(2)).unwrap_err().kind, FaultKind::Illegal);
}

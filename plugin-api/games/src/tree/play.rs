//! A match of a tree game.

use std::iter;
use std::sync::OnceLock;

use arena_core::referee::{Pause, Player, Stop};
use arena_core::text::number;
use arena_core::{
    Abilities, Action, Applied, Audience, Bounds, Family, Game, Illegal, Info, Journal, Legal,
    Malformed, Measure, ObservedExploitability, PERFECT_INFORMATION, Rng, Rules, Seat, SeatOutcome,
    Seed, Sit, State, Step, Variant, ViewNotation, Weighing, Word,
};
use serde_json::json;

use super::aivat::Aivat;
use super::poker::Poker;
use super::scene::HandSoFar;
use super::secrecy::Secrecy;
use super::sequences::SequenceForm;
use super::tensors::SetTensors;
use super::view::{self, View};
use super::{InfoSet, Node, NodeId, NodeKind, Outline, Tree, explain, probe};

/// Programs are sent the rules before every match, so the nodes of a larger tree are left out.
const MOST_SENT_NODES: usize = 20_000;

/// How a tree becomes a match.
#[derive(Clone, Copy)]
pub(crate) struct MatchSettings {
    pub(crate) hands: u32,
    pub(crate) reveal: bool,
    pub(crate) probes: u32,
}

pub(crate) struct TreeGame {
    pub(super) tree: Tree,
    secrecy: Secrecy,
    /// The card game that the tree was made from, if any.
    pub(super) poker: Option<&'static Poker>,
    /// They are worked out when a learner first needs them.
    pub(super) tensors: OnceLock<SetTensors>,
    /// It is worked out when luck is first weighed.
    form: OnceLock<SequenceForm>,
    probes: u32,
    info: Info,
    rules: Vec<Word>,
}

impl TreeGame {
    /// `tag` is the name under which a bot lists this game alone. Without a `secrecy`, the
    /// information sets imply one.
    pub(crate) fn new(
        tag: &'static str,
        outline: Outline,
        secrecy: Option<Secrecy>,
        MatchSettings { hands, reveal, probes }: MatchSettings,
    ) -> Self {
        let mut tree = Tree::new(outline, hands).expect("our own outlines are whole");
        let mut secrecy = secrecy.unwrap_or_else(|| Secrecy::implied_by(&tree));
        if reveal {
            secrecy.shown.fill(true);
        }
        let seats = tree.players().len();
        for seat in Seat::all(seats) {
            tree.push_endings(secrecy.endings(&tree, seat));
        }
        let open = tree.has_perfect_information().then_some(PERFECT_INFORMATION);
        let info = Info {
            family: Tree::NAME,
            tags: [tag].into_iter().chain(open).map(String::from).collect(),
            bounds: tree.bounds.clone(),
            sides: tree.players().to_vec(),
            zero_sum: tree.constant_sum().is_some(),
            unit: "hand",
            measure: Measure::Payoff,
            buy_in: None,
            display_unit: None,
            cycles: 20,
        };
        Self {
            rules: tree.encode(),
            tree,
            secrecy,
            poker: None,
            tensors: OnceLock::new(),
            form: OnceLock::new(),
            probes,
            info,
        }
    }

    /// Has it drawn as a card table.
    pub(super) fn with_cards(self, poker: &'static Poker) -> Self {
        Self { poker: Some(poker), ..self }
    }

    /// The move that led to `node`, in words.
    fn narrate(&self, node: NodeId, names: &[String]) -> String {
        let Some((parent, name)) = self.tree.parent(node) else { return String::new() };
        match (self.tree.node(parent), self.secrecy.audience(&self.tree, parent)) {
            (Node::Decision(set), _) => format!("{}: {name}", names[set.seat().index()]),
            (_, Some(Audience::Only(seat))) => format!("{} holds {name}", names[seat.index()]),
            _ => format!("chance: {name}"),
        }
    }

    /// The moves on the way to `leaf` that not all have heard, in words.
    fn secrets(&self, leaf: NodeId, names: &[String]) -> Vec<String> {
        let parent = |node| self.tree.parent(node).map(|(parent, _)| parent);
        let is_secret = |before| self.secrecy.audience(&self.tree, before) != Some(Audience::All);
        let mut secrets: Vec<_> = iter::successors(Some(leaf), |&node| parent(node))
            .filter(|&node| parent(node).is_some_and(is_secret))
            .map(|node| self.narrate(node, names))
            .collect();
        secrets.reverse();
        secrets
    }
}

impl Rules for TreeGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn game(&self) -> &dyn Game {
        self
    }

    fn rules(&self) -> &[Word] {
        &self.rules
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        Box::new(Match::new(self, deal, None))
    }
}

impl Abilities for TreeGame {
    fn weighing_luck(&self, weighing: Weighing) -> Option<Variant<'_>> {
        let start = Box::new(|deal| {
            let form = self.form.get_or_init(|| SequenceForm::new(&self.tree));
            Box::new(Match::new(self, deal, Some(Aivat::new(&self.tree, form).into())))
                as Box<dyn State>
        });
        (weighing == Weighing::DealAndChoices).then_some(Variant { game: self, start })
    }

    fn exploitability(
        &self,
        seed: Seed,
        most_questions: u32,
        sit: &mut Sit<'_>,
    ) -> Result<Option<f64>, Stop> {
        probe::exploitability(self, self.probes.min(most_questions), seed, sit)
    }

    fn exact_exploitability(&self, seed: Seed, sit: &mut Sit<'_>) -> Result<Option<f64>, Stop> {
        probe::exact_exploitability(&self.tree, seed, sit)
    }

    fn observed_exploitability(
        &self,
        decisions: &[(Seat, Vec<Word>, Action)],
    ) -> Option<ObservedExploitability> {
        probe::observed_exploitability(&self.tree, decisions)
    }

    fn hands_setting(&self) -> Option<&'static str> {
        // A strategic form for more than two is a tree too, and its rounds are a repeated game.
        (!self.info.answers_to("nfg")).then_some("hands")
    }
}

impl ViewNotation for TreeGame {
    type Family = Tree;

    fn family(&self) -> &Tree {
        &self.tree
    }

    fn picture(&self, seat: Seat, view: &View<'_>, _: &[String]) -> Result<String, Malformed> {
        let (played, hands, total) =
            (view.hands_played(), self.tree.hands, number(view.my_total()));
        let Some(set) = view.set else {
            return Ok(format!("Hand {played} of {hands} is over. Your total is {total}."));
        };
        let (player, name) = (&self.tree.players()[seat.index()], set.name());
        let place = match (self.poker, self.tree.history(set)) {
            (Some(poker), _) => explain::poker_hand(&self.tree, poker, set),
            (None, moves) if moves.is_empty() => format!("You are {player}, at `{name}`."),
            (None, moves) => format!("You are {player}, at `{name}`, after {moves}."),
        };
        Ok(format!("Hand {} of {hands}. Your total is {total}.\n{place}", played.saturating_add(1)))
    }

    fn rules_in_words(&self, seat: Seat) -> String {
        explain::rules(self, seat)
    }

    fn rules_json(&self, _: Seat) -> serde_json::Value {
        let tree = &self.tree;
        let node = |id| {
            let children: Vec<_> = tree.children(id).iter().map(|child| child.index()).collect();
            let from = tree.parent(id).map(|(_, action)| action);
            match tree.node(id) {
                Node::Chance(chances) => {
                    json!({ "after": from, "chances": chances, "children": children })
                }
                Node::Decision(set) => json!({
                    "after": from, "seat": set.seat(), "set": set.name(), "children": children,
                }),
                Node::Leaf(payoffs) => json!({ "after": from, "payoffs": payoffs }),
            }
        };
        let nodes =
            (tree.nodes().len() <= MOST_SENT_NODES).then(|| Vec::from_iter(tree.nodes().map(node)));
        json!({ "title": tree.title(), "players": tree.players(), "hands": tree.hands(), "nodes": nodes })
    }

    fn view_json(&self, _: Seat, view: &View<'_>, _: &[String]) -> serde_json::Result<String> {
        let nodes = || Vec::from_iter(view.nodes().iter().map(|node| node.index()));
        serde_json::to_string(&json!({
            "hands_played": view.hands_played(),
            "set": view.set.map(InfoSet::name),
            "history": view.set.map(|set| self.tree.history(set)),
            "actions": view.set.map(InfoSet::actions),
            "nodes": (self.tree.nodes().len() <= MOST_SENT_NODES).then(nodes),
            "total": view.my_total(),
            "payoff": view.payoff(),
        }))
    }

    fn name(&self, view: &View<'_>, action: Action) -> Option<String> {
        view.set?.actions().get(action.0 as usize).cloned()
    }
}

/// The position of `action` among those of `set`.
#[inline]
pub(super) fn check(set: &InfoSet, action: Action) -> Result<usize, Illegal> {
    let last = set.actions().len() - 1;
    if action.0 <= last as Word {
        return Ok(action.0 as usize);
    }
    let (played, place) = (action.0, set.name());
    Err(Illegal(format!("played action {played}, but those at `{place}` go from 0 to {last}")))
}

#[derive(Clone, Copy)]
enum Phase<'a> {
    BetweenHands,
    Choosing(NodeId, &'a InfoSet),
    /// The next seat to be shown the end of the hand.
    Showing {
        leaf: usize,
        seat: usize,
    },
}

struct Match<'a> {
    game: &'a TreeGame,
    deals: Rng,
    /// Started afresh for each hand, so that how one is played never changes the next one's cards.
    luck: Rng,
    phase: Phase<'a>,
    played: u32,
    totals: [f64; Seat::MAX],
    view: view::Words,
    legal: [[Word; 2]; 1],
    /// If the luck is weighed.
    aivat: Option<Box<Aivat<'a>>>,
}

impl<'a> Match<'a> {
    fn new(game: &'a TreeGame, deal: Seed, aivat: Option<Box<Aivat<'a>>>) -> Self {
        Self {
            game,
            deals: Rng::from_seed(deal),
            luck: Rng::new(0),
            phase: Phase::BetweenHands,
            played: 0,
            totals: [0.0; Seat::MAX],
            view: Default::default(),
            legal: [[0, 0]],
            aivat,
        }
    }

    /// Makes a move, and returns where it leads.
    #[inline]
    fn follow(&self, node: NodeId, position: usize, journal: &mut Journal<'_>) -> NodeId {
        let TreeGame { tree, secrecy, .. } = self.game;
        let child = tree.children(node)[position];
        let audience = secrecy.audience(tree, node).unwrap_or(Audience::Spectators);
        journal.tell(audience, |names| format!("  {}", self.game.narrate(child, names)));
        child
    }

    /// Lets chance move from `node` until a seat must choose or the hand ends.
    fn advance(&mut self, mut node: NodeId, journal: &mut Journal<'_>) {
        let TreeGame { tree, secrecy, .. } = self.game;
        self.phase = loop {
            match tree.kind(node) {
                NodeKind::Chance(draw) => {
                    let drawn = self.luck.weighted(&tree.outline.draws[draw].probabilities);
                    node = self.follow(node, drawn, journal);
                }
                NodeKind::Decision(set) => {
                    let set = &tree.sets()[set];
                    if !secrecy.has_open_actions {
                        journal.tell(Audience::Only(set.seat()), |names| {
                            format!("  {} is at `{}`", names[set.seat().index()], set.name())
                        });
                    }
                    self.draw(node, self.played + 1, journal);
                    break Phase::Choosing(node, set);
                }
                NodeKind::Leaf(leaf) => {
                    self.settle(node, leaf, journal);
                    self.draw(node, self.played, journal);
                    break Phase::Showing { leaf, seat: 0 };
                }
            }
        };
    }

    #[inline]
    fn draw(&self, node: NodeId, number: u32, journal: &mut Journal<'_>) {
        journal.draw(move |viewer, names| {
            let TreeGame { tree, secrecy, poker, .. } = self.game;
            let totals = &self.totals;
            HandSoFar { tree, secrecy, poker: *poker, node, number, totals }.scene(viewer, names)
        });
    }

    fn settle(&mut self, node: NodeId, leaf: usize, journal: &mut Journal<'_>) {
        let payoffs = self.game.tree.payoffs(leaf);
        self.totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total += payoff);
        self.played += 1;
        self.aivat.iter_mut().for_each(|aivat| aivat.weigh(node, payoffs));
        journal.tell(Audience::All, |names| {
            let is_shown = self.game.secrecy.shown[leaf];
            let secrets = if is_shown { self.game.secrets(node, names) } else { Vec::new() };
            let shown = if secrets.is_empty() {
                String::new()
            } else {
                format!("shown: {}; ", secrets.join(", "))
            };
            let paid = names.iter().zip(payoffs).zip(self.totals).map(|((name, &pay), total)| {
                format!("{name} {} (total {})", number(pay), number(total))
            });
            format!("  {shown}paid: {}", paid.collect::<Vec<_>>().join(", "))
        });
    }
}

impl State for Match<'_> {
    #[inline(always)]
    fn consult(&mut self, players: &mut [Option<&mut dyn Player>]) -> Pause {
        self.aivat.as_mut()?.consult(players)
    }

    #[inline(always)]
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        let tree = &self.game.tree;
        loop {
            match self.phase {
                Phase::BetweenHands if self.played == tree.hands => return Step::Over,
                Phase::BetweenHands => {
                    journal.tell(Audience::All, |_| format!("Hand {}", self.played + 1));
                    self.luck = Rng::new(self.deals.bits());
                    self.advance(NodeId::ROOT, journal);
                }
                Phase::Choosing(_, set) => {
                    let seat = set.seat();
                    self.view = view::choosing(set, self.played, self.totals[seat.index()]);
                    self.legal = [[0, set.actions().len() as Word - 1]];
                    return Step::Act { seat, view: &self.view, legal: Legal::new(&self.legal) };
                }
                Phase::Showing { leaf, seat } => {
                    let (ending, payoffs) =
                        (tree.endings[seat].first_alike[leaf], tree.payoffs(leaf));
                    self.view = view::ended(ending, self.played, self.totals[seat], payoffs[seat]);
                    self.phase = if seat + 1 < payoffs.len() {
                        Phase::Showing { leaf, seat: seat + 1 }
                    } else {
                        Phase::BetweenHands
                    };
                    return Step::Observe { seat: Seat::new(seat), view: &self.view };
                }
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        let Phase::Choosing(node, set) = self.phase else {
            return Err(Illegal("nobody is to act".to_owned()));
        };
        let child = self.follow(node, check(set, action)?, journal);
        self.advance(child, journal);
        Ok(Applied::Exactly)
    }

    fn total(&self, seat: Seat) -> Option<f64> {
        Some(self.totals[seat.index()])
    }

    fn length(&self) -> u32 {
        self.played
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        let Bounds { worst, best } = self.game.info.bounds[seat.index()];
        // Rounding in the sum can push the mean a hair past the bounds.
        let payoff = (self.totals[seat.index()] / f64::from(self.played)).clamp(worst, best);
        let luck = self.aivat.as_ref().map(|it| it.luck[seat.index()] / f64::from(self.played));
        SeatOutcome { luck, ..SeatOutcome::paid(payoff) }
    }
}

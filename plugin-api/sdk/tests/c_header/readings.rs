//! What the Rust SDK reads in real matches, printed as `dump.c` prints what the header reads.

use std::fmt::{Display, Write};

use arena_games::{Journal, Step, Word, catalog};
use arena_sdk::holdem::{self, Deed, Holdem, Play, Street};
use arena_sdk::matrix::{self, Matrix, Move};
use arena_sdk::onca::{self, Onca, Point, Points};
use arena_sdk::tactics::{self, Cell, Effect, Tactics};
use arena_sdk::tree::{self, Node, Tree};
use arena_sdk::{Action, Family, Legal, Rng, Seat};

const MOST_VIEWS: usize = 200;

#[derive(Default)]
pub(crate) struct Readings {
    pub(crate) input: String,
    pub(crate) expected: String,
}

/// Prints each `name = value`, a whole number or a flag.
macro_rules! numbers {
    ($out:expr, $($name:ident = $value:expr),+) => {{
        $($out.text(stringify!($name), $value as u64);)+
    }};
}

impl Readings {
    pub(crate) fn of_every_game() -> Self {
        let mut all = Self::default();
        let lopsided = "matrix:moves=ä/b/c,payoffs=1/2/3/4/5/6.5,second-moves=left/a-long-name,\
                        second-payoffs=-1/-2/-3/-4/-5/-6,noise=0.25,random-length=true,rounds=9";
        for spec in ["ipd:rounds=5", lopsided] {
            all.family::<Matrix>(spec, 2, Self::matrix_rules, Self::matrix_view);
        }
        let levels = "holdem:stack=200,blinds=5/10/20/40,ante=1/5,level-hands=3,rebuys=2,add-on=7";
        for spec in [levels, "holdem:mode=cash,hands=9,ante=3,big-blind-ante=true"] {
            all.family::<Holdem>(spec, 4, Self::holdem_rules, Self::holdem_view);
        }
        for spec in ["kuhn:hands=9", "leduc:hands=9"] {
            all.family::<Tree>(spec, 2, Self::tree_rules, Self::tree_view);
        }
        all.family::<Onca>("onca:opening=3,plies=120", 2, Self::onca_rules, Self::onca_view);
        for spec in ["tactics", "tactics:mode=raid,first-mover=1"] {
            all.family::<Tactics>(spec, 2, Self::tactics_rules, Self::tactics_view);
        }
        all.onca_moves();
        all.draws();
        for game in catalog::games() {
            let game = catalog::build(&format!("{}:{}", game.name, game.example), 2).unwrap();
            let family = game.info().family;
            assert!(all.input.contains(&format!("{family}-view")), "{family} needs C readers");
        }
        all
    }

    fn family<F: Family>(
        &mut self,
        spec: &str,
        seats: usize,
        print_rules: fn(&mut Self, &F),
        print_view: fn(&mut Self, &F::View<'_>),
    ) {
        let game = catalog::build(spec, seats).unwrap();
        let rules = F::decode(F::NAME, game.rules()).unwrap();
        self.give(&format!("{}-rules", F::NAME), 0, game.rules());
        print_rules(self, &rules);
        let mut memories: Vec<F::Memory> = (0..seats).map(|_| Default::default()).collect();
        let mut rng = Rng::new(1);
        let mut state = game.start(rng.seed());
        for _ in 0..MOST_VIEWS {
            let (seat, words, legal) = match state.next(&mut Journal::silent()) {
                Step::Act { seat, view, legal } => (seat, view, legal),
                Step::Observe { seat, view } => (seat, view, Legal::new(&[])),
                Step::Over => break,
            };
            self.give(&format!("{}-view", F::NAME), seat.index(), words);
            print_view(self, &rules.view(&mut memories[seat.index()], seat, words, legal).unwrap());
            if !legal.as_words().is_empty() {
                let action = legal.random(&mut rng);
                state.apply(action, &mut Journal::silent()).unwrap();
            }
        }
    }

    fn give(&mut self, what: &str, seat: usize, words: &[Word]) {
        write!(self.input, "\n{what} {seat} {}", words.len()).unwrap();
        words.iter().for_each(|word| write!(self.input, " {word}").unwrap());
    }

    fn text(&mut self, name: &str, value: impl Display) {
        writeln!(self.expected, "{name} {value}").unwrap();
    }

    fn real(&mut self, name: &str, value: f64) {
        self.text(name, format_args!("{value:.9}"));
    }

    fn matrix_rules(&mut self, rules: &Matrix) {
        numbers!(self, rounds = rules.rounds(), has_random_length = rules.has_random_length());
        self.real("noise", rules.noise());
        for side in Seat::all(2).map(|seat| rules.side(seat)) {
            for mine in side.moves() {
                self.text("move", side.name(mine));
                for theirs in (0..side.their_move_count()).map(Move::new) {
                    self.real("payoff", side.payoff(mine, theirs));
                }
            }
        }
    }

    fn matrix_view(&mut self, view: &matrix::View<'_>) {
        let last = view.last().unwrap_or_default();
        numbers!(self, rounds_played = view.history().len());
        numbers!(self, mine = last.mine.index(), theirs = last.theirs.index());
        self.real("my_total", view.my_total());
        self.real("their_total", view.their_total());
    }

    fn blinds(&mut self, level: holdem::Blinds) {
        numbers!(self, small = level.small, big = level.big, ante = level.ante);
    }

    fn cards(&mut self, name: &str, cards: holdem::Cards) {
        cards.iter().for_each(|card| self.text(name, card));
    }

    fn holdem_rules(&mut self, rules: &Holdem) {
        numbers!(self, seats = rules.seats, is_cash = rules.mode == holdem::Mode::Cash);
        numbers!(self, stack = rules.stack, hands = rules.hands, level_hands = rules.level_hands);
        numbers!(self, big_blind_ante = rules.big_blind_ante, rebuys = rules.rebuys);
        numbers!(self, add_on = rules.add_on.unwrap_or(0));
        (0..10).for_each(|hand| self.blinds(rules.blinds(hand)));
    }

    fn holdem_view(&mut self, view: &holdem::View<'_>) {
        numbers!(self, hand = view.hand(), street = view.street(), button = view.button().index());
        self.blinds(view.blinds());
        self.cards("hole", view.hole());
        self.cards("board", view.board());
        let (least, most) = view.raise_range().unwrap_or(0..=0).into_inner();
        numbers!(self, pot = view.pot(), step = view.step(), call = view.call(), min_raise = least);
        numbers!(self, max_raise = most, is_over = view.is_over());
        numbers!(self, all_in = Action::from(Play::RaiseTo(most)).0);
        for it in view.players() {
            numbers!(self, status = it.status(), stack = it.stack(), bet = it.bet());
            numbers!(self, wager = it.wager());
            self.cards("shown", it.shown().unwrap_or_default());
            numbers!(self, won = it.won(), buy_ins = it.buy_ins());
            for street in Street::ALL {
                Deed::ALL
                    .into_iter()
                    .for_each(|deed| numbers!(self, count = it.count(street, deed)));
            }
        }
        for it in view.events() {
            numbers!(self, seat = it.seat.index(), street = it.street, deed = it.deed);
            numbers!(self, chips = it.chips);
        }
    }

    fn tree_rules(&mut self, tree: &Tree) {
        numbers!(self, hands = tree.hands());
        self.text("title", tree.title());
        tree.players().iter().for_each(|name| self.text("player", name));
        for id in tree.nodes() {
            tree.children(id).iter().for_each(|child| numbers!(self, child = child.index()));
            match tree.node(id) {
                Node::Leaf(payoffs) => payoffs.iter().for_each(|&paid| self.real("payoff", paid)),
                Node::Decision(set) => {
                    numbers!(self, set = set.index(), seat = set.seat().index());
                    self.text("name", set.name());
                    set.actions().iter().for_each(|name| self.text("action", name));
                }
                Node::Chance(chances) => {
                    for (&child, &chance) in tree.children(id).iter().zip(chances) {
                        self.text("result", tree.parent(child).unwrap().1);
                        self.real("chance", chance);
                    }
                }
            }
        }
    }

    fn tree_view(&mut self, view: &tree::View<'_>) {
        numbers!(self, hands_played = view.hands_played(), is_over = view.payoff().is_some());
        numbers!(self, node = view.nodes()[0].index());
        self.real("my_total", view.my_total());
        self.real("payoff", view.payoff().unwrap_or(0.0));
        match view.payoff() {
            None => numbers!(self, set = view.set().index()),
            Some(_) => view.nodes().iter().for_each(|node| numbers!(self, alike = node.index())),
        }
    }

    fn onca_position(&mut self, position: onca::Position) {
        numbers!(self, dogs = position.dogs().bits(), jaguar = position.jaguar().index());
        numbers!(self, turn = position.turn().seat().index());
    }

    fn onca_rules(&mut self, rules: &Onca) {
        // The SDK does not show the first two, so they are those of the game that is played here.
        self.onca_position(onca::Position::START);
        numbers!(self, opening = 3, ply_limit = rules.ply_limit());
        numbers!(self, drawing_occurrence = rules.drawing_occurrence().unwrap_or(0));
    }

    fn onca_view(&mut self, view: &onca::View<'_>) {
        self.onca_position(view.position());
        numbers!(self, ply = view.ply(), occurrence = view.occurrences(view.position()));
        numbers!(self, ending = view.ending().map_or(0, |ending| ending as u64));
        numbers!(self, last_move = view.last_move().map_or(0, |last| Action::from(last).0));
        view.history().for_each(|position| self.onca_position(position));
    }

    /// The jaguar's moves from every point, among enough scatterings of dogs to take every line.
    fn onca_moves(&mut self) {
        let mut rng = Rng::new(2);
        let mut points: Vec<Point> = Points::ALL.iter().collect();
        for _ in 0..1000 {
            rng.shuffle(&mut points);
            let dogs = points[1..15].iter().fold(Points::NONE, |dogs, &dog| dogs | dog.into());
            let position = onca::Position::new(dogs, points[0], onca::Side::Jaguar).unwrap();
            let actions = Vec::from_iter(position.moves().map(|each| Action::from(each).0));
            self.give("onca-moves", 0, &actions);
            for each in position.moves() {
                each.path().for_each(|point| numbers!(self, point = point.index()));
                numbers!(self, captures = each.captures().bits());
            }
        }
    }

    fn tactics_rules(&mut self, it: &Tactics) {
        numbers!(self, is_raid = it.mode == tactics::Mode::Raid, action_points = it.action_points);
        numbers!(self, rounds = it.rounds, storm_from = it.storm_from);
        numbers!(self, storm_closes = it.storm_closes, storm_damage = it.storm_damage);
        numbers!(self, raid_points = it.raid_points, raid_radius = it.raid_radius);
        numbers!(self, width = it.board.width(), height = it.board.height());
        for y in 0..it.board.height() as u8 {
            for x in 0..it.board.width() as u8 {
                numbers!(self, terrain = it.board.terrain(Cell { x, y }).unwrap());
            }
        }
        for character in &it.characters {
            self.text("character", &character.name);
            numbers!(self, hp = character.hp);
            character.abilities.iter().for_each(|ability| self.ability(ability));
        }
    }

    fn ability(&mut self, ability: &tactics::Ability) {
        let (effect, amount, area, push, slow, needs_sight) = match ability.effect {
            Effect::Pass => (0, 0, 0, 0, 0, false),
            Effect::Move => (1, 0, 0, 0, 0, false),
            Effect::Heal(hp) => (2, hp, 0, 0, 0, false),
            Effect::Attack { damage, area, push, slow, needs_sight, .. } => {
                (3, damage, area, push, slow, needs_sight)
            }
            other => panic!("{other:?} needs a constant in C"),
        };
        self.text("ability", &ability.name);
        numbers!(self, cost = ability.cost, min_range = *ability.range.start());
        numbers!(self, max_range = *ability.range.end(), effect = effect, amount = amount);
        numbers!(self, area = area, push = push.max(0), pull = (-push).max(0), slow = slow);
        numbers!(self, needs_sight = needs_sight);
    }

    fn tactics_position(&mut self, it: &tactics::Position) {
        numbers!(self, turn = it.turn.index(), first_mover = it.first_mover.index());
        numbers!(self, round = it.round, points = it.points);
        for fighter in it.fighters {
            numbers!(self, character = fighter.character, x = fighter.cell.x, y = fighter.cell.y);
            numbers!(self, hp = fighter.hp, ap = fighter.ap);
        }
        numbers!(self, apart = it.actor().cell.distance(it.enemy().cell));
    }

    fn tactics_view(&mut self, view: &tactics::View<'_>) {
        self.tactics_position(view.position());
        self.tactics_position(&view.history().next().map_or(*view.position(), |first| first.0));
        for (_, order) in view.history() {
            numbers!(self, ability = order.ability, x = order.target.x, y = order.target.y);
            numbers!(self, action = Action::from(order).0);
        }
    }

    fn draws(&mut self) {
        const RANGES: [[Word; 2]; 3] = [[0, 0], [1, 1], [22, 1002]];
        let mut source = Rng::new(3);
        let seed = source.seed();
        let random = (0..640).map(|index| source.bits() >> (index % 64));
        let words = Vec::from_iter(seed.0.into_iter().chain([0, 1, Word::MAX]).chain(random));
        self.give("draws", 0, &words);
        let mut rng = Rng::from_seed(seed);
        for (index, &bound) in words.iter().enumerate().skip(4) {
            let legal = Legal::new(&RANGES[..=index % 3]);
            numbers!(self, bits = rng.bits(), below = rng.below(bound as usize));
            self.real("unit", rng.unit());
            numbers!(self, action = legal.random(&mut rng).0);
            numbers!(self, is_legal = legal.contains(Action(bound)));
        }
    }
}

//! A match of `tactics`.

use arena_core::referee::Abort;
use arena_core::{
    Abilities, Action, Applied, Audience, Bounds, Family, Game, Illegal, Info, Journal,
    JournalEvent, Legal, Malformed, Measure, PERFECT_INFORMATION, Rng, Role, Rules, Seat,
    SeatOutcome, Seed, State, Step, ViewNotation, Word,
};

use super::view::ViewWriter;
use super::{Cell, Mode, Order, Position, Tactics, View, notation, scene};

/// What a deal chooses from.
pub(super) struct Openings {
    /// By seat.
    pub(super) characters: [Vec<usize>; 2],
    /// The cells of the first mover and the second.
    pub(super) starts: Vec<[Cell; 2]>,
    pub(super) first_movers: Vec<Seat>,
}

pub(super) struct TacticsGame {
    pub(super) rules: Tactics,
    openings: Openings,
    words: Vec<Word>,
    info: Info,
}

impl TacticsGame {
    pub(super) fn new(rules: Tactics, openings: Openings) -> Self {
        let sides = Tactics::SIDES.into_iter().filter(|_| rules.mode == Mode::Raid);
        let info = Info {
            family: Tactics::NAME,
            tags: vec![PERFECT_INFORMATION.into()],
            bounds: vec![Bounds { worst: -1.0, best: 1.0 }; 2],
            sides: sides.map(String::from).collect(),
            zero_sum: true,
            unit: "game",
            measure: Measure::Outcomes,
            buy_in: None,
            display_unit: None,
            cycles: 32,
        };
        Self { words: rules.encode(), rules, openings, info }
    }

    fn opening(&self, deal: Seed) -> Position {
        let (mut rng, openings) = (Rng::from_seed(deal), &self.openings);
        let characters = openings.characters.each_ref().map(|characters| *rng.pick(characters));
        let (mut cells, first_mover) =
            (*rng.pick(&openings.starts), *rng.pick(&openings.first_movers));
        cells.swap(0, first_mover.index());
        self.rules.opening(characters, cells, first_mover)
    }
}

impl Rules for TacticsGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn game(&self) -> &dyn Game {
        self
    }

    fn rules(&self) -> &[Word] {
        &self.words
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        let position = self.opening(deal);
        let (writer, legal) = (ViewWriter::new(&position), Vec::with_capacity(256));
        Box::new(Match { rules: &self.rules, position, writer, legal, observers: 0 })
    }
}

impl Abilities for TacticsGame {
    fn render(&self, seat: Seat, view: &[Word], names: &[String]) -> Option<Result<String, Abort>> {
        let draw = |view: View<'_>| notation::picture(&self.rules, view.position(), names);
        Some(self.rules.view(&mut (), seat, view, Legal::NONE).map(draw).map_err(Abort::from))
    }

    fn roles(&self) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for (seat, characters) in Seat::all(2).zip(&self.openings.characters) {
            for name in characters.iter().map(|&character| self.rules.role(seat, character)) {
                match roles.iter_mut().find(|role| role.name == name) {
                    Some(shared) => shared.seat = None,
                    None => roles.push(Role { name, seat: Some(seat) }),
                }
            }
        }
        roles
    }

    fn role(&self, deal: Seed, seat: Seat) -> String {
        self.rules.role(seat, self.opening(deal).fighters[seat.index()].character)
    }
}

impl ViewNotation for TacticsGame {
    type Family = Tactics;

    fn family(&self) -> &Tactics {
        &self.rules
    }

    fn picture(&self, seat: Seat, view: &View<'_>, _: &[String]) -> Result<String, Malformed> {
        Ok(notation::briefing(&self.rules, view.position(), seat))
    }

    fn rules_in_words(&self, _: Seat) -> String {
        super::explain::rules(&self.rules)
    }

    fn rules_json(&self, _: Seat) -> serde_json::Value {
        notation::rules_as_json(&self.rules)
    }

    fn view_json(&self, _: Seat, view: &View<'_>, _: &[String]) -> serde_json::Result<String> {
        serde_json::to_string(&view.position())
    }

    fn name(&self, view: &View<'_>, action: Action) -> Option<String> {
        Some(notation::write(&self.rules, view.position(), Order::decode(action)?))
    }

    fn choices(&self, view: &View<'_>, _: Legal<'_>) -> Vec<String> {
        notation::offer(&self.rules, view.position())
    }

    fn parse(&self, view: &View<'_>, _: Legal<'_>, typed: &str) -> Result<Action, String> {
        notation::parse(&self.rules, view.position(), typed).map(Action::from)
    }
}

struct Match<'a> {
    rules: &'a Tactics,
    position: Position,
    writer: ViewWriter,
    /// One range for each order, in rising order.
    legal: Vec<[Word; 2]>,
    /// The seats that have seen the end.
    observers: usize,
}

impl State for Match<'_> {
    fn begin(&mut self, journal: &mut Journal<'_>) {
        let (rules, position) = (self.rules, &self.position);
        journal.emit(|names| {
            JournalEvent::Drawing(Audience::All, notation::picture(rules, position, names))
        });
        journal.draw(|_, names| scene::of(rules, position, None, names));
    }

    fn next(&mut self, _: &mut Journal<'_>) -> Step<'_> {
        let (rules, position) = (self.rules, &self.position);
        let view = self.writer.words();
        if rules.result(position).is_none() {
            self.legal.clear();
            rules.orders(position).for_each(|order| self.legal.push([Action::from(order).0; 2]));
            Step::Act { seat: position.turn, view, legal: Legal::new(&self.legal) }
        } else if self.observers < 2 {
            self.observers += 1;
            Step::Observe { seat: Seat::new(self.observers - 1), view }
        } else {
            Step::Over
        }
    }

    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        let order = match Order::decode(action) {
            Some(order) if self.legal.binary_search(&[action.0; 2]).is_ok() => order,
            Some(Order { ability, target }) => {
                return Err(Illegal(format!("ability {ability} at {target} is not legal")));
            }
            None => return Err(Illegal(format!("{} is no action of tactics", action.0))),
        };
        let before = self.position;
        self.position = self.rules.after(&before, order);
        self.writer.add(order, &self.position);
        if !journal.is_silent() {
            notation::narrate(self.rules, &before, order, journal);
            let last = Some((&before, order));
            journal.draw(|_, names| scene::of(self.rules, &self.position, last, names));
        }
        Ok(Applied::Exactly)
    }

    fn length(&self) -> u32 {
        1
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        SeatOutcome::paid(self.rules.result(&self.position).map_or(0.0, |paid| paid[seat.index()]))
    }
}

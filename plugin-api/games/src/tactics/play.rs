//! A match of `tactics`.

use super::view::Sheet;
use super::{Cell, Mode, Order, Position, Tactics, View, notation};
use crate::{
    Action, Applied, Audience, Bounds, Family, Game, Illegal, Info, Journal, Legal, Malformed,
    Measure, PERFECT_INFORMATION, Rng, Role, Seat, SeatOutcome, Seed, State, Step, Word,
};

/// What a deal chooses from.
pub(super) struct Draw {
    /// By seat.
    pub(super) characters: [Vec<usize>; 2],
    /// The cells of the first mover and the second.
    pub(super) starts: Vec<[Cell; 2]>,
    pub(super) first_movers: Vec<Seat>,
}

pub(super) struct Fight {
    rules: Tactics,
    draw: Draw,
    words: Vec<Word>,
    info: Info,
}

impl Fight {
    pub(super) fn new(rules: Tactics, draw: Draw) -> Self {
        let sides = Tactics::SIDES.into_iter().filter(|_| rules.mode == Mode::Raid);
        let info = Info {
            family: Tactics::NAME,
            tags: vec![PERFECT_INFORMATION],
            bounds: vec![Bounds { worst: -1.0, best: 1.0 }; 2],
            sides: sides.map(String::from).collect(),
            zero_sum: true,
            unit: "game",
            measure: Measure::Outcomes,
            buy_in: None,
            cycles: 32,
        };
        Self { words: rules.encode(), rules, draw, info }
    }

    fn opening(&self, deal: Seed) -> Position {
        let (mut rng, draw) = (Rng::from_seed(deal), &self.draw);
        let characters = draw.characters.each_ref().map(|characters| *rng.pick(characters));
        let (mut cells, first_mover) = (*rng.pick(&draw.starts), *rng.pick(&draw.first_movers));
        cells.swap(0, first_mover.index());
        self.rules.opening(characters, cells, first_mover)
    }
}

impl Game for Fight {
    fn info(&self) -> &Info {
        &self.info
    }

    fn rules(&self) -> &[Word] {
        &self.words
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        let position = self.opening(deal);
        let (sheet, legal) = (Sheet::new(&position), Vec::with_capacity(256));
        Box::new(Match {
            rules: &self.rules,
            position,
            sheet,
            legal,
            has_begun: false,
            observers: 0,
        })
    }

    fn roles(&self) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for (seat, characters) in Seat::all(2).zip(&self.draw.characters) {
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

    fn draw(&self, seat: Seat, view: &[Word], _: &[String]) -> Result<String, Malformed> {
        Ok(notation::briefing(&self.rules, View::new(&self.rules, view)?.position(), seat))
    }

    fn rules_as_json(&self, _: Seat) -> serde_json::Value {
        notation::rules_as_json(&self.rules)
    }

    fn view_as_json(&self, _: Seat, view: &[Word]) -> Result<serde_json::Value, Malformed> {
        Ok(serde_json::json!(View::new(&self.rules, view)?.position()))
    }

    fn format_action(&self, _: Seat, view: &[Word], action: Action) -> String {
        match (View::new(&self.rules, view), Order::decode(action)) {
            (Ok(view), Some(order)) => notation::write(&self.rules, view.position(), order),
            _ => action.0.to_string(),
        }
    }

    fn offer(&self, _: Seat, view: &[Word], _: Legal<'_>) -> Vec<String> {
        View::new(&self.rules, view)
            .map_or(Vec::new(), |view| notation::offer(&self.rules, view.position()))
    }

    fn parse_action(
        &self,
        _: Seat,
        view: &[Word],
        _: Legal<'_>,
        typed: &str,
    ) -> Result<Action, Illegal> {
        let view =
            View::new(&self.rules, view).map_err(|malformed| Illegal(malformed.to_string()))?;
        notation::parse(&self.rules, view.position(), typed).map(Action::from).map_err(Illegal)
    }
}

struct Match<'a> {
    rules: &'a Tactics,
    position: Position,
    sheet: Sheet,
    /// One range for each order, in rising order.
    legal: Vec<[Word; 2]>,
    has_begun: bool,
    /// The seats that have seen the end.
    observers: usize,
}

impl State for Match<'_> {
    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        let (rules, position) = (self.rules, &self.position);
        if !std::mem::replace(&mut self.has_begun, true) {
            journal.tell(Audience::All, |names| notation::picture(rules, position, names));
        }
        let view = self.sheet.words();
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
        self.sheet.add(order, &self.position);
        journal.tell(Audience::All, |names| notation::story(self.rules, &before, order, names));
        Ok(Applied::Exactly)
    }

    fn length(&self) -> u32 {
        1
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        SeatOutcome::paid(self.rules.result(&self.position).map_or(0.0, |paid| paid[seat.index()]))
    }
}

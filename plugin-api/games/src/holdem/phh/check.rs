//! Plays a history through our rules. No gap is filled: every action must be there, and legal.

use arena_core::{Seat, text};

use super::history::{History, required, words};
use crate::holdem::betting::Betting;
use crate::holdem::money::Money;
use crate::holdem::{
    BySeat, Card, Cards, Chips, Event, HandValue, Play, Seats, Street, narrate, pots,
};

/// A hand that was legal to its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// The players' names.
    pub players: Vec<String>,
    /// What the chips of the other fields are worth.
    pub money: Money,
    /// As given.
    pub starting_stacks: Vec<Chips>,
    /// Computed from the actions.
    pub finishing_stacks: Vec<Chips>,
    /// At each turn: the cost of a call, and the least and greatest raise (0 where none is allowed).
    pub options: Vec<[Chips; 3]>,
    /// The hand in words.
    pub commentary: Vec<String>,
}

/// Checks a hand. The error names the action at fault, counted from 1.
pub fn check(history: &History) -> Result<Checked, String> {
    let money = history.money();
    let (betting, starting_stacks) = history.set_table(money)?;
    let players = history.names(starting_stacks.len());
    let commentary = narrate::seating(&betting, &starting_stacks, money, &players);
    let mut replay = Replay {
        betting,
        holes: [None; _],
        board: Cards::default(),
        mucked: Seats::default(),
        tabled: Seats::default(),
        checked: Checked { players, money, starting_stacks, commentary, ..Checked::default() },
    };
    for (number, action) in (1..).zip(required("actions", &history.actions)?) {
        let at_action = |why| format!("action {number} (`{}`): {why}", text::excerpt(action));
        replay.take(action).map_err(at_action)?;
    }
    replay.finish()
}

struct Replay {
    betting: Betting,
    /// For each player who has been dealt to, those of the cards that are known.
    holes: BySeat<Option<Cards>>,
    board: Cards,
    mucked: Seats,
    /// Those who have had their turn to show, whatever they let be seen.
    tabled: Seats,
    checked: Checked,
}

impl Replay {
    fn take(&mut self, action: &str) -> Result<(), String> {
        let words = words(action);
        let line = match Vec::from_iter(words.iter().map(String::as_str))[..] {
            [] => return Ok(()),
            ["d", "dh", player, cards] => self.deal_hole(self.seat(player)?, cards)?,
            _ if let Some(seat) = self.undealt() => {
                return Err(format!("p{} has no cards yet", seat + 1));
            }
            ["d", "db", cards] => self.deal_board(cards)?,
            [player, "f"] => self.bet(self.seat(player)?, Play::Fold)?,
            [player, "cc"] => self.bet(self.seat(player)?, Play::Call)?,
            [player, "cbr", total] => {
                let total = total.parse().map_err(|_| "the amount is not a number")?;
                self.bet(self.seat(player)?, Play::RaiseTo(self.checked.money.chips(total)?))?
            }
            [player, "sm"] => self.show(self.seat(player)?, None)?,
            [player, "sm", cards] => self.show(self.seat(player)?, Some(cards))?,
            _ => return Err("this is not an action of no-limit hold'em".to_owned()),
        };
        self.checked.commentary.extend(line);
        Ok(())
    }

    fn seat(&self, player: &str) -> Result<usize, String> {
        let seats = self.checked.players.len();
        let number = player.strip_prefix('p').and_then(|number| number.parse().ok());
        let seat =
            number.filter(|number| (1..=seats).contains(number)).map(|number: usize| number - 1);
        seat.ok_or_else(|| format!("the players are p1 to p{seats}"))
    }

    fn undealt(&self) -> Option<usize> {
        self.betting.dealt_in.iter().find(|&seat| self.holes[seat].is_none())
    }

    /// Reads `count` cards, of which some may be unknown. None but those in `own` may have been seen.
    fn read_cards(&self, typed: &str, count: usize, own: &[Card]) -> Result<Cards, String> {
        let cards: Cards = typed.replace("??", "").parse().map_err(|why| format!("{why}"))?;
        if typed.len() != 2 * count {
            return Err(format!("expected {count} card{}", if count == 1 { "" } else { "s" }));
        }
        let seen = || self.holes.iter().flatten().chain([&self.board]);
        match cards
            .iter()
            .find(|card| !own.contains(card) && seen().any(|seen| seen.contains(card)))
        {
            Some(card) => Err(format!("{card} has been dealt already")),
            None => Ok(cards),
        }
    }

    fn deal_hole(&mut self, seat: usize, typed: &str) -> Result<Option<String>, String> {
        if self.holes[seat].is_some() {
            return Err("that player has cards already".to_owned());
        }
        let cards = self.read_cards(typed, 2, &[])?;
        self.holes[seat] = Some(cards);
        Ok((!cards.is_empty()).then(|| narrate::hole(&self.checked.players[seat], cards)))
    }

    fn require_no_turn(&self) -> Result<(), String> {
        self.betting
            .to_act()
            .map_or(Ok(()), |seat| Err(format!("it is p{}'s turn to bet", seat + 1)))
    }

    fn deal_board(&mut self, typed: &str) -> Result<Option<String>, String> {
        self.require_no_turn()?;
        let street = self.betting.next_street().ok_or("the hand has no further board card")?;
        let count = street.board_size() - self.betting.street.board_size();
        self.board =
            self.read_cards(typed, count, &[])?.iter().copied().fold(self.board, Cards::with);
        self.betting.begin_street(street);
        Ok(Some(narrate::street(&self.betting, self.board, self.checked.money)))
    }

    fn bet(&mut self, seat: usize, play: Play) -> Result<Option<String>, String> {
        if self.betting.to_act() != Some(seat) {
            self.require_no_turn()?;
            // PokerKit has the last player with chips check when all the others are all-in.
            let is_idle_check = play == Play::Call && self.betting.is_last_with_chips(seat);
            return if is_idle_check {
                Ok(None)
            } else {
                Err("it is nobody's turn to bet".to_owned())
            };
        }
        let options = self.betting.options(seat);
        let [least, most] = options.raise;
        match play {
            Play::RaiseTo(_) if least == 0 => return Err("raising is not allowed here".to_owned()),
            Play::RaiseTo(total) if !(least..=most).contains(&total) => {
                let [least, most] = options.raise.map(|total| self.checked.money.show(total));
                return Err(format!("a raise must be to {least} at least and {most} at most"));
            }
            _ => self.checked.options.push([options.call, least, most]),
        }
        let (deed, chips) = self.betting.play(seat, options, play);
        let event = Event { seat: Seat::new(seat), street: self.betting.street, deed, chips };
        Ok(Some(narrate::action(event, &self.betting, self.checked.money, &self.checked.players)))
    }

    /// `None` mucks, and `-` shows the cards that were dealt.
    fn show(&mut self, seat: usize, typed: Option<&str>) -> Result<Option<String>, String> {
        self.require_no_turn()?;
        if self.betting.next_street().is_some() && self.betting.can_go_on() {
            return Err("the betting is not over".to_owned());
        }
        let dealt = self.holes[seat].unwrap_or_default();
        let name = &self.checked.players[seat];
        let shown = match typed {
            None => {
                self.mucked = self.mucked.with(seat);
                return Ok(Some(format!("  {name} mucks")));
            }
            Some("-") => dealt,
            Some(typed) => self.read_cards(typed, 2, &dealt)?,
        };
        let known =
            shown.iter().filter(|card| !dealt.contains(card)).copied().fold(dealt, Cards::with);
        if known.len() > 2 {
            return Err(format!("that player was dealt {dealt}"));
        }
        (self.holes[seat], self.tabled) = (Some(known), self.tabled.with(seat));
        Ok(Some(match shown.is_empty() {
            true => format!("  {name} does not show"),
            false => format!("  {name} shows {shown:#}"),
        }))
    }

    fn finish(self) -> Result<Checked, String> {
        let unfinished = |why| format!("the hand is unfinished: {why}");
        if let Some(seat) = self.undealt() {
            return Err(unfinished(format!("p{} has no cards", seat + 1)));
        }
        self.require_no_turn().map_err(unfinished)?;
        if let Some(street) = self.betting.next_street() {
            return Err(unfinished(format!("the {street:?} is not dealt").to_lowercase()));
        }
        let values = self.showdown()?;
        let mut checked = self.checked;
        let stakes = &self.betting.stakes[..checked.players.len()];
        checked.finishing_stacks = stakes.iter().map(|stake| stake.stack).collect();
        // Cents that are only in the stacks do not change how a pot is split.
        let one = checked.money.chips_in_one();
        let is_whole = stakes.iter().all(|it| it.wager % one == 0 && it.dead % one == 0);
        pots::divide(&self.betting, &values, if is_whole { one } else { 1 }, |award| {
            checked.finishing_stacks[award.seat] += award.chips;
            checked.commentary.push(narrate::award(award, checked.money, &checked.players));
        });
        Ok(checked)
    }

    fn showdown(&self) -> Result<BySeat<Option<HandValue>>, String> {
        let claimants: Seats =
            self.betting.unfolded.iter().filter(|&seat| !self.mucked.contains(seat)).collect();
        if claimants.is_empty() && self.betting.is_contested() {
            return Err("every player has mucked".to_owned());
        }
        let hole = |seat: usize| self.holes[seat].unwrap_or_default();
        let unknown = |seat| Err(format!("p{}'s cards are unknown at the showdown", seat + 1));
        let mut values = BySeat::default();
        for seat in claimants.iter() {
            if claimants.has_several() && self.board.len() < Street::River.board_size() {
                return Err("a board card is unknown at the showdown".to_owned());
            } else if hole(seat).len() == 2 || !claimants.has_several() {
                values[seat] = Some(HandValue::of(&hole(seat), &self.board));
            } else if !self.tabled.contains(seat) {
                return unknown(seat);
            }
        }
        // One who does not show loses to any who does, but nothing decides between two of them.
        let mut undecided = None;
        pots::each_pot(&self.betting, |_, contenders| {
            let best = pots::winners(contenders, &values);
            let mut rivals =
                best.iter().filter(|&seat| claimants.contains(seat) && values[seat].is_none());
            undecided = undecided.or(rivals.next().filter(|_| best.has_several()));
        });
        undecided.map_or(Ok(values), unknown)
    }
}

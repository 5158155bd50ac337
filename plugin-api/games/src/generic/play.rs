//! A match of an outside game, and its commentary.

use arena_core::game_code::{Actions, Change, Detail};
use arena_core::referee::Abort;
use arena_core::scene::Scene;
use arena_core::{
    Action, Applied, Audience, Illegal, Info, Journal, JournalEvent, Legal, PERFECT_INFORMATION,
    Positions, Seat, SeatOutcome, Seed, SharedPositions, State, Step, Word, text,
};
use siphasher::sip::SipHasher24;

use super::view::{self, ViewText};

pub(super) struct Match<'a> {
    info: &'a Info,
    positions: SharedPositions,
    deal: Seed,
    /// By seat, whether its player reads views. They are not built for one that does not.
    readers: [bool; Seat::MAX],
    /// `None` before the game has been started.
    steps: Option<u32>,
    /// The turns that have been served in this step, or the seats that have seen the end.
    served: usize,
    seat: Seat,
    /// Whether that seat has been asked, and has not answered.
    is_waiting: bool,
    chosen: Actions,
    /// What they chose, if that is to be told once all have.
    untold: Vec<(Seat, String)>,
    view: Vec<Word>,
    /// One range for each action, so that a random range is a uniformly random action.
    legal: Vec<[Word; 2]>,
    payoffs: [f64; Seat::MAX],
}

impl<'a> Match<'a> {
    pub(super) fn new(info: &'a Info, positions: SharedPositions, deal: Seed) -> Self {
        Self {
            info,
            positions,
            deal,
            readers: [true; _],
            steps: None,
            served: 0,
            seat: Seat::new(0),
            is_waiting: false,
            chosen: Actions::new(),
            untold: Vec::new(),
            view: Vec::new(),
            legal: Vec::with_capacity(16),
            payoffs: [0.0; _],
        }
    }

    fn is_open(&self) -> bool {
        self.info.answers_to(PERFECT_INFORMATION)
    }

    /// Each step has a seed of its own, from which neither the deal nor another step's follows. So a
    /// bot that is shown the past learns nothing of the future. It has 53 bits, for JSON.
    fn seed(&self, step: u32) -> u64 {
        let Seed([a, b, ..]) = self.deal;
        SipHasher24::new_with_keys(a, b).hash(&step.to_le_bytes()) >> 11
    }

    /// Readies the view and the legal actions of the next seat. Returns whether there is one.
    fn serve(
        &mut self,
        positions: &mut Positions,
        journal: &mut Journal<'_>,
    ) -> Result<bool, Abort> {
        let has_all =
            !positions.present().is_over() && self.served == positions.present().turns.len();
        if self.steps.is_none() || has_all {
            self.step(positions, journal)?;
        }
        let status = positions.present();
        self.legal.clear();
        if let Some((seat, legal)) = status.turn(self.served) {
            self.legal.extend(legal.iter().map(|action| [action.0; 2]));
            // The game is asked for one view of a move, however many parts that has.
            if let Some(&latest) = self.chosen.last().filter(|_| seat == self.seat) {
                self.served += 1;
                view::add_choice(&mut self.view, latest);
                return Ok(true);
            }
            self.seat = seat;
        } else if self.served < self.info.seats() {
            self.seat = Seat::new(self.served);
        } else {
            return Ok(false);
        }
        self.served += 1;
        let is_read = self.readers[self.seat.index()] || journal.is_observed();
        let drawn = is_drawn(positions, journal).then_some(Detail::Drawing);
        match drawn.or(is_read.then_some(Detail::Data)) {
            Some(detail) => self.view = positions.show(Some(self.seat), detail)?,
            None => {
                self.view.clear();
                self.view.extend(view::BLANK);
            }
        }
        if self.legal.is_empty() {
            view::add_result(&mut self.view, &self.payoffs[..self.info.seats()]);
            self.tell_ending(journal);
        }
        Ok(true)
    }

    fn served_step(&self) -> Step<'_> {
        match self.legal.is_empty() {
            true => Step::Observe { seat: self.seat, view: &self.view },
            false => {
                Step::Act { seat: self.seat, view: &self.view, legal: Legal::new(&self.legal) }
            }
        }
    }

    fn step(&mut self, positions: &mut Positions, journal: &mut Journal<'_>) -> Result<(), Abort> {
        let step = self.steps.map_or(0, |steps| steps + 1);
        let change = match step {
            0 => Change::Start(self.seed(step)),
            _ => Change::Play(std::mem::take(&mut self.chosen), self.seed(step)),
        };
        // Before the step, so that the action at which a game fails is the last that was told.
        self.tell_actions(step, journal);
        let status = positions.advance(&change)?;
        self.payoffs.iter_mut().zip(&status.payoffs).for_each(|(own, paid)| *own = *paid);
        (self.steps, self.served) = (Some(step), 0);
        if let Change::Play(mut spent, _) = change {
            spent.clear();
            self.chosen = spent;
        }
        if is_drawn(positions, journal) { self.draw(positions, journal) } else { Ok(()) }
    }

    /// If nothing is hidden, all see the same. If the game draws nothing for spectators, they get
    /// what the seats see.
    fn draw(&self, positions: &mut Positions, journal: &mut Journal<'_>) -> Result<(), Abort> {
        let mut public = positions.show(None, Detail::Drawing)?;
        let mut private = Vec::new();
        if !self.is_open() {
            for seat in Seat::all(self.info.seats()) {
                private.push(positions.show(Some(seat), Detail::Drawing)?);
            }
        } else if picture(&public).is_none() {
            public = positions.show(Some(Seat::new(0)), Detail::Drawing)?;
        }
        if let Some(drawing) = picture(&public) {
            let audience = if self.is_open() { Audience::All } else { Audience::Spectators };
            journal.emit(|_| JournalEvent::Drawing(audience, drawing));
        }
        journal.draw(|viewer, names| {
            let view = viewer.and_then(|seat| private.get(seat.index())).unwrap_or(&public);
            let own = ViewText::scene_of(view).and_then(|json| Scene::parse(&json).ok());
            own.unwrap_or_else(|| {
                let of_seat = |(seat, view): (Seat, &Vec<Word>)| {
                    format!(
                        "{} sees:\n{}",
                        self.player(names, seat),
                        picture(view).unwrap_or_default()
                    )
                };
                let of_seats = || Vec::from_iter(Seat::all(names.len()).zip(&private).map(of_seat));
                let of_all = || viewer.is_none().then(|| of_seats().join("\n\n"));
                Scene::of_text(picture(view).or_else(of_all).unwrap_or_default())
            })
        });
        Ok(())
    }

    fn player(&self, names: &[String], seat: Seat) -> String {
        let side = self.info.sides.get(seat.index()).map(|side| format!(" ({side})"));
        format!("{}{}", names[seat.index()], side.unwrap_or_default())
    }

    /// Where anything is hidden, only its view tells a seat what the others did.
    fn tell_actions(&mut self, step: u32, journal: &mut Journal<'_>) {
        for (seat, action) in std::mem::take(&mut self.untold) {
            let audience = if self.is_open() { Audience::All } else { Audience::Only(seat) };
            journal
                .tell(audience, |names| format!("{step}. {}: {action}", self.player(names, seat)));
        }
    }

    fn tell_ending(&self, journal: &mut Journal<'_>) {
        if !journal.is_silent()
            && !self.is_open()
            && let Some(picture) = picture(&self.view)
        {
            journal.emit(|names| {
                let text =
                    format!("At the end, {} sees:\n{picture}", self.player(names, self.seat));
                JournalEvent::Drawing(Audience::Only(self.seat), text)
            });
        }
        if self.served == self.info.seats() {
            journal.tell(Audience::All, |names| {
                let paid = |seat: Seat| {
                    format!(
                        "{} {}",
                        self.player(names, seat),
                        text::number(self.payoffs[seat.index()])
                    )
                };
                format!(
                    "The game is over: {}.",
                    text::join(&Vec::from_iter(Seat::all(names.len()).map(paid)))
                )
            });
        }
    }
}

fn is_drawn(positions: &Positions, journal: &Journal<'_>) -> bool {
    !journal.is_silent() || positions.tape.as_ref().is_some_and(|tape| !tape.is_cut())
}

/// The game's drawing, or for want of one its JSON.
pub(super) fn picture(view: &[Word]) -> Option<String> {
    let drawing = ViewText::drawing_of(view).map(|drawing| drawing.trim_matches('\n').to_owned());
    drawing.or_else(|| ViewText::json_of(view).map(|json| text::fill(&json)))
}

impl State for Match<'_> {
    fn spare_views(&mut self, seat: Seat) {
        self.readers[seat.index()] = false;
    }

    fn next(&mut self, journal: &mut Journal<'_>) -> Step<'_> {
        if self.is_waiting {
            return self.served_step();
        }
        let positions = self.positions.clone();
        match self.serve(&mut positions.lock(), journal) {
            Ok(true) => {
                self.is_waiting = !self.legal.is_empty();
                self.served_step()
            }
            Ok(false) => Step::Over,
            Err(abort) => {
                journal.abort(abort);
                Step::Over
            }
        }
    }

    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        if !self.legal.contains(&[action.0; 2]) {
            return Err(Illegal(format!("played action {}, which is not legal there", action.0)));
        }
        self.is_waiting = false;
        self.chosen.push(action);
        if !journal.is_silent() {
            let name = ViewText::names_of(&self.view).name(action).cloned();
            let part = view::part_in(&self.view).map(|part| part + " ").unwrap_or_default();
            let told = part + &name.unwrap_or_default();
            match self.untold.last_mut() {
                Some((seat, earlier)) if *seat == self.seat => earlier.extend([", ", &told]),
                _ => self.untold.push((self.seat, told)),
            }
        }
        Ok(Applied::Exactly)
    }

    #[cold]
    fn rest_of_step(&mut self, journal: &mut Journal<'_>) -> Option<Step<'_>> {
        let shared = self.positions.clone();
        let positions = &mut *shared.lock();
        let status = positions.present();
        let is_left = if status.is_over() {
            self.served == 1
        } else {
            self.served = status.turns_of(self.seat).end;
            self.served < status.turns.len()
        };
        // The match is decided, so a view that the game or an old tape cannot give is not missed.
        let is_served = is_left && self.serve(positions, journal).ok()?;
        is_served.then(|| self.served_step())
    }

    fn is_also_to_act(&self, seat: Seat) -> bool {
        let turns = self.positions.lock().present().turns_of(seat);
        !turns.is_empty() && turns.start >= self.served
    }

    fn length(&self) -> u32 {
        1
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        SeatOutcome::paid(self.payoffs[seat.index()])
    }
}

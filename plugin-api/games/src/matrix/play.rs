//! A match of a matrix game.

use std::ops::ControlFlow::{self, Break, Continue};

use arena_core::referee::{Pause, Turns};
use arena_core::text::number;
use arena_core::{
    Abilities, Action, Applied, Audience, Counters, Family, Game, Illegal, Info, Journal, Legal,
    Malformed, Measure, Rng, Rules, Seat, SeatOutcome, Seed, State, Step, ViewNotation, Word,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::scene::Strip;
use super::view::Latest;
use super::{COOPERATE, Matrix, Move, Round, TWO_BY_TWO, View};

pub(crate) struct MatrixGame {
    pub(super) matrix: Matrix,
    info: Info,
    rules: Vec<Word>,
    legal: [[[Word; 2]; 1]; 2],
}

impl MatrixGame {
    /// `tag` is the name under which a bot lists this game alone.
    pub(crate) fn new(tag: &'static str, matrix: Matrix) -> Self {
        let counts = matrix.sides.each_ref().map(|side| side.move_count() as Word);
        let square = (counts == [2, 2]).then_some(TWO_BY_TWO);
        let info = Info {
            family: Matrix::NAME,
            tags: [tag].into_iter().chain(square).map(String::from).collect(),
            bounds: matrix.sides.iter().map(|side| side.bounds()).collect(),
            sides: Vec::new(),
            zero_sum: matrix.is_zero_sum(),
            unit: "round",
            measure: Measure::Payoff,
            buy_in: None,
            display_unit: None,
            cycles: 20,
        };
        Self { info, rules: matrix.encode(), legal: counts.map(|count| [[0, count - 1]]), matrix }
    }

    /// Names the seats, so that results are shown for each.
    pub(crate) fn with_sides(mut self, sides: Vec<String>) -> Self {
        self.info.sides = sides;
        self
    }
}

impl Rules for MatrixGame {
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
        let mut rng = Rng::from_seed(deal);
        let mean = self.matrix.rounds();
        let rounds = if self.matrix.has_random_length() {
            // Geometric, by inversion. With 53 random bits it never passes 37 times the mean.
            1 + (libm::log1p(-rng.unit()) / libm::log1p(-1.0 / f64::from(mean))) as u32
        } else {
            mean
        };
        Box::new(Match {
            game: self,
            rng,
            rounds,
            played: 0,
            phase: Phase::FirstActs,
            chosen: [Move::default(); 2],
            totals: [0.0; 2],
            views: [Latest::default().encode(); 2],
            strip: Strip::default(),
        })
    }
}

impl Abilities for MatrixGame {
    /// Moves count as they came out, after any noise.
    fn count(
        &self,
        seat: Seat,
        earlier: Option<&[Word]>,
        view: &[Word],
        counters: &mut Counters,
    ) -> Result<(), Malformed> {
        let last =
            |words| Ok(self.matrix.view(&mut Default::default(), seat, words, Legal::NONE)?.last());
        let (Some(round), before) = (last(view)?, earlier.map(last).transpose()?.flatten()) else {
            return Ok(());
        };
        let side = self.matrix.side(seat);
        if !self.info.answers_to("ipd") {
            side.moves().for_each(|each| counters.rate(side.name(each), true, round.mine == each));
            return Ok(());
        }
        let is_kind = round.mine == COOPERATE;
        counters.rate("cooperation", true, is_kind);
        counters.rate("retaliation", before.is_some_and(|it| it.theirs != COOPERATE), !is_kind);
        counters.rate("reciprocation", before.is_some_and(|it| it.theirs == COOPERATE), is_kind);
        counters.rate("opening", before.is_none(), is_kind);
        Ok(())
    }
}

impl ViewNotation for MatrixGame {
    type Family = Matrix;

    fn family(&self) -> &Matrix {
        &self.matrix
    }

    fn picture(&self, seat: Seat, view: &View<'_>, names: &[String]) -> Result<String, Malformed> {
        let of = if self.matrix.has_random_length() {
            String::new()
        } else {
            format!(" of {}", self.matrix.rounds())
        };
        let ([mine, theirs], opponent) = (view.totals.map(number), &names[1 - seat.index()]);
        Ok(format!(
            "Round {}{of}. You have {mine}, {opponent} has {theirs}.",
            view.played.saturating_add(1)
        ))
    }

    fn rules_in_words(&self, seat: Seat) -> String {
        super::explain::rules(&self.matrix, seat)
    }

    fn rules_json(&self, seat: Seat) -> Value {
        let [own, other] = [self.matrix.side(seat), self.matrix.other_side(seat)];
        let [moves, their_moves] =
            [own, other].map(|side| Vec::from_iter(side.moves().map(|each| side.name(each))));
        let [payoffs, their_payoffs] =
            [own, other].map(|side| Vec::from_iter(side.moves().map(|each| side.row(each))));
        json!({
            "moves": moves, "payoffs": payoffs,
            "their_moves": their_moves, "their_payoffs": their_payoffs,
            "rounds": self.matrix.rounds(), "random_length": self.matrix.has_random_length(),
            "noise": self.matrix.noise(),
        })
    }

    fn view_json(&self, seat: Seat, view: &View<'_>, _: &[String]) -> serde_json::Result<String> {
        let (own, other) = (self.matrix.side(seat), self.matrix.other_side(seat));
        let name = |it: Round| RoundJson { mine: own.name(it.mine), theirs: other.name(it.theirs) };
        serde_json::to_string(&ViewJson {
            rounds_played: view.played,
            last: view.last().map(name),
            my_total: view.my_total(),
            their_total: view.their_total(),
        })
    }

    fn name(&self, view: &View<'_>, action: Action) -> Option<String> {
        Some(view.side().name(Move::new(action.0 as usize)).to_owned())
    }
}

#[derive(Serialize)]
struct ViewJson<'a> {
    rounds_played: Word,
    last: Option<RoundJson<'a>>,
    my_total: f64,
    their_total: f64,
}

#[derive(Serialize)]
struct RoundJson<'a> {
    mine: &'a str,
    theirs: &'a str,
}

/// The seats choose one after the other, but no view changes until both have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    FirstActs,
    SecondActs,
    FirstObserves,
    SecondObserves,
    Over,
}

struct Match<'a> {
    game: &'a MatrixGame,
    rng: Rng,
    rounds: u32,
    played: u32,
    phase: Phase,
    chosen: [Move; 2],
    totals: [f64; 2],
    views: [[Word; Latest::WORDS]; 2],
    /// Kept only while somebody watches.
    strip: Strip,
}

impl Match<'_> {
    /// What is left of this round. Each step is compiled for its own phase, which halves its cost.
    #[inline(always)]
    fn play_round(
        &mut self,
        turns: &mut Turns<'_>,
        journal: &mut Journal<'_>,
    ) -> ControlFlow<Pause> {
        if self.phase == Phase::FirstActs {
            turns.step::<_, false>(self, journal)?;
        }
        if self.phase == Phase::SecondActs {
            turns.step::<_, false>(self, journal)?;
        }
        if self.phase == Phase::FirstObserves {
            turns.step::<_, false>(self, journal)?;
        }
        if self.phase == Phase::SecondObserves {
            turns.step::<_, false>(self, journal)?;
        }
        if self.phase == Phase::Over { Break(None) } else { Continue(()) }
    }

    /// The move that comes out when `seat` tries its chosen one.
    fn through_noise(&mut self, seat: usize) -> Move {
        let matrix = &self.game.matrix;
        let count = matrix.sides[seat].move_count();
        if self.rng.chance(matrix.noise()) {
            Move::new((self.chosen[seat].index() + 1 + self.rng.below(count - 1)) % count)
        } else {
            self.chosen[seat]
        }
    }

    #[inline(always)]
    fn resolve(&mut self, journal: &mut Journal<'_>) {
        let matrix = &self.game.matrix;
        let [left, right] = if matrix.noise() > 0.0 {
            [self.through_noise(0), self.through_noise(1)]
        } else {
            self.chosen
        };
        let paid = [matrix.sides[0].payoff(left, right), matrix.sides[1].payoff(right, left)];
        let (first, second) = (self.totals[0] + paid[0], self.totals[1] + paid[1]);
        self.totals = [first, second];
        self.played += 1;
        let played = self.played.into();
        let view = |mine, theirs, totals| Latest { played, round: Round { mine, theirs }, totals };
        self.views[0] = view(left, right, [first, second]).encode();
        self.views[1] = view(right, left, [second, first]).encode();
        if !journal.is_silent() {
            self.narrate([left, right], paid, journal);
        }
    }

    #[cold]
    #[inline(never)]
    fn narrate(&mut self, moves: [Move; 2], paid: [f64; 2], journal: &mut Journal<'_>) {
        let matrix = &self.game.matrix;
        for seat in [0, 1].into_iter().filter(|&seat| moves[seat] != self.chosen[seat]) {
            journal.tell(Audience::Only(Seat::new(seat)), |names| {
                let meant = matrix.sides[seat].name(self.chosen[seat]);
                format!("Noise: {} meant {meant}", names[seat])
            });
        }
        journal.tell(Audience::All, |names| {
            let [first, second] = [0, 1].map(|seat| {
                let side = &matrix.sides[seat];
                let width = side.moves().map(|each| side.name(each).chars().count()).max();
                let (name, width) = (side.name(moves[seat]), width.unwrap_or(0));
                format!("{} {name:width$} {:>3}", names[seat], number(paid[seat]))
            });
            let [left, right] = self.totals.map(number);
            format!("{:>4}  {first} | {second} | {left} to {right}", self.played)
        });
        self.strip.add(moves);
        self.draw(journal);
    }

    /// All see the same, so it is drawn once.
    fn draw(&self, journal: &mut Journal<'_>) {
        let drawn = std::cell::OnceCell::new();
        journal.draw(|_, names| {
            let draw = || self.strip.scene(&self.game.matrix, self.played, self.totals, names);
            drawn.get_or_init(draw).clone()
        });
    }
}

impl State for Match<'_> {
    #[inline(always)]
    fn next(&mut self, _: &mut Journal<'_>) -> Step<'_> {
        let (seat, following) = match self.phase {
            Phase::FirstActs | Phase::SecondActs => {
                let seat = usize::from(self.phase == Phase::SecondActs);
                let legal = Legal::new(&self.game.legal[seat]);
                return Step::Act { seat: Seat::new(seat), view: &self.views[seat], legal };
            }
            Phase::FirstObserves => (0, Phase::SecondObserves),
            Phase::SecondObserves if self.played < self.rounds => (1, Phase::FirstActs),
            Phase::SecondObserves => (1, Phase::Over),
            Phase::Over => return Step::Over,
        };
        self.phase = following;
        Step::Observe { seat: Seat::new(seat), view: &self.views[seat] }
    }

    #[inline(always)]
    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        let seat = usize::from(self.phase == Phase::SecondActs);
        let [[_, last]] = self.game.legal[seat];
        if action.0 > last {
            return Err(no_such_move(action, last));
        }
        self.chosen[seat] = Move::new(action.0 as usize);
        if seat == 0 {
            self.phase = Phase::SecondActs;
        } else {
            self.phase = Phase::FirstObserves;
            self.resolve(journal);
        }
        Ok(Applied::Exactly)
    }

    #[cold]
    fn rest_of_step(&mut self, journal: &mut Journal<'_>) -> Option<Step<'_>> {
        match self.phase {
            Phase::FirstActs => self.phase = Phase::SecondActs,
            Phase::SecondObserves => {}
            _ => return None,
        }
        Some(self.next(journal))
    }

    fn run(&mut self, mut turns: Turns<'_>, journal: &mut Journal<'_>) -> Pause {
        loop {
            if let Break(pause) = self.play_round(&mut turns, journal) {
                return pause;
            }
        }
    }

    fn begin(&mut self, journal: &mut Journal<'_>) {
        self.draw(journal);
    }

    fn is_also_to_act(&self, seat: Seat) -> bool {
        self.phase == Phase::FirstActs && seat.index() == 1
    }

    fn total(&self, seat: Seat) -> Option<f64> {
        Some(self.totals[seat.index()])
    }

    fn length(&self) -> u32 {
        self.played
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        let bounds = self.game.info.bounds[seat.index()];
        let mean = self.totals[seat.index()] / f64::from(self.played);
        // Rounding in the sum can push the mean a hair past the bounds.
        SeatOutcome::paid(mean.clamp(bounds.worst, bounds.best))
    }
}

#[cold]
fn no_such_move(action: Action, last: Word) -> Illegal {
    Illegal(format!("played move {}, but moves go from 0 to {last}", action.0))
}

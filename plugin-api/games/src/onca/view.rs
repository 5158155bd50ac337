//! What both seats see of a match, which is everything, and how a bot plays on from there.

use std::ops::RangeInclusive;

use arena_core::simulation::{Simulation, Turn};
use arena_core::words::{Reader, list_field};
use arena_core::{Action, Family, Legal, Malformed, Seat, Word};

use super::{Ending, Move, Onca, Position, Side};

/// Positions in the encoded view.
mod field {
    /// The present position, as its key.
    pub(super) const POSITION: usize = 0;
    /// The plies played since the opening.
    pub(super) const PLY: usize = 1;
    /// The latest action, or 0.
    pub(super) const LAST_MOVE: usize = 2;
    /// How often the present position has occurred, this time included.
    pub(super) const OCCURRENCE: usize = 3;
    /// The number of the `Ending`, or 0.
    pub(super) const ENDING: usize = 4;
    /// A list of the keys of the positions since the latest capture, up to the present one.
    pub(super) const HISTORY: usize = 5;
    pub(super) const COUNT: usize = 6;
}

/// All that is known of a match but its history.
#[derive(Clone, Copy, Debug)]
pub(super) struct Present {
    pub(super) position: Position,
    pub(super) ply: u32,
    pub(super) last_move: Option<Move>,
    pub(super) occurrence: u32,
    pub(super) ending: Option<Ending>,
}

impl Present {
    /// Plays a legal move. `history` holds the keys of the earlier positions, in any parts.
    #[inline]
    fn play(&mut self, rules: &Onca, legal: Move, history: [&[Word]; 2]) {
        let (position, ply) = (self.position.after(legal), self.ply + 1);
        let occurrence = 1 + count(position, history);
        let ending = rules.judge(position, ply, occurrence);
        *self = Self { position, ply, last_move: Some(legal), occurrence, ending };
    }

    /// Fills in the fields of a view whose history is in place.
    #[inline]
    fn write(self, words: &mut [Word]) {
        let Self { position, ply, last_move, occurrence, ending } = self;
        words[field::POSITION] = position.key();
        words[field::PLY] = ply.into();
        words[field::LAST_MOVE] = last_move.map_or(0, |played| played.0);
        words[field::OCCURRENCE] = occurrence.into();
        words[field::ENDING] = ending.map_or(0, |ending| ending as Word);
        words[field::HISTORY] = list_field(field::COUNT, words.len() - field::COUNT);
    }
}

#[inline]
fn count(position: Position, history: [&[Word]; 2]) -> u32 {
    let key = position.key();
    history.iter().map(|part| part.iter().filter(|&&other| other == key).count() as u32).sum()
}

/// Keeps the words of the view up to date in place.
pub(super) struct ViewWriter {
    pub(super) present: Present,
    words: Vec<Word>,
}

impl ViewWriter {
    /// Begins at a position in which nobody has won.
    pub(super) fn new(rules: &Onca, position: Position) -> Self {
        let mut words = Vec::with_capacity(field::COUNT + 1 + rules.ply_limit() as usize);
        words.resize(field::COUNT, 0);
        let present = Present { position, ply: 0, last_move: None, occurrence: 1, ending: None };
        let mut writer = Self { present, words };
        writer.write();
        writer
    }

    pub(super) fn words(&self) -> &[Word] {
        &self.words
    }

    pub(super) fn play(&mut self, rules: &Onca, legal: Move) {
        if !legal.captures().is_empty() {
            self.words.truncate(field::COUNT);
        }
        self.present.play(rules, legal, [&self.words[field::COUNT..], &[]]);
        self.write();
    }

    fn write(&mut self) {
        self.words.push(self.present.position.key());
        self.present.write(&mut self.words);
    }
}

/// The match so far. A clone of it is a [`Simulation`] that keeps every rule, draws included; a
/// search that can do without those runs faster on [`Position`].
#[derive(Clone, Debug)]
pub struct View<'a> {
    rules: &'a Onca,
    present: Present,
    /// The keys of the positions since the latest capture: the real ones, then the simulated ones.
    real: &'a [Word],
    simulated: Vec<Word>,
}

impl<'a> View<'a> {
    /// The present position. Its moves are the legal ones, unless the match has ended.
    #[inline]
    pub fn position(&self) -> Position {
        self.present.position
    }

    /// The plies played since the opening.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.present.ply
    }

    /// The latest move. There is none before the first ply.
    pub fn last_move(&self) -> Option<Move> {
        self.present.last_move
    }

    /// Why the match is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.present.ending
    }

    /// The positions that could occur again: those since the latest capture, from the oldest to the
    /// present one.
    pub fn history(&self) -> impl Iterator<Item = Position> {
        self.real.iter().chain(&self.simulated).filter_map(|&key| Position::from_key(key))
    }

    /// How often `position` is in the [history](View::history).
    pub fn occurrences(&self, position: Position) -> u32 {
        count(position, [self.real, &self.simulated])
    }

    /// The words that are read as this view.
    pub(crate) fn to_words(&self) -> Vec<Word> {
        let mut words = [&[0; field::COUNT], self.real, &self.simulated].concat();
        self.present.write(&mut words);
        words
    }
}

impl Simulation for View<'_> {
    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn turn(&self) -> Turn {
        if self.ending().is_some() { Turn::Over } else { Turn::Seat(self.position().turn().seat()) }
    }

    #[inline]
    fn actions(&self, actions: &mut Vec<Action>) {
        actions.clear();
        if self.ending().is_none() {
            self.position().moves().for_each(|each| actions.push(each.into()));
        }
    }

    #[inline]
    fn play(&mut self, action: Action) {
        let legal = Move(action.0);
        if !legal.captures().is_empty() {
            self.real = &[];
            self.simulated.clear();
        }
        self.present.play(self.rules, legal, [self.real, &self.simulated]);
        self.simulated.push(self.position().key());
    }

    fn payoff(&self, seat: Seat) -> f64 {
        self.ending().map_or(0.0, |ending| ending.payoff(Side::of(seat)))
    }

    fn payoff_range(&self, _: Seat) -> RangeInclusive<f64> {
        -1.0..=1.0
    }

    #[inline]
    fn restore(&mut self, other: &Self) {
        (self.rules, self.present, self.real) = (other.rules, other.present, other.real);
        self.simulated.clone_from(&other.simulated);
    }
}

impl Family for Onca {
    const NAME: &'static str = "onca";
    type View<'a> = View<'a>;
    type Action = Move;
    type Memory = ();

    fn decode(_: &str, rules: &[Word]) -> Result<Self, Malformed> {
        Self::from_words(rules)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        (): &'a mut (),
        _: Seat,
        words: &'a [Word],
        _: Legal<'a>,
    ) -> Result<View<'a>, Malformed> {
        let reader = Reader::view(words);
        let code = reader.get(field::ENDING)?;
        let ending = Ending::ALL.into_iter().find(|&ending| ending as Word == code);
        reader.require(ending.is_some() || code == 0)?;
        let present = Present {
            position: Position::from_key(reader.get(field::POSITION)?).ok_or(Malformed::VIEW)?,
            ply: reader.narrow(field::PLY)?,
            last_move: Some(Move(reader.get(field::LAST_MOVE)?)).filter(|played| played.0 != 0),
            occurrence: reader.narrow(field::OCCURRENCE)?,
            ending,
        };
        Ok(View { rules: self, present, real: reader.list(field::HISTORY)?, simulated: Vec::new() })
    }
}

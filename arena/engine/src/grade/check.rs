//! Plays one student's bot against the opponent of one check, until its score can be called.

use std::num::NonZero;
use std::path::Path;

use arena_core::Measure;
use arena_results::grades::CheckGrade;
use arena_results::report::{Redactor, slug};
use arena_results::{FaultLimit, MatchRecord, secrets};
use arena_scoring::{Interval, Score, Threshold};

use super::STUDENT;
use super::course::Course;
use super::spec::CheckRule;
use crate::error::{Error, Result};
use crate::input::InputText;
use crate::league::{LeagueRun, LeagueSpec};
use crate::roster::{self, Entrant, IfItFails, RosterBuilder};

/// An opponent that forfeits more than one match in so many measures nobody.
const MATCHES_FOR_EACH_FAULT: u64 = 10;

/// The bots that fill the other seats.
pub(super) struct Opponents {
    bots: Vec<Entrant>,
    /// Of their league with each student.
    pub(super) file: String,
}

/// A check whose rule has been found sound.
pub(super) struct Check {
    pub(super) opponents: Opponents,
    /// That of a student who has not played.
    pub(super) blank: CheckGrade,
    range: Interval,
}

/// One bot's league with some [`Opponents`].
pub(super) struct Encounter {
    run: LeagueRun,
    /// The most that have been asked for.
    cycles: u32,
}

/// Tells apart bots that play otherwise. `None` if the bot forfeited every match.
pub(super) type Play = Option<blake3::Hash>;

impl Opponents {
    /// As many of `typed` as the game needs, with leagues that are named after `name`.
    pub(super) fn new(
        course: &Course,
        builder: &mut RosterBuilder<'_>,
        typed: &InputText,
        name: &str,
    ) -> Result<Self> {
        let named = builder.named(std::slice::from_ref(typed))?;
        let named = typed.locate(roster::vet(&course.context, named, IfItFails::Refuse))?;
        let count = named.len().max(course.context.game.info().seats() - 1);
        let mut bots = Vec::from_iter(named.into_iter().cycle().take(count));
        // Seeds follow from labels, and how a name was typed must not change a grade.
        bots.iter_mut().for_each(|bot| bot.record.label.make_ascii_lowercase());
        let labels = bots.iter_mut().map(|bot| &mut bot.record.label);
        roster::number_repeats([&mut STUDENT.to_owned()].into_iter().chain(labels));
        Ok(Self { bots, file: format!("{}.db", slug(name)) })
    }

    /// Their league with `bot`, in the course's `folder`, which is played by so many threads.
    pub(super) fn meet(
        &self,
        course: &Course,
        bot: &Entrant,
        folder: &Path,
        jobs: NonZero<u16>,
    ) -> Result<Encounter> {
        let spec = LeagueSpec {
            gauntlet: vec![STUDENT.into()],
            // A forfeit is a loss, and no more.
            max_faults: Some(FaultLimit::PerMillion(1_000_000)),
            jobs: Some(jobs),
            ..course.league(folder.join(&self.file))
        };
        let mut own = bot.clone();
        (own.record.label, own.record.privacy) = (STUDENT.into(), Default::default());
        let bots = [&self.bots[..], &[own]].concat();
        LeagueRun::among(&course.context.engine().silent(), &spec, &course.game, (&bots, &[]))
            .map(|run| Encounter { run, cycles: 0 })
    }
}

impl Encounter {
    /// The matches of so many cycles, each with the student's seat. Those that it lacks are played.
    pub(super) fn play(&mut self, cycles: u32) -> Result<Vec<(MatchRecord, usize)>> {
        if cycles > self.cycles {
            self.run.play_cycles(cycles)?;
            self.cycles = cycles;
        }
        let (store, mut matches) = (self.run.store(), Vec::new());
        let own = store.roster()?.into_iter().find(|it| it.1.label == STUDENT).map(|it| it.0);
        store.each_match(1..=cycles, |played| {
            let seat = played.seats.iter().position(|seat| Some(seat.bot) == own);
            matches.extend(seat.filter(|_| played.counted).map(|seat| (played.clone(), seat)));
        })?;
        Ok(matches)
    }

    /// The matches that it has added.
    pub(super) fn played(&self) -> u64 {
        self.run.played()
    }
}

/// Of the order of a cycle's matches, only the seats count: a changed bot's have other numbers.
pub(super) fn play_in(matches: &[(MatchRecord, usize)]) -> Play {
    let mut all = Vec::from_iter(
        matches.iter().map(|(played, seat)| (played.id.cycle, *seat, played.digest)),
    );
    all.sort_unstable();
    let has_finished = matches.iter().any(|(played, seat)| played.seats[*seat].fault.is_none());
    has_finished.then(|| blake3::hash(format!("{all:?}").as_bytes()))
}

impl Check {
    pub(super) fn new(
        course: &Course,
        builder: &mut RosterBuilder<'_>,
        rule: &CheckRule,
    ) -> Result<Self> {
        let refusal = |reason: String| Error::Input(reason).at(&rule.place);
        let lacks = |key| refusal(format!("it has no `{key}`"));
        let typed = rule.against.as_ref().ok_or_else(|| lacks("against"))?;
        let at_least = rule.at_least.ok_or_else(|| lacks("at-least"))?;
        let possible = rule.points.ok_or_else(|| lacks("points"))?;

        let info = course.context.game.info();
        let (is_share, bounds) = (info.measure != Measure::Payoff, || info.bounds.iter());
        let range = match is_share {
            true => Interval { low: 0.0, high: 1.0 },
            false => Interval {
                low: bounds().map(|it| it.worst).fold(f64::INFINITY, f64::min),
                high: bounds().map(|it| it.best).fold(f64::NEG_INFINITY, f64::max),
            },
        };
        secrets::learn_from(&typed.text);
        let against = secrets::conceal(&typed.text);
        let opponents = Opponents::new(course, builder, typed, &against)?;
        let name = rule
            .name
            .clone()
            .or_else(|| Some(Redactor::default().text(opponents.bots.first()?.label())));
        let blank = CheckGrade {
            against,
            name: name.unwrap_or_default(),
            at_least,
            is_share,
            possible,
            ..CheckGrade::default()
        };
        if at_least > range.high {
            let (measure, Interval { low, high }) = (blank.measure(), range);
            return Err(refusal(format!(
                "nobody can reach {at_least}: `at-least` is a {measure}, from {low} to {high}"
            )));
        }
        Ok(Self { opponents, blank, range })
    }

    /// Doubles the cycles of `encounter` while the score is open. Also returns the play of the first of them.
    pub(super) fn judge(
        &self,
        course: &Course,
        encounter: &mut Encounter,
    ) -> Result<(CheckGrade, Play)> {
        let (mut cycles, most) = (course.spec.cycles(), course.spec.max_cycles());
        let mut matches = encounter.play(cycles)?;
        let play = play_in(&matches);
        let early_looks = most.div_ceil(cycles).next_power_of_two().ilog2().max(1);
        loop {
            let (grade, threshold) = self.grade(&matches, encounter.run.store().path())?;
            if threshold.is_settled(early_looks) || cycles >= most {
                return Ok((grade, play));
            }
            cycles = most.min(2 * cycles);
            matches = encounter.play(cycles)?;
        }
    }

    fn grade(
        &self,
        matches: &[(MatchRecord, usize)],
        file: &Path,
    ) -> Result<(CheckGrade, Threshold)> {
        let has_fault = |(played, own): &(MatchRecord, usize)| played.seats[*own].fault.is_some();
        let given = Vec::from_iter(matches.iter().filter(|it| it.0.has_fault() && !has_fault(it)));
        if given.len() as u64 > (matches.len() as u64 / MATCHES_FOR_EACH_FAULT).max(1) {
            return Err(Error::input(format!(
                "the opponent `{}` forfeited {} of its {} matches with one student, so it cannot grade anybody. To see \
                 why: arena faults {}",
                self.blank.against,
                given.len(),
                matches.len(),
                arena_results::render::shell_word(&file.to_string_lossy())
            )));
        }
        let measure = if self.blank.is_share { Score::Elo } else { Score::Payoff };
        let mut threshold = Threshold::new(self.blank.at_least, self.range);
        for cycle in matches.chunk_by(|a, b| a.0.id.cycle == b.0.id.cycle) {
            threshold.add_cycle(cycle.iter().filter_map(|(played, own)| {
                let table = Vec::from_iter(
                    played.seats.iter().zip(0..).map(|(seat, bot)| seat.result(bot)),
                );
                // Two seats that both forfeit share a place, and have drawn nothing.
                let is_lost = self.blank.is_share && table[*own].has_forfeited;
                Some((
                    if is_lost { 0.0 } else { measure.of(&table[*own], &table, None)? },
                    played.digest,
                ))
            }));
        }
        let passed = threshold.is_passed();
        let grade = CheckGrade {
            score: threshold.mean(),
            interval: threshold.interval().map(|it| [it.low, it.high]),
            passed,
            is_open: threshold.is_open(),
            points: if passed { self.blank.possible } else { 0.0 },
            matches: matches.len() as u64,
            faults: matches.iter().filter(|it| has_fault(it)).count() as u64,
            file: Some(file.into()),
            ..self.blank.clone()
        };
        Ok((grade, threshold))
    }
}

//! One run of a grading.

use std::collections::HashMap;

use arena_results::grades::{ClassList, Grades, Status, Student, StudentGrade, points};

use super::check::{Check, Encounter};
use super::copies;
use super::course::{Course, folder_of, side_by_side};
use super::spec::GradeSpec;
use crate::bots::{HandIn, Provided};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::files;
use crate::play::Pool;
use crate::roster::{self, Entrant, Entry, IfItFails, KnownBots, RosterBuilder};

const LARGEST_ROSTER_MIB: u64 = 16;

/// A class that is ready to be graded.
pub struct Grading {
    course: Course,
    known: KnownBots,
    checks: Vec<Check>,
    /// The staff's bots in the league.
    staff: Vec<Entrant>,
    entries: Vec<Entry>,
    /// With no points yet. Its students are those of `entries`, and then the missing ones.
    grades: Grades,
}

impl Grading {
    /// Checks the rubric, and matches the entries with the roster. No entry is run, and no file is changed.
    pub fn prepare(engine: &Engine, spec: &GradeSpec) -> Result<Self> {
        let refusal = |reason| Err(Error::input(reason).at(spec.file.display()));
        let league = spec.league.as_ref().filter(|_| spec.submission.is_none());
        if spec.checks.is_empty() && league.is_none() {
            return refusal("it has no [[check]]");
        } else if spec.max_cycles() < spec.cycles() {
            return refusal("`max-cycles` is less than `cycles`");
        } else if spec.submission.is_some() && spec.seed.is_none() {
            return refusal(
                "--submission needs a `seed` here, so that every student meets the same deals",
            );
        }
        let mut entries = match &spec.submission {
            Some(path) => {
                path.metadata().map_err(|why| Error::input(why).at(path.display()))?;
                vec![HandIn::at(path).into()]
            }
            None if spec.entries.is_empty() => {
                return Err(Error::input("say what was handed in, with --entries"));
            }
            None => roster::list_entries(engine, &spec.entries)?,
        };
        entries.iter_mut().for_each(|entry| entry.is_student = true);

        let course = Course::new(engine, spec)?;
        let mut sources = spec.sources.clone();
        sources.builds.retries_failures |= spec.retry_faults;
        let mut known = KnownBots::load(engine, &sources, course.context.limits())?;
        known.provided = Provided::read(&spec.provide)?;
        let builder = &mut RosterBuilder::new(&mut known, &course.game)?;
        let checks = spec
            .checks
            .iter()
            .map(|rule| Check::new(&course, builder, rule))
            .collect::<Result<Vec<_>>>()?;
        let staff = builder.named(league.map_or(&[], |rule| &rule.bots))?;
        let mut staff = roster::vet(&course.context, staff, IfItFails::Refuse)?;
        // A student's label is never the one that is numbered.
        let mut taken = Vec::from_iter(entries.iter().map(|entry| entry.hand_in.label.clone()));
        roster::number_repeats(
            taken.iter_mut().chain(staff.iter_mut().map(|bot| &mut bot.record.label)),
        );

        let possible = checks
            .iter()
            .map(|check| check.blank.possible)
            .chain(league.map(|it| it.possible()))
            .sum();
        let (class, mut students) = class_of(spec, &entries)?;
        students
            .iter_mut()
            .for_each(|own| own.checks = checks.iter().map(|check| check.blank.clone()).collect());
        if let Some(listed) =
            class.possible.map(points).filter(|listed| *listed != points(possible))
        {
            engine.notify(Notice::OtherMaximum { listed, possible: points(possible) });
        }
        let grades = Grades {
            title: spec.title(),
            possible,
            seed: 0,
            students,
            copies: Vec::new(),
            league: None,
            class,
        };
        Ok(Self { course, known, checks, staff, entries, grades })
    }

    /// Everybody who will have a grade.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.grades.students.iter().map(|own| own.label.as_str())
    }

    /// Plays what its folder lacks. Also returns how many matches of the rubric that was.
    pub fn play(self) -> Result<(Grades, u64)> {
        let Self { mut course, mut known, checks, staff, entries, mut grades } = self;
        course.claim()?;
        let (spec, pool) = (&course.spec, Pool::new(&course.context, course.spec.jobs)?);
        let builder = &mut RosterBuilder::new(&mut known, &course.game)?;
        // What is graded is what was handed in, so no earlier version stands in for it.
        let entries = roster::take_in(builder, &pool, entries, &[])?;
        let entrants = Vec::from_iter(entries.iter().filter_map(|entry| entry.entrant.clone()));
        [&spec.file, &spec.out()]
            .into_iter()
            .try_for_each(|secret| roster::require_hidden(secret, &entrants))?;

        let judged = side_by_side(&pool, &entries, |entry, jobs| {
            // Checks with one opponent share its league.
            let (mut judged, mut encounters) = (Vec::new(), HashMap::new());
            for (check, bot) in
                checks.iter().filter_map(|check| Some((check, entry.entrant.as_ref()?)))
            {
                let meet = || check.opponents.meet(&course, bot, &folder_of(entry), jobs);
                let mut encounter =
                    encounters.remove(&check.opponents.file).map_or_else(meet, Ok)?;
                judged.push(check.judge(&course, &mut encounter)?);
                encounters.insert(&check.opponents.file, encounter);
            }
            Ok((judged, encounters.values().map(Encounter::played).sum::<u64>()))
        })?;
        let (mut plays, mut played) = (Vec::new(), 0);
        for ((own, entry), (judged, added)) in grades.students.iter_mut().zip(&entries).zip(judged)
        {
            let (results, play): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
            own.checks.splice(..results.len(), results);
            own.status =
                match (entry.rejection.clone(), entry.copy.as_ref().map(|copy| copy.main_file())) {
                    (None, Some((file, is_starter))) => Status::Graded { file, is_starter },
                    (rejection, _) => rejection.map_or(Status::Missing, |it| Status::Rejected {
                        reason: it.reason,
                        output: it.output,
                    }),
                };
            plays.push(play);
            played += added;
        }
        grades.copies = copies::find(&course, (builder, &pool), &entries, &plays)?;

        let mut places = HashMap::new();
        let has_table = !entrants.is_empty()
            && entrants.len() + staff.len() >= course.context.game.info().seats();
        if let Some(rule) = spec.league.as_ref().filter(|_| spec.submission.is_none() && has_table)
        {
            let (file, added, all) = rule.play(&course, &staff, &entries)?;
            (grades.league, played, places) = (Some(file), played + added, all);
        }
        for own in &mut grades.students {
            own.place = places.remove(&own.label);
            own.points = own
                .checks
                .iter()
                .map(|it| it.points)
                .chain(own.place.as_ref().map(|it| it.points))
                .sum();
        }
        Ok((Grades { seed: course.seed, ..grades }, played))
    }
}

/// The list of the class, and an empty grade for each of `entries` and then for everybody else on it.
fn class_of(spec: &GradeSpec, entries: &[Entry]) -> Result<(ClassList, Vec<StudentGrade>)> {
    let author = |Entry { hand_in: HandIn { label, student, .. }, .. }: &Entry| {
        student.clone().unwrap_or_else(|| Student {
            name: label.clone(),
            id: label.clone(),
            system: None,
            is_late: false,
        })
    };
    let authors = Vec::from_iter(entries.iter().map(author));
    let (class, rows) = match &spec.roster {
        Some(path) => {
            let text = files::decode_from_windows(&files::read(path, LARGEST_ROSTER_MIB)?);
            let found = ClassList::parse(&text, &spec.title())
                .and_then(|class| Ok((class.find(&authors)?, class)));
            found
                .map(|(rows, class)| (class, rows))
                .map_err(|why| Error::Input(why).at(path.display()))?
        }
        None => (ClassList::of(&authors, &spec.title()), (0..authors.len()).map(Some).collect()),
    };
    let blank = |student, label, row| StudentGrade {
        student,
        label,
        status: Status::Missing,
        points: 0.0,
        checks: Vec::new(),
        place: None,
        row,
    };
    let (mut students, mut is_missing) = (Vec::new(), vec![true; class.rows.len()]);
    for ((mut student, entry), row) in authors.into_iter().zip(entries).zip(rows) {
        if let Some(row) = row {
            let listed = &class.rows[row].student;
            (student.name, is_missing[row]) = (listed.name.clone(), false);
            student.is_late |= listed.is_late;
            if student.system.is_none() {
                student.id.clone_from(&listed.id);
            }
        }
        students.push(blank(student, entry.hand_in.label.clone(), row));
    }
    for (row, listed) in class.rows.iter().enumerate().filter(|&(row, _)| is_missing[row]) {
        students.push(blank(listed.student.clone(), HandIn::label_for(&listed.student), Some(row)));
    }
    roster::number_repeats(students.iter_mut().map(|own| &mut own.label));
    Ok((class, students))
}

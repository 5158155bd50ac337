//! `arena grade`

use std::path::{Path, PathBuf};
use std::time::Instant;

use arena_engine::files::OutputFolder;
use arena_engine::{CheckRule, Engine, Error, GradeSpec, Grading, LimitsSpec, Result};
use arena_results::grades::{Grades, Status, StudentGrade};
use arena_results::render::{self, Format, count};
use arena_results::report::Forfeit;
use clap::{Args, ValueHint};
use rayon::prelude::*;

use crate::args::{FormatArgs, LimitArgs, PluginArgs};
use crate::flag_file::{self, Given};
use crate::output::{self, quoted};
use crate::{interrupt, progress};

const GRADEBOOK: &str = "grades.csv";
const GRADESCOPE: &str = "results.json";
const FEEDBACK: &str = "feedback";

/// Grade a class by a rubric, for the gradebook and with a page for each student
#[derive(Debug, Args)]
#[command(after_help = "\
A rubric has a key for any of these flags, and its checks:

  game = \"connect-four\"

  [[check]]
  against = \"random\"
  at-least = 0.85
  points = 10

Examples:
  arena grade rubric.toml --entries submissions.zip
  arena grade rubric.toml --entries submissions.zip --roster gradebook.csv
  arena grade rubric.toml --submission /autograder/submission")]
pub(crate) struct GradeArgs {
    /// The rubric
    #[arg(value_hint = ValueHint::FilePath)]
    rubric: PathBuf,

    #[command(flatten)]
    flags: Given<Flags>,
}

#[derive(Debug, Default, Args)]
struct Flags {
    #[command(flatten)]
    spec: GradeSpec,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(engine: &Engine, args: GradeArgs) -> Result<()> {
    let (spec, format) = specify(args)?;
    let (grading, folder) = (Grading::prepare(engine, &spec)?, spec.out());
    let labels = Vec::from_iter(grading.labels().map(str::to_owned));
    let pages = arena_portable::paths::file_names(labels.iter().map(String::as_str), "html");
    let page_of = |label: &str| format!("{FEEDBACK}/{}", pages[label]);
    let is_single = grading.labels().count() == 1;
    let names = grading
        .labels()
        .map(page_of)
        .chain([GRADEBOOK.into()])
        .chain(is_single.then(|| GRADESCOPE.into()));
    let names = Vec::from_iter(names);
    let claim = || OutputFolder::claim(&folder, names.iter().cloned());
    claim()?;

    let started = Instant::now();
    let (grades, played) = interrupt::deferred(|| grading.play()).inspect_err(|error| {
        if matches!(error, Error::Cancelled) {
            output::note("What was played is kept. The same command goes on from there.");
        }
    })?;
    output::note(format_args!(
        "Played {} in {:.1} s.",
        count(played, "match", "matches"),
        started.elapsed().as_secs_f64()
    ));

    // The teacher may have saved a file there meanwhile.
    let (out, bar) = (claim()?, progress::start_bar(0, grades.students.len() as u64, "pages"));
    let in_league = arena_web::league_forfeits(&grades)?;
    let written = grades.students.par_iter().try_for_each(|own| {
        write_feedback(engine, &out, &page_of(&own.label), &grades, own, in_league.get(&own.label))
            .map(|()| bar.inc(1))
    });
    progress::clear();
    written?;
    out.write(GRADEBOOK, &grades.for_gradebook())?;
    out.remove_stale(FEEDBACK)?;
    out.remove_if_stale(GRADESCOPE)?;

    output::print(&grades.render(format))?;
    let [gradebook, feedback] = [GRADEBOOK, FEEDBACK].map(|name| quoted(&folder.join(name)));
    output::note(format_args!(
        "Wrote {gradebook} for the gradebook, and a page for each student in {feedback}"
    ));
    if let Some(league) = &grades.league {
        output::note(format_args!(
            "For a page of the league with no student's name: arena report {}",
            quoted(league)
        ));
    }
    Ok(())
}

/// What the rubric says, with the flags in the place of its keys.
fn specify(
    GradeArgs { rubric, flags: Given { flags: own, given } }: GradeArgs,
) -> Result<(GradeSpec, Format)> {
    let mut file = read(&rubric)?;
    let limits = own.limits.or(file.limits.or(LimitsSpec::default()));
    flag_file::update(&mut file, given)?;
    let spec = GradeSpec { sources: file.folders.sources(), limits, file: rubric, ..file.spec };
    Ok((spec, file.output.format()))
}

fn read(rubric: &Path) -> Result<Flags> {
    let mut flags = Flags::default();
    for setting in flag_file::read(rubric, "rubric")? {
        let place = setting.place.clone();
        match setting.key.as_str() {
            "check" => {
                let placed = setting.tables()?.into_iter();
                flags.spec.checks =
                    placed.map(|(rule, place)| CheckRule { place, ..rule }).collect();
            }
            "league" => {
                let only = <[_; 1]>::try_from(setting.tables()?);
                let [(rule, _)] =
                    only.map_err(|_| Error::input("a rubric has one [league]").at(&place))?;
                flags.spec.league = Some(rule);
            }
            "checks" => {
                return Err(
                    Error::input("unknown key `checks`; begin each with [[check]]").at(place)
                );
            }
            _ => setting.set(&mut flags, "arena grade --help")?,
        }
        flags.limits.require_consistent(&place)?;
    }
    Ok(flags)
}

fn write_feedback(
    engine: &Engine,
    out: &OutputFolder,
    page: &str,
    grades: &Grades,
    own: &StudentGrade,
    in_league: Option<&Forfeit>,
) -> Result<()> {
    let file = if let Status::Graded { file, .. } = &own.status { file.as_str() } else { "" };
    let checks = (0..own.checks.len())
        .map(|index| arena_web::check_feedback(engine, file, &own.checks, index));
    let checks = checks.collect::<Result<Vec<_>>>()?;
    if grades.students.len() == 1 {
        let remarks = checks
            .iter()
            .map(|it| it.forfeit.as_ref().map(ToString::to_string).unwrap_or_default());
        out.write(GRADESCOPE, &render::json(&own.for_gradescope(&Vec::from_iter(remarks))))?;
    }
    out.write(page, &own.page(&grades.title, grades.possible, &checks, in_league))
}

//! Builds one upload, and tests it.

use std::path::MAIN_SEPARATOR;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_results::contest::Submission;
use arena_results::grades::main_file_sentence;
use arena_results::render::count;
use bytesize::ByteSize;

use super::prepare::{Contest, takes_every_seat};
use crate::bots::{BuiltCopy, HandIn, Provided, Unusable};
use crate::check::{CheckResult, Finding, Trial};
use crate::code_files::is_module_name;
use crate::context::MatchContext;
use crate::error::Result;
use crate::play::{self, Pool, Readiness};
use crate::roster::{self, BotSources, Entrant, Entry, KnownBots, RosterBuilder};

/// A quick bot plays as many cycles of test matches as fit in this time, up to the most.
const TEST_TIME: Duration = Duration::from_secs(1);
const MOST_TEST_CYCLES: u32 = 10;

/// It is no secret, and has nothing to do with the ladder's.
const TEST_SEED: u64 = 1;

/// A submission that is ready to play, under its team's name.
#[derive(Clone)]
pub(super) struct Version {
    pub(super) entrant: Entrant,
    pub(super) copy: Arc<BuiltCopy>,
}

/// What a test has found.
pub(super) struct Tested {
    /// `None` if it has failed.
    pub(super) version: Option<Version>,
    pub(super) feedback: String,
    /// The disk that its build takes.
    pub(super) bytes: u64,
}

/// Makes versions of the submissions to one contest.
pub(super) struct Builder<'a> {
    contest: &'a Contest,
    known: KnownBots,
    pool: Pool,
    /// The disk that its builds have taken.
    bytes: u64,
}

impl<'a> Builder<'a> {
    pub(super) fn new(contest: &'a Contest, context: &MatchContext) -> Result<Self> {
        let sources = BotSources { builds: contest.spec.sources.builds, ..BotSources::default() };
        let mut known = KnownBots::load(context.engine(), &sources, contest.limits)?;
        known.provided = Provided::read(&contest.spec.provide)?;
        Ok(Self { contest, known, pool: Pool::new(context, 1.try_into().ok())?, bytes: 0 })
    }

    /// Takes in `submission` as a league takes in an entry.
    pub(super) fn build(&mut self, submission: &Submission) -> Result<Result<Version, Unusable>> {
        let mut hand_in = HandIn::at(&submission.file);
        hand_in.label.clone_from(&submission.team.name);
        let supervision = &self.pool.context.supervision.of_entries();
        if supervision.confines()
            && supervision.require_sandbox().is_err()
            && !is_module_name(&submission.file)
        {
            let reason =
                "this contest takes only a compiled .wasm file, which `arena build --wasm` makes";
            return Ok(Err(reason.to_owned().into()));
        }
        let options = self.contest.spec.sources.builds;
        let copy = match BuiltCopy::of(&hand_in, &self.known.provided, options, supervision)? {
            Ok(copy) => copy,
            Err(unusable) => return Ok(Err(unusable)),
        };
        self.bytes += copy.size();
        let entry = Entry { copy: Some(copy), ..hand_in.into() };
        let mut builder = RosterBuilder::new(&mut self.known, &self.contest.game)?;
        let entry = roster::take_in(&mut builder, &self.pool, vec![entry], &[])?.remove(0);
        let Some((entrant, copy)) = entry.entrant.zip(entry.copy) else {
            return Ok(Err(entry.rejection.expect("an entry plays or is rejected")));
        };
        roster::require_hidden(&self.contest.folder.0, std::slice::from_ref(&entrant))?;
        Ok(Ok(Version { entrant, copy: copy.into() }))
    }

    /// Builds `submission`, and has it play every seat against `random`. An error is for the organiser.
    pub(super) fn test(mut self, submission: &Submission) -> Result<Tested> {
        let (version, feedback) = match self.build(submission)? {
            Err(Unusable { reason, output }) => {
                (None, format!("The upload is rejected: {reason}") + &quoted(&output))
            }
            Ok(version) => {
                let (has_passed, words) = match self.try_out(&version.entrant)? {
                    Ok(finding) => judge(finding),
                    Err(reason) => (false, format!("The upload is rejected: {reason}")),
                };
                let (file, is_starter) = version.copy.main_file();
                let feedback = format!(
                    "{}\n\n{}",
                    version.copy.hide_place(&words),
                    main_file_sentence(&file, is_starter)
                );
                (has_passed.then_some(version), feedback)
            }
        };
        let folder = submission.file.parent().unwrap_or(&submission.file).display();
        Ok(Tested {
            version,
            feedback: feedback.replace(&format!("{folder}{MAIN_SEPARATOR}"), ""),
            bytes: self.bytes,
        })
    }

    fn try_out(&self, candidate: &Entrant) -> Result<Result<Finding, String>> {
        let (context, opponent) = (&self.pool.context, &Entrant::random(&self.known)?);
        let is_one_sided =
            matches!(play::readiness(context, &[candidate.bot()])?[..], [Readiness::OneSided(..)]);
        if is_one_sided || !takes_every_seat(context, candidate) {
            return Ok(Err("it does not play every side of the game".to_owned()));
        }
        let run = |cycles| {
            Trial { context, candidate, opponent, seed: TEST_SEED, cycles }.run(String::new())
        };
        let (started, first) = (Instant::now(), run(1)?);
        let cycles = (TEST_TIME.div_duration_f64(started.elapsed()) as u32).min(MOST_TEST_CYCLES);
        let is_sound = matches!(first.result, CheckResult::Passed | CheckResult::NotDeterministic);
        Ok(Ok(if is_sound && cycles > 1 { run(cycles)? } else { first }))
    }
}

/// Whether it passes, and why. A bot that is not deterministic does, since every match is recorded.
fn judge(Finding { result, costs, printed, .. }: Finding) -> (bool, String) {
    let remark = match result {
        CheckResult::Refused(reason) => {
            return (false, format!("The upload is rejected: it refuses the game: {reason}"));
        }
        CheckResult::Fault { fault, output, .. } => {
            return (
                false,
                format!("The upload is rejected: it forfeited a test match: {fault}")
                    + &quoted(&output),
            );
        }
        CheckResult::Passed => "",
        CheckResult::NotDeterministic | CheckResult::KeepsState => {
            " It played the same match in two ways."
        }
    };
    let (matches, slowest) =
        (count(costs.matches, "test match", "test matches"), costs.slowest_move);
    let memory = ByteSize(costs.memory);
    let words = format!(
        "It passed {matches}. Its slowest move took {slowest:.1?}, and it used {memory}.{remark}"
    );
    (true, words + &quoted(&printed))
}

fn quoted(output: &str) -> String {
    let output = output.trim_matches('\n');
    if output.trim().is_empty() {
        String::new()
    } else {
        format!("\n\nThe last that was printed:\n{output}")
    }
}

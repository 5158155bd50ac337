//! The league between the students, and the points for a place in it.

use std::collections::HashMap;
use std::path::PathBuf;

use arena_results::analysis::SummaryOptions;
use arena_results::grades::Place;
use arena_results::{Privacy, alias};
use arena_scoring::PlacePoints;

use super::course::Course;
use super::spec::LeagueRule;
use crate::error::Result;
use crate::league::{LeagueRun, LeagueSpec};
use crate::roster::{Entrant, Entry};

/// The league's file, the matches that were added to it, and by label the place of each student who took part.
pub(super) type Placed = (PathBuf, u64, HashMap<String, Place>);

impl LeagueRule {
    /// What the first place earns.
    pub(super) fn possible(&self) -> f64 {
        self.points.unwrap_or(0.0) + self.places.iter().copied().fold(0.0, f64::max)
    }

    /// For `rank` among `ranks`. Tied places share their points.
    fn points_for(&self, rank: usize, ranks: &[usize]) -> f64 {
        let tied = ranks.iter().filter(|&&other| other == rank).count();
        let prizes = self.places.iter().skip(rank - 1).take(tied).sum::<f64>() / tied as f64;
        let points = prizes + self.points.unwrap_or(0.0) * PlacePoints::Share.of(rank, ranks);
        (points * 100.0).round() / 100.0
    }

    /// Plays the league of `entries` and the staff's `bots`.
    pub(super) fn play(
        &self,
        course: &Course,
        bots: &[Entrant],
        entries: &[Entry],
    ) -> Result<Placed> {
        // A league in rounds cannot go on with other cycles.
        let file = match self.pairing {
            Some(pairing) => format!(
                "{}-{}.db",
                pairing.name(),
                self.cycles.map_or("league".into(), |it| it.to_string())
            ),
            None => "league.db".to_owned(),
        };
        let Self { cycles, pairing, rounds, .. } = *self;
        let cycles = cycles.or(Some(course.context.game.info().cycles));
        let spec = LeagueSpec {
            entries: course.spec.entries.clone(),
            cycles,
            pairing,
            rounds,
            common_luck: true,
            ..course.league(file)
        };
        let mut run =
            LeagueRun::among(course.context.engine(), &spec, &course.game, (bots, entries))?;
        run.play()?;

        let summary =
            run.summary(None, &SummaryOptions { omits_pairs: true, ..SummaryOptions::default() })?;
        let standings =
            HashMap::<_, _>::from_iter(summary.standings.iter().map(|line| (&*line.bot, line)));
        let students = run.roster().iter().filter(|bot| bot.record.privacy != Privacy::Open);
        let lines =
            Vec::from_iter(students.filter_map(|bot| Some((bot, *standings.get(bot.label())?))));
        let order = |line: &arena_results::Line| {
            line.rank.filter(|_| !line.disqualified).unwrap_or(usize::MAX)
        };
        let ahead = |own| lines.iter().filter(|other| order(other.1) < order(own)).count();
        let ranks = Vec::from_iter(lines.iter().map(|(_, line)| 1 + ahead(line)));
        let place = |((bot, line), &rank): (&(&Entrant, &arena_results::Line), &usize)| {
            let rank = Some(rank).filter(|_| !line.disqualified);
            let points = rank.map_or(0.0, |rank| self.points_for(rank, &ranks));
            let alias = alias(course.seed, bot.label());
            (
                bot.label().to_owned(),
                Place { rank, among: ranks.len(), points, possible: self.possible(), alias },
            )
        };
        Ok((run.store().path().into(), run.played(), lines.iter().zip(&ranks).map(place).collect()))
    }
}

//! One ranking from several leagues.

use std::collections::BTreeMap;

use arena_scoring::{PlacePoints, ranks_of};
use serde::Serialize;

use crate::Summary;

/// What `combine` prints. A bot is known by its label.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Combined {
    /// What a place is worth.
    pub score: PlacePoints,
    /// Whether every league is.
    pub complete: bool,
    /// In the order given.
    pub leagues: Vec<CombinedLeague>,
    /// Best first, and by label among equals.
    pub standings: Vec<CombinedLine>,
}

/// One of the leagues.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CombinedLeague {
    /// The game's name.
    pub game: String,
    /// What its points are multiplied by.
    pub weight: f64,
    /// The bots that have a place in it.
    pub bots: usize,
    /// Whether every scheduled match is stored.
    pub complete: bool,
    /// Whether its places rest on scores that can all be compared.
    #[serde(skip)]
    pub is_comparable: bool,
    /// What the user calls it.
    #[serde(skip)]
    pub name: String,
}

/// One bot's line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CombinedLine {
    /// Equal scores share a rank.
    pub rank: usize,
    /// Its label.
    pub bot: String,
    /// The sum of its points.
    pub score: f64,
    /// In each league, unless it was not ranked there or was disqualified.
    pub places: Vec<Option<usize>>,
    /// From each league, weighted.
    pub points: Vec<f64>,
}

impl Combined {
    /// Adds up `leagues`, each of which has a name and a weight.
    pub fn of(leagues: &[(String, f64, Summary)], score: PlacePoints) -> Self {
        let (mut lines, mut parts) = (BTreeMap::new(), Vec::new());
        for (index, (name, weight, summary)) in leagues.iter().enumerate() {
            let placed = summary.ranked().filter(|line| !line.disqualified);
            let ranks = Vec::from_iter(placed.filter_map(|line| line.rank));
            let blank = |bot: &String| CombinedLine {
                rank: 0,
                bot: bot.clone(),
                score: 0.0,
                places: vec![None; leagues.len()],
                points: vec![0.0; leagues.len()],
            };
            // Every entrant needs a grade.
            for bot in summary.rejections().iter().map(|rejection| &rejection.bot) {
                lines.entry(bot).or_insert_with(|| blank(bot));
            }
            for line in summary.ranked() {
                let own = lines.entry(&line.bot).or_insert_with(|| blank(&line.bot));
                own.places[index] = line.rank.filter(|_| !line.disqualified);
                own.points[index] =
                    own.places[index].map_or(0.0, |rank| weight * score.of(rank, &ranks));
                own.score += own.points[index];
            }
            let is_odd = |line: &crate::Line| {
                line.group.is_some() || line.score.is_none() && !line.disqualified
            };
            parts.push(CombinedLeague {
                game: summary.game.clone(),
                weight: *weight,
                bots: ranks.len(),
                complete: summary.complete,
                is_comparable: !summary.ranked().any(is_odd) && !summary.has_uneven_panel(),
                name: name.clone(),
            });
        }
        let mut standings = Vec::from_iter(lines.into_values());
        let ranks = ranks_of(&Vec::from_iter(standings.iter().map(|line| line.score)));
        standings.iter_mut().zip(ranks).for_each(|(line, rank)| line.rank = rank);
        standings.sort_by_key(|line| line.rank);
        Self { score, complete: parts.iter().all(|part| part.complete), leagues: parts, standings }
    }
}

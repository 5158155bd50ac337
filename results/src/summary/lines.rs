//! The standings and the pairs, as they are printed.

use arena_scoring::{Bound, Lead, Pairing, Score};
use serde::Serialize;

use super::analysis::Analysis;
use crate::{Cost, FaultRecord, LadderState, MatchId, Rejection, Shard};

/// What `league` and `show` print. Unless asked, the JSON has no times or paths, so equal leagues print alike.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The game's name.
    pub game: String,
    /// How the bots are ranked, or with a pairing what decides a tie.
    pub score: Score,
    /// Set if it is played in rounds. A bot's score is then its points from its ties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Pairing>,
    /// Set if it is a contest's ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<LadderState>,
    /// The league's seed.
    pub seed: u64,
    /// The cycles scheduled.
    pub cycles: u32,
    /// Whether every scheduled match is stored.
    pub complete: bool,
    /// The matches behind the standings. In an unfinished league these are its leading whole
    /// cycles, or all that there is in a shard or if not even the first is whole.
    pub matches: u64,
    /// The matches of the schedule that are stored.
    pub stored: u64,
    /// The matches of the whole schedule.
    pub scheduled: u64,
    /// The actions chosen in `matches`.
    pub decisions: u64,
    /// Best first, then a gauntlet's opponents by label, and the disqualified last.
    pub standings: Vec<Line>,
    /// If it has folders of entries, those that cannot play as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<Vec<Rejection>>,
    /// Of the bots that report amounts, by label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<Cost>,
    /// Both directions of each two-player pairing, and self-play.
    pub pairs: Vec<PairLine>,
    /// With a pairing, the rounds that have been drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Vec<RoundLine>>,
    /// With a pairing, the rounds in all.
    #[serde(skip)]
    pub planned_rounds: u32,
    /// What [`Summary::read_with`] was asked for.
    #[serde(skip_serializing_if = "Analysis::is_empty")]
    pub analysis: Analysis,
    /// How the bots play, if the caller has added that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<crate::Styles>,
    /// The game's name, and the settings that the user gave.
    #[serde(skip)]
    pub title: String,
    /// The whole cycles behind the standings. Without any, bots have met different opponents.
    #[serde(skip)]
    pub whole_cycles: u32,
    /// The part of the schedule that the file is to hold, if not all.
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// What payoffs are averaged over.
    #[serde(skip)]
    pub unit: String,
}

impl Summary {
    /// The decimals for figures that are `widening` times as uncertain as the scores: the `usual`
    /// ones, or up to three more if the median interval would otherwise show as nothing.
    fn decimals(&self, usual: usize, widening: f64) -> usize {
        let margins = self.ranked().filter_map(|line| Some((line.high? - line.low?) / 2.0));
        let mut margins =
            Vec::from_iter(margins.filter(|&margin| margin > 0.0 && self.score != Score::Elo));
        margins.sort_by(f64::total_cmp);
        let needed =
            margins.get(margins.len() / 2).map(|margin| -libm::log10(margin * widening).floor());
        (needed.unwrap_or(0.0) as usize).clamp(usual, usual + 3)
    }

    /// Those of the standings' scores, and of the figures beside them. Beside a rating, those are shares of
    /// the points.
    pub(crate) fn standings_decimals(&self) -> [usize; 2] {
        match (self.pairing, self.score) {
            (Some(pairing), _) => [usize::from(pairing == Pairing::Swiss), 3],
            (None, Score::Elo) => [0, 3],
            (None, _) => {
                let scores = self.ranked().filter_map(|line| line.score);
                [self.decimals(crate::render::decimals(scores, 4), 1.0); 2]
            }
        }
    }

    /// Those for one bot's score against another, which rests on a part of its matches.
    pub(crate) fn pair_decimals(&self, usual: usize) -> usize {
        self.decimals(usual, (self.standings.len().saturating_sub(1).max(1) as f64).sqrt())
    }

    /// Whether some bots met only the others.
    pub fn is_gauntlet(&self) -> bool {
        self.standings.iter().any(|line| line.role.is_some())
    }

    /// Whether some candidate has fewer results against an opponent than another has.
    pub(crate) fn has_uneven_panel(&self) -> bool {
        let panels = self
            .active(GauntletRole::Candidate)
            .map(|line| line.against.iter().map(|it| (&it.opponent, it.matches)));
        panels.clone().zip(panels.skip(1)).any(|(one, next)| one.ne(next))
    }

    /// Whether the bots' scores are from opponents so different that they compare only roughly.
    pub(crate) fn is_partial(&self) -> bool {
        self.matches > 0 && self.whole_cycles == 0 && self.pairing.is_none()
    }

    /// The entries that cannot play as they are.
    pub(crate) fn rejections(&self) -> &[Rejection] {
        self.rejected.as_deref().unwrap_or_default()
    }

    /// Whether `bot` is the last good version of an entry that has been rejected since.
    pub(crate) fn is_earlier_version(&self, bot: &str) -> bool {
        self.rejections().iter().any(|rejection| rejection.bot == bot)
    }

    /// The ties and byes of all the rounds.
    pub(crate) fn ties(&self) -> impl DoubleEndedIterator<Item = &TieLine> {
        self.rounds.iter().flatten().flat_map(|round| &round.ties)
    }

    /// The lines that have a rank: all but a gauntlet's opponents.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = &Line> + Clone {
        self.standings.iter().filter(|line| line.rank.is_some())
    }

    /// The lines of the bots that have `role` and are not disqualified.
    pub(crate) fn active(&self, role: GauntletRole) -> impl Iterator<Item = &Line> + Clone {
        self.standings.iter().filter(move |line| line.role == Some(role) && !line.disqualified)
    }
}

/// One round of a Swiss league or a knockout.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoundLine {
    /// From 1.
    pub round: u32,
    /// The labels of the bots that meet.
    pub pairs: Vec<[String; 2]>,
    /// The labels of those that do not have to play.
    pub byes: Vec<String>,
    /// Both of those, with their results. In a knockout they are in the order of the bracket.
    pub ties: Vec<TieLine>,
}

/// The matches between two bots in one round, or a bye.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TieLine {
    /// The label of the better placed.
    pub bot: String,
    /// `None` for a bye.
    pub opponent: Option<String>,
    /// Each one's mean so far. Under Elo, its share of the points.
    pub scores: [Option<f64>; 2],
    /// The cycles scheduled so far.
    pub cycles: u32,
    /// The matches that are stored.
    #[serde(skip)]
    pub played: u64,
    /// Whether it has its result.
    pub over: bool,
    /// `None` for a draw, and until it is over.
    pub winner: Option<String>,
    /// Whether it stayed level, and went to the better seed.
    pub by_seed: bool,
}

impl TieLine {
    /// What its scores do not show, if anything. A tie has the `usual` cycles unless it was level.
    pub(crate) fn remark(&self, usual: u32) -> String {
        let scheduled = 2 * u64::from(self.cycles);
        match self.cycles.saturating_sub(usual) {
            _ if self.opponent.is_none() => "bye".to_owned(),
            _ if !self.over && self.played == 0 => "to play".to_owned(),
            _ if !self.over && self.played >= scheduled => "level so far".to_owned(),
            _ if !self.over => format!("{} of {scheduled} played", self.played),
            _ if self.winner.is_none() => "drawn".to_owned(),
            _ if self.by_seed => "by seed".to_owned(),
            0 => String::new(),
            1 => "+1 cycle".to_owned(),
            extra => format!("+{extra} cycles"),
        }
    }

    /// How it ended for the bot with this `label`, in a few words.
    pub(crate) fn result_for(&self, label: &str, usual: u32) -> String {
        let verb = match &self.winner {
            Some(winner) if self.opponent.is_some() => {
                if winner == label {
                    "won"
                } else {
                    "lost"
                }
            }
            _ => "",
        };
        format!("{verb} {}", self.remark(usual)).trim().to_owned()
    }
}

/// A bot's part in a gauntlet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GauntletRole {
    /// It met every opponent, and is ranked among the candidates.
    Candidate,
    /// It met only the candidates, so its score does not compare with theirs.
    Opponent,
}

impl GauntletRole {
    /// The word that exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Candidate => "candidate",
            Self::Opponent => "opponent",
        }
    }
}

/// One bot's line in the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Line {
    /// Equal scores share a rank. A gauntlet's opponents have none.
    pub rank: Option<usize>,
    /// The bot's label.
    pub bot: String,
    /// Set in a gauntlet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<GauntletRole>,
    /// `None` if no match counts for it.
    pub score: Option<f64>,
    /// The same in the game's unit of display, if it has one.
    #[serde(flatten)]
    pub displayed: Option<crate::Displayed>,
    /// Its mean time for a move, if times were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_move_seconds: Option<f64>,
    /// Its longest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_move_seconds: Option<f64>,
    /// A module's mean fuel for a move, if times were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_move_fuel: Option<f64>,
    /// Its most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_move_fuel: Option<u64>,
    /// The first tie-break of a Swiss league.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buchholz: Option<f64>,
    /// The second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sonneborn_berger: Option<f64>,
    /// The lower end of the 95% interval, which needs two whole cycles.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// Whether every cycle repeated the play and the results behind its score.
    pub exact: bool,
    /// On a ladder, whether its score is not yet sure enough. It is then ranked by `low`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    /// How it compares with the next line, if both have an interval on the same scale.
    pub lead: Option<Lead>,
    /// Set if the matches limit its rating on one side only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    /// Set, from 1, if the rated bots fall into groups that no match connects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// The matches in its score.
    pub matches: u64,
    /// Those that it finished first alone.
    pub wins: u64,
    /// Those that it forfeited. For a disqualified bot, the limit plus one.
    pub faults: u64,
    /// Its actions that the rules had to repair.
    pub repairs: u64,
    /// Whether it had too many faults.
    pub disqualified: bool,
    /// What a best response would win against it, in games that can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploitability: Option<f64>,
    /// Its results on each side, in games whose sides differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SideLine>,
    /// For a candidate, its result against each opponent with which it has one, by label.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub against: Vec<AgainstLine>,
    /// The first of its faults.
    #[serde(skip)]
    pub first_fault: Option<FaultNote>,
    /// Whether it forfeited every match in its score, which ranks it last.
    #[serde(skip)]
    pub forfeited_all: bool,
}

impl Line {
    /// How far its interval reaches from its score, on the longer side.
    pub(crate) fn margin(&self) -> Option<f64> {
        Some((self.high? - self.score?).max(self.score? - self.low?))
    }

    /// What goes before a rating that is limited on one side only.
    pub(crate) fn bound_sign(&self) -> &'static str {
        match self.bound {
            Some(Bound::Floor) => "≥ ",
            Some(Bound::Ceiling) => "≤ ",
            None => "",
        }
    }

    /// Whether more matches could put it behind the next bot.
    pub(crate) fn has_open_lead(&self) -> bool {
        self.lead.is_some_and(|lead| !lead.separated && lead.high > 0.0)
    }

    /// Whether it has played, but not on every side.
    pub(crate) fn is_one_sided(&self) -> bool {
        self.matches > 0 && self.sides.iter().any(|side| side.matches == 0)
    }

    /// A candidate's score against the opponent with this label.
    pub(crate) fn score_against(&self, opponent: &str) -> Option<f64> {
        let found = self.against.binary_search_by(|line| line.opponent.as_str().cmp(opponent));
        found.ok().map(|index| self.against[index].score)
    }
}

/// A candidate's result in the matches in which one opponent had a seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AgainstLine {
    /// The opponent's label.
    pub opponent: String,
    /// The candidate's score. Under Elo, its share of the points.
    pub score: f64,
    /// The matches in the score.
    pub matches: u64,
}

/// A fault and the match in which it happened.
#[derive(Clone, Debug, PartialEq)]
pub struct FaultNote {
    /// Where.
    pub id: MatchId,
    /// What.
    pub fault: FaultRecord,
}

/// One bot's result against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairLine {
    /// Whose result it is.
    pub bot: String,
    /// Against whom.
    pub opponent: String,
    /// `None` if none of their matches counts for `bot`. Under Elo, its share of the points.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// The result on each side, in games whose sides differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SideLine>,
}

/// A bot's results on one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideLine {
    /// The side's name.
    pub side: String,
    /// `None` if it has no match on this side.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// Those that it finished first alone.
    pub wins: u64,
    /// Those in which another seat did better.
    pub losses: u64,
}

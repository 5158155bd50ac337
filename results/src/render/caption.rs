//! The words above and below the standings.

use arena_scoring::{Pairing, Score};
use textwrap::core::display_width;

use super::{WIDTH, count, grouped};
use crate::{Line, Summary};

pub(crate) const GAUNTLET: &str = "This is a gauntlet. Only the candidates are ranked, on the same \
                                   opponents. Candidates did not meet each other.";
pub(crate) const FORFEITED_ALL: &str = "A bot that forfeited every match is ranked last.";
pub(crate) const PROVISIONAL: &str =
    "A provisional score is not yet sure enough, so it is ranked by the low end of its interval.";
pub(crate) const BOUNDED: &str = "≥, ≤: it won or lost every match against bots without that mark, \
    so its rating could be far more extreme.";
pub(crate) const ONE_SIDED: &str =
    "A bot that played one side only has that side's advantage in its score.";
pub(crate) const PARTIAL: &str =
    "Bots have met different opponents here, so their scores compare only roughly.";

/// What a score is, in words. `unit` is what payoffs are averaged over.
fn measure(score: Score, unit: &str) -> String {
    match score {
        Score::Payoff => format!("mean payoff per {unit}"),
        Score::Adjusted => format!("mean payoff per {unit}, with luck taken out"),
        Score::Aivat => format!("mean payoff per {unit}, with luck taken out by AIVAT"),
        Score::Neau => "mean points per match (Dr. Neau)".to_owned(),
        Score::Elo => "Elo rating".to_owned(),
    }
}

impl Summary {
    /// What its scores are, in words.
    pub(crate) fn measure(&self) -> String {
        let is_over_opponents = self.ladder.is_some() && self.score != Score::Elo;
        measure(self.score, &self.unit)
            + if is_over_opponents { ", over all opponents" } else { "" }
    }

    /// What the scores of a pair, a tie or a side are, in words.
    pub(crate) fn pair_measure(&self) -> String {
        match self.score {
            Score::Elo => "share of the points".to_owned(),
            score => measure(score, &self.unit),
        }
    }
}

/// The size of a league in rounds, as in "3 knockout rounds of 10 cycles".
pub fn rounds_of(pairing: Pairing, rounds: u32, cycles: u32) -> String {
    let rounds = match pairing {
        Pairing::Swiss => count(rounds.into(), "Swiss round", "Swiss rounds"),
        Pairing::Knockout => count(rounds.into(), "knockout round", "knockout rounds"),
    };
    format!("{rounds} of {}", count(cycles.into(), "cycle", "cycles"))
}

/// How a league in rounds is ranked, and how little that proves.
pub(crate) fn round_notes(summary: &Summary) -> impl Iterator<Item = &'static str> {
    let notes = [
        (
            summary.pairing == Some(Pairing::Swiss),
            "Points: 1 for a win or a bye, ½ for a draw. Bots with equal points are ranked by \
             fewer byes, then by Buchholz, the sum of their opponents' points, and then by \
             Sonneborn-Berger (SB).",
        ),
        (
            summary.pairing == Some(Pairing::Knockout),
            "Points: the rounds that a bot got through. Those that went out together share a rank.",
        ),
        (
            summary.ties().any(|tie| tie.by_seed),
            "By seed: extra cycles left the tie level, so the better seed went through.",
        ),
        (summary.pairing.is_some(), "There are no intervals: luck may have decided any close tie."),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}

/// A game as it was typed, followed by `rest`, on one line. Long values are cut, and then
/// settings are left out from the last.
pub fn headline(title: &str, rest: &str) -> String {
    const LONGEST_PART: usize = 24;
    let fits = |line: &String| display_width(line) <= WIDTH;
    let whole = format!("{title}{rest}");
    if fits(&whole) {
        return whole;
    }
    let cut = |part: &str| match part.char_indices().nth(LONGEST_PART) {
        Some((end, _)) => format!("{}…", &part[..end]),
        None => part.to_owned(),
    };
    let (name, settings) = title.split_once(':').unwrap_or((title, ""));
    let settings: Vec<_> = settings.split_terminator(',').map(cut).collect();
    let keeping = |kept: usize| {
        let colon = if kept > 0 { ":" } else { "" };
        let more = match (settings.len() - kept) as u64 {
            0 => String::new(),
            left => format!(" (+{})", count(left, "setting", "settings")),
        };
        format!("{}{colon}{}{more}{rest}", cut(name), settings[..kept].join(","))
    };
    (1..=settings.len().min(WIDTH)).rev().map(keeping).find(fits).unwrap_or_else(|| keeping(0))
}

pub(super) fn caption(summary: &Summary) -> Vec<String> {
    let Summary { title, seed, .. } = summary;
    let matches = count(summary.matches, "match", "matches");
    let extent = if summary.ladder.is_some() {
        format!(
            "{matches} on a ladder{}",
            if summary.complete { "" } else { " that is still open" }
        )
    } else if summary.complete {
        let length = match summary.pairing {
            Some(pairing) => rounds_of(pairing, summary.planned_rounds, summary.cycles),
            None => count(summary.cycles.into(), "cycle", "cycles"),
        };
        format!("{matches} in {length}")
    } else {
        let state =
            summary.shard.map_or("Unfinished".to_owned(), |shard| format!("Shard {shard} alone"));
        format!("{state}: {matches} of {}", grouped(summary.scheduled))
    };
    let by = match summary.pairing {
        Some(_) => ", by ties won".to_owned(),
        None => format!(", by {}", summary.measure()),
    };
    vec![headline(title, &by), format!("{extent}, seed {seed}")]
}

/// Explains the marks that the table has, and no others.
pub(super) fn notes(summary: &Summary) -> Vec<String> {
    if summary.pairing.is_some() {
        return round_notes(summary).map(str::to_owned).collect();
    }
    let any = |holds: fn(&Line) -> bool| summary.ranked().any(holds);
    let is_partial = summary.is_partial();
    let notes = [
        (summary.is_gauntlet(), GAUNTLET),
        (any(|line| line.provisional == Some(true)), PROVISIONAL),
        (any(|line| line.forfeited_all), FORFEITED_ALL),
        (
            any(Line::has_open_lead),
            match summary.ladder {
                Some(_) => {
                    "open: not yet separated from the next bot; more matches may change their order."
                }
                None => {
                    "open: not yet separated from the next bot; more cycles may change their order."
                }
            },
        ),
        (any(|line| line.exact), "exact: every cycle repeated the same play and score."),
        (any(|line| line.bound.is_some()), BOUNDED),
        (
            any(|line| line.group.is_some()),
            "Group: no match connects these groups, so ratings compare only within one.",
        ),
        (is_partial || summary.has_uneven_panel(), PARTIAL),
        (any(Line::is_one_sided) && !is_partial, ONE_SIDED),
        (
            any(|line| line.score.is_some())
                && !any(|line| line.low.is_some())
                && summary.ladder.is_none(),
            "Intervals need two whole cycles.",
        ),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_is_cut_to_one_line() {
        assert_eq!(headline("ipd:rounds=5", ", by x"), "ipd:rounds=5, by x");
        let long = format!("game:board={},plies=25", "象".repeat(200));
        assert_eq!(headline(&long, "!"), format!("game:board={}…,plies=25!", "象".repeat(18)));
        let many = format!("game:{}", ["setting=1234567"; 9].join(","));
        let kept = ["setting=1234567"; 3].join(",");
        assert_eq!(headline(&many, "!"), format!("game:{kept} (+6 settings)!"));
    }
}

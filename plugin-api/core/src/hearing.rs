//! Keeps the history for briefings.

use crate::player::Abort;
use crate::{Briefing, Legal, Seat, Word};

/// The bytes of commentary in a briefing. A paid call reads them all again for each move.
const LONGEST_HISTORY: usize = 4000;

const LEFT_OUT: &str = "(Earlier play is left out.)";

/// Makes the rest of a briefing, given the players' names and what a seat is to act on.
pub(crate) type Briefer<'a> =
    &'a dyn Fn(&[String], Seat, &[Word], Legal<'_>) -> Result<Briefing, Abort>;

impl Briefing {
    /// What briefings call so many `seats`. A bot must not learn whom it meets.
    pub fn names(seats: usize) -> Vec<String> {
        (1..=seats).map(|number| format!("Player {number}")).collect()
    }
}

/// What the briefed seats of one match have heard.
pub(crate) struct Hearing {
    names: Vec<String>,
    /// By seat, with `None` for one that is not briefed.
    heard: Vec<Option<String>>,
}

impl Hearing {
    /// `None` if no seat is briefed.
    pub(crate) fn among(are_briefed: impl Iterator<Item = bool> + Clone) -> Option<Box<Self>> {
        are_briefed.clone().any(|is_briefed| is_briefed).then(|| {
            let heard = Vec::from_iter(are_briefed.map(|it| it.then(String::new)));
            Box::new(Self { names: Briefing::names(heard.len()), heard })
        })
    }

    pub(crate) fn hear(
        &mut self,
        may_hear: impl Fn(Seat) -> bool,
        write: impl FnOnce(&[String]) -> String,
    ) {
        let told = write(&self.names);
        let seats = Seat::all(self.heard.len()).zip(&mut self.heard);
        for heard in seats.filter(|it| may_hear(it.0)).flat_map(|it| it.1) {
            heard.extend(told.lines().filter(|line| !line.is_empty()).flat_map(|it| [it, "\n"]));
            if heard.len() > LONGEST_HISTORY {
                *heard = format!("{LEFT_OUT}\n{}", latest_rounds(heard));
            }
        }
    }

    /// `None` if `seat` is not briefed.
    pub(crate) fn briefing(
        &self,
        briefer: Briefer<'_>,
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
    ) -> Option<Result<Briefing, Abort>> {
        let history = self.heard[seat.index()].as_ref()?.trim_end().to_owned();
        let present = briefer(&self.names, seat, view, legal);
        Some(present.map(|present| Briefing { history, ..present }))
    }
}

/// The end of `heard`, which is too long. It leaves room for a while, since a service charges less for a
/// prompt that begins like the last. A hand's lines are indented under its first, and stay together if they can.
fn latest_rounds(heard: &str) -> &str {
    let earliest = heard.len() - LONGEST_HISTORY * 3 / 4;
    let mut starts = heard.match_indices('\n').map(|(end, _)| end + 1).filter(|&it| it >= earliest);
    let round = starts.clone().find(|&start| heard[start..].starts_with(|it| it != ' '));
    &heard[round.or_else(|| starts.next()).unwrap_or(heard.len())..]
}

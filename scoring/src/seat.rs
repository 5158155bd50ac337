//! One seat's result, which is all that scoring knows of a match.

/// How a match ended for one seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatResult {
    /// The bot, as an index below the number given to [`Tally::new`](crate::Tally::new).
    pub bot: usize,
    /// The mean payoff per unit. `None` leaves the match out of this bot's figures.
    pub payoff: Option<f64>,
    /// The part of that which chance gave, or 0 if that was not weighed.
    pub luck: f64,
    /// One more than the number of seats that did better.
    pub place: u8,
    /// Buy-ins paid, at least 1.
    pub buy_ins: u32,
    /// Whether a fault cost it the match.
    pub has_forfeited: bool,
}

impl SeatResult {
    /// How many seats share this one's place, itself included.
    pub(crate) fn tied(&self, table: &[Self]) -> usize {
        table.iter().filter(|other| other.place == self.place).count()
    }

    /// ½ for finishing ahead of `other`, 0 for level and -½ for behind.
    pub(crate) fn edge_over(&self, other: &Self) -> f64 {
        f64::from(other.place.cmp(&self.place) as i8) / 2.0
    }

    pub(crate) fn has_won(&self, table: &[Self]) -> bool {
        self.payoff.is_some() && self.place == 1 && self.tied(table) == 1
    }
}

/// What a match against itself is worth to a bot.
pub(crate) fn mean_of_seats(worths: [Option<f64>; 2]) -> Option<f64> {
    worths.into_iter().flatten().reduce(f64::midpoint)
}

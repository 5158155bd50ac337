//! The ways of saying who meets whom.

use serde::{Deserialize, Serialize};

use super::placing::{self, Placing};
use super::tie::Round;
use super::{knockout, swiss};

/// Who meets whom in a league that is played in rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pairing {
    /// Every bot plays in every round, against one with about as many points.
    Swiss,
    /// The loser of a tie is out.
    Knockout,
}

impl Pairing {
    /// Every pairing.
    pub const ALL: [Self; 2] = [Self::Swiss, Self::Knockout];

    /// The word that users type and files store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Swiss => "swiss",
            Self::Knockout => "knockout",
        }
    }

    /// The pairing with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pairing| pairing.name() == name)
    }

    /// The rounds that `bots` play. Unless a Swiss league is `given` a number, they are as many as
    /// leave at most one bot with every tie won.
    pub fn rounds(self, bots: usize, given: Option<u32>) -> u32 {
        let given = given.filter(|_| self == Self::Swiss && bots > 1);
        given.unwrap_or(bots.next_power_of_two().ilog2())
    }

    /// The ties in all those rounds, byes aside.
    pub fn ties(self, bots: usize, given: Option<u32>) -> u64 {
        match self {
            Self::Swiss => u64::from(self.rounds(bots, given)) * (bots as u64 / 2),
            Self::Knockout => (bots as u64).saturating_sub(1),
        }
    }

    /// The most cycles that are added to a level tie, one at a time.
    pub fn extra_cycles(self) -> u32 {
        match self {
            Self::Swiss => 0,
            Self::Knockout => 10,
        }
    }

    /// The round that follows those `played`, which must be fewer than [`Self::rounds`].
    pub fn next_round(self, bots: usize, played: &[Round]) -> Round {
        match self {
            Self::Swiss => swiss::next_round(bots, played),
            Self::Knockout => knockout::next_round(bots, played),
        }
    }

    /// The bots after the rounds `played`, best first. Those that share a rank keep their order.
    pub fn placings(self, bots: usize, played: &[Round]) -> Vec<Placing> {
        placing::in_order(bots, played, self == Self::Swiss)
    }
}

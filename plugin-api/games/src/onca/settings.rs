//! The game as users name it, and its settings.

use arena_core::params::Refusal;
use arena_core::{Family, Game};

use super::play::OncaGame;
use super::{Onca, Position};
use crate::listing::{Listing, Settings};

pub(crate) const GAMES: &[Listing] = &[Listing::of::<OncaSettings>()];

const STANDARD_OPENING: u32 = 4;
const DRAWING_OCCURRENCE: u32 = 4;

arena_core::params! {
    struct OncaSettings {
        /// Moves of both sides together after which the game is drawn.
        plies: u32 = 400, in 1..=10_000;
        /// Random quiet plies played before the bots take over. By default 4, or 0 with `position`.
        opening: Option<u32>, in 0..=100;
        /// Where to start: `d`, `j` or `.` for each of the 31 points, then `j` or `d` to move.
        position: Option<String>;
        /// Draw at the fourth occurrence of a position.
        repetition: bool = true;
    }
}

impl Settings for OncaSettings {
    const NAME: &'static str = Onca::NAME;
    const ABOUT: &'static str = "Jogo da Onça: a jaguar captures five dogs, or the dogs trap it.";
    const EDGE_CASES: &'static [(usize, &'static str)] =
        &[(2, "opening=100,plies=2"), (2, "opening=0,plies=25,repetition=false")];

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let (start, opening) = match &self.position {
            Some(typed) => (typed.parse().map_err(|reason| Refusal::of("position", reason))?, 0),
            None => (Position::START, STANDARD_OPENING),
        };
        if let Some(winner) = start.winner() {
            return Err(Refusal::of(
                "position",
                format!("`{start}` is already won by the {winner}"),
            ));
        }
        Ok(Box::new(OncaGame::new(Onca {
            start,
            opening: self.opening.unwrap_or(opening),
            ply_limit: self.plies,
            drawing_occurrence: self.repetition.then_some(DRAWING_OCCURRENCE),
        })))
    }
}

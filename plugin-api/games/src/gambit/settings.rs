//! The two kinds of file as games that users can name.

use arena_core::Game;
use arena_core::params::{File, Refusal};

use super::{efg, nfg};
use crate::listing::{Listing, Settings};
use crate::matrix::{Matrix, MatrixGame, Repetition, repeated_settings};
use crate::tree::{MatchSettings, TreeGame, tree_settings};

pub(crate) const NFG: Listing = Listing::of::<NfgSettings>();
pub(crate) const EFG: Listing = Listing::of::<EfgSettings>();

repeated_settings!(NfgSettings, rounds = 200, {
    /// The game, in Gambit's strategic form.
    file: File;
});

impl Settings for NfgSettings {
    const NAME: &'static str = "nfg";
    const ABOUT: &'static str = "Any strategic form, from a Gambit .nfg file, repeated.";
    const IS_FILE_TYPE: bool = true;
    const EXAMPLE: &'static str =
        r#"file=NFG 1 R "Chicken" { "A" "B" } { 2 2 } 0 0 1 -1 -1 1 -9 -9"#;

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let form = nfg::strategic_form(&self.file.text())?;
        let [rows, columns] = &form.strategies[..] else {
            if self.noise > 0.0 || self.random_length {
                return Err(Refusal::new("`noise` and `random-length` need a game for two"));
            }
            // It is repeated as a tree, and all see each round once it is over.
            let settings = MatchSettings { hands: self.rounds, reveal: true, probes: 0 };
            return Ok(Box::new(TreeGame::new(Self::NAME, form.into(), None, settings)));
        };
        // The file lists the cells column by column, which is row by row for the second seat.
        let cells = form.payoffs.as_chunks::<2>().0;
        let row = |row| cells.iter().skip(row).step_by(rows.len()).map(|[first, _]| *first);
        let payoffs = [
            (0..rows.len()).flat_map(row).collect(),
            cells.iter().map(|[_, second]| *second).collect(),
        ];
        let matrix = Matrix::new([rows.clone(), columns.clone()], payoffs, self.repetition());
        let game = MatrixGame::new(Self::NAME, matrix.map_err(Refusal::new)?);
        Ok(Box::new(game.with_sides(form.players)))
    }
}

tree_settings!(EfgSettings, hands = 200, probes = 100_000, {
    /// The game, in Gambit's extensive form.
    file: File;
});

impl Settings for EfgSettings {
    const NAME: &'static str = "efg";
    const ABOUT: &'static str = "Any game tree, from a Gambit .efg file.";
    const IS_FILE_TYPE: bool = true;
    const EXAMPLE: &'static str = r#"file=EFG 2 R "Pennies" { "Even" "Odd" }
        p "" 1 1 "" { "heads" "tails" } 0
        p "" 2 1 "" { "heads" "tails" } 0 t "" 1 "" { 1 -1 } t "" 2 "" { -1 1 }
        p "" 2 1 0 t "" 2 t "" 1"#;

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let outline = efg::extensive_form(&self.file.text())?;
        Ok(Box::new(TreeGame::new(Self::NAME, outline, None, self.settings())))
    }
}

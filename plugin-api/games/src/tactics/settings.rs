//! What users can set for `tactics`.

use arena_core::params::{File, Refusal};
use arena_core::{Game, Seat, text};

use super::play::{Openings, TacticsGame};
use super::{Mode, Tactics, file};
use crate::listing::{Listing, Settings};

pub(crate) const GAMES: &[Listing] = &[Listing::of::<TacticsSettings>()];

arena_core::params! {
    struct TacticsSettings {
        /// Fight in a closing storm, or have the first seat raid the centre.
        mode: Mode = Mode::Duel;
        /// Your own characters and map, as TOML.
        rules: Option<File>;
        /// Each seat's character, as in knight/mage. By default they are drawn.
        characters: Option<String>;
        /// The start to use, counted from 0. By default it is drawn.
        start: Option<usize>, in 0..=999;
        /// The seat that moves first, 0 or 1. By default 0 in a duel, and drawn in a raid.
        first_mover: Option<usize>, in 0..=1;
    }
}

impl Settings for TacticsSettings {
    const NAME: &'static str = "tactics";
    const ABOUT: &'static str = "A turn-based fight between two characters on a grid.";
    const EDGE_CASES: &'static [(usize, &'static str)] = &[(2, "mode=raid")];

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let source =
            text::decode_toml(self.rules.as_ref().map_or(file::STANDARD.as_bytes(), File::bytes));
        let (rules, mut starts) = source
            .and_then(|source| file::read(&source, self.mode))
            .map_err(|why| Refusal::of("rules", why))?;
        if let Some(start) = self.start {
            let last = starts.len() - 1;
            starts = vec![*starts.get(start).ok_or_else(|| {
                Refusal::of("start", format!("the starts are numbered from 0 to {last}"))
            })?];
        }
        let first_movers = match (self.first_mover, self.mode) {
            (Some(seat), _) => vec![Seat::new(seat)],
            (None, Mode::Duel) => vec![Seat::new(0)],
            (None, Mode::Raid) => Seat::all(2).collect(),
        };
        let characters = self.characters(&rules).map_err(|why| Refusal::of("characters", why))?;
        Ok(Box::new(TacticsGame::new(rules, Openings { characters, starts, first_movers })))
    }
}

impl TacticsSettings {
    /// The characters that each seat may get.
    fn characters(&self, rules: &Tactics) -> Result<[Vec<usize>; 2], String> {
        let names: Vec<_> = rules.characters.iter().map(|character| &character.name).collect();
        let Some(typed) = &self.characters else {
            return Ok([(); 2].map(|()| (0..names.len()).collect()));
        };
        let (first, second) = typed.split_once('/').ok_or("expected two, as in knight/mage")?;
        Ok([vec![text::complete(first, &names)?], vec![text::complete(second, &names)?]])
    }
}

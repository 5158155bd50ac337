//! One match in a file, with which one seat's author can play it again against the others' records.

use std::path::Path;

use arena_core::tape::{Playback, Track};
use arena_core::{Seat, Seed};
use arena_results::{MatchRecord, Store};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::job::{Job, SetupChance};
use crate::limits::{Limits, LimitsSpec};
use crate::seeds::LeagueLuck;
use crate::{files, recording};

const VERSION: u32 = 1;
const LARGEST_MIB: u64 = 64;

/// It has the deal of its match and the seeds of one seat. Neither tells the league's seed, another
/// seat's, or anything of another cycle. It names no code.
#[derive(Serialize, Deserialize)]
pub struct SavedMatch {
    version: u32,
    /// The game's name.
    game: String,
    limits: LimitsSpec,
    deal: [u64; 4],
    seat: usize,
    seed: [u64; 4],
    setup_seed: [u64; 4],
    /// By seat.
    tracks: Vec<Track>,
}

impl SavedMatch {
    /// For `seat` in `played`. `None` if that was not recorded.
    pub fn of(store: &Store, played: &MatchRecord, seat: Seat) -> Result<Option<Self>> {
        let Some(tracks) = recording::tracks(store, played)? else { return Ok(None) };
        let (league, labels) = (store.settings()?, recording::labels(store, played)?);
        let job = Job::between((LeagueLuck::of(&league), played.id.cycle), &labels);
        Ok(Some(Self {
            version: VERSION,
            limits: Limits::from(&league).into(),
            game: league.game,
            deal: job.deal.0,
            seat: seat.index(),
            seed: job.seats[seat.index()].1.0,
            setup_seed: job.setup_seed(seat, &labels[seat.index()]).0,
            tracks,
        }))
    }

    /// Reads what [`SavedMatch::json`] gave.
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |reason: String| Error::Input(reason).at(path.display());
        let text = arena_core::text::decode(&files::read(path, LARGEST_MIB)?);
        let saved: Self = serde_json::from_str(&text)
            .map_err(|why| refusal(format!("it is not a saved match: {why}")))?;
        if saved.version != VERSION {
            let format = saved.version;
            return Err(refusal(format!("it is in format {format}, which needs a newer arena")));
        }
        if saved.seat >= saved.tracks.len() || saved.tracks.len() > Seat::MAX {
            return Err(refusal("its seats are damaged".into()));
        }
        Ok(saved)
    }

    /// Its file's contents.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("it is plain numbers and text")
    }

    /// The name of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Those that a bot is told. A file has no say in how far a bot is trusted, or how it is built.
    pub fn limits(&self) -> LimitsSpec {
        LimitsSpec { trust: None, wasm: None, ..self.limits.without_sandbox() }
    }

    /// For each seat a player that moves as it did, or `None` for the author's.
    pub fn stand_ins(&self) -> impl Iterator<Item = Option<Playback>> {
        let tracks = self.tracks.iter().enumerate();
        tracks.map(|(seat, track)| (seat != self.seat).then(|| Playback::of_moves(track.clone())))
    }

    pub(crate) fn job(&self) -> Job {
        Job {
            setup: SetupChance::Given(Seed(self.setup_seed)),
            ..Job::new(Seed(self.deal), 0..self.tracks.len(), std::iter::repeat(Seed(self.seed)))
        }
    }
}

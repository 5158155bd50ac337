//! A trained strategy, and its file.

use std::io::{Read, Write};

use arena_games::holdem::Card;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use super::bets::{AbstractGame, Depth};
use super::buckets::Buckets;
use super::features::Point;
use crate::solving::betting_tree::Turn;
use crate::solving::mccfr::Tables;

/// Probabilities are whole numbers of these parts.
const PARTS: u8 = 24;

const VERSION: u8 = 1;
const MOST_UNPACKED_BYTES: u64 = 128 << 20;

/// How to play each bucket at each turn of an abstract game.
pub struct Strategy {
    /// The betting.
    pub game: AbstractGame,
    /// The cards.
    pub buckets: Buckets,
    /// By slot.
    parts: Vec<u8>,
}

/// A file has its heading, the version, and one zlib stream: this as postcard, the table of the
/// flop, and the parts of each slot.
#[derive(Serialize, Deserialize)]
struct Header {
    depths: Vec<Depth>,
    flop_buckets: u8,
    turn: Vec<Point>,
    river: Vec<Point>,
}

impl Strategy {
    /// How its file begins.
    pub const HEADING: &str = "arena hold'em strategy\n";

    /// The average strategy of `tables`, rounded.
    pub(super) fn new(game: AbstractGame, buckets: Buckets, tables: &Tables) -> Self {
        let mut parts = vec![0; game.tree.slots()];
        for slots in game.tree.mixtures() {
            round(&tables.average(slots.clone()), &mut parts[slots]);
        }
        Self { game, buckets, parts }
    }

    /// The probability of each action.
    #[inline]
    pub fn mixture(&self, turn: &Turn, bucket: u8) -> impl Iterator<Item = f64> {
        self.parts[turn.slots(bucket)].iter().map(|&parts| f64::from(parts) / f64::from(PARTS))
    }

    /// Its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (depths, flop_buckets) = (self.game.depths.clone(), self.game.tree.buckets[1]);
        let (turn, river) = (self.buckets.turn.clone(), self.buckets.river.clone());
        let header = postcard::to_stdvec(&Header { depths, flop_buckets, turn, river });
        let body = [&header.expect("it is plain data")[..], &self.buckets.flop, &self.parts];
        let start = [Self::HEADING.as_bytes(), &[VERSION]].concat();
        let mut packer = ZlibEncoder::new(start, Compression::best());
        packer.write_all(&body.concat()).and_then(|()| packer.finish()).expect("it is in memory")
    }

    /// Reads a file, or says why it cannot.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        match bytes.strip_prefix(Self::HEADING.as_bytes()) {
            None => Err("this is not a strategy from `arena solve holdem`"),
            Some([version, ..]) if *version > VERSION => Err("a later arena wrote this strategy"),
            Some(rest) => rest.get(1..).and_then(Self::unpack).ok_or("this strategy is damaged"),
        }
    }

    fn unpack(packed: &[u8]) -> Option<Self> {
        let mut body = Vec::new();
        ZlibDecoder::new(packed).take(MOST_UNPACKED_BYTES).read_to_end(&mut body).ok()?;
        let (Header { depths, flop_buckets, turn, river }, tables) =
            postcard::take_from_bytes(&body).ok()?;
        let [turns, rivers] = [&turn, &river].map(|centres| u8::try_from(centres.len()).ok());
        let counts = [Card::CLASSES as u8, flop_buckets, turns?, rivers?];
        let game = AbstractGame::new(depths, counts)?;
        let (flop, parts) = tables.split_at_checked(Buckets::flop_table_size())?;
        let is_whole = !counts.contains(&0)
            && flop.iter().copied().max() < Some(flop_buckets)
            && parts.len() == game.tree.slots();
        let buckets = Buckets { flop: flop.to_vec(), turn, river };
        body.drain(..body.len() - parts.len());
        is_whole.then_some(Self { game, buckets, parts: body })
    }
}

/// Deals out [`PARTS`] by d'Hondt's method. It favours the likely actions, and so drops most of the
/// noise that sampling leaves on the others.
fn round(shares: &[f64], parts: &mut [u8]) {
    for _ in 0..PARTS {
        let claim = |action: &usize| shares[*action] / f64::from(parts[*action] + 1);
        let best = (0..shares.len()).rev().max_by(|a, b| claim(a).total_cmp(&claim(b)));
        parts[best.unwrap_or(0)] += 1;
    }
}

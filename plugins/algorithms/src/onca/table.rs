//! The file of solved layers. It is read in place, so all processes share the system's one copy.
//!
//! After the header come the layers, from the lowest. Each has its blocks and then its distances. A
//! block has [`SETS_IN_BLOCK`] words of the points on which the jaguar loses if it is to move, after
//! the count of all such bits before it. Each of those bits has a byte of distance. All is
//! little-endian.

use std::fs::File;
use std::io::{self, Write};

use arena_games::onca::{Move, Point, Points, Position, Side};
use serde::{Deserialize, Serialize};

use super::LAYERS;
use super::layer::{Layer, choose};

const SETS_IN_BLOCK: usize = 15;
const BLOCK_BYTES: usize = 4 * (1 + SETS_IN_BLOCK);

/// The heading, the version, the layers' summaries as postcard, and zeros.
const HEADER_BYTES: usize = 256;
const VERSION: u8 = 1;

/// What the dogs win of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerSummary {
    /// How many dogs there are.
    pub dogs: usize,
    /// The ways to place them and the jaguar.
    pub placements: u64,
    /// Those that the dogs win if they are to move.
    pub dogs_to_move: u64,
    /// Those that they win if the jaguar is.
    pub jaguar_to_move: u64,
    /// The greatest [distance](Table::distance).
    pub longest: u8,
}

impl LayerSummary {
    pub(super) fn block_bytes(dogs: usize) -> u64 {
        (choose(Point::COUNT, dogs).div_ceil(SETS_IN_BLOCK) * BLOCK_BYTES) as u64
    }

    fn bytes(&self) -> u64 {
        Self::block_bytes(self.dogs).saturating_add(self.jaguar_to_move)
    }
}

/// The layers that have been solved, from the lowest.
pub struct Table {
    pub(super) file: File,
    summaries: Vec<LayerSummary>,
    layers: Vec<Layer>,
}

impl Table {
    /// How its file begins.
    pub const HEADING: &str = "arena onca table\n";

    /// Reads the header. An empty file has no layers.
    ///
    /// # Errors
    /// If the file is no whole table.
    pub fn open(file: File) -> io::Result<Self> {
        let (size, mut header) = (file.metadata()?.len(), [0; HEADER_BYTES]);
        let mut table =
            Self { file, summaries: Vec::new(), layers: LAYERS.map(Layer::new).collect() };
        arena_portable::read_exact_at(
            &table.file,
            &mut header[..HEADER_BYTES.min(size as usize)],
            0,
        )?;
        table.summaries = match header.strip_prefix(Self::HEADING.as_bytes()) {
            None if size == 0 => return Ok(table),
            Some([VERSION, rest @ ..]) => postcard::from_bytes(rest).map_err(|_| damaged())?,
            Some(_) => return Err(io::Error::other("a later arena wrote this table")),
            None => return Err(io::Error::other("this is not a table from `arena solve onca`")),
        };
        let is_in_order =
            table.summaries.iter().map(|it| it.dogs).eq(LAYERS.take(table.summaries.len()));
        if is_in_order && table.end() <= size { Ok(table) } else { Err(damaged()) }
    }

    /// Its layers.
    pub fn summaries(&self) -> &[LayerSummary] {
        &self.summaries
    }

    /// Whether it knows who wins `position`.
    pub fn covers(&self, position: Position) -> bool {
        position.dogs().len() < LAYERS.start() + self.summaries.len()
    }

    /// Whether the dogs can force a win from a position that it covers.
    pub fn dogs_win(&self, position: Position) -> io::Result<bool> {
        Ok(match position.turn() {
            Side::Jaguar => self.distance(position)?.is_some(),
            Side::Dogs => self.winning_move(position)?.is_some(),
        })
    }

    /// The dogs' move to the least [distance](Table::distance), if they win. Of equals it takes one
    /// that offers the fewest captures.
    pub fn winning_move(&self, position: Position) -> io::Result<Option<Move>> {
        let mut wins = Vec::new();
        for step in position.moves() {
            let next = position.after(step);
            wins.extend(
                self.distance(next)?.map(|distance| ((distance, next.jumps().count()), step)),
            );
        }
        Ok(wins.into_iter().min_by_key(|&(cost, _)| cost).map(|(_, step)| step))
    }

    /// With the jaguar to move: if the dogs win, the most steps that it can make before it is trapped
    /// or captures. Each winning move lowers that, so no position comes twice.
    pub fn distance(&self, position: Position) -> io::Result<Option<u8>> {
        let Some(layer) = position.dogs().len().checked_sub(*LAYERS.start()) else {
            return Ok(None);
        };
        let (number, mut block) = (self.layers[layer].number(position.dogs()), [0; BLOCK_BYTES]);
        let start = offset(&self.summaries[..layer]);
        arena_portable::read_exact_at(
            &self.file,
            &mut block,
            start + (number / SETS_IN_BLOCK * BLOCK_BYTES) as u64,
        )?;
        let block = Vec::from_iter(block.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let (earlier, own) =
            (&block[1..=number % SETS_IN_BLOCK], block[1 + number % SETS_IN_BLOCK]);
        if !Points::from_bits(own).contains(position.jaguar()) {
            return Ok(None);
        }
        let within = earlier.iter().map(|word| word.count_ones()).sum::<u32>()
            + bits_below(own, position.jaguar());
        let place = u64::from(block[0]) + u64::from(within);
        let (start, mut distance) = (start + LayerSummary::block_bytes(position.dogs().len()), [0]);
        arena_portable::read_exact_at(&self.file, &mut distance, start + place)?;
        Ok(Some(distance[0]))
    }

    /// Where the next layer is to go.
    pub(super) fn end(&self) -> u64 {
        offset(&self.summaries)
    }

    /// Makes the file hold the layers of `summaries`, which must have been written.
    pub(super) fn commit(&mut self, summaries: Vec<LayerSummary>) -> io::Result<()> {
        let start = [Self::HEADING.as_bytes(), &[VERSION]].concat();
        let mut header = postcard::to_extend(&summaries, start).map_err(io::Error::other)?;
        header.resize(HEADER_BYTES, 0);
        self.file.sync_data()?;
        arena_portable::write_all_at(&self.file, &header, 0)?;
        self.summaries = summaries;
        self.file.set_len(self.end())?;
        self.file.sync_data()
    }
}

pub(super) fn write_blocks(lost: &[u32], out: &mut impl Write) -> io::Result<()> {
    // The largest layer has 4,245,412,507 bits, which just fits.
    let mut count = 0_u32;
    lost.chunks(SETS_IN_BLOCK).try_for_each(|words| {
        let mut block = [[0; 4]; 1 + SETS_IN_BLOCK];
        block
            .iter_mut()
            .zip([&count].into_iter().chain(words))
            .for_each(|(to, word)| *to = word.to_le_bytes());
        count += words.iter().map(|word| word.count_ones()).sum::<u32>();
        out.write_all(block.as_flattened())
    })
}

#[inline]
pub(super) fn bits_below(word: u32, jaguar: Point) -> u32 {
    (word & ((1 << jaguar.index()) - 1)).count_ones()
}

fn offset(below: &[LayerSummary]) -> u64 {
    below.iter().map(LayerSummary::bytes).fold(HEADER_BYTES as u64, u64::saturating_add)
}

fn damaged() -> io::Error {
    io::Error::other("this table is damaged or cut short")
}

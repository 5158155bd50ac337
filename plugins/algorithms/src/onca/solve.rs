//! Adds layers to a table, with a checkpoint after each.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use arena_games::onca::Point;
use rayon::prelude::*;

use super::LAYERS;
use super::layer::{GROUPS, Layer, choose};
use super::log::Log;
use super::retrograde::{Finding, Retrograde, Solved, Words};
use super::table::{self, LayerSummary, Table};

const BUFFER_BYTES: usize = 1 << 20;

/// Distances are put in order in parts, so that they need little memory.
const GROUPS_AT_ONCE: usize = 256;

/// For each layer, in millions and rounded up: the positions that the dogs win with the jaguar to
/// move, all findings, and the most at one distance. They serve only to tell the room that is needed.
const SIZES: [[u64; 3]; 5] =
    [[196, 97, 3], [1016, 319, 36], [2151, 577, 91], [3321, 852, 147], [4246, 1096, 203]];

/// The most bytes that the work takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// Of memory.
    pub memory: u64,
    /// Of disk, beyond what the table has already.
    pub disk: u64,
}

/// How far a layer has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The wins that have been found, with the jaguar to move.
    pub found: u64,
    /// About how many there will be.
    pub expected: u64,
}

/// A table that is being made.
pub struct Solving {
    path: PathBuf,
    table: Table,
}

impl Solving {
    /// Goes on with the table at `path`, or begins one.
    ///
    /// # Errors
    /// If something else is there, or another process is writing it.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        arena_portable::try_lock(&file)
            .map_err(|_| io::Error::other("another arena is writing this table"))?;
        Ok(Self { path: path.to_owned(), table: Table::open(file)? })
    }

    /// What has been solved.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The layers that must still be solved to have those up to so many `dogs`. Without the last
    /// one's checkpoint, that is all of them.
    pub fn lacking(&self, dogs: usize) -> RangeInclusive<usize> {
        let next = LAYERS.start() + self.table.summaries().len();
        let size = self.checkpoint(next - 1).metadata().map_or(0, |file| file.len());
        (if next > dogs || size == word_bytes(next - 1) { next } else { *LAYERS.start() })..=dogs
    }

    /// What solving those takes.
    pub fn needs(&self, dogs: usize) -> Needs {
        let (mut needs, mut written) = (Needs::default(), 0);
        for dogs in self.lacking(dogs) {
            let [wins, findings, widest] = SIZES[dogs - LAYERS.start()].map(|it| it * 1_000_000);
            let words = word_bytes(dogs);
            // A finding has 6 bytes, and the allocator keeps some of those of the pass before.
            let memory = 2 * words + 9 * widest;
            written += LayerSummary::block_bytes(dogs) + wins;
            let disk =
                written + 6 * findings + if dogs < *LAYERS.end() { 2 * words } else { words };
            needs = Needs {
                memory: needs.memory.max(memory + (200 << 20)),
                disk: needs.disk.max(disk),
            };
        }
        needs
    }

    /// Solves the first of the [lacking](Self::lacking) layers, on the threads of the present pool.
    pub fn solve_layer(&mut self, dogs: usize, mut report: impl FnMut(Progress)) -> io::Result<()> {
        let (layer, index) = (Layer::new(dogs), dogs - LAYERS.start());
        let mut summaries = self.table.summaries()[..index].to_vec();
        self.table.commit(summaries.clone())?;
        let mut progress = Progress { found: 0, expected: SIZES[index][0] * 1_000_000 };
        report(progress);

        let below = (index > 0).then(|| read_words(&self.checkpoint(dogs - 1))).transpose()?;
        let (mut retrograde, mut log) = (Retrograde::new(&layer, below), Log::beside(&self.path)?);
        loop {
            let findings = retrograde.pass();
            match findings.iter().flatten().map(|it| it.jaguars.len() as u64).sum() {
                0 => break,
                found => progress.found += found,
            }
            log.add(findings)?;
            report(progress);
        }
        let Solved { lost, landings, with_dogs_to_move } = retrograde.finish();
        if dogs < *LAYERS.end() {
            write_words(&self.checkpoint(dogs), &landings)?;
        }
        drop(landings);

        summaries.push(LayerSummary {
            dogs,
            placements: (Point::COUNT * choose(Point::COUNT - 1, dogs)) as u64,
            dogs_to_move: with_dogs_to_move,
            jaguar_to_move: progress.found,
            longest: u8::try_from(log.distances() - 1).map_err(io::Error::other)?,
        });
        self.write_layer(&layer, &lost, &log)?;
        self.table.commit(summaries)?;
        // One that stays only takes room.
        fs::remove_file(self.checkpoint(dogs - 1)).ok();
        Ok(())
    }

    fn write_layer(&self, layer: &Layer, lost: &[u32], log: &Log) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, &self.table.file);
        out.seek(SeekFrom::Start(self.table.end()))?;
        table::write_blocks(lost, &mut out)?;
        for first in (0..GROUPS).step_by(GROUPS_AT_ONCE) {
            let groups = (first..first + GROUPS_AT_ONCE).into_par_iter();
            let parts = groups.map(|group| distances(&lost[layer.group(group)], log, group));
            parts
                .collect::<io::Result<Vec<_>>>()?
                .iter()
                .try_for_each(|part| out.write_all(part))?;
        }
        out.flush()
    }

    /// It has what the next layer needs of this one.
    fn checkpoint(&self, dogs: usize) -> PathBuf {
        self.path.with_added_extension(format!("{dogs}.checkpoint"))
    }
}

/// One for each bit of `lost`, which are the words of `group`, in order.
fn distances(lost: &[u32], log: &Log, group: usize) -> io::Result<Vec<u8>> {
    let mut count = 0;
    let starts = Vec::from_iter(lost.iter().map(|word| {
        count += word.count_ones();
        count - word.count_ones()
    }));
    let mut distances = vec![0; count as usize];
    for distance in 0..log.distances() {
        for Finding { place, jaguars } in log.read(distance, group)? {
            let (start, word) = (starts[usize::from(place)], lost[usize::from(place)]);
            for jaguar in jaguars.iter() {
                distances[(start + table::bits_below(word, jaguar)) as usize] = distance as u8;
            }
        }
    }
    Ok(distances)
}

fn word_bytes(dogs: usize) -> u64 {
    4 * choose(Point::COUNT, dogs) as u64
}

fn write_words(path: &Path, words: &[u32]) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, File::create(path)?);
    words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    out.into_inner()?.sync_data()
}

fn read_words(path: &Path) -> io::Result<Words> {
    let mut words = vec![0; path.metadata()?.len() as usize / 4];
    let (mut file, mut bytes) = (BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), [0; 4]);
    for word in &mut words {
        file.read_exact(&mut bytes)?;
        *word = u32::from_le_bytes(bytes);
    }
    Ok(words)
}

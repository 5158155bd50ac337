//! The findings at each distance. They wait on disk, since their places in the table are known only
//! at the end.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use arena_games::onca::Points;

use super::retrograde::Finding;

const FINDING_BYTES: usize = 6;

pub(super) struct Log {
    file: File,
    /// For each distance, where each group begins in the file, and where the last ends.
    starts: Vec<Vec<u64>>,
}

impl Log {
    /// It has no name, so nothing is left of it after a kill.
    pub(super) fn beside(table: &Path) -> io::Result<Self> {
        let folder = std::path::absolute(table)?.with_file_name("");
        Ok(Self { file: tempfile::tempfile_in(folder)?, starts: Vec::new() })
    }

    pub(super) fn distances(&self) -> usize {
        self.starts.len()
    }

    /// Adds the next distance, by group.
    pub(super) fn add(&mut self, findings: Vec<Vec<Finding>>) -> io::Result<()> {
        let mut starts = vec![self.file.seek(SeekFrom::End(0))?];
        for group in findings {
            let bytes = group.iter().map(|it| {
                let ([a, b], [c, d, e, f]) =
                    (it.place.to_le_bytes(), it.jaguars.bits().to_le_bytes());
                [a, b, c, d, e, f]
            });
            self.file.write_all(Vec::from_iter(bytes).as_flattened())?;
            starts.push(starts[starts.len() - 1] + (FINDING_BYTES * group.len()) as u64);
        }
        self.starts.push(starts);
        Ok(())
    }

    /// The findings at one distance in one group.
    pub(super) fn read(
        &self,
        distance: usize,
        group: usize,
    ) -> io::Result<impl Iterator<Item = Finding>> {
        let [start, end] = [group, group + 1].map(|group| self.starts[distance][group]);
        let mut all = vec![[0; FINDING_BYTES]; (end - start) as usize / FINDING_BYTES];
        arena_portable::read_exact_at(&self.file, all.as_flattened_mut(), start)?;
        Ok(all.into_iter().map(|[a, b, jaguars @ ..]| Finding {
            place: u16::from_le_bytes([a, b]),
            jaguars: Points::from_bits(u32::from_le_bytes(jaguars)),
        }))
    }
}

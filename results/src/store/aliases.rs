//! A league as the public may read it, with an alias in the place of each student's label.

use std::collections::HashSet;
use std::path::Path;

use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::error::Problem;
use crate::{BotRecord, League, Origin, Privacy};

/// What public pages call the student with this `label`. Nobody can work it out without the league's `seed`.
pub fn alias(seed: u64, label: &str) -> String {
    const LETTERS: &[u8; 16] = b"bcdfghjkmnprstvz";
    let hash = Sha256::digest(format!("alias {seed} {label}"));
    let letters =
        hash[..8].iter().map(|&byte| char::from(LETTERS[usize::from(byte) % LETTERS.len()]));
    format!("student-{}", String::from_iter(letters))
}

pub(super) struct Aliases {
    pub(super) seed: u64,
}

impl Aliases {
    /// Its own name and version go too, since a student may have signed them.
    pub(super) fn bot(&self, bot: &mut BotRecord) {
        if bot.privacy != Privacy::Student {
            return;
        }
        (bot.name, bot.version) = (alias(self.seed, &bot.label), String::new());
        bot.privacy = Privacy::Hidden(std::mem::replace(&mut bot.label, bot.name.clone()));
        if let Origin::Entry { path, .. } = &mut bot.origin {
            *path = Path::new(path).with_file_name(&bot.name).display().to_string();
        }
    }

    pub(super) fn league(&self, db: &Connection, league: &mut League) -> Result<(), Problem> {
        let mut students = db.prepare("SELECT label FROM bots WHERE student")?;
        let students: HashSet<String> =
            students.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let hide = |label: &String| {
            if students.contains(label) { alias(self.seed, label) } else { label.clone() }
        };
        league.final_faults =
            league.final_faults.iter().map(|(label, &faults)| (hide(label), faults)).collect();
        league.candidates = league.candidates.iter().map(hide).collect();
        for label in league.seeding.iter_mut().flat_map(|seeding| &mut seeding.labels) {
            *label = hide(label);
        }
        for rejection in league.rejected.iter_mut().filter(|it| it.is_student) {
            (rejection.bot, rejection.reason) = (alias(self.seed, &rejection.bot), String::new());
        }
        league.rejected.sort_by(|one, other| one.bot.cmp(&other.bot));
        Ok(())
    }
}

//! What a set-up has changed in an instance, so that each match's new one can start from there.

use arena_games::referee::{Fault, FaultKind};
use wasmtime::{Global, Val};

use crate::guest::Guest;

/// Memory is compared in blocks of so many bytes.
const BLOCK: usize = 4096;

/// The name under which a compiled module exports one of its globals.
pub(crate) fn name_of_global(place: usize) -> String {
    format!("arena global {place}")
}

fn global(guest: &mut Guest, place: usize) -> Option<Global> {
    guest.instance.get_global(&mut guest.store, &name_of_global(place))
}

pub(crate) struct Snapshot {
    pages: u64,
    /// Each with its address.
    blocks: Vec<(usize, Box<[u8]>)>,
    globals: Vec<Val>,
    spent: u64,
    printed: Vec<u8>,
}

impl Snapshot {
    /// How `guest` differs from one that is `fresh`.
    pub(crate) fn of(guest: &mut Guest, fresh: &Guest) -> Self {
        let before =
            fresh.memory.data(&fresh.store).chunks(BLOCK).chain(std::iter::repeat(&[0; BLOCK][..]));
        let blocks = guest.memory.data(&guest.store).chunks(BLOCK).zip(before).enumerate();
        let changed = blocks.filter(|(_, (now, before))| now != before);
        Self {
            blocks: changed.map(|(index, (now, _))| (index * BLOCK, now.into())).collect(),
            pages: guest.memory.size(&guest.store),
            globals: (0..)
                .map_while(|place| Some(global(guest, place)?.get(&mut guest.store)))
                .collect(),
            spent: guest.host().spent,
            printed: guest.host().held.clone().unwrap_or_default(),
        }
    }

    /// `guest` must be fresh.
    pub(crate) fn restore(&self, guest: &mut Guest) -> Result<(), Fault> {
        let mut restore = || -> wasmtime::Result<()> {
            let more = self.pages - guest.memory.size(&guest.store);
            guest.memory.grow(&mut guest.store, more)?;
            for (at, bytes) in &self.blocks {
                guest.memory.write(&mut guest.store, *at, bytes)?;
            }
            for (place, value) in self.globals.iter().enumerate() {
                global(guest, place).map(|it| it.set(&mut guest.store, *value)).transpose()?;
            }
            Ok(())
        };
        restore().map_err(|why| Fault::new(FaultKind::Memory, format!("{why:#}")))?;
        guest.host().spent = self.spent;
        guest.host().print(&self.printed);
        Ok(())
    }
}

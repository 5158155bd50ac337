//! The notes of one seat in one match.

use arena_core::Note;
use arena_results::{MOST_AMOUNTS, add_amounts};

/// The bytes of one note's text, and what all of a match's notes may take. Strangers' bots get less, and
/// remote ones have paid for theirs.
const LONGEST_NOTE: usize = 16 << 10;
const ROOM: usize = 1 << 20;
const ROOM_OF_STRANGER: usize = 16 << 10;

/// What a note, and each of its amounts, counts as beside the text.
const OVERHEAD: usize = 32;

const CUT: &str = " […] ";

pub(super) struct Notebook {
    pub(super) notes: Vec<Note>,
    /// How often the seat has been asked for an action.
    steps: u64,
    room: usize,
}

impl Notebook {
    pub(super) fn new(is_stranger: bool, is_remote: bool) -> Self {
        let room = match (is_stranger, is_remote) {
            (true, _) => ROOM_OF_STRANGER,
            (_, true) => usize::MAX,
            _ => ROOM,
        };
        Self { notes: Vec::new(), steps: 0, room }
    }

    /// Ends a step. Once the room is used up, text is dropped, and amounts are added to the last note's.
    pub(super) fn add(&mut self, note: Option<Note>) {
        self.steps += 1;
        let Some(Note { text, amounts, .. }) = note else { return };
        match self.notes.last_mut() {
            _ if text.is_empty() && amounts.is_empty() => {}
            Some(last) if self.room == 0 => {
                add_amounts(&mut last.amounts, &amounts);
                while last.amounts.len() > MOST_AMOUNTS {
                    last.amounts.pop_last();
                }
            }
            _ => {
                let text = shortened(text);
                self.room = self.room.saturating_sub(text.len() + OVERHEAD * (1 + amounts.len()));
                self.notes.push(Note { step: self.steps - 1, text, amounts });
            }
        }
    }

    /// That of the latest step.
    pub(super) fn latest(&self) -> Option<&Note> {
        self.notes.last().filter(|note| note.step + 1 == self.steps)
    }
}

/// A long text loses its middle, since reasoning ends with its conclusion.
fn shortened(text: String) -> String {
    if text.len() <= LONGEST_NOTE {
        return text;
    }
    let half = (LONGEST_NOTE - CUT.len()) / 2;
    let (end, start) = (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
    [&text[..end], CUT, &text[start..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_notes_is_cut_and_its_amounts_still_add_up() {
        let mut notebook = Notebook::new(false, false);
        let text = format!("first {} last", "é".repeat(100_000));
        for _ in 0..1000 {
            let amounts = [("nodes".to_owned(), 2.0)].into();
            notebook.add(Some(Note { step: 0, text: text.clone(), amounts }));
        }
        let (notes, first) = (&notebook.notes, &notebook.notes[0].text);
        assert!(first.len() <= 16_384 && first.starts_with("first") && first.ends_with("last"));
        assert_eq!(notes.len(), 64);
        assert_eq!(notes.iter().map(|note| note.amounts["nodes"]).sum::<f64>(), 2000.0);
    }
}

//! The extension that asks a bot how likely it is to choose each action.
//!
//! All is in little-endian 64-bit words. The input is the number of words in the view, those words,
//! and the ranges of legal actions. The answer has, for each action, its word and then its
//! probability as a float.

use arena_games::{Action, Legal, Word};

use crate::module::bytes_of;

pub(crate) const EXTENSION: &str = "probabilities/1";

fn words(bytes: &[u8]) -> Vec<Word> {
    bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes).collect()
}

#[cfg(feature = "testing")]
pub(crate) fn write_input(view: &[Word], legal: Legal<'_>) -> Vec<u8> {
    bytes_of(&[&[view.len() as Word], view, legal.as_words().as_flattened()].concat())
}

/// Has `ask` answer for the view and the legal actions in `input`. `None` if either fails.
pub(crate) fn answer(
    input: &[u8],
    ask: impl FnOnce(&[Word], Legal<'_>) -> Option<Vec<(Action, f64)>>,
) -> Option<Vec<u8>> {
    let words = words(input);
    let (&length, rest) = words.split_first()?;
    let (view, legal) = rest.split_at_checked(usize::try_from(length).ok()?)?;
    let pairs = ask(view, Legal::new(legal.as_chunks().0))?.into_iter();
    Some(bytes_of(&Vec::from_iter(pairs.flat_map(|(action, share)| [action.0, share.to_bits()]))))
}

#[cfg(feature = "testing")]
pub(crate) fn read_answer(answer: &[u8]) -> Vec<(Action, f64)> {
    let read = |&[action, share]: &[Word; 2]| (Action(action), f64::from_bits(share));
    words(answer).as_chunks().0.iter().map(read).collect()
}

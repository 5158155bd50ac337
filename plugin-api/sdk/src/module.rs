//! What both sides of the module interface know. Its contract is `docs/reference/module-interface.md`.

use std::time::Duration;

use arena_games::words::Reader;
use arena_games::{Malformed, Word};

use crate::Limits;

/// A flag of `arena_v1_start`: the start has left something for later matches.
pub const HAS_CACHED: u32 = 1;
/// The other: the bot reads only the legal actions in an outside game.
pub const IGNORES_OUTSIDE_VIEWS: u32 = 2;

/// The flags of `outlook`, whose lowest byte is the seat to act, and whose high half counts the actions.
pub const IS_OVER: u64 = 1 << 8;
pub const HAD_CHANCE: u64 = 1 << 9;

/// The positions of an entry's fields.
pub mod field {
    pub const NAMES: usize = 0;
    pub const RULES: usize = 1;
    pub const ARGUMENT_SIZE: usize = 2;
    pub const ARGUMENTS: usize = 3;
    pub const VALUES: usize = 4;
    /// The four times of [`Limits`](crate::Limits), in their order.
    pub const TIMES: usize = 5;
    pub const MEMORY: usize = 9;
    pub const COUNT: usize = 10;
}

/// The input of `arena_v1_enter`.
pub struct Entry<'a> {
    pub bot: String,
    pub family: String,
    pub rules: &'a [Word],
    pub values: Vec<(String, Vec<u8>)>,
    pub limits: Limits,
}

impl<'a> Entry<'a> {
    pub fn read(reader: Reader<'a>) -> Result<Self, Malformed> {
        let mut names = reader.strings(field::NAMES)?.into_iter();
        let (bot, family) = names.next().zip(names.next()).ok_or(Malformed::RULES)?;
        let all = reader.list(field::VALUES)?;
        let arguments = reader.list(field::ARGUMENTS)?.chunks(reader.narrow(field::ARGUMENT_SIZE)?);
        let values = arguments.map(|argument| {
            let (start, length) = (argument[0] as usize, argument[1] as usize);
            let mut value = bytes_of(&all[start..][..length.div_ceil(size_of::<Word>())]);
            value.truncate(length);
            value
        });
        let time = |index| reader.get(field::TIMES + index).map(Duration::from_nanos);
        let limits = Limits {
            move_time: time(0)?,
            match_time: time(1)?,
            bank: Some(time(2)?).filter(|bank| !bank.is_zero()),
            increment: time(3)?,
            memory: reader.get(field::MEMORY)?,
        };
        let (rules, values) = (reader.list(field::RULES)?, names.zip(values).collect());
        Ok(Self { bot, family, rules, values, limits })
    }
}

/// In little-endian order. A file's words pass through here, so it is optimised with the bot's own crate.
#[inline]
pub fn bytes_of(words: &[Word]) -> Vec<u8> {
    Vec::from_iter(words.iter().map(|word| word.to_le_bytes())).into_flattened()
}

//! The building blocks of every encoding.
//!
//! Rules and views are records: fields at fixed positions, followed by the contents of their lists.
//! A list's field holds its start in the high 32 bits and its length in the low 32. So a later
//! version can append a field, and a bot built before it still finds everything that it knew.
//! The first field of the rules is the encoding's version.

/// The unit in which rules, views and actions reach a bot.
pub type Word = u64;

/// Words that do not follow their encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read the game's {0}; the bot may need a newer arena")]
pub struct Malformed(&'static str);

#[doc(hidden)]
impl Malformed {
    pub const RULES: Self = Self("rules");
    pub const VIEW: Self = Self("view");
}

/// The value of a field that points at `length` words from `start`.
#[inline]
pub const fn list_field(start: usize, length: usize) -> Word {
    (start as Word) << 32 | length as Word
}

/// Builds a record.
pub struct Writer(Vec<Word>);

impl Writer {
    /// A record of `count` fields, all zero.
    pub fn with_fields(count: usize) -> Self {
        Self(vec![0; count])
    }

    /// Sets a plain field.
    pub fn set(&mut self, field: usize, value: impl Into<Word>) {
        self.0[field] = value.into();
    }

    /// What a field holds.
    pub fn get(&self, field: usize) -> Word {
        self.0[field]
    }

    /// Appends `items`, and points `field` at them.
    pub fn list(&mut self, field: usize, items: impl IntoIterator<Item = Word>) {
        let start = self.0.len();
        self.0.extend(items);
        self.0[field] = list_field(start, self.0.len() - start);
    }

    /// Stores strings as UTF-8, each ended by a zero byte, eight bytes to a little-endian word.
    /// The last word is filled with 0xFF, which UTF-8 never uses.
    pub fn strings<'a>(&mut self, field: usize, strings: impl Iterator<Item = &'a String>) {
        let mut bytes = Vec::new();
        for text in strings {
            bytes.reserve(text.len() + 64);
            bytes.extend_from_slice(text.as_bytes());
            bytes.push(0);
        }
        bytes.resize(bytes.len().next_multiple_of(8), 0xFF);
        self.list(field, bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes));
    }

    /// The words of the record.
    pub fn finish(self) -> Vec<Word> {
        self.0
    }
}

/// Reads a record, checking every position.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    words: &'a [Word],
    error: Malformed,
}

impl<'a> Reader<'a> {
    /// Opens rules whose encoding must be at least `version`.
    pub fn rules(words: &'a [Word], version: Word) -> Result<Self, Malformed> {
        let reader = Self { words, error: Malformed::RULES };
        reader.require(reader.get(0)? >= version)?;
        Ok(reader)
    }

    /// Opens a view.
    #[inline]
    pub fn view(words: &'a [Word]) -> Self {
        Self { words, error: Malformed::VIEW }
    }

    /// Fails unless a condition on the words holds.
    #[inline]
    pub fn require(self, holds: bool) -> Result<(), Malformed> {
        if holds { Ok(()) } else { Err(self.error) }
    }

    /// A plain field.
    #[inline]
    pub fn get(self, field: usize) -> Result<Word, Malformed> {
        self.words.get(field).copied().ok_or(self.error)
    }

    /// A plain field that must fit in a `T`.
    #[inline]
    pub fn narrow<T: TryFrom<Word>>(self, field: usize) -> Result<T, Malformed> {
        self.get(field)?.try_into().map_err(|_| self.error)
    }

    /// A field that holds the bits of a float.
    #[inline]
    pub fn real(self, field: usize) -> Result<f64, Malformed> {
        self.get(field).map(f64::from_bits)
    }

    /// The items of a list.
    #[inline]
    pub fn list(self, field: usize) -> Result<&'a [Word], Malformed> {
        let word = self.get(field)?;
        let (start, length) = ((word >> 32) as usize, word as u32 as usize);
        self.words.get(start..start + length).ok_or(self.error)
    }

    /// A list that [`Writer::strings`] wrote.
    pub fn strings(self, field: usize) -> Result<Vec<String>, Malformed> {
        let words = Vec::from_iter(self.list(field)?.iter().map(|word| word.to_le_bytes()));
        (words.as_flattened())
            .split_inclusive(|&byte| byte == 0)
            .filter_map(|ended| ended.strip_suffix(&[0]))
            .map(|text| String::from_utf8(text.to_vec()).map_err(|_| self.error))
            .collect()
    }
}

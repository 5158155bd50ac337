//! What a bot has shown of itself by which the arena can save work.

/// The extension that asks. Its answer is one byte for each field.
pub(crate) const EXTENSION: &str = "habits/1";

/// Of a bot that does not tell, both are false.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habits {
    /// It has been shown an ending, and its `observe` does nothing.
    pub(crate) ignores_endings: bool,
    /// Making it has filled its entrant's cache.
    pub(crate) caches: bool,
}

impl Habits {
    pub(crate) fn write(self) -> Vec<u8> {
        vec![self.ignores_endings.into(), self.caches.into()]
    }

    #[cfg(feature = "testing")]
    pub(crate) fn read(answer: &[u8]) -> Self {
        let [ignores_endings, caches] = [0, 1].map(|field| answer.get(field) == Some(&1));
        Self { ignores_endings, caches }
    }
}

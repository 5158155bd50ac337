//! History matching: the latest time at which the longest stretch of the present was seen before.

/// How many rounds back a match may lie.
const WINDOW: usize = 1024;
/// The longest run among this many is found with a few vector instructions.
const BLOCK: usize = 64;

#[derive(Default)]
pub(crate) struct Matcher {
    /// The latest first.
    symbols: Vec<u8>,
    /// At each lag less one, how many symbols up to the present are the same as that long before.
    runs: Vec<u8>,
}

impl Matcher {
    pub(crate) fn record(&mut self, symbol: u8) {
        for (run, &earlier) in self.runs.iter_mut().zip(&self.symbols) {
            *run = if earlier == symbol { run.saturating_add(1) } else { 0 };
        }
        self.symbols.truncate(WINDOW - 1);
        self.symbols.insert(0, symbol);
        self.runs.resize(self.symbols.len().next_multiple_of(BLOCK), 0);
    }

    /// How many rounds ago the sequel of the best match was played.
    pub(crate) fn lag(&self) -> Option<usize> {
        let (mut longest, mut start) = (0, 0);
        for (block, runs) in self.runs.as_chunks::<BLOCK>().0.iter().enumerate() {
            let here = runs.iter().fold(0, |longest, &run| run.max(longest));
            if here > longest {
                (longest, start) = (here, block * BLOCK);
            }
        }
        let offset = self.runs[start..].iter().position(|&run| run == longest)?;
        (longest > 0).then_some(start + offset + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lag(symbols: impl IntoIterator<Item = u8>) -> Option<usize> {
        let mut matcher = Matcher::default();
        symbols.into_iter().for_each(|symbol| matcher.record(symbol));
        matcher.lag()
    }

    #[test]
    fn prefers_the_longest_match_and_then_the_latest() {
        assert_eq!(lag(*b"abc"), None);
        assert_eq!(lag(*b"abcXbcYabc"), Some(7));
        assert_eq!(lag(*b"abXabYab"), Some(3));
    }

    #[test]
    fn forgets_what_is_past_the_window() {
        let after = |gap| lag([1].into_iter().chain(vec![0; gap]).chain([1]));
        assert_eq!([after(WINDOW - 1), after(WINDOW)], [Some(WINDOW), None]);
    }
}

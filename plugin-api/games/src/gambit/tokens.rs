//! The tokens that both formats are made of, and errors that name their place.

use std::fmt::Display;

use arena_core::params::Refusal;
use arena_core::text;

/// Longer labels are cut to this many characters.
const LONGEST_LABEL: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// What lies between two quotes, with its escapes.
    Quoted(&'a str),
    /// A quote that nothing closes.
    Unclosed,
    Open,
    Close,
    End,
}

/// A position in the text.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

/// A number as it was written.
pub(super) struct Number {
    pub(super) value: f64,
    /// The worth of its last decimal, or 0 if it has none.
    pub(super) precision: f64,
}

/// A text, read one token ahead. Commas count as white space.
pub(super) struct Tokens<'a> {
    text: &'a str,
    next: Token<'a>,
    /// Where the next token starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, next: Token::End, start: 0, end: 0 };
        tokens.advance();
        tokens
    }

    fn advance(&mut self) {
        let is_gap = |c: char| c.is_whitespace() || c == ',';
        let rest = self.text[self.end..].trim_start_matches(is_gap);
        let (token, length) = match rest.as_bytes().first() {
            // The end of the file is shown where its last token ends.
            None => return (self.next, self.start) = (Token::End, self.end),
            Some(b'{') => (Token::Open, 1),
            Some(b'}') => (Token::Close, 1),
            Some(b'"') => match closing_quote(&rest[1..]) {
                Some(length) => (Token::Quoted(&rest[1..=length]), length + 2),
                None => (Token::Unclosed, rest.len()),
            },
            Some(_) => {
                let length = rest.find(|c| is_gap(c) || matches!(c, '{' | '}' | '"'));
                let word = &rest[..length.unwrap_or(rest.len())];
                (Token::Word(word), word.len())
            }
        };
        self.start = self.text.len() - rest.len();
        (self.next, self.end) = (token, self.start + length);
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.next
    }

    /// Where the next token starts.
    pub(super) fn place(&self) -> Place {
        Place(self.start)
    }

    pub(super) fn error_at(&self, place: Place, reason: impl Display) -> Refusal {
        Refusal::new(format!("{}: {reason}", self.name(place)))
    }

    /// `place` as a line and column.
    pub(super) fn name(&self, Place(offset): Place) -> String {
        text::place_at(self.text, offset)
    }

    /// Says that the next token is not what was `expected`.
    fn unexpected(&self, expected: impl Display) -> Refusal {
        let found = match self.next {
            Token::End => "the end of the file".to_owned(),
            Token::Unclosed => "a quote that is never closed".to_owned(),
            _ => format!("`{}`", text::excerpt(&self.text[self.start..self.end])),
        };
        self.error_at(self.place(), format!("expected {expected}, not {found}"))
    }

    /// Takes the next token if it is `token`.
    pub(super) fn accept(&mut self, token: Token<'_>) -> bool {
        let is_next = self.next == token;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: Token<'_>, what: impl Display) -> Result<(), Refusal> {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    /// Takes a word that `read` makes sense of.
    pub(super) fn word<T>(
        &mut self,
        what: impl Display,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Refusal> {
        let value = if let Token::Word(word) = self.next { read(word) } else { None };
        value.ok_or_else(|| self.unexpected(what)).inspect(|_| self.advance())
    }

    /// Takes one of `words`, in any letter case.
    pub(super) fn keyword(&mut self, words: &[&str], what: &str) -> Result<(), Refusal> {
        self.word(what, |word| words.iter().any(|it| it.eq_ignore_ascii_case(word)).then_some(()))
    }

    /// Takes a whole number that is not negative.
    pub(super) fn whole(&mut self, what: &str) -> Result<u64, Refusal> {
        self.word(what, |word| word.parse().ok())
    }

    /// Takes an integer, a decimal or a fraction.
    pub(super) fn number(&mut self, what: impl Display) -> Result<Number, Refusal> {
        let finite = |word: &str| word.parse().ok().filter(|value: &f64| value.is_finite());
        self.word(what, |word| {
            // Word processors and web pages have a minus sign of their own.
            let (sign, word) = word.strip_prefix('−').map_or((1.0, word), |rest| (-1.0, rest));
            let (above, below) = word.split_once('/').unwrap_or((word, "1"));
            let value = sign * finite(above)? / finite(below)?;
            let decimals = word.split_once('.').map(|(_, decimals)| decimals.len());
            let precision = decimals.map_or(0.0, |count| num_traits::pow(0.1, count));
            value.is_finite().then_some(Number { value, precision })
        })
    }

    /// Takes a string, if one is next, as one tidy line.
    pub(super) fn optional_label(&mut self) -> Option<String> {
        let Token::Quoted(raw) = self.next else { return None };
        self.advance();
        let raw = raw.trim_start();
        let raw = raw.char_indices().nth(LONGEST_LABEL).map_or(raw, |(end, _)| &raw[..end]);
        let words = raw.split(|c: char| c.is_whitespace() || c.is_control());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Some(if line.contains('\\') {
            line.replace(r#"\""#, "\"").replace(r"\\", r"\")
        } else {
            line
        })
    }

    pub(super) fn label(&mut self, what: &str) -> Result<String, Refusal> {
        self.optional_label().ok_or_else(|| self.unexpected(format_args!("{what} in quotes")))
    }

    /// A label that people type or see, and that must therefore be readable.
    pub(super) fn readable_label(&mut self, what: &str) -> Result<String, Refusal> {
        let (place, label) = (self.place(), self.label(what)?);
        text::require_readable(&label).map_err(|why| self.error_at(place, why))?;
        Ok(label)
    }

    /// Takes `{ item ... }`, with at most `most` of these `things`.
    pub(super) fn list<T>(
        &mut self,
        things: &str,
        most: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Refusal> {
        self.expect(Token::Open, format_args!("`{{` and the {things}"))?;
        let mut items = Vec::new();
        while !self.accept(Token::Close) {
            let place = self.place();
            items.push(item(self)?);
            if items.len() > most {
                return Err(self.error_at(place, format!("more {things} than the limit of {most}")));
            }
        }
        Ok(items)
    }
}

/// The position of the first quote that no backslash escapes.
fn closing_quote(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

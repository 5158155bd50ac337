//! The formats, and text that is safe in each.

use textwrap::{Options, WordSplitter};

/// The width of a terminal that everything must fit.
pub const WIDTH: usize = 80;

/// How results are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    #[default]
    Table,
    /// For programs.
    Json,
    /// For spreadsheets.
    Csv,
    /// For documents.
    Markdown,
    /// For papers. It needs no package.
    Latex,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Table, Self::Json, Self::Csv, Self::Markdown, Self::Latex];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Latex => "latex",
        }
    }
}

/// One line of text, with whatever could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

fn is_unprintable(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    c.is_control() || reorders_text
}

/// A word that any POSIX shell reads as exactly `text`. What [`printable`] would escape is spelled
/// out for `printf`, except a line break, which the shell would drop from its output.
pub fn shell_word(text: &str) -> String {
    if cfg!(windows) { powershell_word(text) } else { sh_word(text) }
}

/// Where it can be, it is quoted so that `cmd` reads it too.
fn powershell_word(text: &str) -> String {
    const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
    let (text, is_plain) =
        (printable(text), |c: char| c.is_alphanumeric() || r"_-./\:=+".contains(c));
    if !text.is_empty() && text.chars().all(is_plain) {
        return text;
    }
    if !text.contains(['$', '`', '"', '“', '”', '„']) {
        return format!("\"{text}\"");
    }
    let doubled = |c: char| std::iter::repeat_n(c, 1 + usize::from(SINGLE_QUOTES.contains(&c)));
    format!("'{}'", String::from_iter(text.chars().flat_map(doubled)))
}

fn sh_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,=@+".contains(c);
    if text.starts_with(|c| c != '=') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let mut word = String::from("'");
    for c in text.chars() {
        match c {
            '\'' => word.push_str(r"'\''"),
            _ if is_unprintable(c) && c != '\n' => {
                let octal: String = c.to_string().bytes().map(|b| format!("\\{b:03o}")).collect();
                word.push_str(&format!("'\"$(printf '{octal}')\"'"));
            }
            _ => word.push(c),
        }
    }
    word + "'"
}

/// A paragraph for a terminal or for a document.
pub fn paragraph(text: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!("{}\n\n", markdown(text)),
        Format::Latex => format!("{}\n\n", latex(text)),
        _ => wrapped(text, ["", ""]),
    }
}

/// As [`paragraph`], for one item of a list.
pub(super) fn list_item(text: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!("- {}\n", markdown(text)),
        Format::Latex => paragraph(text, format),
        _ => wrapped(text, ["- ", "  "]),
    }
}

fn wrapped(text: &str, [first_indent, later_indent]: [&str; 2]) -> String {
    let whole_words = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation);
    let indented = whole_words.initial_indent(first_indent).subsequent_indent(later_indent);
    format!("{}\n", textwrap::fill(&printable(text), indented))
}

/// Indented JSON that ends its line.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have only string keys") + "\n"
}

/// A number with its thousands separated.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// The same, with its noun in the right number.
pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(number), if number == 1 { one } else { many })
}

pub(super) fn markdown(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// One line of text that LaTeX sets as it is, in its default fonts.
pub(super) fn latex(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => safe.extend(['\\', c]),
            '\\' => safe.push_str(r"\textbackslash{}"),
            '~' => safe.push_str(r"\textasciitilde{}"),
            '^' => safe.push_str(r"\textasciicircum{}"),
            '<' | '>' | '|' => safe.extend(['$', c, '$']),
            '±' => safe.push_str(r"$\pm$"),
            '≥' => safe.push_str(r"$\geq$"),
            '≤' => safe.push_str(r"$\leq$"),
            // At the start of a row, these would belong to the `\\` before it.
            '[' | '*' => safe.extend(['{', c, '}']),
            // These would join what follows, as in a dash or an inverted mark.
            '-' if safe.ends_with('-') => safe.push_str("{}-"),
            '`' => safe.push_str("{`}"),
            _ => safe.push(c),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By Microsoft's about_Quoting_Rules.
    #[test]
    fn powershell_expands_nothing_in_a_word() {
        for (text, word) in [
            (r"C:\bots\a.py:name=b", r"C:\bots\a.py:name=b"),
            ("ipd:rounds=3,noise=0 & x", "\"ipd:rounds=3,noise=0 & x\""),
            ("$(calc) it's", "'$(calc) it''s'"),
        ] {
            assert_eq!(powershell_word(text), word);
        }
    }
}

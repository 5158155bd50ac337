//! Reading and writing the small pieces of text that people type and see.

/// The form in which names are compared: lower case, with `_` read as `-`.
pub fn normalise(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Reads UTF-8, or UTF-16 with a byte order mark. The mark is dropped, every line ending becomes `\n`, and
/// any other byte becomes U+FFFD, which does no harm in a comment. See [`require_readable`].
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Fails if [`decode`] could not read all of `text`.
pub fn require_readable(text: &str) -> Result<(), String> {
    match text.lines().find(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(line) => {
            Err(format!("`{}` is not in UTF-8; save the file as UTF-8", excerpt(line.trim())))
        }
        None => Ok(()),
    }
}

/// Decodes a TOML file, all of which but its comments must be readable.
#[cfg(feature = "host")]
pub fn decode_toml(bytes: &[u8]) -> Result<String, String> {
    let source = decode(bytes);
    if require_readable(&source).is_err() {
        let mut parts = toml_parser::Source::new(&source).lex();
        parts.try_for_each(|part| match part.kind() {
            toml_parser::lexer::TokenKind::Comment => Ok(()),
            _ => require_readable(&source[part.span().start()..part.span().end()])
                .map_err(|why| format!("line {}: {why}", line_at(&source, part.span().start()))),
        })?;
    }
    Ok(source)
}

/// The line of `source`, from 1, that holds the byte at `offset`.
pub fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The same with its column, in words.
pub fn place_at(source: &str, offset: usize) -> String {
    let before = &source[..source.floor_char_boundary(offset)];
    let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
    format!("line {}, column {column}", line_at(source, offset))
}

/// The line of `source` at which a TOML error starts.
#[cfg(feature = "host")]
pub fn line_of(source: &str, error: &toml::de::Error) -> usize {
    line_at(source, error.span().map_or(0, |span| span.start))
}

/// A TOML error in one line, which quotes the start of the line at fault.
#[cfg(feature = "host")]
pub fn toml_error(source: &str, error: &toml::de::Error) -> String {
    let number = line_of(source, error);
    let line = source.lines().nth(number - 1).unwrap_or_default().trim();
    format!("line {number} (`{}`): {}", excerpt(line), toml_reason(source, error))
}

/// What is wrong, without its place.
#[cfg(feature = "host")]
pub fn toml_reason(source: &str, error: &toml::de::Error) -> String {
    let line = source.lines().nth(line_of(source, error) - 1).unwrap_or_default();
    let hint = if line.contains('\u{A0}') { " (the line has a no-break space)" } else { "" };
    format!("{}{hint}", error.message())
}

/// The known name nearest to `typed`, if a slip of the fingers could explain the difference.
fn nearest<S: AsRef<str>>(typed: &str, known: &[S]) -> Option<usize> {
    let typed = normalise(typed);
    let slips = (typed.chars().count() / 3).clamp(1, 4);
    let distances = known.iter().map(|name| normalise(name.as_ref())).map(|name| {
        let is_beginning = typed.len() >= 3 && name.starts_with(&typed);
        if is_beginning {
            slips
        } else if name.len().abs_diff(typed.len()) > 4 * slips {
            usize::MAX
        } else {
            strsim::osa_distance(&typed, &name)
        }
    });
    let (distance, index) = distances.zip(0..).min()?;
    (distance <= slips && distance < typed.chars().count()).then_some(index)
}

/// Says that `typed` is no known `what`, and suggests the nearest name or else lists a few.
pub fn unknown<S: AsRef<str>>(what: &str, typed: &str, known: &[S]) -> String {
    unknown_to("arena list", what, typed, known)
}

/// The same for names that another `command` shows.
pub fn unknown_to<S: AsRef<str>>(command: &str, what: &str, typed: &str, known: &[S]) -> String {
    const MOST_LISTED: usize = 12;
    let hint = match nearest(typed, known) {
        Some(index) => format!("did you mean `{}`?", known[index].as_ref()),
        None if known.is_empty() => "there are none".to_owned(),
        None if known.len() <= MOST_LISTED => format!("choose from {}", join(known)),
        None => format!("`{command}` shows them all"),
    };
    format!("unknown {what} `{}`; {hint}", excerpt(typed))
}

/// Finds the one name that `typed` is, or else the one that it begins.
pub fn complete<S: AsRef<str>>(typed: &str, names: &[S]) -> Result<usize, String> {
    let wanted = normalise(typed);
    let normal: Vec<String> = names.iter().map(|name| normalise(name.as_ref())).collect();
    let exact = names.iter().position(|name| name.as_ref() == typed.trim());
    if let Some(index) = exact.or_else(|| normal.iter().position(|name| *name == wanted)) {
        return Ok(index);
    }
    let mut begun = (0..names.len()).filter(|&index| normal[index].starts_with(&wanted));
    if let (Some(only), None, false) = (begun.next(), begun.next(), wanted.is_empty()) {
        return Ok(only);
    }
    let guess = nearest(typed, names)
        .map(|index| format!(" (did you mean `{}`?)", names[index].as_ref()))
        .unwrap_or_default();
    Err(format!("`{}`{guess} is not one of {}", excerpt(typed.trim()), join(names)))
}

/// Checks that a plugin's `name` for something can be typed, and adds it to those that are `taken`.
pub fn check_name(name: &str, taken: &mut std::collections::HashSet<String>) -> Result<(), String> {
    const LONGEST_NAME: usize = 64;
    let is_typable = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c));
    if !is_typable || name.chars().count() > LONGEST_NAME {
        return Err(format!(
            "the name `{}` must start with a letter or digit, and have at most {LONGEST_NAME} \
             letters, digits, `-`, `_`, `.` or `+`",
            excerpt(name)
        ));
    }
    if !taken.insert(normalise(name)) {
        return Err(format!("the name `{name}` is used twice"));
    }
    Ok(())
}

/// The names, separated by commas.
pub fn join<S: AsRef<str>>(names: &[S]) -> String {
    names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")
}

/// As much of somebody's text as a message should quote.
pub fn excerpt(text: &str) -> String {
    const MOST: usize = 60;
    match text.char_indices().nth(MOST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Breaks each line that is wider than a terminal between words, and indents what is carried over.
#[cfg(feature = "host")]
pub fn fill(text: &str) -> String {
    let fill = |line: &str| {
        let indent = " ".repeat(2 + line.len() - line.trim_start().len());
        let options = textwrap::Options::new(80).subsequent_indent(&indent).break_words(false);
        textwrap::fill(line, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
    };
    Vec::from_iter(text.split('\n').map(fill)).join("\n")
}

/// A number with at most six decimals and no trailing zeros.
pub fn number(value: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

/// Reads numbers separated by `/`.
pub fn numbers(list: &str) -> Result<Vec<f64>, String> {
    list.split('/')
        .map(|item| {
            let value = item.trim().parse().ok().filter(|value: &f64| value.is_finite());
            value.ok_or_else(|| format!("`{}` is not a number", excerpt(item)))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_near() {
        let known = ["rounds", "noise"];
        assert_eq!(
            unknown("key", "ruonds", &known),
            "unknown key `ruonds`; did you mean `rounds`?"
        );
        assert_eq!(unknown("key", "xyz", &known), "unknown key `xyz`; choose from rounds, noise");
    }

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(decode(b"\xEF\xBB\xBFon\xC3\xA7a\r\n"), "onça\n");
        assert_eq!(decode(b"\xFF\xFEo\0n\0\xE7\0a\0\r\0"), "onça\n");
        let refusal = "`on\u{FFFD}a` is not in UTF-8; save the file as UTF-8";
        assert_eq!(require_readable(&decode(b"a\non\xE7a\n")).unwrap_err(), refusal);
    }

    #[test]
    #[cfg(feature = "host")]
    fn only_a_comment_in_toml_may_be_unreadable() {
        assert!(decode_toml(b"# on\xE7a\na = 1 # on\xE7a\n").is_ok());
        assert!(decode_toml(b"a = 1\nb = '# on\xE7a'").unwrap_err().starts_with("line 2: `'# on"));
    }

    #[test]
    fn completes_a_beginning_that_fits_one_name() {
        let names = ["check", "call", "callback"];
        assert_eq!(complete(" CH ", &names), Ok(0));
        assert_eq!(complete("call", &names), Ok(1));
        assert!(complete("c", &names).is_err());
        assert!(complete("", &["only"]).is_err());
    }
}

//! Reading and writing the small pieces of text that people type and see.

/// The form in which names are compared: lower case, with `_` read as `-`.
pub fn normalise(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Reads a text file as editors save it: UTF-8, or UTF-16 with a byte order mark, or failing those
/// Latin-1. The mark is dropped and every line ending becomes `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => text.to_owned(),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The line of `source`, from 1, that holds the byte at `offset`.
pub fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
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
    let hint = if line.contains('\u{A0}') { " (the line has a no-break space)" } else { "" };
    format!("line {number} (`{}`): {}{hint}", excerpt(line), error.message())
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
    const MOST_LISTED: usize = 12;
    let hint = match nearest(typed, known) {
        Some(index) => format!("did you mean `{}`?", known[index].as_ref()),
        None if known.is_empty() => "there are none".to_owned(),
        None if known.len() <= MOST_LISTED => format!("choose from {}", join(known)),
        None => "`arena list` shows them all".to_owned(),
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

/// Breaks each line that is wider than a terminal, between clauses if it can and else between words.
/// What is carried over is indented further. A word that is too long stays whole.
#[cfg(feature = "host")]
pub fn wrap(text: &str) -> String {
    const WIDTH: usize = 80;
    let mut lines = Vec::new();
    for whole in text.split('\n') {
        let margin = " ".repeat(whole.len() - whole.trim_start_matches(' ').len() + 2);
        let (mut indent, mut rest) = ("", whole);
        while let Some((last, c)) = rest.char_indices().nth(WIDTH.saturating_sub(indent.len())) {
            // The space at a break is dropped, so it may lie in the first column that is too far.
            let window = &rest[..last + c.len_utf8()];
            let gap = |mark: &str| Some(window.rfind(mark)? + mark.len() - 1);
            let mut gaps = ["; ", "| ", ". ", ", ", " "].into_iter().filter_map(gap);
            let Some(gap) = gaps.find(|&gap| gap > WIDTH / 4) else { break };
            lines.push(format!("{indent}{}", rest[..gap].trim_end()));
            (indent, rest) = (&margin, rest[gap..].trim_start_matches(' '));
        }
        lines.push(format!("{indent}{rest}"));
    }
    lines.join("\n")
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
        assert_eq!(decode(b"on\xE7a\n"), "onça\n");
    }

    #[test]
    #[cfg(feature = "host")]
    fn wraps_between_clauses_and_only_when_it_must() {
        let (first, second) = ("é".repeat(38), "a b, ".repeat(7) + "c");
        let fits = format!("  {first}; {second}zz\n");
        assert_eq!(wrap(&fits), fits);
        assert_eq!(
            wrap(&format!("  {first}; {second}zzz")),
            format!("  {first};\n    {second}zzz")
        );
        assert_eq!(wrap(&"x".repeat(99)), "x".repeat(99));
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

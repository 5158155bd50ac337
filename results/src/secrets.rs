//! Keeps keys and passwords out of what is stored and shown.
//!
//! Each secret that this process knows belongs to a variable: that of the environment which holds it, or else
//! one named after its parameter. What is stored has the reference `${{VARIABLE}}` in its place, and what is
//! shown has [`MASK`].

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock};

use arena_portable::command_line;

/// What is shown in place of a secret.
pub const MASK: &str = "***";

/// The words of a name that can only mean a credential. They count at the end of a word too, as in `PGPASSWORD`.
const CREDENTIAL_WORDS: [&str; 4] = ["password", "passwd", "apikey", "authtoken"];

/// Games have these too, as in `key=aggressive` or `secret=elephant`.
const AMBIGUOUS_WORDS: [&str; 4] = ["key", "keys", "token", "secret"];

/// With an ambiguous word, these mean a credential.
const SERVICE_WORDS: [&str; 3] = ["api", "auth", "access"];

/// Letters, hyphens and spaces up to this length are taken for a phrase.
const LONGEST_PHRASE: usize = 19;

/// A shorter value is no secret by its name alone, and is not looked for within other text.
const SHORTEST: usize = 8;

const OPENING: &str = "${{";
const CLOSING: &str = "}}";

/// Variables and their values, the longest value first.
static KNOWN: LazyLock<RwLock<Vec<(String, String)>>> = LazyLock::new(|| {
    let variables = std::env::vars_os();
    let mut known = Vec::new();
    for (name, value) in
        variables.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
    {
        let password = password_in(&value).filter(|password| is_secret("password", password));
        known.extend(
            password.map(|password| (format!("ARENA_SECRET_{name}_PASSWORD"), password.to_owned())),
        );
        known.extend(is_secret(&name, &value).then_some((name, value)));
    }
    known.sort_by_key(|(name, value)| (Reverse(value.len()), name.clone()));
    RwLock::new(known)
});

/// In lower case, split at all but letters and in camelCase.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut before) = (String::new(), ' ');
    for letter in name.chars() {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        before = letter;
    }
    spaced
        .split(|it: char| !it.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether `name` says that `value` is a secret. To take an ordinary setting for one would hide a change to it,
/// so under an ambiguous name the value must also look like one.
pub fn is_secret(name: &str, value: &str) -> bool {
    let (in_name, in_value) = (words(name), words(value));
    let has = |words: &[String], wanted: &[&str]| {
        words.iter().any(|word| wanted.contains(&word.as_str()))
    };
    let is_credential = |word: &String| CREDENTIAL_WORDS.iter().any(|end| word.ends_with(end));
    let is_phrase = value.len() <= LONGEST_PHRASE
        && value.chars().all(|it| it.is_alphabetic() || "_- ".contains(it))
        && !in_value
            .iter()
            .any(|word| word == "sk" || word.contains("secret") || is_credential(word))
        && !has(&in_value, &AMBIGUOUS_WORDS);
    let is_number = value.len() <= LONGEST_PHRASE && value.parse::<f64>().is_ok();
    let is_ordinary = (is_phrase || is_number) && !has(&in_name, &SERVICE_WORDS);
    let names_variable = in_name.last().is_some_and(|word| word == "variable")
        && value.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_');
    value.len() >= SHORTEST
        && !names_variable
        && (in_name.iter().any(is_credential) || has(&in_name, &AMBIGUOUS_WORDS) && !is_ordinary)
        && !has_reference(value)
        && !Path::new(value).exists()
}

/// As in `https://user:PASSWORD@host`.
fn password_in(address: &str) -> Option<&str> {
    let (user, _) = address.split_once("://")?.1.split('/').next()?.rsplit_once('@')?;
    Some(user.split_once(':')?.1)
}

/// Takes `value` for a secret from now on, and returns the reference to it.
pub fn learn(name: &str, value: &str) -> String {
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    if let Some((variable, _)) = known.iter().find(|(_, own)| own == value) {
        return reference(variable);
    }
    let plain = format!("ARENA_SECRET_{}", words(name).join("_").to_uppercase());
    let numbered = (2..).map(|number| format!("{plain}_{number}"));
    let mut free = [plain.clone()]
        .into_iter()
        .chain(numbered)
        .filter(|it| known.iter().all(|own| own.0 != *it));
    let variable = free.next().unwrap_or_default();
    let place = known.partition_point(|(_, own)| own.len() > value.len());
    known.insert(place, (variable.clone(), value.to_owned()));
    reference(&variable)
}

/// Learns those of a command, an address or a list of settings: `key=VALUE`, `--key VALUE`, `X-Key: VALUE`,
/// `Bearer VALUE` and `//user:VALUE@`.
pub fn learn_from(text: &str) {
    // A quoted value may have spaces, and a quoted command or JSON may have values.
    learn_among(
        &Vec::from_iter(command_line::split(text).unwrap_or_default().iter().map(String::as_str)),
        true,
    );
    let (text, is_gap) =
        (text.replace("\":", ":"), |it: char| it.is_whitespace() || "\"'&,;{}".contains(it));
    learn_among(&Vec::from_iter(text.split(is_gap).filter(|piece| !piece.is_empty())), false);
}

fn learn_among(pieces: &[&str], only_with_spaces: bool) {
    const MOST_IN_A_WORD: usize = 16;
    let mut found = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let next = pieces.get(index + 1).filter(|next| !next.starts_with(['-', '$']));
        let is_heading =
            piece.starts_with('-') && !piece.contains('=') || piece.ends_with([':', '=']);
        found.extend(next.filter(|_| is_heading).map(|value| (*piece, *value)));
        found.extend(next.filter(|_| *piece == "Bearer").map(|value| ("token", *value)));
        for (equals, _) in piece.match_indices('=').take(MOST_IN_A_WORD) {
            let name = piece[..equals].rsplit([':', '?', '=', '/']).next().unwrap_or_default();
            found.push((name, &piece[equals + 1..]));
        }
        found.extend(password_in(piece).map(|password| ("password", password)));
    }
    for (name, value) in found {
        // A shell's own variable is no value.
        let is_wanted =
            !only_with_spaces || value.contains(' ') && !name.contains(' ') && !value.contains('=');
        if is_wanted && !value.starts_with('$') && is_secret(name, value) {
            learn(name, value);
        }
    }
}

fn reference(variable: &str) -> String {
    format!("{OPENING}{variable}{CLOSING}")
}

fn replace(text: &str, by: impl Fn(&str) -> String) -> String {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    let found = known.iter().filter(|(_, value)| value.len() >= SHORTEST && text.contains(value));
    found.fold(text.to_owned(), |text, (variable, value)| text.replace(value, &by(variable)))
}

/// `text` as it may be stored, with references.
pub fn conceal(text: &str) -> String {
    replace(text, reference)
}

/// `text` as it may be shown. A message may have been cut within a secret, so either end of one is masked too.
pub fn mask(text: &str) -> String {
    let mut text = replace(text, |_| MASK.to_owned());
    for (_, value) in KNOWN.read().unwrap_or_else(PoisonError::into_inner).iter() {
        // The keys of a service begin alike, as addresses do.
        let least = (value.len() / 3).clamp(SHORTEST, 12);
        let starts = Vec::from_iter((least..value.len()).filter_map(|length| value.get(..length)));
        let ends = Vec::from_iter(
            (least..value.len()).filter_map(|length| value.get(value.len() - length..)),
        );
        for parts in [starts, ends] {
            let found = parts.partition_point(|part| text.contains(part));
            text = parts[..found].iter().rfold(text, |text, part| text.replace(part, MASK));
        }
    }
    text
}

/// The text before the first reference, its variable, and the text after it.
fn first_reference(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(OPENING).find_map(|(start, _)| {
        let inner = &text[start + OPENING.len()..];
        let (variable, rest) =
            inner.split_at(inner.find(|it: char| !it.is_alphanumeric() && it != '_')?);
        Some((
            &text[..start],
            variable,
            rest.strip_prefix(CLOSING).filter(|_| !variable.is_empty())?,
        ))
    })
}

/// Whether `text` refers to a secret.
pub fn has_reference(text: &str) -> bool {
    first_reference(text).is_some()
}

fn resolve<E>(mut text: &str, value_of: impl Fn(&str) -> Result<String, E>) -> Result<String, E> {
    let mut resolved = String::new();
    while let Some((before, variable, rest)) = first_reference(text) {
        resolved += &(before.to_owned() + &value_of(variable)?);
        text = rest;
    }
    Ok(resolved + text)
}

/// `text` with the mask for each secret and each reference, so that it is the same whatever the key.
pub fn neutral(text: &str) -> String {
    let Ok(text) = resolve::<std::convert::Infallible>(&conceal(text), |_| Ok(MASK.to_owned()));
    text
}

/// `text` with the value of each reference. Only the user's own text may be given, never a bot's.
pub fn reveal(text: &str) -> Result<String, String> {
    resolve(text, |variable| {
        let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner).clone();
        let value = known.into_iter().find(|own| own.0 == variable).map(|own| own.1);
        let value = value
            .or_else(|| std::env::var(variable).ok().inspect(|value| _ = learn(variable, value)));
        value.ok_or_else(|| {
            format!("a secret is never stored, so set the variable {variable} to it")
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_what_is_secret() {
        for name in [
            "API_KEY",
            "apiKey",
            "hf-token",
            "PASSWORD",
            "SECRET_KEY_BASE",
            "KEY_2",
            "PGPASSWORD",
            "API_KEYS",
            "key-variable",
        ] {
            assert!(is_secret(name, "sk-a1b2c3d4"), "{name}");
        }
        assert!(is_secret("api_key", "elephant") && is_secret("key", "supersecret"));
        assert!(is_secret("api_key", "1234567890") && is_secret("ACCESS_TOKEN", "1234567890"));
        let others = [
            ("monkey", "sk-a1b2c3d4"),
            ("max_tokens", "sk-a1b2c3d4"),
            ("token_limit", "10000000"),
            ("key", "C-major"),
            ("key", "aggressive"),
            ("secret", "elephant"),
            ("--sort-key", "tit-for-two-tats"),
            ("key", "Cargo.toml"),
            ("key-variable", "OTHER_API_KEY"),
        ];
        for (name, value) in others {
            assert!(!is_secret(name, value), "{name}={value}");
        }
    }

    #[test]
    fn a_command_is_stored_with_references_and_shown_with_masks() {
        let line = "env A_TOKEN=first-111 sh -c 'bot --api-key \"second-22\" --depth 12345678 \
                    -H \"Authorization: Bearer third-333\" https://me:fourth-44@host/?key=fifth-555&n=1'";
        learn_from(line);
        let shown = "env A_TOKEN=*** sh -c 'bot --api-key \"***\" --depth 12345678 \
                     -H \"Authorization: Bearer ***\" https://me:***@host/?key=***&n=1'";
        assert_eq!([mask(line), neutral(&conceal(line))], [shown, shown]);
        assert!(conceal(line).starts_with("env A_TOKEN=${{ARENA_SECRET_A_TOKEN}} sh"));
        assert_eq!(reveal(&conceal(line)).unwrap(), line);
        assert_eq!(mask("not `second-2…`, nor…"), "not `***…`, nor…");
        learn_from(
            r#"bot --password "horse battery" --config '{"api_key": "0123456789abcdefghij"}'"#,
        );
        assert_eq!(mask("horse battery, 0123456789ab and 6789abcdefghij"), "***, *** and ***");
        assert_eq!(reveal("${HOME} ${{ x }} ${{").unwrap(), "${HOME} ${{ x }} ${{");
    }
}

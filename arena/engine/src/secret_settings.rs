//! The settings of a bot or a game that hold secrets.

use arena_core::params::{Kind, ParamSpec, Spec};
use arena_core::text;
use arena_results::secrets;

use crate::error::{Error, Result};

/// Whether a value of this kind can hold a secret. One that is not declared is text.
pub(crate) fn is_text(declared: &[ParamSpec], name: &str) -> bool {
    matches!(kind_of(declared, name), Kind::Text | Kind::Secret)
}

fn kind_of<'a>(declared: &'a [ParamSpec], name: &str) -> &'a Kind {
    let name = text::normalise(name);
    declared
        .iter()
        .find(|own| text::normalise(&own.name) == name)
        .map_or(&Kind::Text, |own| &own.kind)
}

/// Whether all of `value` is a secret, by its type or its name.
pub(crate) fn is_secret(declared: &[ParamSpec], name: &str, value: &str) -> bool {
    match kind_of(declared, name) {
        Kind::Secret => true,
        Kind::Text => secrets::is_secret(name, value) || secrets::neutral(value) == secrets::MASK,
        _ => false,
    }
}

/// Puts references in place of the secrets among the user's `settings`.
pub(crate) fn conceal(declared: &[ParamSpec], settings: &mut [(String, String)]) {
    for (name, value) in
        settings.iter_mut().filter(|(name, value)| is_text(declared, name) && !value.is_empty())
    {
        *value = if is_secret(declared, name, value) && !secrets::has_reference(value) {
            secrets::learn(name, value)
        } else {
            secrets::learn_from(value);
            secrets::conceal(value)
        };
    }
}

/// The value that the code gets.
pub(crate) fn reveal(declared: &[ParamSpec], name: &str, value: &str) -> Result<String> {
    let revealed =
        if is_text(declared, name) { secrets::reveal(value) } else { Ok(value.to_owned()) };
    revealed.map_err(|why| Error::Input(why).at(format!("`{name}`")))
}

/// `spec` as it was typed, less its secrets.
pub(crate) fn caption(declared: &[ParamSpec], mut spec: Spec) -> String {
    spec.settings.retain(|(name, value)| !is_secret(declared, name, value));
    for (_, value) in spec.settings.iter_mut().filter(|(name, _)| is_text(declared, name)) {
        *value = secrets::neutral(value);
    }
    spec.to_string()
}

//! The values of parameters and settings, as C code gets them.

use arena_abi::c::{self, Text};
use arena_games::params::{Kind, ParamSpec};

/// Copies of text that end with a zero byte.
#[derive(Default)]
pub(super) struct Texts(Vec<Vec<u8>>);

impl Texts {
    pub(super) fn keep(&mut self, bytes: &[u8]) -> Text {
        let copy = [bytes, &[0]].concat();
        let text = Text(copy.as_ptr().cast());
        self.0.push(copy);
        text
    }

    pub(super) fn argument(
        &mut self,
        params: &[ParamSpec],
        name: &str,
        value: &[u8],
    ) -> c::Argument {
        let (integer, real) = numbers_of(params, name, value);
        let (name, text) = (self.keep(name.as_bytes()), self.keep(value));
        c::Argument { name, text, length: value.len(), integer, real }
    }
}

/// A value's `integer` and `real`. They are read here, because C's `strtod` depends on the locale.
pub fn numbers_of(params: &[ParamSpec], name: &str, value: &[u8]) -> (i64, f64) {
    let param = params.iter().find(|param| param.name == name);
    let text = str::from_utf8(value).unwrap_or_default();
    let (integer, real) = match param.map(|param| &param.kind) {
        Some(Kind::Integer { .. }) => (text.parse().ok(), text.parse().ok()),
        Some(Kind::Real { .. }) => (None, text.parse().ok()),
        Some(Kind::Flag) => (text.parse::<bool>().ok().map(i64::from), None),
        Some(Kind::Choice { options }) => {
            (options.iter().position(|option| option == text).map(|index| index as i64), None)
        }
        Some(Kind::Text | Kind::Secret | Kind::File | Kind::LargeFile) | None => (None, None),
    };
    (integer.unwrap_or_default(), real.unwrap_or_default())
}

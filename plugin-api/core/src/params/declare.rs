//! Declaring parameters as a struct.

use std::ops::RangeInclusive;

use super::values::typed_name;
use super::{Kind, ParamSpec, ParamType, Refusal, Values};

/// A struct of parameters. [`params!`](crate::params!) implements it; `()` has none.
pub trait Params: Sized + 'static {
    /// The declarations.
    #[doc(hidden)]
    fn specs() -> Vec<ParamSpec>;

    /// Reads values that were checked against [`Params::specs`].
    #[doc(hidden)]
    fn read(values: &Values) -> Result<Self, Refusal>;
}

impl Params for () {
    fn specs() -> Vec<ParamSpec> {
        Vec::new()
    }

    fn read(_: &Values) -> Result<Self, Refusal> {
        Ok(())
    }
}

/// What may follow `evolve` in [`params!`](crate::params!).
pub trait GeneRange {
    #[doc(hidden)]
    fn bounds(self) -> Option<[f64; 2]>;
}

impl GeneRange for bool {
    fn bounds(self) -> Option<[f64; 2]> {
        (!self).then_some([0.0; 2])
    }
}

impl<N: Into<f64>> GeneRange for RangeInclusive<N> {
    fn bounds(self) -> Option<[f64; 2]> {
        let (low, high) = self.into_inner();
        Some([low.into(), high.into()])
    }
}

#[doc(hidden)]
impl ParamSpec {
    pub fn declare<T: ParamType>(field: &str, doc_lines: &[&str]) -> Self {
        Self {
            name: typed_name(field),
            about: doc_lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "),
            kind: T::kind(),
            default: None,
            optional: T::absent().is_some(),
            evolve: None,
        }
    }

    pub fn with_default(self, default: impl ToString) -> Self {
        Self { default: Some(default.to_string()), ..self }
    }

    pub fn evolving(self, range: impl GeneRange) -> Self {
        Self { evolve: range.bounds(), ..self }
    }

    pub fn within<N: Into<f64> + Copy>(self, range: RangeInclusive<N>) -> Self {
        let (min, max) = ((*range.start()).into(), (*range.end()).into());
        let kind = match self.kind {
            Kind::Integer { .. } => Kind::Integer { min: min as i64, max: max as i64 },
            Kind::Real { .. } => Kind::Real { min, max },
            other => other,
        };
        Self { kind, ..self }
    }
}

/// Declares a struct of parameters.
///
/// Each field has a doc comment (its help), a type, and optionally a default and a range. A field
/// with no default is required, unless it is an `Option`. Users write `warm_up` as `warm-up`.
/// The types are `i32`, `i64`, `u32`, `u64`, `usize`, `f64`, `bool`, `String`, [`File`](crate::params::File) and enums
/// from [`choice!`](crate::choice!).
///
/// A number with a range is a gene for `arena evolve`. After the range, `evolve 1..=8` narrows it
/// for that, and `evolve false` keeps it out, as befits a budget of time.
///
/// ```
/// # use arena_core::params;
/// params! {
///     struct Params {
///         /// Chance of overlooking a defection.
///         forgiveness: f64 = 0.1, in 0.0..=1.0;
///         /// Moves to play first.
///         opening: Option<String>;
///     }
/// }
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $field_visibility:vis $field:ident: $type:ty $(= $default:expr)?
                $(, in $range:expr $(, evolve $genes:expr)?)?;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug)]
        $visibility struct $name {$(
            $(#[doc = $doc])*
            $field_visibility $field: $type,
        )*}

        impl $crate::params::Params for $name {
            fn specs() -> ::std::vec::Vec<$crate::params::ParamSpec> {
                ::std::vec![$(
                    $crate::params::ParamSpec::declare::<$type>(stringify!($field), &[$($doc),*])
                        $(.with_default($default))?
                        $(.within($range) $(.evolving($genes))?)?
                ),*]
            }

            fn read(
                values: &$crate::params::Values,
            ) -> ::std::result::Result<Self, $crate::params::Refusal> {
                Ok(Self { $($field: values.get(stringify!($field))?,)* })
            }
        }
    };
}

/// Declares an enum that a parameter can have as its type, with the word for each variant.
///
/// ```
/// # use arena_core::choice;
/// choice! {
///     enum Mood { Kind = "kind", Harsh = "harsh" }
/// }
/// assert_eq!(Mood::Harsh.to_string(), "harsh");
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {$($(#[$variant_attribute])* $variant),+}

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(match self {$(Self::$variant => $word),+})
            }
        }

        impl $crate::params::ParamType for $name {
            fn kind() -> $crate::params::Kind {
                $crate::params::Kind::Choice { options: ::std::vec![$($word.into()),+] }
            }

            fn read(bytes: &[u8]) -> ::std::option::Option<Self> {
                match ::std::str::from_utf8(bytes).ok()? {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

//! The types that a parameter can have.

use std::path::{Path, PathBuf};

use super::Kind;
use crate::text;

/// A type that a parameter can have.
pub trait ParamType: Sized {
    /// The values that the type can hold.
    fn kind() -> Kind;

    /// Reads a checked value.
    fn read(bytes: &[u8]) -> Option<Self>;

    /// The value when the parameter is left out, if it may be.
    fn absent() -> Option<Self> {
        None
    }
}

macro_rules! read_from_text {
    ($($type:ty => $kind:expr,)*) => {$(
        impl ParamType for $type {
            fn kind() -> Kind {
                $kind
            }

            fn read(bytes: &[u8]) -> Option<Self> {
                str::from_utf8(bytes).ok()?.parse().ok()
            }
        }
    )*};
}

read_from_text! {
    i32 => Kind::Integer { min: i32::MIN.into(), max: i32::MAX.into() },
    i64 => Kind::Integer { min: i64::MIN, max: i64::MAX },
    u32 => Kind::Integer { min: 0, max: u32::MAX.into() },
    u64 => Kind::Integer { min: 0, max: i64::MAX },
    usize => Kind::Integer { min: 0, max: u32::MAX.into() },
    f64 => Kind::Real { min: f64::MIN, max: f64::MAX },
    bool => Kind::Flag,
    String => Kind::Text,
}

impl<T: ParamType> ParamType for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        T::read(bytes).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

/// Text that is in no label, file, page or identity, such as the key to a service.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// The text itself.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("***")
    }
}

impl ParamType for Secret {
    fn kind() -> Kind {
        Kind::Secret
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        String::read(bytes).map(Self)
    }
}

/// The contents of a file that the user named. The host reads it, so a bot needs no file access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File(Vec<u8>);

impl File {
    /// The contents as they are.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The contents as text, as [`text::decode`] reads them.
    pub fn text(&self) -> String {
        text::decode(&self.0)
    }
}

impl ParamType for File {
    fn kind() -> Kind {
        Kind::File
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Some(Self(bytes.to_vec()))
    }
}

/// A file that the user named, and that is too large to be passed as a [`File`]. The bot reads it in
/// place, which it may do in the sandbox too. A league notices a change only in its size or its
/// first 64 KiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LargeFile(PathBuf);

impl LargeFile {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl ParamType for LargeFile {
    fn kind() -> Kind {
        Kind::LargeFile
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        Some(Self(str::from_utf8(bytes).ok()?.into()))
    }
}

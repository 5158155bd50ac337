//! Typed parameters, for games and bots alike.
//!
//! [`params!`](crate::params!) declares a struct and its [`ParamSpec`]s. What a user types is split
//! into a [`Spec`], checked against those into [`Values`], and read back into the struct.

mod declare;
mod refusal;
mod schema;
mod spec;
mod types;
mod values;

pub use declare::{GeneRange, Params};
pub use refusal::Refusal;
pub use schema::{Kind, ParamSpec};
pub use spec::{Spec, split_list};
pub use types::{File, LargeFile, ParamType, Secret};
pub use values::Values;

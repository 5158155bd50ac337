//! What two plugins, or a plugin and `arena solve`, share. It is no plugin itself, and no promise
//! to outside authors.

#![forbid(unsafe_code)]

pub mod maximin;
pub mod prediction;
pub mod solving;

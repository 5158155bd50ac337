//! The secrets by which people sign in. They are too long to guess, so a plain hash keeps them safe.

use std::io;

use sha2::{Digest, Sha256};

/// Crockford's base 32, whose signs are not mistaken for each other.
const SIGNS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// With 160 bits.
pub(super) fn new_token() -> io::Result<String> {
    draw::<32>()
}

/// With 60 bits, in groups that can be copied from a slide.
pub(super) fn new_join_code() -> io::Result<String> {
    Ok([draw::<4>()?, draw::<4>()?, draw::<4>()?].join("-"))
}

/// Letter case, blanks and dashes make no difference.
pub(super) fn hash(secret: &str) -> Vec<u8> {
    let signs = secret.chars().filter(|&c| !c.is_whitespace() && c != '-');
    Sha256::digest(String::from_iter(signs).to_ascii_lowercase()).to_vec()
}

fn draw<const LENGTH: usize>() -> io::Result<String> {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|&byte| char::from(SIGNS[usize::from(byte) % SIGNS.len()])).collect())
}

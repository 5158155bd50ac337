//! Gathers what comes down a pipe into messages.

use std::io::{self, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A message with its length in front.
pub(crate) fn frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(128);
    bytes.extend([0; 4]);
    let mut bytes = postcard::to_extend(message, bytes).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

#[derive(Default)]
pub(crate) struct Inbox {
    bytes: Vec<u8>,
    filled: usize,
}

impl Inbox {
    /// Reads once. The end of the stream is an error.
    pub(crate) fn fill(&mut self, pipe: &mut impl Read) -> io::Result<()> {
        // Room is made as bytes arrive, so that a corrupt length costs no memory.
        if self.filled == self.bytes.len() {
            self.bytes.resize((2 * self.filled).max(1 << 12), 0);
        }
        match pipe.read(&mut self.bytes[self.filled..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => self.filled += count,
        }
        Ok(())
    }

    /// Adds what has come in another way.
    pub(crate) fn add(&mut self, bytes: impl ExactSizeIterator<Item = u8>) {
        let end = self.filled + bytes.len();
        self.bytes.resize(self.bytes.len().max(end), 0);
        self.bytes[self.filled..].iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        self.filled = end;
    }

    pub(crate) fn waiting(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    pub(crate) fn discard(&mut self, count: usize) {
        self.bytes.copy_within(count..self.filled, 0);
        self.filled -= count;
    }

    /// A program's next line once it is whole, and all that follows. Blank lines, a BOM and CRLF are let pass.
    pub(crate) fn line(&self) -> Option<(&[u8], &[u8])> {
        let waiting = self.waiting();
        let unread =
            waiting.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(waiting).trim_ascii_start();
        let (line, rest) = unread.split_at(unread.iter().position(|&byte| byte == b'\n')?);
        Some((line.trim_ascii(), rest))
    }

    /// The next [`frame`], once it is whole. It must have at most `limit` bytes.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, limit: u32) -> io::Result<Option<T>> {
        let Some((length, rest)) = self.waiting().split_first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes(*length);
        if length > limit {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let Some(body) = rest.get(..length as usize) else { return Ok(None) };
        let message = postcard::from_bytes(body).map_err(io::Error::other)?;
        self.discard(4 + length as usize);
        Ok(Some(message))
    }
}

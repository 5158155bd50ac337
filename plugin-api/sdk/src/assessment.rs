//! A bot's own opinion of each action, which travels through the interface's `extension`.

use serde::{Deserialize, Serialize};

/// How a bot would weigh one action of a match, its own or another's, from the actor's side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    /// Whether the bot itself took the action.
    pub is_own: bool,
    /// V, what speaks for it.
    pub advantage: f64,
    /// D, what speaks against it.
    pub disadvantage: f64,
}

#[doc(hidden)]
impl Assessment {
    /// The extension that asks for them. It takes no input, and returns three little-endian 64-bit
    /// floats for each action of the match: 1 if it was the bot's own or else 0, then V, then D.
    pub const EXTENSION: &str = "assessments/1";

    pub(crate) fn encode(all: Vec<Self>) -> Vec<u8> {
        let numbers =
            all.into_iter().flat_map(|it| [it.is_own.into(), it.advantage, it.disadvantage]);
        numbers.flat_map(f64::to_le_bytes).collect()
    }

    /// Reads the extension's answer.
    pub fn decode(bytes: &[u8]) -> Vec<Self> {
        let read = |triple: &[[u8; 8]; 3]| {
            let [own, advantage, disadvantage] = triple.map(f64::from_le_bytes);
            Self { is_own: own != 0.0, advantage, disadvantage }
        };
        bytes.as_chunks().0.as_chunks().0.iter().map(read).collect()
    }
}

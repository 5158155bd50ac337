//! The calls that go through the interface's `extension`.

use crate::Assessment;

/// Takes no input. It returns, for each action of the match, three little-endian 64-bit floats:
/// 1 if the action was the bot's own or else 0, then V, then D.
pub(crate) const ASSESSMENTS: &str = "assessments/1";

pub(crate) fn encode(assessments: Vec<Assessment>) -> Vec<u8> {
    let numbers = assessments
        .into_iter()
        .flat_map(|each| [each.is_own.into(), each.advantage, each.disadvantage]);
    numbers.flat_map(f64::to_le_bytes).collect()
}

pub(crate) fn decode(bytes: &[u8]) -> Vec<Assessment> {
    let triples =
        bytes.as_chunks().0.as_chunks().0.iter().map(|triple| triple.map(f64::from_le_bytes));
    triples
        .map(|[own, advantage, disadvantage]| Assessment {
            is_own: own != 0.0,
            advantage,
            disadvantage,
        })
        .collect()
}

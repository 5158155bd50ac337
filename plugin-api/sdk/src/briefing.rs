//! A [`Briefing`] as it travels through the interface's `extension`.

use crate::Briefing;

/// With no input it asks whether the bot is briefed, to which [`WANTED`] says yes. Otherwise the input has the
/// rules, the history, the position and the actions, each followed by a zero byte.
pub(crate) const EXTENSION: &str = "briefing/1";

pub(crate) const WANTED: [u8; 1] = [1];

#[cfg(feature = "testing")]
pub(crate) fn write(Briefing { rules, history, position, actions, .. }: &Briefing) -> Vec<u8> {
    [rules, history, position, actions].map(|text| text.replace('\0', " ") + "\0").concat().into()
}

pub(crate) fn read(input: &[u8]) -> Briefing {
    let (mut briefing, texts) = (Briefing::default(), input.split(|&byte| byte == 0));
    let Briefing { rules, history, position, actions, .. } = &mut briefing;
    for (part, text) in [rules, history, position, actions].into_iter().zip(texts) {
        *part = String::from_utf8_lossy(text).into();
    }
    briefing
}

//! Reads the pages that the arena writes, without a browser.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

#[track_caller]
pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start}"));
    rest.split_once(end).unwrap().0
}

pub(crate) fn section<'a>(page: &'a str, id: &str) -> &'a str {
    between(page, &format!("<section id=\"{id}\""), "</section>")
}

pub(crate) fn data(page: &str, id: &str) -> Value {
    serde_json::from_str(between(section(page, id), "application/json\">", "</script>")).unwrap()
}

/// Markup as its reader sees it, with a space for each tag.
pub(crate) fn words(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let entities =
        [("&#39;", "'"), ("&#34;", "\""), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    entities.iter().fold(text, |text, (entity, character)| text.replace(entity, character))
}

#[track_caller]
pub(crate) fn assert_says(html: &str, expected: &str) {
    assert!(words(html).contains(expected), "no `{expected}` in: {}", words(html));
}

/// The film of the first match in a page's viewer.
pub(crate) fn film(page: &str) -> Value {
    unpack(&data(page, "viewer")[0])
}

pub(crate) fn unpack(replay: &Value) -> Value {
    let packed = BASE64_STANDARD.decode(replay["film"].as_str().unwrap()).unwrap();
    let mut json = String::new();
    flate2::read::ZlibDecoder::new(&packed[..]).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

/// Where each link of a page leads, and where its script and styles come from.
pub(crate) fn links(page: &str) -> Vec<&str> {
    let after = [" href=\"", " src=\""].into_iter().flat_map(|start| page.split(start).skip(1));
    after.map(|rest| rest.split('"').next().unwrap()).filter(|link| *link != "data:,").collect()
}

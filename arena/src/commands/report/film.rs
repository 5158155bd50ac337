//! Cuts a game's commentary and drawings into the viewer's frames.

use std::ops::ControlFlow;

use arena_games::{Audience, Seat};
use arena_results::render::printable;
use arena_results::report::Frame;

/// A longer match is cut short.
const MOST_FRAMES: usize = 1000;
const MOST_BYTES: usize = 200_000;

#[derive(Default)]
pub(super) struct Film {
    frames: Vec<Frame>,
    /// Since the last frame.
    said: String,
    board: Option<String>,
    draws_boards: bool,
    bytes: usize,
    is_cut: bool,
}

impl Film {
    pub(super) fn hear(&mut self, audience: Audience, text: &str) {
        if audience == Audience::Record {
            return;
        }
        self.bytes += text.len();
        for paragraph in text.split("\n\n").map(|paragraph| paragraph.trim_end_matches('\n')) {
            if is_drawing(paragraph) {
                self.draws_boards = true;
                self.board = Some(printable_lines(paragraph.trim_start_matches('\n')));
            } else if !paragraph.is_empty() {
                self.said += &(printable_lines(paragraph) + "\n");
            }
        }
    }

    /// Takes a frame as `seat` is to act, unless nothing has happened, as when seats choose at once.
    /// If the game draws a board, each frame waits for a new one, so that none is out of date.
    pub(super) fn shoot(
        &mut self,
        seat: Seat,
        draw: impl FnOnce() -> Option<String>,
    ) -> ControlFlow<()> {
        let has_news = if self.draws_boards { self.board.is_some() } else { !self.said.is_empty() };
        self.roll_on()?;
        if has_news || self.frames.is_empty() {
            let view = printable_lines(draw().unwrap_or_default().trim_matches('\n'));
            self.bytes += view.len();
            self.close_frame(Some((seat.index(), view)));
        }
        ControlFlow::Continue(())
    }

    /// Breaks once the film is full.
    pub(super) fn roll_on(&mut self) -> ControlFlow<()> {
        self.is_cut = self.frames.len() > MOST_FRAMES || self.bytes > MOST_BYTES;
        if self.is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The frames, and whether they stop before the match does.
    pub(super) fn finish(mut self) -> (Vec<Frame>, bool) {
        self.close_frame(None);
        (self.frames, self.is_cut)
    }

    fn close_frame(&mut self, turn: Option<(usize, String)>) {
        let (said, board) = (std::mem::take(&mut self.said), self.board.take());
        self.frames.push(Frame { said, board, turn });
    }
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Whether a paragraph is a board rather than words: several lines, most of them with few letters.
/// The viewer keeps the latest board in sight, apart from the words.
fn is_drawing(paragraph: &str) -> bool {
    let is_sparse = |line: &&str| 3 * line.matches(char::is_alphabetic).count() < line.len();
    let lines = paragraph.lines().count();
    lines >= 4 && 4 * paragraph.lines().filter(is_sparse).count() > 3 * lines
}

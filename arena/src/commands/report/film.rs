//! Cuts a game's commentary and drawings into the viewer's frames.

use arena_games::referee::Abort;
use arena_games::{JournalEvent, Notation, Observer, Seat, Word};
use arena_results::render::printable;
use arena_results::report::Frame;

/// A longer match is cut short.
const MOST_FRAMES: usize = 1000;
const MOST_BYTES: usize = 200_000;

/// Watches a match, and aborts it once it has as many frames as a report can hold.
pub(super) struct Film<'a> {
    game: &'a dyn Notation,
    names: &'a [String],
    frames: Vec<Frame>,
    /// Since the last frame.
    said: String,
    board: Option<String>,
    draws_boards: bool,
    bytes: usize,
}

impl<'a> Film<'a> {
    pub(super) fn new(game: &'a dyn Notation, names: &'a [String]) -> Self {
        let (frames, said, board, draws_boards, bytes) = Default::default();
        Self { game, names, frames, said, board, draws_boards, bytes }
    }

    pub(super) fn finish(mut self) -> Vec<Frame> {
        self.close_frame(None);
        self.frames
    }

    fn check_room(&self) -> Result<(), Abort> {
        let is_full = self.frames.len() > MOST_FRAMES || self.bytes > MOST_BYTES;
        if is_full { Err(Abort::new("the match is too long to show")) } else { Ok(()) }
    }

    fn close_frame(&mut self, turn: Option<(usize, String)>) {
        let (said, board) = (std::mem::take(&mut self.said), self.board.take());
        self.frames.push(Frame { said, board, turn });
    }
}

impl Observer for Film<'_> {
    fn hear(&mut self, event: JournalEvent) -> Result<(), Abort> {
        let text = event.shown_to(&[]).unwrap_or_default().trim_end_matches('\n');
        self.bytes += text.len();
        if let JournalEvent::Drawing(..) = event {
            self.draws_boards = true;
            self.board = Some(printable_lines(text));
        } else if !text.is_empty() {
            self.said += &(printable_lines(text) + "\n");
        }
        Ok(())
    }

    /// Takes a frame, unless nothing has happened, as when seats choose at once. If the game draws a
    /// board, each frame waits for a new one, so that none is out of date.
    fn turn(&mut self, seat: Seat, view: &[Word]) -> Result<(), Abort> {
        self.check_room()?;
        let has_news = if self.draws_boards { self.board.is_some() } else { !self.said.is_empty() };
        if has_news || self.frames.is_empty() {
            let drawn = self.game.draw(seat, view, self.names).unwrap_or_default();
            let drawn = printable_lines(drawn.trim_matches('\n'));
            self.bytes += drawn.len();
            self.close_frame(Some((seat.index(), drawn)));
        }
        Ok(())
    }

    fn round_over(&mut self, _: u32, _: &dyn Fn(Seat) -> f64) -> Result<(), Abort> {
        self.check_room()
    }
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

//! Makes briefings, from the game's own words.

use crate::player::Abort;
use crate::{Briefing, Game, Legal, PERFECT_INFORMATION, Seat, Word};

impl Briefing {
    /// For `seat`, which is to act on `view`, among players with these `names`. It has no history.
    pub fn new(
        game: &dyn Game,
        names: &[String],
        seat: Seat,
        view: &[Word],
        legal: Legal<'_>,
    ) -> Result<Self, Abort> {
        // Where nothing is hidden, a view's drawing leaves the board to the commentary.
        let is_open = game.info().answers_to(PERFECT_INFORMATION);
        let board = is_open.then(|| game.render(seat, view, names)).flatten().transpose()?;
        let own = [format!("You are {}.", names[seat.index()]), game.draw(seat, view, names)?];
        Ok(Self {
            rules: game.explain(seat),
            history: String::new(),
            position: Vec::from_iter(own.into_iter().chain(board)).join("\n"),
            actions: actions(game, seat, view, legal),
        })
    }
}

fn actions(game: &dyn Game, seat: Seat, view: &[Word], legal: Legal<'_>) -> String {
    let parts = game.parts(view);
    if !parts.is_empty() {
        let example = parts.iter().map(|it| (it.name.clone(), it.names[0].clone()));
        let lists = parts.iter().map(|it| format!("\n{}: {}", it.name, listed(&it.names)));
        return format!(
            "One for each part, written as JSON on one line, such as {}{}",
            serde_json::Value::from_iter(example),
            String::from_iter(lists)
        );
    }
    let menu = game.menu(legal);
    let is_whole = legal.iter().nth(menu.len()).is_none();
    listed(&if is_whole {
        game.format_actions(seat, view, &menu)
    } else {
        game.offer(seat, view, legal)
    })
}

fn listed(names: &[String]) -> String {
    names.join(if names.iter().any(|name| name.contains(',')) { " | " } else { ", " })
}

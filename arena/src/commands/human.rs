//! The person at the terminal, as a player. They see what a bot in their seat would see.

use std::io::{self, BufRead, IsTerminal, Read};

use arena_engine::{Error, GameChoice, Result};
use arena_games::referee::{Player, Stop};
use arena_games::{Action, Briefing, Game, Legal, Seat, Word, text};
use arena_results::render::{Format, paragraph, printable};

use crate::output::{self, OutFile};

const LONGEST_LINE: u64 = 4096;

pub(super) struct Human<'a> {
    pub(super) choice: &'a GameChoice,
    pub(super) game: &'a dyn Game,
    pub(super) seat: Seat,
    pub(super) names: &'a [String],
    /// Where each decision is saved, as a line of JSON.
    pub(super) log: Option<&'a OutFile>,
}

impl Human<'_> {
    fn ask(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action> {
        let part = self.game.asked_part(view);
        if part.as_ref().is_none_or(|part| part.index == 0) {
            let picture = self.game.draw(self.seat, view, self.names);
            output::print_lines(&picture.map_err(|error| Error::failure("draw the game", error))?)?;
        }
        let what = part.map(|it| format!(" for {} ({} of {})", it.name, it.index + 1, it.count));
        let offer = text::join(&self.game.offer(self.seat, view, legal));
        output::print(&paragraph(
            &format!("Choose{}: {offer}", what.unwrap_or_default()),
            Format::Table,
        ))?;
        loop {
            output::print(&format!("{}> ", printable(&self.names[self.seat.index()])))?;
            let line = read_line()?;
            match self.game.parse_action(self.seat, view, legal, &line) {
                Ok(action) => return self.save(view, legal, action).map(|()| action),
                Err(_) if line.is_empty() => {}
                Err(_) if ["q", "quit", "exit"].contains(&text::normalise(&line).as_str()) => {
                    return Err(Error::Left);
                }
                Err(_) if ["?", "help"].contains(&text::normalise(&line).as_str()) => {
                    self.help(view, legal)?;
                }
                Err(reason) => {
                    output::print(&paragraph(
                        &format!("{reason}. Try again, or type help or quit."),
                        Format::Table,
                    ))?;
                }
            }
        }
    }

    /// The rules and the position as a briefed bot is told them. The match so far is on the screen.
    fn help(&self, view: &[Word], legal: Legal<'_>) -> Result<()> {
        const MOST_LISTED: usize = 100;
        let Briefing { rules, position, .. } =
            Briefing::new(self.game, self.names, self.seat, view, legal)?;
        let menu = self.game.menu(legal);
        let (listed, rest) = menu.split_at(menu.len().min(MOST_LISTED));
        let mut names = self.game.format_actions(self.seat, view, listed);
        names.extend((!rest.is_empty()).then(|| format!("and {} more", rest.len())));
        let advice = [
            format!("Choose: {}.", text::join(&self.game.offer(self.seat, view, legal))),
            format!("For example: {}.", names.join("; ")),
            "Type an action and press Enter. Letter case does not matter, and a beginning that fits \
             only one action is enough. Type quit to leave."
                .to_owned(),
        ];
        output::print(&paragraph(
            &format!("You are playing {}.", self.choice.caption()),
            Format::Table,
        ))?;
        output::print_lines(&format!("{}\n\n{position}\n", text::fill(&rules)))?;
        output::print(&String::from_iter(advice.iter().map(|part| paragraph(part, Format::Table))))
    }

    fn save(&self, view: &[Word], legal: Legal<'_>, action: Action) -> Result<()> {
        let Some(log) = self.log else { return Ok(()) };
        let Self { game, seat, names, .. } = *self;
        let seen =
            game.view_as_json(seat, view).map_err(|why| Error::failure("save the view", why))?;
        let mut decision = serde_json::json!({
            "family": game.info().family, "player": names[seat.index()], "seat": seat, "view": seen,
            "offer": game.offer(seat, view, legal), "action": game.format_action(seat, view, action),
        });
        if let Some(part) = game.asked_part(view) {
            decision["part"] = part.name.into();
        }
        log.write_line(&decision.to_string())
    }
}

fn read_line() -> Result<String> {
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    let read = stdin.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
    let length = read.map_err(|error| Error::failure("read your move", error))?;
    if length as u64 == LONGEST_LINE {
        return Err(Error::input(format!("a move must be shorter than {LONGEST_LINE} bytes")));
    }
    let line = text::decode(&bytes).trim().to_owned();
    // A terminal has shown what was typed. From a pipe, the transcript needs it too.
    if length == 0 || !stdin.is_terminal() {
        output::print_lines(&line)?;
    }
    if length == 0 { Err(Error::Left) } else { Ok(line) }
}

impl Player for Human<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        Ok(self.ask(view, legal)?)
    }

    fn observe(&mut self, _: &[Word]) -> Result<(), Stop> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

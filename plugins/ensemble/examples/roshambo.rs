//! Plays a learner in several matches of rock-paper-scissors at once, for `bench/roshambo.py`.
//!
//! `roshambo BOT MATCHES SEED` prints a line each round with the bot's move in every match (0 rock,
//! 1 paper, 2 scissors), then reads a line with the opponents'. A line for all the matches
//! together keeps the pipe from taking most of the time.

use std::error::Error;

use arena_games::params::{Spec, Values};
use arena_games::{Action, Game, Journal, Rng, Seat, State, Step, catalog};
use arena_sdk::host::{PlayerFactory, Plugin, Seated};
use arena_sdk::manifest::Manifest;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LEARNER: Seat = Seat::new(0);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [bot, count, seed] = &arguments[..] else {
        return Err("usage: roshambo BOT MATCHES SEED".into());
    };
    let game = catalog::build("rps:rounds=1000", 2)?;
    let (mut entrant, mut rng) = (enter(bot, game.as_ref())?, Rng::new(seed.parse()?));
    let mut matches = Vec::new();
    for _ in 0..count.parse()? {
        let learner = entrant.create(LEARNER, rng.seed()).map_err(failure)?;
        matches.push((game.start(rng.seed()), learner));
    }
    let mut replies = std::io::stdin().lines();
    loop {
        let moves = matches.iter_mut().map(|(state, learner)| advance(state.as_mut(), learner));
        let Some(line) = moves.collect::<Result<Option<String>>>()? else { return Ok(()) };
        println!("{line}");
        let reply = replies.next().ok_or("the input ended before the matches")??;
        if reply.len() != matches.len() {
            return Err(format!("expected {count} digits, but read `{reply}`").into());
        }
        for ((state, _), digit) in matches.iter_mut().zip(reply.bytes()) {
            let action = Action(digit.wrapping_sub(b'0').into());
            state.apply(action, &mut Journal::silent()).map_err(failure)?;
        }
    }
}

/// Plays up to the opponent's turn. Returns the learner's move, unless the match is over.
fn advance(state: &mut dyn State, learner: &mut Seated) -> Result<Option<String>> {
    loop {
        match state.next(&mut Journal::silent()) {
            Step::Act { view, legal, .. } => {
                let action = learner.act(view, legal).map_err(failure)?;
                state.apply(action, &mut Journal::silent()).map_err(failure)?;
                return Ok(Some(action.0.to_string()));
            }
            Step::Observe { seat: LEARNER, view } => learner.observe(view).map_err(failure)?,
            Step::Observe { .. } => {}
            Step::Over => return Ok(None),
        }
    }
}

fn enter(bot: &str, game: &dyn Game) -> Result<PlayerFactory> {
    let spec = Spec::parse(bot)?;
    for header in
        [&arena_ensemble::ARENA_PLUGIN, &arena_edks::ARENA_PLUGIN, &arena_elph::ARENA_PLUGIN]
    {
        let plugin = Plugin::open(header)?;
        if let Some(info) = Manifest::parse(&plugin.manifest()?)?.find(&spec.name) {
            let values = Values::resolve(&info.params, &spec.settings, |_, text| Ok(text.into()))?;
            let entered = plugin.enter(&info.name, &values, game.info().family, game.rules());
            return entered.map_err(failure);
        }
    }
    Err(format!("`{}` is not ensemble, edks, elph or elph-plain", spec.name).into())
}

fn failure(cause: impl std::fmt::Debug) -> Box<dyn Error> {
    format!("{cause:?}").into()
}

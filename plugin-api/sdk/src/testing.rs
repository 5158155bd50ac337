//! Plays bots inside a test, by the arena's rules and through the same interface.
//!
//! ```
//! # use arena_sdk::{Action, AnyGame, Bot, Legal, Refusal, Rng, Setup};
//! # struct Nice;
//! # impl Bot for Nice {
//! #     const NAME: &str = "nice";
//! #     const ABOUT: &str = "";
//! #     type Game = AnyGame;
//! #     type Params = ();
//! #     fn new(_: &Setup<Self>) -> Result<Self, Refusal> { Ok(Self) }
//! #     fn act(&mut self, legal: &Legal, _: &mut Rng) -> Action { legal.first() }
//! # }
//! arena_sdk::export_bots!(Nice);
//!
//! let mut table = arena_sdk::testing::Table::new(&[&ARENA_PLUGIN], "ipd:rounds=3", &["nice"; 2])?;
//! assert_eq!(table.play(1).payoffs, [3.0, 3.0]);
//! assert_eq!(table.transcript(1)[0], ["cooperate"; 3]);
//! # Ok::<(), Refusal>(())
//! ```

use arena_abi::LibHeader;
use arena_games::params::{Spec, Values};
use arena_games::referee::{self, Player, Stop, Verdict};
use arena_games::{Game, Journal, JournalEvent, Word, catalog};

use crate::host::{NoStart, PlayerFactory, Plugin, Seated};
use crate::manifest::Manifest;
use crate::{Action, Assessment, Legal, Refusal, Rng, Seat};

/// A game and a bot for each of its seats.
pub struct Table {
    game: Box<dyn Game>,
    factories: Vec<PlayerFactory>,
}

/// How a match ended, by seat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The mean payoff per round, hand or game.
    pub payoffs: Vec<f64>,
    /// The finishing places, from 1.
    pub places: Vec<usize>,
    /// The rounds, hands or games played.
    pub length: u32,
    /// What each bot's [`assessments`](crate::Bot::assessments) were.
    pub assessments: Vec<Vec<Assessment>>,
}

impl Table {
    /// Seats `bots` from `libraries`. The game and the bots are written as on the command line,
    /// except that the value of a file parameter stands for the file's contents.
    ///
    /// # Errors
    /// If a name or parameter is wrong, or a bot refuses the game.
    pub fn new(
        libraries: &[&'static LibHeader],
        game: &str,
        bots: &[&str],
    ) -> Result<Self, Refusal> {
        let game = catalog::build(game, bots.len())?;
        if bots.len() != game.info().seats() {
            return Err(Refusal::new(format!("the game has {} seats", game.info().seats())));
        }
        let seated = bots.iter().zip(Seat::all(bots.len()));
        let factories = seated.map(|(bot, seat)| enter(libraries, game.as_ref(), bot, seat));
        Ok(Self { factories: factories.collect::<Result<_, _>>()?, game })
    }

    /// Plays the match that `seed` determines.
    ///
    /// # Panics
    /// If a bot panics or plays an illegal action.
    pub fn play(&mut self, seed: u64) -> Outcome {
        let assess = |player: &mut Seated| {
            let answer = player.extension(Assessment::EXTENSION, &[])?;
            Ok(Assessment::decode(&answer.unwrap_or_default()))
        };
        let (game, journal) = (self.game.as_ref(), &mut Journal::silent());
        let (verdict, assessments) =
            run(game, &mut self.factories, seed, journal, |_, it| it, assess);
        Outcome {
            payoffs: verdict.seats.iter().filter_map(|seat| seat.payoff).collect(),
            places: verdict.seats.iter().map(|seat| seat.place.into()).collect(),
            length: verdict.length,
            assessments,
        }
    }

    /// Plays the same match as [`Table::play`], and returns each seat's actions in the game's
    /// notation.
    pub fn transcript(&mut self, seed: u64) -> Vec<Vec<String>> {
        let game = self.game.as_ref();
        let mut transcript = vec![Vec::new(); self.factories.len()];
        let mut logs = transcript.iter_mut();
        let log = |seat, player| Logged {
            player,
            game,
            seat,
            log: logs.next().expect("a log for each seat"),
        };
        run(game, &mut self.factories, seed, &mut Journal::silent(), log, |_| Ok(()));
        transcript
    }

    /// Plays the same match again, and returns it as `arena play` shows it to a spectator.
    pub fn commentary(&mut self, seed: u64) -> String {
        let names: Vec<_> = (0..self.factories.len()).map(|seat| format!("seat {seat}")).collect();
        let mut story = String::new();
        let mut listen = |event: JournalEvent| {
            story.extend(event.shown_to(&[]).map(|text| format!("{text}\n")));
            Ok(())
        };
        let (game, journal) = (self.game.as_ref(), &mut Journal::new(&names, &mut listen));
        run(game, &mut self.factories, seed, journal, |_, it| it, |_| Ok(()));
        story
    }
}

fn enter(
    libraries: &[&'static LibHeader],
    game: &dyn Game,
    bot: &str,
    seat: Seat,
) -> Result<PlayerFactory, Refusal> {
    let spec = Spec::parse(bot)?;
    for library in libraries {
        let plugin = Plugin::open(library).map_err(Refusal::new)?;
        let manifest = plugin.manifest().and_then(|json| Manifest::parse(&json));
        let manifest = manifest.map_err(Refusal::new)?;
        let Some(info) = manifest.find(&spec.name) else { continue };
        if !info.plays_in(game.info(), seat) {
            return Err(Refusal::of(bot, "does not play this game in this seat"));
        }
        let values = Values::resolve(&info.params, &spec.settings, |_, text| Ok(text.into()))?;
        let entered = plugin.enter(&info.name, &values, game.info().family, game.rules());
        let tried = entered.and_then(|mut factory| {
            factory.create(seat, Rng::new(0).seed())?.finish().map_err(NoStart::Fault)?;
            Ok(factory)
        });
        return tried.map_err(|no_start| match no_start {
            NoStart::Refused(reason) => Refusal::new(reason),
            NoStart::Fault(fault) => Refusal::new(fault),
        });
    }
    Err(Refusal::new(format!("no bot is named `{}`", spec.name)))
}

fn run<P: Player, T: Default>(
    game: &dyn Game,
    factories: &mut [PlayerFactory],
    seed: u64,
    journal: &mut Journal<'_>,
    mut wrap: impl FnMut(Seat, Seated) -> P,
    ask: impl FnMut(&mut P) -> Result<T, Stop>,
) -> (Verdict, Vec<T>) {
    let mut rng = Rng::new(seed);
    let deal = rng.seed();
    let players = Seat::all(factories.len())
        .zip(factories)
        .map(|(seat, factory)| Ok(wrap(seat, factory.create(seat, rng.seed())?)));
    let (verdict, answers) =
        referee::play_and_ask(game, deal, players, journal, ask).expect("nothing here aborts");
    for (index, seat) in verdict.seats.iter().enumerate() {
        assert_eq!(seat.fault, None, "seat {index} has a fault");
    }
    (verdict, answers)
}

struct Logged<'a> {
    player: Seated,
    game: &'a dyn Game,
    seat: Seat,
    log: &'a mut Vec<String>,
}

impl Player for Logged<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let action = self.player.act(view, legal)?;
        self.log.push(if legal.contains(action) {
            self.game.format_action(self.seat, view, action)
        } else {
            format!("{action:?}")
        });
        Ok(action)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        Ok(self.player.observe(view)?)
    }

    fn is_briefed(&self) -> bool {
        self.player.is_briefed()
    }

    fn brief(&mut self, briefing: &crate::Briefing) -> Result<(), Stop> {
        self.player.brief(briefing)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(self.player.finish()?)
    }
}

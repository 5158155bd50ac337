//! Bots that were written for a release still build, load and play, also once the games have grown.

#![expect(unsafe_code, reason = "it loads libraries in order to show them words of its own")]

use std::mem::ManuallyDrop;

use arena_games::params::Values;
use arena_games::referee::{self, Player, Stop};
use arena_games::{Action, Game, Journal, Legal, Rng, Seat, Word, catalog};
use arena_sdk::host::{NoStart, PlayerFactory, Plugin, Seated};
use arena_sdk::manifest::{BotInfo, Manifest};

use crate::records::{self, Shape};
use crate::support::{Folder, line, pair, python};
use crate::{releases_with, text};

const GAMES: &str = include_str!("../fixtures/short-games.txt");

/// Each release, with `c.so` built on its header, and with its helper for Python.
fn with_old_libraries() -> impl Iterator<Item = Folder> {
    releases_with("release/arena.h").into_iter().inspect(|folder| {
        // The compiler takes the header beside the source before any other.
        for name in ["arena.h", "arena_bot.py"] {
            folder.copy(&folder.path("release").join(name), name);
        }
        folder.compile("c.so", &text(folder, "made/c_bots.c"), &[]);
    })
}

#[test]
fn old_libraries_play_in_leagues() {
    for folder in with_old_libraries() {
        for game in GAMES.lines() {
            let league = folder.json(&format!("league {game} random c.so --cycles 1"));
            let standings = league["standings"].as_array().unwrap();
            assert!(
                standings.len() >= 3 && standings.iter().all(|it| it["faults"] == 0),
                "{league:#}"
            );
            assert_ne!(line(&league, "c-any")["matches"], 0);
        }
        let bot = "c.so@c-copycat";
        let league = folder.json(&format!("league ipd ad {bot}:name=a {bot}:first=1,name=b"));
        // Only the first is exploited, in one round of 200.
        let scores = ["a", "b"].map(|label| pair(&league, label, "ad")["score"].clone());
        assert_eq!(scores, [0.995, 1.0]);
    }
}

#[test]
fn old_bots_for_any_game_play_outside_games() {
    for folder in with_old_libraries() {
        folder.write("bot.py", python::bot("def act(self, view, legal): return legal[0]"));
        folder.write("nim.py", python::nim(""));
        for game in ["connect-four", "nim.py"] {
            let league = folder
                .json(&format!("league {game} random c.so --exec 'old=python3 bot.py' --cycles 1"));
            let standings = league["standings"].as_array().unwrap();
            assert!(
                standings.iter().all(|it| it["faults"] == 0 && it["matches"] != 0),
                "{league:#}"
            );
            assert_ne!(line(&league, "c-any")["matches"], 0);
        }
    }
}

#[test]
#[ignore = "takes many seconds"]
fn an_old_program_plays_every_game() {
    for folder in with_old_libraries() {
        folder.write(
            "bot.py",
            python::bot("def act(self, view, legal): return self.rng.choice(legal)"),
        );
        for game in GAMES.lines() {
            let league = folder
                .json(&format!("league {game} random --exec 'old=python3 bot.py' --cycles 1"));
            assert_eq!([&line(&league, "old")["matches"], &line(&league, "old")["faults"]], [2, 0]);
        }
    }
}

/// Every bot of a release's `c.so`, in this process.
fn old_bots(folder: Folder) -> Vec<(Plugin, BotInfo)> {
    // SAFETY: it is our own library, with a symbol of this type, and is never unloaded.
    let plugin = unsafe {
        let library = ManuallyDrop::new(libloading::Library::new(folder.path("c.so")).unwrap());
        Plugin::open_c(*library.get("arena_c_library").unwrap()).unwrap()
    };
    let bots = Manifest::parse(&plugin.manifest().unwrap()).unwrap().bots;
    bots.into_iter().map(|bot| (plugin, bot)).collect()
}

fn enter(bot: &(Plugin, BotInfo), family: &str, rules: &[Word]) -> Result<PlayerFactory, NoStart> {
    let values = Values::resolve(&bot.1.params, &[], |_, _| unreachable!()).unwrap();
    bot.0.enter(&bot.1.name, &values, family, rules)
}

type Rewrite = fn(&Shape, &[Word]) -> Vec<Word>;

/// A player whose views are rewritten on their way.
struct Relay<'a>(Seated, &'a Shape, Rewrite);

impl Player for Relay<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.0.act(&self.2(self.1, view), legal)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        Ok(self.0.observe(&self.2(self.1, view))?)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        Ok(self.0.finish()?)
    }
}

/// The digest of the actions of a bot that plays itself.
fn play(bot: &(Plugin, BotInfo), game: &dyn Game, rewrite: Rewrite) -> u64 {
    let info = game.info();
    let [rules, view] = records::shapes(info.family);
    let mut entrant = enter(bot, info.family, &rewrite(&rules, game.rules())).unwrap();
    let mut rng = Rng::new(1);
    let deal = rng.seed();
    let players = Seat::all(info.seats())
        .map(|seat| Ok(Relay(entrant.create(seat, rng.seed())?, &view, rewrite)));
    let verdict = referee::play(game, deal, players, &mut Journal::silent()).unwrap();
    assert!(verdict.seats.iter().all(|seat| seat.fault.is_none()), "{}: {verdict:?}", bot.1.name);
    verdict.digest
}

#[test]
fn old_bots_play_the_same_after_rules_and_views_gain_fields() {
    let games = Vec::from_iter(GAMES.lines().map(|game| catalog::build(game, 3).unwrap()));
    for bot in with_old_libraries().flat_map(old_bots) {
        let its_games = Vec::from_iter(games.iter().filter(|game| bot.1.plays(game.info())));
        assert!(!its_games.is_empty(), "{}", bot.1.name);
        for game in its_games {
            let today = play(&bot, game.as_ref(), |_, words| words.to_vec());
            assert_eq!(play(&bot, game.as_ref(), Shape::grow), today, "{}", bot.1.name);
        }
    }
}

#[test]
fn a_new_game_is_played_by_the_old_bots_for_any_game_and_no_others() {
    let mut go = catalog::build("ipd", 2).unwrap().info().clone();
    (go.family, go.tags) = ("go", vec!["go-9x9".into()]);
    let mut players = Vec::new();
    for bot in with_old_libraries().flat_map(old_bots).filter(|bot| bot.1.plays(&go)) {
        let mut entrant = enter(&bot, go.family, &[1, 9, 9]).unwrap();
        let mut player = entrant.create(Seat::new(1), Rng::new(1).seed()).unwrap();
        let legal = Legal::new(&[[100, 100], [700, 781]]);
        assert!(legal.contains(player.act(&[7; 81], legal).unwrap()));
        assert_eq!((player.observe(&[8; 81]), player.finish()), (Ok(()), Ok(())));
        players.push(bot.1.name);
    }
    players.dedup();
    assert_eq!(players, ["c-any"]);
}

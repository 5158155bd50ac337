//! Bots that were written for 0.1 still build, load and play, also once the games have grown.

#![expect(unsafe_code, reason = "it loads libraries in order to show them words of its own")]

use std::mem::ManuallyDrop;
use std::path::Path;

use arena_abi::LibHeader;
use arena_games::params::Values;
use arena_games::referee::{self, Player, Stop};
use arena_games::{Action, Game, Journal, Legal, Rng, Seat, Word, catalog};
use arena_sdk::host::{NoStart, PlayerFactory, Plugin, Seated};
use arena_sdk::manifest::{BotInfo, Manifest};

use crate::records::{self, Shape};
use crate::support::{Folder, cargo, line, pair, python};

#[path = "../frozen/0.1/sdk_bots.rs"]
mod sdk_bots;

const GAMES: &str = include_str!("../fixtures/short-games.txt");

/// A folder that holds `abi.so` and `c.so`, built from the frozen interfaces alone.
fn with_old_libraries() -> Folder {
    let (folder, frozen) = (Folder::new(), Path::new("tests/frozen/0.1").canonicalize().unwrap());
    folder.copy(&cargo::build(&frozen.join("abi-bot"), "libabi_bot_0_1.so"), "abi.so");
    // The compiler takes the header beside the source before any other.
    folder.copy(&frozen.join("arena.h"), "arena.h");
    folder.compile("c.so", include_str!("../frozen/0.1/c_bots.c"), &[]);
    folder
}

#[test]
fn old_libraries_play_in_leagues() {
    let folder = with_old_libraries();
    for game in GAMES.lines() {
        let league = folder.json(&format!("league {game} abi.so c.so --cycles 1"));
        let standings = league["standings"].as_array().unwrap();
        assert!(standings.len() >= 3 && standings.iter().all(|it| it["faults"] == 0), "{league:#}");
        assert_ne!(line(&league, "old-any")["matches"], 0);
    }
    for bot in ["abi.so@occ", "c.so@c-copycat"] {
        let league = folder.json(&format!("league ipd ad {bot}:name=a {bot}:first=1,name=b"));
        // Only the first is exploited, in one round of 200.
        let scores = ["a", "b"].map(|label| pair(&league, label, "ad")["score"].clone());
        assert_eq!(scores, [0.995, 1.0]);
    }
}

#[test]
fn old_bots_for_any_game_play_outside_games() {
    let folder = with_old_libraries();
    folder.copy(Path::new("tests/frozen/0.1/arena_bot.py"), "arena_bot.py");
    folder.write("bot.py", python::bot("def act(self, view, legal): return legal[0]"));
    folder.write("nim.py", python::nim(""));
    for game in ["connect-four", "nim.py"] {
        let league = folder
            .json(&format!("league {game} abi.so c.so --exec 'old=python3 bot.py' --cycles 1"));
        let standings = league["standings"].as_array().unwrap();
        assert!(standings.iter().all(|it| it["faults"] == 0 && it["matches"] != 0), "{league:#}");
        assert_ne!(line(&league, "old-any")["matches"], 0);
    }
}

#[test]
fn an_old_program_plays_every_game() {
    let folder = Folder::new();
    for file in ["arena_bot.py", "bot.py"] {
        folder.copy(&Path::new("tests/frozen/0.1").join(file), file);
    }
    for game in GAMES.lines() {
        let league =
            folder.json(&format!("league {game} random --exec 'old=python3 bot.py' --cycles 1"));
        assert_eq!([&line(&league, "old")["matches"], &line(&league, "old")["faults"]], [2, 0]);
    }
}

/// Every old bot, in this process.
fn old_bots() -> Vec<(Plugin, BotInfo)> {
    let folder = with_old_libraries();
    // SAFETY: these are our own libraries, with symbols of these types, and are never unloaded.
    let (abi, c) = unsafe {
        let open = |name| ManuallyDrop::new(libloading::Library::new(folder.path(name)).unwrap());
        let header: &LibHeader = *open("abi.so").get("arena_plugin_v1_abi_bot_0_1").unwrap();
        (Plugin::open(header), Plugin::open_c(*open("c.so").get("arena_c_library").unwrap()))
    };
    let plugins = [abi, c, Plugin::open(&sdk_bots::ARENA_PLUGIN)].map(Result::unwrap);
    let bots = |plugin: Plugin| Manifest::parse(&plugin.manifest().unwrap()).unwrap().bots;
    plugins.into_iter().flat_map(|it| bots(it).into_iter().map(move |bot| (it, bot))).collect()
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
    for bot in old_bots() {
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
    for bot in old_bots().into_iter().filter(|bot| bot.1.plays(&go)) {
        let mut entrant = enter(&bot, go.family, &[1, 9, 9]).unwrap();
        let mut player = entrant.create(Seat::new(1), Rng::new(1).seed()).unwrap();
        let legal = Legal::new(&[[100, 100], [700, 781]]);
        assert!(legal.contains(player.act(&[7; 81], legal).unwrap()));
        assert_eq!((player.observe(&[8; 81]), player.finish()), (Ok(()), Ok(())));
        players.push(bot.1.name);
    }
    assert_eq!(players, ["old-any", "c-any", "sdk-any"]);
}

//! The plugins that are linked into the arena. Each is also a library file like any other.

use arena_abi::LibHeader;
use arena_abi::game::EntryPoint;

/// By name. Leagues take the rules under a name to be the same for good.
pub(crate) static GAMES: &[(&str, EntryPoint)] =
    &[("connect-four", arena_connect_four::arena_game)];

pub(crate) static PLUGINS: &[&LibHeader] = &[
    &arena_classic::ARENA_PLUGIN,
    &arena_poker::ARENA_PLUGIN,
    &arena_fuzzy::ARENA_PLUGIN,
    &arena_cfr_holdem::ARENA_PLUGIN,
    &arena_minimax::ARENA_PLUGIN,
    &arena_hunter::ARENA_PLUGIN,
    &arena_mcts::ARENA_PLUGIN,
    &arena_cfr::ARENA_PLUGIN,
    &arena_edks::ARENA_PLUGIN,
    &arena_diplomat::ARENA_PLUGIN,
    &arena_elph::ARENA_PLUGIN,
    &arena_adaptive::ARENA_PLUGIN,
    &arena_ensemble::ARENA_PLUGIN,
    &arena_ga::ARENA_PLUGIN,
];

/// The bots among those that take a good part of a second for a move. A league has them only if they are named, and
/// stores their moves, since playing a match again would take minutes.
pub(crate) const SLOW_BOTS: [&str; 1] = ["cfr-search"];

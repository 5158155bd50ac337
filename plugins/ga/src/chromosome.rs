//! The 24 genes, and the evolved ones that ship.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::indicators::COUNT;

/// The weight of each indicator in the advantage V, then in the disadvantage D.
pub(crate) type Chromosome = [i64; 2 * COUNT];

/// For a character that none was evolved for. It closes in and hits.
const UNEVOLVED: Chromosome =
    [9, 2, 10, -6, 1, 0, -1, -3, 1, 0, 1, 2, -1, 0, 0, 2, 0, 1, 1, 1, 0, 1, 0, 0];

macro_rules! genes {
    ($($(#[doc = $doc:literal])* $gene:ident;)+) => {
        arena_sdk::params! {
            pub(crate) struct Genes {$(
                $(#[doc = $doc])*
                $gene: Option<i64>, in -10..=10;
            )+}
        }

        const NAMES: [&str; 2 * COUNT] = [$(stringify!($gene)),+];

        impl Genes {
            fn given(&self) -> [Option<i64>; 2 * COUNT] {
                [$(self.$gene),+]
            }
        }
    };
}

genes! {
    /// For the share of the enemy's HP taken.
    v_damage;
    /// For the share of its own HP regained.
    v_healing;
    /// For a winning blow.
    v_kill;
    /// For the walk between the two.
    v_distance;
    /// For that walk getting shorter.
    v_closing;
    /// For the points spent.
    v_cost;
    /// For passing.
    v_pass;
    /// For its walk to the centre.
    v_centre;
    /// For being able to attack afterwards.
    v_threat;
    /// For the enemy being able to attack.
    v_danger;
    /// For the points taken from the enemy.
    v_slow;
    /// For any damage.
    v_hit;
    /// Against the share of the enemy's HP taken.
    d_damage;
    /// Against the share of its own HP regained.
    d_healing;
    /// Against a winning blow.
    d_kill;
    /// Against the walk between the two.
    d_distance;
    /// Against that walk getting shorter.
    d_closing;
    /// Against the points spent.
    d_cost;
    /// Against passing.
    d_pass;
    /// Against its walk to the centre.
    d_centre;
    /// Against being able to attack afterwards.
    d_threat;
    /// Against the enemy being able to attack.
    d_danger;
    /// Against the points taken from the enemy.
    d_slow;
    /// Against any damage.
    d_hit;
}

impl Genes {
    /// The genes that were given, and for the rest those that ship for `role`.
    pub(crate) fn chromosome(&self, role: &str) -> Chromosome {
        let given = self.given();
        std::array::from_fn(|gene| {
            given[gene].unwrap_or_else(|| EVOLVED.get(role).unwrap_or(&UNEVOLVED)[gene])
        })
    }
}

/// By role, from files that `arena evolve` wrote.
static EVOLVED: LazyLock<HashMap<String, Chromosome>> = LazyLock::new(|| {
    let files = [include_str!("../evolved/duel.toml"), include_str!("../evolved/raid.toml")];
    let roles = files.into_iter().flat_map(|file| {
        let file: toml::Table = file.parse().expect("the shipped files are valid");
        file["roles"].as_table().expect("they have roles").clone()
    });
    let gene = |genes: &toml::Value, name: &str| genes[&name.replace('_', "-")].as_integer();
    roles
        .map(|(role, genes)| (role, NAMES.map(|name| gene(&genes, name).expect("genes are whole"))))
        .collect()
});

//! A policy as a TOML file, saved by `arena solve` or written by hand.
//!
//! ```toml
//! version = 1
//! game = "kuhn"
//!
//! [strategy.first]
//! 1 = { check = 0.8, bet = 0.2 }
//! ```
//!
//! Every later release must read version 1, so the names of sets and [`fingerprint`] never change.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::ops::Range;

use arena_games::params::Refusal;
use arena_games::text::excerpt;
use arena_games::tree::{InfoSet, Node, Tree};
use arena_games::{Seat, text};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use super::Policy;

/// The first line of a saved policy.
pub const HEADING: &str =
    "# An arena policy: the probability of each action at each information set.";

const VERSION: u32 = 1;
/// How far from 1 a row of rounded probabilities may add up to.
const ROUNDING: f64 = 0.02;

type ByName<T> = BTreeMap<Spanned<String>, T>;
type Row = ByName<Spanned<f64>>;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// For people and for messages. It is the fingerprint that is checked.
    game: Option<String>,
    fingerprint: Option<String>,
    strategy: ByName<ByName<Row>>,
}

/// Writes a policy, with every digit of each probability.
pub fn write(tree: &Tree, policy: &Policy) -> String {
    let (game, fingerprint) = (Value::from(tree.title()), fingerprint(tree));
    let mut file =
        format!("{HEADING}\nversion = {VERSION}\ngame = {game}\nfingerprint = \"{fingerprint}\"\n");
    for (seat, player) in Seat::all(Seat::MAX).zip(tree.players()) {
        file += &format!("\n[strategy.{}]\n", key(player));
        for set in tree.sets().iter().filter(|set| set.seat() == seat) {
            let shares = set.actions().iter().zip(&policy[set.slots()]);
            let row =
                shares.map(|(action, share)| format!("{} = {share:?}", key(action))).join(", ");
            file += &format!("{} = {{ {row} }}\n", key(set.name()));
        }
    }
    file
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    // Names hold no control characters.
    if is_bare {
        name.to_owned()
    } else {
        format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""))
    }
}

/// Reads a policy for `tree`. It must have a row for every set; an action left out is never played.
pub fn read(tree: &Tree, text: &str) -> Result<Policy, Refusal> {
    let text = &text::decode_toml(text.as_bytes()).map_err(Refusal::new)?;
    let source = Source(text);
    let Versioned { version } = source.parse()?;
    if version != VERSION {
        return Err(Refusal::new(format!(
            "the policy has version {version}, and this arena reads version {VERSION}"
        )));
    }
    let Contents { game, fingerprint: saved, strategy, .. } = source.parse()?;
    let (theirs, ours) = (game.as_deref().map(excerpt), excerpt(tree.title()));
    let other_game = theirs.filter(|theirs| text::normalise(theirs) != text::normalise(&ours));
    let mismatch = other_game.map(|theirs| format!("the policy is for `{theirs}`, not `{ours}`"));
    match (saved, mismatch) {
        (Some(saved), _) if saved.eq_ignore_ascii_case(&fingerprint(tree)) => {}
        (_, Some(mismatch)) => return Err(Refusal::new(mismatch)),
        (Some(_), None) => {
            return Err(Refusal::new(
                "the policy was saved for a game with other moves, chances or payoffs; to use it \
                 all the same, delete its `fingerprint` line",
            ));
        }
        (None, None) => {}
    }

    let mut policy = Policy::uniform(tree);
    let mut unread: HashMap<_, _> =
        tree.sets().iter().map(|set| ((set.seat().index(), set.name()), set)).collect();
    for (player, rows) in &strategy {
        let seat = source.find("player", player, tree.players())?;
        for (name, row) in rows {
            let Some(set) = unread.remove(&(seat, name.get_ref())) else {
                let (player, set) = (player.get_ref(), excerpt(name.get_ref()));
                let reason = format!("`{player}` has no information set `{set}`");
                return Err(source.error(name.span(), reason));
            };
            source.row(set, name, row, &mut policy[set.slots()])?;
        }
    }
    match unread.values().min_by_key(|set| set.index()) {
        None => Ok(policy),
        Some(set) => Err(Refusal::new(format!(
            "the policy has no row for the information set `{}` of `{}`",
            set.name(),
            tree.players()[set.seat().index()]
        ))),
    }
}

/// The text of a policy file.
struct Source<'a>(&'a str);

impl Source<'_> {
    fn error(&self, span: Range<usize>, reason: impl Display) -> Refusal {
        Refusal::new(format!("{}: {reason}", text::place_at(self.0, span.start)))
    }

    fn parse<T: for<'de> Deserialize<'de>>(&self) -> Result<T, Refusal> {
        toml::from_str(self.0).map_err(|why| self.error(why.span().unwrap_or(0..0), why.message()))
    }

    /// The position of `name` among `names`: as it is written, or else in any letter case.
    fn find(&self, what: &str, name: &Spanned<String>, names: &[String]) -> Result<usize, Refusal> {
        let typed = name.get_ref();
        let alike = || names.iter().positions(|it| text::normalise(it) == text::normalise(typed));
        let found = names.iter().position(|it| it == typed).or_else(|| alike().exactly_one().ok());
        found.ok_or_else(|| {
            let known = excerpt(&text::join(names));
            self.error(
                name.span(),
                format!("unknown {what} `{}`; expected {known}", excerpt(typed)),
            )
        })
    }

    fn row(
        &self,
        set: &InfoSet,
        name: &Spanned<String>,
        row: &Row,
        shares: &mut [f64],
    ) -> Result<(), Refusal> {
        shares.fill(0.0);
        let positions: HashMap<_, _> = set.actions().iter().zip(0..).collect();
        for (action, share) in row {
            if !(0.0..=1.0).contains(share.get_ref()) {
                return Err(self.error(share.span(), "a probability must lie from 0 to 1"));
            }
            let exact = positions.get(action.get_ref()).copied();
            let position = exact.map_or_else(|| self.find("action", action, set.actions()), Ok)?;
            shares[position] += share.get_ref();
        }
        let total: f64 = shares.iter().sum();
        if (total - 1.0).abs() > ROUNDING + 1e-9 {
            let reason = format!("the probabilities add up to {}, not 1", text::number(total));
            return Err(self.error(name.span(), reason));
        }
        // A saved row is left as it is, so that it plays exactly as it did before it was saved.
        if (total - 1.0).abs() > 1e-12 {
            shares.iter_mut().for_each(|share| *share /= total);
        }
        Ok(())
    }
}

/// FNV-1a of the tree's shape, sets, chances and payoffs, in pre-order. Names play no part, and
/// numbers count in single precision, so that the way a sum was rounded does not matter.
pub fn fingerprint(tree: &Tree) -> String {
    let mut hash = 0xCBF2_9CE4_8422_2325_u64;
    let mut add = |word: u32| {
        for byte in word.to_le_bytes() {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    };
    for node in tree.nodes() {
        add(tree.children(node).len() as u32);
        match tree.node(node) {
            Node::Decision(set) => {
                [set.seat().index(), set.index()].iter().for_each(|&n| add(n as u32))
            }
            Node::Chance(numbers) | Node::Leaf(numbers) => {
                numbers.iter().for_each(|&number| add((number as f32 + 0.0).to_bits()));
            }
        }
    }
    format!("{hash:016x}")
}

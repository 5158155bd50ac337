//! A tree as words. `docs/reference/encodings.md` gives the layout for other languages.

use arena_core::words::{Reader, Writer};
use arena_core::{Malformed, Seat, Word};

use super::{ChanceMove, InfoSet, NameLists, NodeId, NodeKind, Outline, Tree};

/// Positions in the encoded rules. All but the first two are lists.
mod field {
    pub(super) const VERSION: usize = 0;
    pub(super) const HANDS: usize = 1;
    /// One string.
    pub(super) const TITLE: usize = 2;
    pub(super) const PLAYERS: usize = 3;
    /// In pre-order: a tag in the low bits, then a position among the draws, sets or leaves.
    pub(super) const NODES: usize = 4;
    pub(super) const SET_SEATS: usize = 5;
    /// How many actions each set has.
    pub(super) const SET_SIZES: usize = 6;
    pub(super) const SET_NAMES: usize = 7;
    /// Those of each set in turn.
    pub(super) const ACTION_NAMES: usize = 8;
    /// How many results each draw has.
    pub(super) const DRAW_SIZES: usize = 9;
    /// Those of each draw in turn, as are the probabilities.
    pub(super) const RESULT_NAMES: usize = 10;
    pub(super) const PROBABILITIES: usize = 11;
    /// For each leaf, one for each seat.
    pub(super) const PAYOFFS: usize = 12;
    /// For each leaf and each seat, the node of the first leaf that looks the same to that seat.
    pub(super) const ENDINGS: usize = 13;
    pub(super) const COUNT: usize = 14;
}

const VERSION: Word = 1;

const TAG_BITS: u32 = 8;
const LEAF: u8 = 0;
const DECISION: u8 = 1;
const CHANCE: u8 = 2;

impl NodeKind {
    fn encode(self) -> Word {
        let (tag, position) = match self {
            Self::Leaf(leaf) => (LEAF, leaf),
            Self::Decision(set) => (DECISION, set),
            Self::Chance(draw) => (CHANCE, draw),
        };
        (position as Word) << TAG_BITS | Word::from(tag)
    }

    fn decode(word: Word) -> Result<Self, Malformed> {
        let position = (word >> TAG_BITS) as usize;
        match word as u8 {
            LEAF => Ok(Self::Leaf(position)),
            DECISION => Ok(Self::Decision(position)),
            CHANCE => Ok(Self::Chance(position)),
            _ => Err(Malformed::RULES),
        }
    }
}

impl Tree {
    pub(super) fn encode(&self) -> Vec<Word> {
        let Outline { title, players, nodes, sets, draws, payoffs } = &self.outline;
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::HANDS, self.hands);
        writer.strings(field::TITLE, [title].into_iter());
        writer.strings(field::PLAYERS, players.iter());
        writer.list(field::NODES, nodes.iter().map(|kind| kind.encode()));
        writer.list(field::SET_SEATS, sets.iter().map(|set| set.seat().index() as Word));
        writer.list(field::SET_SIZES, sets.iter().map(|set| set.actions().len() as Word));
        writer.strings(field::SET_NAMES, sets.iter().map(|set| &set.name));
        writer.strings(field::ACTION_NAMES, sets.iter().flat_map(InfoSet::actions));
        writer.list(field::DRAW_SIZES, draws.iter().map(|draw| draw.names.len() as Word));
        writer.strings(field::RESULT_NAMES, draws.iter().flat_map(|draw| &draw.names));
        let probabilities = draws.iter().flat_map(|draw| &draw.probabilities);
        writer.list(field::PROBABILITIES, probabilities.map(|each| each.to_bits()));
        writer.list(field::PAYOFFS, payoffs.iter().map(|payoff| payoff.to_bits()));
        let endings = |leaf: usize| self.endings.iter().map(move |own| own.first_alike[leaf].0);
        writer
            .list(field::ENDINGS, (0..self.outline.leaf_count()).flat_map(endings).map(Word::from));
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        let reals = |field| Ok(reader.list(field)?.iter().copied().map(f64::from_bits));
        let players = reader.strings(field::PLAYERS)?;
        let seats = players.len();
        reader.require((1..=Seat::MAX).contains(&seats))?;

        let mut names = reader.strings(field::SET_NAMES)?.into_iter();
        let mut actions = reader.strings(field::ACTION_NAMES)?.into_iter();
        let sets = reader.list(field::SET_SEATS)?.iter().zip(reader.list(field::SET_SIZES)?);
        let mut lists = NameLists::default();
        let sets = sets.map(|(&seat, &size)| {
            reader.require(seat < seats as Word)?;
            let name = names.next().ok_or(Malformed::RULES)?;
            Ok(InfoSet::new(Seat::new(seat as usize), name, lists.share(take(&mut actions, size)?)))
        });

        let mut results = reader.strings(field::RESULT_NAMES)?.into_iter();
        let mut chances = reals(field::PROBABILITIES)?;
        let draws = reader.list(field::DRAW_SIZES)?.iter().map(|&size| {
            Ok(ChanceMove {
                names: take(&mut results, size)?,
                probabilities: take(&mut chances, size)?,
            })
        });

        let nodes = reader.list(field::NODES)?.iter().copied().map(NodeKind::decode);
        let outline = Outline {
            title: reader.strings(field::TITLE)?.concat(),
            players,
            nodes: nodes.collect::<Result<_, _>>()?,
            sets: sets.collect::<Result<_, _>>()?,
            draws: draws.collect::<Result<_, _>>()?,
            payoffs: reals(field::PAYOFFS)?.collect(),
        };
        let endings = reader.list(field::ENDINGS)?;
        reader.require(endings.len() == outline.payoffs.len())?;
        let mut tree = Self::new(outline, reader.narrow(field::HANDS)?).ok_or(Malformed::RULES)?;
        for seat in 0..seats {
            let own = endings.chunks_exact(seats).map(|leaf| NodeId(leaf[seat] as u32));
            tree.push_endings(own.collect());
        }
        Ok(tree)
    }
}

/// The next `count` items, which must be at least one.
fn take<T>(items: &mut impl Iterator<Item = T>, count: Word) -> Result<Vec<T>, Malformed> {
    let taken: Vec<T> = items.take(count as usize).collect();
    if count > 0 && taken.len() as Word == count { Ok(taken) } else { Err(Malformed::RULES) }
}

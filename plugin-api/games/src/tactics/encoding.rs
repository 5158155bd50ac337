//! The rules as words.

use arena_core::words::{Reader, Writer};
use arena_core::{Malformed, Word};

use super::{Ability, Board, Character, Effect, Mode, Tactics, Terrain};

mod field {
    pub(super) const VERSION: usize = 0;
    pub(super) const IS_RAID: usize = 1;
    /// Action points, rounds, the storm's three numbers and the raid's two.
    pub(super) const NUMBERS: usize = 2;
    pub(super) const WIDTH: usize = 9;
    pub(super) const TERRAIN: usize = 10;
    pub(super) const CHARACTER_NAMES: usize = 11;
    pub(super) const HIT_POINTS: usize = 12;
    pub(super) const ABILITY_NAMES: usize = 13;
    /// The words in each ability's record, which later versions may lengthen.
    pub(super) const ABILITY_SIZE: usize = 14;
    pub(super) const ABILITIES: usize = 15;
    pub(super) const COUNT: usize = 16;
}

const VERSION: Word = 1;
const ABILITY_SIZE: usize = 11;

impl Tactics {
    pub(super) fn encode(&self) -> Vec<Word> {
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::IS_RAID, self.mode == Mode::Raid);
        let storm = [self.storm_from, self.storm_closes, self.storm_damage];
        let numbers =
            [&[self.action_points, self.rounds][..], &storm, &[self.raid_points, self.raid_radius]];
        (field::NUMBERS..)
            .zip(numbers.concat())
            .for_each(|(field, number)| writer.set(field, number));
        writer.set(field::WIDTH, self.board.width() as Word);
        writer.list(field::TERRAIN, self.board.terrain.iter().map(|&terrain| terrain as Word));
        writer.strings(field::CHARACTER_NAMES, self.characters.iter().map(|each| &each.name));
        writer.list(field::HIT_POINTS, self.characters.iter().map(|each| each.hp.into()));
        let abilities = || {
            let characters = (0..).zip(&self.characters);
            characters.flat_map(|(owner, each)| {
                each.abilities.iter().map(move |ability| (owner, ability))
            })
        };
        writer.strings(field::ABILITY_NAMES, abilities().map(|(_, ability)| &ability.name));
        writer.set(field::ABILITY_SIZE, ABILITY_SIZE as Word);
        writer.list(
            field::ABILITIES,
            abilities().flat_map(|(owner, ability)| record(owner, ability).map(Word::from)),
        );
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        let terrain = reader
            .list(field::TERRAIN)?
            .iter()
            .map(|&kind| Terrain::ALL.get(kind as usize).copied());
        let terrain = terrain.collect::<Option<_>>().ok_or(Malformed::RULES)?;
        let board =
            Board::new(reader.narrow(field::WIDTH)?, terrain).map_err(|_| Malformed::RULES)?;
        let named = reader
            .strings(field::CHARACTER_NAMES)?
            .into_iter()
            .zip(reader.list(field::HIT_POINTS)?);
        let mut characters: Vec<_> = named
            .map(|(name, &hp)| Character { name, hp: hp as u32, abilities: Vec::new() })
            .collect();
        let records = reader
            .list(field::ABILITIES)?
            .chunks(reader.narrow::<usize>(field::ABILITY_SIZE)?.max(1));
        for (name, words) in reader.strings(field::ABILITY_NAMES)?.into_iter().zip(records) {
            let [owner, cost, near, far, kind, amount, area, push, pull, slow, sight] =
                words.first_chunk().ok_or(Malformed::RULES)?.map(|word| word as u32);
            let push = push.wrapping_sub(pull).cast_signed();
            let attack =
                Effect::Attack { damage: amount, area, push, slow, needs_sight: sight != 0 };
            let effects = [Effect::Pass, Effect::Move, Effect::Heal(amount), attack];
            let ability = Ability::new(
                name,
                cost,
                near..=far,
                *effects.get(kind as usize).ok_or(Malformed::RULES)?,
                &board,
            );
            characters.get_mut(owner as usize).ok_or(Malformed::RULES)?.abilities.push(ability);
        }
        let number = |offset| reader.narrow(field::NUMBERS + offset);
        Ok(Self {
            mode: if reader.get(field::IS_RAID)? == 0 { Mode::Duel } else { Mode::Raid },
            board,
            characters,
            action_points: number(0)?,
            rounds: number(1)?,
            storm_from: number(2)?,
            storm_closes: number(3)?,
            storm_damage: number(4)?,
            raid_points: number(5)?,
            raid_radius: number(6)?,
        })
    }
}

fn record(owner: u32, ability: &Ability) -> [u32; ABILITY_SIZE] {
    let [kind, amount, area, push, pull, slow, sight] = match ability.effect {
        Effect::Pass => [0; 7],
        Effect::Move => [1, 0, 0, 0, 0, 0, 0],
        Effect::Heal(hp) => [2, hp, 0, 0, 0, 0, 0],
        Effect::Attack { damage, area, push, slow, needs_sight } => {
            let [push, pull] = [push, -push].map(|cells| cells.max(0).cast_unsigned());
            [3, damage, area, push, pull, slow, needs_sight.into()]
        }
    };
    let (near, far) = ability.range.clone().into_inner();
    [owner, ability.cost, near, far, kind, amount, area, push, pull, slow, sight]
}

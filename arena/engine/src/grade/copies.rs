//! Finds the entries that play alike.
//!
//! Those that have played every check alike also meet `random`, which leads them into positions that the
//! rubric's opponents do not. So do the starters, since playing as those do is no copying.

use std::collections::BTreeMap;
use std::path::Path;

use arena_core::{AnyGame, Family};

use super::check::{Opponents, Play, play_in};
use super::course::{Course, folder_of, side_by_side};
use crate::bots::HandIn;
use crate::error::Result;
use crate::play::Pool;
use crate::roster::{self, Entry, RosterBuilder};
use crate::starters::{self, Starter};

const CYCLES: u32 = 5;

/// Groups of positions in `entries`. `plays` has how each of those played each check.
pub(super) fn find(
    course: &Course,
    (builder, pool): (&mut RosterBuilder<'_>, &Pool),
    entries: &[Entry],
    plays: &[Vec<Play>],
) -> Result<Vec<Vec<usize>>> {
    let main_file = |index: usize| entries[index].copy.as_ref().map(|copy| copy.main_file());
    let has_played = |index: &usize| plays[*index].iter().any(Option::is_some);
    let mut groups = alike((0..entries.len()).filter(has_played), |index| &plays[index]);
    let suspects = groups.concat();
    if suspects.iter().all(|&index| main_file(index).is_some_and(|it| it.1)) {
        return Ok(Vec::new());
    }

    let is_used = |name: &str| {
        let mut files = suspects.iter().filter_map(|&index| main_file(index));
        files.any(|(file, _)| Path::new(&file).extension() == Path::new(name).extension())
    };
    let ours = Starter::of(course.context.game.info())
        .sources()
        .into_iter()
        .filter(|(name, _)| is_used(name));
    let ours = ours.map(|(name, source)| {
        HandIn::of_text(name, &starters::fill(&source, "starter", AnyGame::NAME))
    });
    let staffs = course.spec.provide.iter().map(|path| HandIn::at(path));
    let starters =
        roster::take_in(builder, pool, ours.chain(staffs).map(Entry::from).collect(), &[])?;

    let random = Opponents::new(course, builder, &"random".into(), "copies probe")?;
    let own = suspects.iter().map(|&index| (&entries[index], folder_of(&entries[index])));
    let others = starters
        .iter()
        .zip(1..)
        .map(|(entry, number)| (entry, Path::new("starters").join(number.to_string())));
    let mut probed =
        side_by_side(pool, &Vec::from_iter(own.chain(others)), |(entry, folder), jobs| {
            let Some(bot) = &entry.entrant else { return Ok(None) };
            Ok(play_in(&random.meet(course, bot, folder, jobs)?.play(CYCLES)?))
        })?;
    let of_starters = probed.split_off(suspects.len());
    let probed = BTreeMap::from_iter(suspects.into_iter().zip(probed));

    groups = groups
        .into_iter()
        .flat_map(|group| alike(group.into_iter(), |index| probed[&index]))
        .collect();
    groups.retain(|group| {
        let play = probed[&group[0]];
        (play.is_none() || !of_starters.contains(&play))
            && !group.iter().any(|&it| main_file(it).is_some_and(|it| it.1))
    });
    groups.sort();
    Ok(groups)
}

/// The groups of two or more `members` that have the same `key`.
fn alike<K: Eq + std::hash::Hash>(
    members: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let mut groups = std::collections::HashMap::<_, Vec<_>>::new();
    members.for_each(|member| groups.entry(key(member)).or_default().push(member));
    groups.into_values().filter(|group| group.len() > 1).collect()
}

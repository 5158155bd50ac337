//! A league's pages as files, for any web host.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use arena_engine::files::OutputFolder;
use arena_engine::{Error, Rematch, Result};
use arena_results::report::{Address, LeagueReader, LeagueReport, Purpose, Showing, Site};
use arena_results::{MatchId, Store};
use rayon::prelude::*;

use crate::pages::{LeagueFile, Pages, Presentation};

/// What a site has.
pub struct Written {
    /// The matches with a page.
    pub matches: usize,
    /// Whether further ones are recorded.
    pub is_capped: bool,
    /// Why one of them could not be played back.
    pub failure: Option<String>,
}

/// Writes the site of the league at `path` into `folder`, with at most `most_matches` to watch. It
/// replaces and removes the unedited files of an earlier site, and touches nothing else. `progress` is told
/// the number of pages as each is written.
pub fn write_site(
    path: &Path,
    folder: &Path,
    how: &Presentation,
    most_matches: u32,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Written> {
    let file = LeagueFile::new(path, how.shows_names);
    let (report, (ids, is_capped)) = file.read(|store| {
        let report = LeagueReader::new(how.score, Purpose::Site)
            .playing_again(Rematch::OWN_CODE)
            .read(store)?;
        let chosen = choose(store, &report, most_matches)?;
        Ok((report, chosen))
    })?;
    let mut addresses = vec![Address::League, Address::Script, Address::Style];
    addresses.push(Address::Matches(None));
    addresses.extend(report.slugs.iter().cloned().map(Address::Bot));
    addresses.extend(ids.iter().copied().map(Address::Match));
    let out = OutputFolder::claim(folder, addresses.iter().map(Address::path))?;

    let (matches, failure) = (ids.len(), OnceLock::new());
    let pages = Pages::new(file, report, Site::Files(ids), how);
    addresses.par_iter().try_for_each(|address| {
        let page = match address {
            Address::Match(id) => pages
                .find(*id)?
                .map(|played| {
                    let showing = pages.showing(&played)?;
                    if let Showing::Failed(reason) = &showing {
                        failure.get_or_init(|| reason.clone());
                    }
                    Ok::<_, Error>(pages.of_match(&played, &showing))
                })
                .transpose()?,
            _ => pages.at(address)?,
        };
        let page =
            page.ok_or_else(|| Error::input("the league has changed meanwhile; try again"))?;
        out.write(&address.path(), &page)?;
        progress(addresses.len());
        Ok::<_, Error>(())
    })?;
    ["bots", "matches"].into_iter().try_for_each(|inner| out.remove_stale(inner))?;
    Ok(Written { matches, is_capped, failure: failure.into_inner() })
}

/// The highlights, then each bot's worst, second worst and so on, then the earliest. Also returns
/// whether any recorded match is left out.
fn choose(store: &Store, report: &LeagueReport, most: u32) -> Result<(BTreeSet<MatchId>, bool)> {
    let highlights = report.highlights().into_iter().map(|(_, played)| played.id);
    let mut worst: Vec<_> =
        (0..report.bots.len()).flat_map(|row| report.worst_recorded(row).enumerate()).collect();
    worst.sort_by_key(|&(position, _)| position);
    let earliest = store.recorded(MatchId::all_of(0..=u32::MAX), most.saturating_add(1))?;
    let mut chosen = BTreeSet::new();
    for id in highlights.chain(worst.into_iter().map(|(_, id)| id)).chain(earliest) {
        if chosen.len() == most as usize && !chosen.contains(&id) {
            return Ok((chosen, true));
        }
        chosen.insert(id);
    }
    Ok((chosen, false))
}

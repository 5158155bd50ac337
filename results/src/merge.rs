//! Copies the matches of several files of one league into another.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::{
    BotId, BotRecord, Error, FileHashes, League, MatchId, MatchRecord, Store, ThinkingRecord,
    Trace, files_conflict,
};

/// About as many matches as are held in memory at once. Each block opens every file again, so
/// blocks grow with the files, within this range.
const BLOCK: RangeInclusive<usize> = 50_000..=500_000;
const BLOCK_PER_FILE: usize = 500;

/// A file whose matches are to be copied. It is open only while it is read, since there can be
/// more shards than descriptors.
pub struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// Its settings.
    pub league: League,
    /// Its roster, in the order of the labels.
    pub bots: Vec<BotRecord>,
    ids: Vec<BotId>,
    exploitabilities: HashMap<BotId, f64>,
    thinking: HashMap<BotId, ThinkingRecord>,
    /// By label.
    files: HashMap<String, Option<FileHashes>>,
    first_cycle: Option<u32>,
}

/// How many matches were copied, and how many were not.
#[derive(Default)]
pub struct Copied {
    /// Those that were new.
    pub added: u64,
    /// Those that were there already.
    pub repeats: u64,
    /// The repeats that had gone otherwise.
    pub conflicts: u64,
}

impl Source {
    /// Reads all but the matches.
    pub fn new(store: &Store) -> Result<Self, Error> {
        let (ids, bots): (Vec<_>, Vec<_>) =
            store.roster()?.into_iter().map(|(id, bot, _)| (id, bot)).unzip();
        let files =
            ids.iter().zip(&bots).map(|(&id, bot)| Ok((bot.label.clone(), store.files(id)?)));
        Ok(Self {
            files: files.collect::<Result<_, Error>>()?,
            path: store.path().to_owned(),
            league: store.settings()?,
            bots,
            ids,
            exploitabilities: store.exploitabilities()?,
            thinking: store.thinking()?,
            first_cycle: store.cycle_after(0)?,
        })
    }

    /// How its roster differs from that of `model`, as clauses of a message.
    pub fn roster_differences(&self, model: &Self) -> Vec<String> {
        let [own, wanted] = [self, model]
            .map(|source| BTreeMap::from_iter(source.bots.iter().map(|bot| (&*bot.label, bot))));
        let clause = |what: &str, bots: &[BotRecord], applies: &dyn Fn(&BotRecord) -> bool| {
            let labels =
                Vec::from_iter(bots.iter().filter(|bot| applies(bot)).map(|bot| &*bot.label));
            (!labels.is_empty()).then(|| format!("{what} {}", labels.join(", ")))
        };
        let clauses = [
            clause("it lacks", &model.bots, &|bot| !own.contains_key(&*bot.label)),
            clause("it also has", &self.bots, &|bot| !wanted.contains_key(&*bot.label)),
            clause("it has another build or other parameters of", &self.bots, &|bot| {
                wanted.get(&*bot.label).is_some_and(|other| {
                    let [own, usual] = [self, model].map(|it| it.files[&bot.label].as_ref());
                    !other.is_same_build(bot)
                        || own.zip(usual).is_some_and(|(own, usual)| files_conflict(own, usual))
                })
            }),
        ];
        clauses.into_iter().flatten().collect()
    }

    /// Takes the identities of `other`, which has the same builds, where those are wider, and its files. Two
    /// builds can both match a third and still differ.
    pub fn widen(&mut self, other: &Self) {
        for (own, other) in self.bots.iter_mut().zip(&other.bots) {
            if other.widens(own) {
                own.identity.clone_from(&other.identity);
            }
        }
        for (label, files) in
            other.files.iter().filter_map(|(label, files)| Some((label, files.clone()?)))
        {
            self.files.entry(label.clone()).or_default().get_or_insert_default().extend(files);
        }
    }

    /// Adds to `block` its matches between the bots of its roster, as `ids` name those. Returns its
    /// next cycle with a match.
    fn read(
        &self,
        block: &mut Block,
        ids: &[BotId],
        copied: &mut Copied,
    ) -> Result<Option<u32>, Error> {
        let (store, cycles) = (Store::open(&self.path)?, block.cycles.clone());
        let renamed: HashMap<_, _> = self.ids.iter().zip(ids).collect();
        store.snapshot(|| {
            let mut traces = BTreeMap::<_, Vec<_>>::new();
            for trace in store.traces(MatchId::all_of(cycles.clone()))? {
                traces.entry(trace.id).or_default().push(trace);
            }
            store.each_match(cycles.clone(), |played| {
                if played.seats.iter().all(|seat| renamed.contains_key(&seat.bot)) {
                    let mut played = played.clone();
                    played.seats.iter_mut().for_each(|seat| seat.bot = *renamed[&seat.bot]);
                    let traces = traces.remove(&played.id).unwrap_or_default();
                    block.add(played, traces, copied);
                }
            })?;
            store.cycle_after(*cycles.end())
        })
    }

    /// Gives `out` the paid moves of the matches that neither has finished, and counts what they have cost.
    fn copy_kept_moves(&self, out: &Store, ids: &[BotId]) -> Result<(), Error> {
        let renamed: HashMap<_, _> = self.ids.iter().zip(ids).collect();
        for ((cycle, bots), moves) in Store::open(&self.path)?.unfinished()? {
            let bots = bots.iter().map(|bot| renamed.get(bot).map(|&&id| id));
            let Some(bots) = bots.collect::<Option<Vec<_>>>() else { continue };
            if Block::read(out, cycle..=cycle)?.digests.contains_key(&(cycle, bots.clone())) {
                continue;
            }
            let known = HashSet::<_>::from_iter(
                out.kept_moves(cycle, &bots)?.iter().map(|it| (it.seat, it.situation)),
            );
            for kept in moves.iter().filter(|it| !known.contains(&(it.seat, it.situation))) {
                out.keep_move(cycle, &bots, kept)?;
                bots.get(usize::from(kept.seat))
                    .map(|&bot| out.add_amounts(bot, &kept.amounts))
                    .transpose()?;
            }
        }
        Ok(())
    }
}

/// Adds to `out` the matches and exploitabilities that it lacks. `ids` are its ids for the roster
/// that all `sources` share. Of two records of one match, the first counts. `go_on` is asked
/// between blocks.
pub fn copy<E: From<Error>>(
    sources: &[Source],
    out: &Store,
    ids: &[BotId],
    go_on: impl Fn() -> Result<(), E>,
) -> Result<Copied, E> {
    let size = (BLOCK_PER_FILE * sources.len()).clamp(*BLOCK.start(), *BLOCK.end()) as u32;
    let further_cycles = size / out.settings()?.cycle_size.saturating_add(1);
    let mut next: Vec<_> = sources.iter().map(|source| source.first_cycle).collect();
    let mut copied = Copied::default();
    while let Some(&first) = next.iter().flatten().min() {
        go_on()?;
        let mut block = Block::read(out, first..=first.saturating_add(further_cycles))?;
        for (source, next) in sources.iter().zip(&mut next) {
            if next.is_some_and(|cycle| block.cycles.contains(&cycle)) {
                *next = source.read(&mut block, ids, &mut copied)?;
            }
        }
        let (matches, traces): (Vec<_>, Vec<_>) = block.taken.into_values().flatten().unzip();
        out.add_matches(&matches, &traces.concat())?;
    }
    out.transaction(|| {
        for (bot, &id) in sources[0].bots.iter().zip(ids) {
            let Some(mut files) = sources[0].files[&bot.label].clone() else { continue };
            files.extend(out.files(id)?.unwrap_or_default());
            out.set_files(id, &files)?;
        }
        sources.iter().try_for_each(|source| source.copy_kept_moves(out, ids))?;
        for source in sources.iter().rev() {
            for (own, &id) in source.ids.iter().zip(ids) {
                source
                    .exploitabilities
                    .get(own)
                    .map(|&figure| out.set_exploitability(id, figure))
                    .transpose()?;
                source.thinking.get(own).map(|more| out.add_thinking(id, more)).transpose()?;
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(copied)
}

/// Some cycles of the file that is being written.
struct Block {
    cycles: RangeInclusive<u32>,
    /// By the cycle and the bots in seat order.
    digests: HashMap<(u32, Vec<BotId>), u64>,
    /// Every id that is in use, with its match if that is new.
    taken: BTreeMap<MatchId, Option<(MatchRecord, Vec<Trace>)>>,
}

impl Block {
    fn read(out: &Store, cycles: RangeInclusive<u32>) -> Result<Self, Error> {
        let (mut digests, mut taken) = (HashMap::new(), BTreeMap::new());
        out.each_match(cycles.clone(), |played| {
            digests.insert(key(played), played.digest);
            taken.insert(played.id, None);
        })?;
        Ok(Self { cycles, digests, taken })
    }

    fn add(&mut self, mut played: MatchRecord, mut traces: Vec<Trace>, copied: &mut Copied) {
        match self.digests.entry(key(&played)) {
            Entry::Occupied(known) => {
                copied.repeats += 1;
                copied.conflicts += u64::from(*known.get() != played.digest);
                return;
            }
            Entry::Vacant(slot) => slot.insert(played.digest),
        };
        if self.taken.contains_key(&played.id) {
            let end = MatchId { number: u32::MAX, ..played.id };
            let last = self.taken.range(..=end).next_back().map_or(0, |(id, _)| id.number);
            played.id.number = last.saturating_add(1);
            traces.iter_mut().for_each(|trace| trace.id = played.id);
        }
        copied.added += 1;
        self.taken.insert(played.id, Some((played, traces)));
    }
}

fn key(played: &MatchRecord) -> (u32, Vec<BotId>) {
    (played.id.cycle, played.seats.iter().map(|seat| seat.bot).collect())
}

//! One bot of a module with its parameters, which gets a new instance for each match.
//!
//! Its set-up is tried once, with a fixed seed. If that is dear and draws no chance, each instance starts
//! from a snapshot of it. Otherwise each does its own. So no match depends on which came before it.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::RResult;
use arena_abi::{Factory, FactoryBox, Failure, PlayerBox, Status};
use arena_games::generic::Generic;
use arena_games::params::{Kind, Values};
use arena_games::words::Writer;
use arena_games::{Family, Rules, Seed, Word};
use arena_sdk::host::{NoStart, PlayerFactory, numbers_of};
use arena_sdk::manifest::BotInfo;
use arena_sdk::module::{HAS_CACHED, field};

use crate::Module;
use crate::fuel::{Allowance, FuelUse, Purse};
use crate::guest::{Guest, padded};
use crate::player::{ModulePlayer, failure};
use crate::snapshot::Snapshot;

/// Up to so much fuel, a set-up is as quick to repeat as to restore.
const CHEAP: u64 = 200_000;

pub(crate) struct Entrant {
    module: Module,
    allowance: Allowance,
    /// The input of `arena_v1_enter`.
    entry: Vec<Word>,
    snapshot: Option<Snapshot>,
    used: Rc<Cell<FuelUse>>,
}

impl Module {
    /// Readies `bot` for a game. What its moves use is added to `used`.
    pub fn enter(
        &self,
        (bot, values): (&str, &Values),
        game: &dyn Rules,
        allowance: Allowance,
        used: Rc<Cell<FuelUse>>,
    ) -> Result<PlayerFactory, NoStart> {
        let bot = self.manifest(allowance).map_err(NoStart::Refused)?.find(bot);
        let bot = bot.ok_or_else(|| NoStart::Refused("it has no such bot".into()))?;
        let entrant = Entrant::new(self.clone(), (bot, values), game, allowance, used)?;
        let simulated = arena_games::simulated_positions(game.info().family, game.rules());
        Ok(PlayerFactory::new(entrant.into(), simulated))
    }
}

impl Entrant {
    fn new(
        module: Module,
        (bot, values): (&BotInfo, &Values),
        game: &dyn Rules,
        allowance: Allowance,
        used: Rc<Cell<FuelUse>>,
    ) -> Result<Self, NoStart> {
        let is_given = |name: &str| values.iter().any(|it| it.0 == name);
        if let Some(param) =
            bot.params.iter().find(|it| it.kind == Kind::LargeFile && is_given(&it.name))
        {
            let name = &param.name;
            return Err(NoStart::Refused(format!(
                "`{name}` is a file that is read in place, and a module can open none"
            )));
        }
        let entry = write_entry(bot, values, game, &allowance);
        let mut entrant = Self { module, allowance, entry, snapshot: None, used };
        entrant.snapshot = entrant.try_set_up(game.info().seats() as u32)?;
        Ok(entrant)
    }

    fn try_set_up(&self, seats: u32) -> Result<Option<Snapshot>, NoStart> {
        let seed = Seed::spread(0);
        let new = || Guest::new(&self.module.code, self.allowance, seed).map_err(NoStart::Fault);
        let mut guest = new()?;
        guest.host().held = Some(Vec::new());
        match guest.enter(&self.entry) {
            _ if guest.host().drew_chance => return Ok(None),
            Ok(()) => {}
            Err(no_start) => {
                let printed = guest.host().held.take().unwrap_or_default();
                guest.host().print(&printed);
                return Err(no_start);
            }
        }
        let take = |guest: &mut Guest| new().map(|fresh| Some(Snapshot::of(guest, &fresh)));
        let entered = if guest.host().spent > CHEAP { take(&mut guest)? } else { None };
        // A bot in Rust fills its cache as it first starts. If that fails, each match will show it.
        let mut starts = (0..seats).map(|seat| guest.start(seat, seed));
        let started = starts.find(|it| !matches!(it, Err(NoStart::Refused(_))));
        let is_cached = started.and_then(Result::ok).is_some_and(|flags| flags & HAS_CACHED != 0)
            && guest.finish(Purse::StartUp).is_ok()
            && !guest.host().drew_chance;
        if is_cached { take(&mut guest) } else { Ok(entered) }
    }

    fn player(&self, seat: u32, seed: Seed) -> Result<ModulePlayer, NoStart> {
        let mut guest =
            Guest::new(&self.module.code, self.allowance, seed).map_err(NoStart::Fault)?;
        match &self.snapshot {
            Some(snapshot) => snapshot.restore(&mut guest).map_err(NoStart::Fault)?,
            None => guest.enter(&self.entry)?,
        }
        guest.host().is_playing = true;
        let flags = guest.start(seat, seed)?;
        Ok(ModulePlayer::new(guest, flags, self.used.clone()))
    }
}

impl From<Entrant> for FactoryBox {
    fn from(entrant: Entrant) -> Self {
        Self::from_value(entrant, TD_Opaque)
    }
}

impl Factory for Entrant {
    fn create(&mut self, seat: u32, seed: &[u64; 4]) -> RResult<PlayerBox, Failure> {
        let player = self.player(seat, Seed(*seed)).map_err(|no_start| match no_start {
            NoStart::Refused(reason) => Failure { status: Status::REFUSED, message: reason.into() },
            NoStart::Fault(fault) => failure(&fault),
        });
        player.map(|player| PlayerBox::from_value(player, TD_Opaque)).into()
    }
}

fn write_entry(
    bot: &BotInfo,
    values: &Values,
    game: &dyn Rules,
    allowance: &Allowance,
) -> Vec<Word> {
    let (mut writer, family, limits) =
        (Writer::with_fields(field::COUNT), game.info().family, allowance.limits);
    let names = [&*bot.name, family].into_iter().chain(values.iter().map(|it| it.0));
    writer.strings(field::NAMES, Vec::from_iter(names.map(String::from)).iter());
    let limited = (family == Generic::NAME)
        .then(|| Generic::limit_steps(game.rules(), allowance.step_budget()));
    writer.list(field::RULES, limited.flatten().unwrap_or_else(|| game.rules().to_vec()));

    let (mut arguments, mut contents) = (Vec::new(), Vec::new());
    for (name, value) in values.iter() {
        let (integer, real) = numbers_of(&bot.params, name, value);
        arguments.push([
            contents.len() as Word,
            value.len() as Word,
            integer.cast_unsigned(),
            real.to_bits(),
        ]);
        contents.extend(padded(value));
    }
    writer.set(field::ARGUMENT_SIZE, 4_u64);
    writer.list(field::ARGUMENTS, arguments.into_flattened());
    writer.list(field::VALUES, contents);

    let times = [
        limits.move_time,
        limits.match_time,
        limits.bank.unwrap_or(Duration::ZERO),
        limits.increment,
    ];
    for (index, time) in times.into_iter().enumerate() {
        writer.set(field::TIMES + index, time.as_nanos() as Word);
    }
    writer.set(field::MEMORY, limits.memory);
    writer.finish()
}

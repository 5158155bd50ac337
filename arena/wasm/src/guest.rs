//! One instance of a module, and the calls to its exports.

use arena_games::referee::{Fault, FaultKind};
use arena_games::{Seed, Word};
use arena_sdk::host::NoStart;
use wasmtime::{Instance, InstancePre, Memory, Store, TypedFunc, WasmParams, WasmResults};

use crate::fuel::{self, Allowance, Purse, Tank};
use crate::host::{Host, part, settle, write_words};
use crate::trap::fault_of;

pub(crate) struct Guest {
    pub(crate) store: Store<Host>,
    pub(crate) instance: Instance,
    pub(crate) memory: Memory,
    tank: Tank,
    buffer: TypedFunc<u32, u32>,
    act: TypedFunc<(u32, u32, u64), u64>,
    observe: Option<TypedFunc<u32, u32>>,
    /// The address of its buffer, and the words that this has room for.
    input: (u32, usize),
}

impl Guest {
    /// An instance as its file describes it.
    pub(crate) fn new(
        code: &InstancePre<Host>,
        allowance: Allowance,
        seed: Seed,
    ) -> Result<Self, Fault> {
        let mut store = Store::new(code.module().engine(), Host::new(&allowance, seed));
        store.limiter(|host| &mut host.limiter);
        // Whether copying its data takes fuel depends on the system, so it is not charged.
        let instance =
            run(&mut store, &mut Tank::new(allowance), Purse::StartUp, |it| code.instantiate(it))?;
        store.data_mut().spent = 0;
        let memory = instance.get_memory(&mut store, "memory").ok_or_else(|| lacks("memory"))?;
        store.data_mut().memory = Some(memory);
        Ok(Self {
            buffer: required(&mut store, instance, "arena_v1_buffer")?,
            act: required(&mut store, instance, "arena_v1_act")?,
            observe: export(&mut store, instance, "arena_v1_observe")?,
            store,
            instance,
            memory,
            tank: Tank::new(allowance),
            input: (0, 0),
        })
    }

    pub(crate) fn host(&mut self) -> &mut Host {
        self.store.data_mut()
    }

    /// Calls an export, if it has that.
    fn call<P: WasmParams, R: WasmResults>(
        &mut self,
        name: &str,
        purse: Purse,
        params: P,
    ) -> Result<Option<R>, Fault> {
        let function = export(&mut self.store, self.instance, name)?;
        function
            .map(|it| run(&mut self.store, &mut self.tank, purse, |store| it.call(store, params)))
            .transpose()
    }

    /// Puts the words of both lists in its buffer. That is not charged to any move.
    #[inline]
    fn give(&mut self, first: &[Word], second: &[Word]) -> Result<(), Fault> {
        let count = first.len() + second.len();
        if count > self.input.1 {
            self.ask_for_room(count.next_power_of_two().min(count + (1 << 16)))?;
        }
        let memory = self.memory.data_mut(&mut self.store);
        let bytes = part(memory, self.input.0, size_of::<Word>() * count)
            .map_err(|_| Fault::new(FaultKind::Crash, "its buffer is outside its memory"))?;
        let (start, end) = bytes.split_at_mut(size_of_val(first));
        write_words(start, first.iter().copied());
        write_words(end, second.iter().copied());
        Ok(())
    }

    #[cold]
    fn ask_for_room(&mut self, words: usize) -> Result<(), Fault> {
        let Self { store, tank, buffer, .. } = self;
        let at = run(store, tank, Purse::StartUp, |store| buffer.call(store, words as u32))?;
        self.input = (at, words);
        Ok(())
    }

    fn initialise(&mut self) -> Result<(), Fault> {
        self.call::<(), ()>("_initialize", Purse::StartUp, ()).map(drop)
    }

    pub(crate) fn manifest(mut self) -> Result<Vec<u8>, Fault> {
        self.initialise()?;
        self.call::<(), ()>("arena_v1_manifest", Purse::StartUp, ())?;
        Ok(self.store.into_data().answer)
    }

    /// Does its whole set-up.
    pub(crate) fn enter(&mut self, entry: &[Word]) -> Result<(), NoStart> {
        let mut enter = || {
            self.initialise()?;
            if self.instance.get_func(&mut self.store, "arena_v1_enter").is_some() {
                self.give(entry, &[])?;
                // The buffer is the module's to keep.
                self.input = (0, 0);
            }
            self.call::<_, ()>("arena_v1_enter", Purse::StartUp, entry.len() as u32)
        };
        enter().map_err(NoStart::Fault)?;
        self.require_willing()
    }

    /// Returns its flags.
    pub(crate) fn start(&mut self, seat: u32, Seed([a, b, c, d]): Seed) -> Result<u32, NoStart> {
        let flags = self
            .call("arena_v1_start", Purse::StartUp, (seat, a, b, c, d))
            .map_err(NoStart::Fault)?;
        self.require_willing().map(|()| flags.unwrap_or_default())
    }

    fn require_willing(&mut self) -> Result<(), NoStart> {
        self.host().refusal.take().map_or(Ok(()), |reason| Err(NoStart::Refused(reason)))
    }

    /// Also returns the fuel that it has used, whether or not it has failed.
    #[inline]
    pub(crate) fn act(&mut self, view: &[Word], legal: &[[Word; 2]]) -> (Result<Word, Fault>, u64) {
        if let Err(fault) = self.give(view, legal.as_flattened()) {
            return (Err(fault), 0);
        }
        let Self { store, tank, act, .. } = self;
        let (before, time_left) = (store.data().spent, fuel::time_of(tank.grant(Purse::Play)));
        let params = (view.len() as u32, legal.len() as u32, time_left.as_nanos() as u64);
        let action = run(store, tank, Purse::Play, |store| act.call(store, params));
        tank.end_move();
        (action, store.data().spent - before)
    }

    /// Does nothing if it has no `observe`, or has said that it ignores endings.
    #[inline]
    pub(crate) fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        let Some(observe) = self.observe.take() else { return Ok(()) };
        self.give(view, &[])?;
        let call = |store: &mut _| observe.call(store, view.len() as u32);
        if run(&mut self.store, &mut self.tank, Purse::Play, call)? != 0 {
            self.observe = Some(observe);
        }
        Ok(())
    }

    /// `None` if it does not know `id`.
    pub(crate) fn extension(&mut self, id: &str, input: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        self.give(&Vec::from_iter(padded(&[input, id.as_bytes()].concat())), &[])?;
        self.host().answer.clear();
        let lengths = (input.len() as u32, id.len() as u32);
        let is_known = self.call::<_, u32>("arena_v1_extension", Purse::Play, lengths)?;
        Ok(is_known.filter(|&it| it != 0).map(|_| std::mem::take(&mut self.host().answer)))
    }

    pub(crate) fn finish(&mut self, purse: Purse) -> Result<(), Fault> {
        self.call::<(), ()>("arena_v1_finish", purse, ()).map(drop)
    }
}

/// As little-endian words, with at least one zero byte after them.
pub(crate) fn padded(bytes: &[u8]) -> impl Iterator<Item = Word> {
    let (whole, rest) = bytes.as_chunks();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    whole.iter().copied().chain([last]).map(Word::from_le_bytes)
}

fn lacks(name: &str) -> Fault {
    Fault::new(FaultKind::Crash, format!("it does not export `{name}`"))
}

fn export<P: WasmParams, R: WasmResults>(
    store: &mut Store<Host>,
    instance: Instance,
    name: &str,
) -> Result<Option<TypedFunc<P, R>>, Fault> {
    let function = instance.get_func(&mut *store, name).map(|it| it.typed(store)).transpose();
    function.map_err(|why| {
        Fault::new(FaultKind::Crash, format!("its `{name}` has the wrong type: {why:#}"))
    })
}

fn required<P: WasmParams, R: WasmResults>(
    store: &mut Store<Host>,
    instance: Instance,
    name: &str,
) -> Result<TypedFunc<P, R>, Fault> {
    export(store, instance, name)?.ok_or_else(|| lacks(name))
}

/// Runs the module's code on fuel from `purse`.
#[inline]
fn run<T>(
    store: &mut Store<Host>,
    tank: &mut Tank,
    purse: Purse,
    call: impl FnOnce(&mut Store<Host>) -> wasmtime::Result<T>,
) -> Result<T, Fault> {
    let granted = tank.grant(purse);
    store.data_mut().granted = granted;
    let outcome = store.set_fuel(granted).and_then(|()| call(store));
    let settled = if store.data().debt == 0 { Ok(()) } else { settle(&mut *store).map(drop) };
    let outcome = outcome.and_then(|value| settled.map(|()| value));
    let used = granted - store.get_fuel().unwrap_or(0);
    store.data_mut().spent += used;
    let outcome =
        outcome.map_err(|error| fault_of(&error, || tank.explain(purse), store.data_mut()));
    tank.charge(purse, used);
    outcome
}

//! A compiled module, loaded into this process.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;

use arena_games::Seed;
use arena_sdk::manifest::Manifest;
use wasmtime::{Engine, InstancePre, Linker, Store};

use crate::fuel::Allowance;
use crate::guest::Guest;
use crate::host::Host;
use crate::{engine, imports, wasi};

fn linker(engine: &Engine) -> Result<Linker<Host>, String> {
    let mut linker = Linker::new(engine);
    let defined = imports::define(&mut linker).and_then(|()| wasi::define(&mut linker));
    defined.map(|()| linker).map_err(|why| why.to_string())
}

/// Whether a module may import this function.
pub(crate) fn offers(module: &str, name: &str) -> Result<bool, String> {
    static NAMES: LazyLock<Result<Vec<[String; 2]>, String>> = LazyLock::new(|| {
        let engine = engine::for_compiling()?;
        let mut store = Store::new(&engine, Host::new(&Allowance::none(), Seed::spread(0)));
        Ok(linker(&engine)?.iter(&mut store).map(|it| [it.0, it.1].map(String::from)).collect())
    });
    Ok(NAMES.as_ref()?.iter().any(|known| *known == [module, name]))
}

/// A module of bots. Clones share its code.
#[derive(Clone)]
pub struct Module {
    pub(crate) code: InstancePre<Host>,
    manifest: Rc<OnceCell<Manifest>>,
}

impl Module {
    /// # Safety
    /// The file must hold what [`compile`](crate::compile()) gave, and must never change.
    #[expect(unsafe_code, reason = "this is where machine code is loaded")]
    pub unsafe fn load(path: &Path) -> Result<Self, String> {
        static LINKER: LazyLock<Result<Linker<Host>, String>> =
            LazyLock::new(|| linker(&engine::for_running()?));
        let linker = LINKER.as_ref()?;
        // SAFETY: the caller's promise.
        let module = unsafe {
            // Wine, under which Windows is tested, does not let the mapping of a file be made runnable.
            if cfg!(windows) {
                let bytes =
                    std::fs::read(path).map_err(|why| format!("it cannot be loaded: {why}"))?;
                wasmtime::Module::deserialize(linker.engine(), bytes)
            } else {
                wasmtime::Module::deserialize_file(linker.engine(), path)
            }
        };
        let code = module.and_then(|module| linker.instantiate_pre(&module));
        let code = code.map_err(|why| format!("it cannot be loaded: {why:#}"))?;
        Ok(Self { code, manifest: Rc::default() })
    }

    /// Its bots. They run on fuel, so none of them thinks by the clock, and all can be repeated.
    pub fn manifest(&self, allowance: Allowance) -> Result<&Manifest, String> {
        if let Some(known) = self.manifest.get() {
            return Ok(known);
        }
        let json = Guest::new(&self.code, allowance, Seed::spread(0)).and_then(Guest::manifest);
        let json = json.map_err(|fault| format!("listing its bots failed: {}", fault.detail))?;
        let mut manifest = Manifest::parse(&String::from_utf8_lossy(&json))?;
        manifest.bots.iter_mut().for_each(|bot| (bot.clocked, bot.repeatable) = (false, true));
        Ok(self.manifest.get_or_init(|| manifest))
    }
}

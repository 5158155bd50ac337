//! The settings of wasmtime, under which a module does the same on every machine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::sync::LazyLock;

use arena_games::Seat;
use wasmtime::{Config, Engine, PoolingAllocationConfig};

/// Of the thread's own stack, which has twice as much.
const STACK: usize = 4 << 20;

/// A table's worth, and as many again for setting up and probing.
const MOST_INSTANCES: u32 = 2 * Seat::MAX as u32;

const LONGEST_TABLE: usize = 1 << 18;
const MOST_FRAMES: NonZero<usize> = NonZero::new(40).unwrap();

fn config() -> Config {
    let mut config = Config::new();
    config.consume_fuel(true).cranelift_nan_canonicalization(true).relaxed_simd_deterministic(true);
    config.wasm_memory64(false).wasm_multi_memory(false);
    config.max_wasm_stack(STACK).async_stack_size(STACK);
    config.wasm_backtrace_max_frames(Some(MOST_FRAMES)).generate_address_map(false);
    // Mach ports do not survive the fork by which a worker starts.
    config.macos_use_mach_ports(false);
    config
}

pub(crate) fn for_compiling() -> Result<Engine, String> {
    Engine::new(&config()).map_err(|why| format!("WebAssembly cannot run here: {why:#}"))
}

/// It reserves 4 GiB of addresses for each instance, but no memory.
pub(crate) fn for_running() -> Result<Engine, String> {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_core_instances(MOST_INSTANCES).total_memories(MOST_INSTANCES);
    pool.total_tables(MOST_INSTANCES)
        .table_elements(LONGEST_TABLE)
        .max_core_instance_size(16 << 20);
    // Clearing a usual table is quicker than giving its page back.
    pool.table_keep_resident(4096);
    Engine::new(config().allocation_strategy(pool)).map_err(|why| {
        format!("WebAssembly cannot run here, as under a limit on addresses (ulimit -v): {why:#}")
    })
}

/// It differs wherever what [`compile`](crate::compile()) makes could not be loaded. It fails where no
/// module can run.
pub fn compiler_id() -> Result<u64, String> {
    static ID: LazyLock<Result<u64, String>> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), for_running()?.precompile_compatibility_hash())
            .hash(&mut hasher);
        Ok(hasher.finish())
    });
    ID.clone()
}

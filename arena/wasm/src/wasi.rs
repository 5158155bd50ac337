//! WASI preview 1, as far as the C library and Rust's `std` need it to start, print and draw chance.
//! There are no files, and the clocks run on fuel.

use arena_games::referee::FaultKind;
use wasmtime::{FuncType, Linker, Result, Val, ValType};

use crate::fuel::{self, price};
use crate::host::{Call, Host, charge, fault, get, put, region, settle};

const MODULE: &str = "wasi_snapshot_preview1";

const SUCCESS: u32 = 0;
const BAD_DESCRIPTOR: u32 = 8;
const NOT_SUPPORTED: u32 = 58;

const REAL_TIME: u32 = 0;
const MONOTONIC: u32 = 1;

/// The calls about files and sockets, with their parameters: `i` has 32 bits, and `l` has 64.
const REFUSED: &str = "fd_advise:illi fd_allocate:ill fd_close:i fd_datasync:i fd_fdstat_set_flags:ii \
    fd_fdstat_set_rights:ill fd_filestat_get:ii fd_filestat_set_size:il fd_filestat_set_times:illi \
    fd_pread:iiili fd_prestat_dir_name:iii fd_prestat_get:ii fd_pwrite:iiili fd_read:iiii \
    fd_readdir:iiili fd_renumber:ii fd_seek:ilii fd_sync:i fd_tell:ii path_create_directory:iii \
    path_filestat_get:iiiii path_filestat_set_times:iiiilli path_link:iiiiiii path_open:iiiiillii \
    path_readlink:iiiiii path_remove_directory:iii path_rename:iiiiii path_symlink:iiiii \
    path_unlink_file:iii proc_raise:i sock_accept:iii sock_recv:iiiiii sock_send:iiiii sock_shutdown:ii";

pub(crate) fn define(linker: &mut Linker<Host>) -> Result<()> {
    macro_rules! define {
        ($($function:ident)*) => { $(linker.func_wrap(MODULE, stringify!($function), $function)?;)* };
    }
    define!(fd_write fd_fdstat_get random_get clock_time_get clock_res_get poll_oneoff proc_exit);
    linker.func_wrap(MODULE, "sched_yield", |mut call: Call<'_>| {
        charge(&mut call, 0).map(|()| SUCCESS)
    })?;
    for list in ["args", "environ"] {
        linker.func_wrap(MODULE, &format!("{list}_sizes_get"), sizes_of_nothing)?;
        linker.func_wrap(MODULE, &format!("{list}_get"), |_: u32, _: u32| SUCCESS)?;
    }
    for (name, letters) in REFUSED.split_whitespace().filter_map(|it| it.split_once(':')) {
        let params = letters.chars().map(|it| if it == 'l' { ValType::I64 } else { ValType::I32 });
        let signature = FuncType::new(linker.engine(), params, [ValType::I32]);
        linker.func_new(MODULE, name, signature, |mut call, _, results| {
            results[0] = Val::I32(BAD_DESCRIPTOR.cast_signed());
            charge(&mut call, price::PRINT)
        })?;
    }
    Ok(())
}

fn sizes_of_nothing(mut call: Call<'_>, count: u32, size: u32) -> Result<u32> {
    charge(&mut call, 0)?;
    [count, size].into_iter().try_for_each(|at| put(&mut call, at, [0; 4])).map(|()| SUCCESS)
}

fn is_output(descriptor: u32) -> bool {
    matches!(descriptor, 1 | 2)
}

fn fd_write(mut call: Call<'_>, descriptor: u32, parts: u32, count: u32, at: u32) -> Result<u32> {
    charge(&mut call, 0)?;
    if !is_output(descriptor) {
        return Ok(BAD_DESCRIPTOR);
    }
    let mut written = 0_u32;
    for index in 0..count {
        let part = u64::from_le_bytes(get(&mut call, parts.wrapping_add(index.wrapping_mul(8)))?);
        let (start, length) = (part as u32, (part >> 32) as u32);
        charge(&mut call, price::PRINT + u64::from(length))?;
        region(&mut call, start, length as usize).map(|(bytes, host)| host.print(bytes))?;
        written = written.saturating_add(length);
    }
    put(&mut call, at, written.to_le_bytes()).map(|()| SUCCESS)
}

/// The output is a terminal, so that the C library writes each line at once and a trap loses none.
fn fd_fdstat_get(mut call: Call<'_>, descriptor: u32, at: u32) -> Result<u32> {
    const CHARACTER_DEVICE: u8 = 2;
    const RIGHT_TO_WRITE: u8 = 1 << 6;
    charge(&mut call, 0)?;
    if !is_output(descriptor) {
        return Ok(BAD_DESCRIPTOR);
    }
    let mut status = [0; 24];
    (status[0], status[8]) = (CHARACTER_DEVICE, RIGHT_TO_WRITE);
    put(&mut call, at, status).map(|()| SUCCESS)
}

fn random_get(mut call: Call<'_>, at: u32, length: u32) -> Result<u32> {
    charge(&mut call, length.into())?;
    let (bytes, host) = region(&mut call, at, length as usize)?;
    for part in bytes.chunks_mut(8) {
        part.copy_from_slice(&host.chance.bits().to_le_bytes()[..part.len()]);
    }
    host.drew_chance = true;
    Ok(SUCCESS)
}

/// In nanoseconds. Bots take seeds from a clock, so the seed sets it. During the set-up that holds only for
/// the time of day, since timing the set-up is no reason to repeat it.
fn now(call: &mut Call<'_>, clock: u32) -> Result<u64> {
    let (left, host) = (settle(&mut *call)?, call.data_mut());
    host.drew_chance |= clock == REAL_TIME;
    let is_set = clock == REAL_TIME || clock == MONOTONIC && host.is_playing;
    let elapsed = fuel::time_of(host.spent + host.granted - left).as_nanos() as u64;
    Ok(elapsed + if is_set { host.epoch * 1_000_000_000 } else { 0 })
}

fn clock_time_get(mut call: Call<'_>, clock: u32, _precision: u64, at: u32) -> Result<u32> {
    charge(&mut call, 0)?;
    let time = now(&mut call, clock)?;
    put(&mut call, at, time.to_le_bytes()).map(|()| SUCCESS)
}

fn clock_res_get(mut call: Call<'_>, _clock: u32, at: u32) -> Result<u32> {
    charge(&mut call, 0)?;
    put(&mut call, at, 1_u64.to_le_bytes()).map(|()| SUCCESS)
}

/// Only sleeping, which takes the fuel that its time stands for.
fn poll_oneoff(mut call: Call<'_>, request: u32, event: u32, count: u32, at: u32) -> Result<u32> {
    charge(&mut call, 0)?;
    let bytes: [u8; 48] = get(&mut call, request)?;
    let [own_data, kind, clock, time, _, flags] =
        std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
    if count != 1 || kind as u8 != 0 {
        return Ok(NOT_SUPPORTED);
    }
    let since = if flags & 1 == 1 { now(&mut call, clock as u32)? } else { 0 };
    charge(&mut call, fuel::fuel_of(std::time::Duration::from_nanos(time.saturating_sub(since))))?;
    put(&mut call, event, [0; 32])?;
    put(&mut call, event, own_data.to_le_bytes())?;
    put(&mut call, at, 1_u32.to_le_bytes()).map(|()| SUCCESS)
}

fn proc_exit(_: Call<'_>, status: i32) -> Result<()> {
    fault(FaultKind::Crash, format!("it exited with status {status}"))
}

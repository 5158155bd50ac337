//! Compiles a WebAssembly module, in a worker and only once for its contents.

use std::path::Path;

use arena_core::referee::FaultKind;

use crate::code_files::LibraryFile;
use crate::error::{Error, Result};
use crate::files;
use crate::limits::{Limits, MemoryLimit, TimeLimit};
use crate::worker::{Phase, Process, Reply, Request, Supervision};

/// For the compiler.
const MOST_MEMORY: u64 = 4 << 30;

pub(in crate::bots) fn open(path: &Path, supervision: &Supervision) -> Result<LibraryFile> {
    let bytes = files::read(path, arena_wasm::LARGEST_MODULE_MIB)?;
    let hash = blake3::hash(&bytes);
    let name = format!(
        "{}-{:016x}",
        &hash.to_hex()[..32],
        arena_wasm::compiler_id().map_err(Error::Failure)?
    );
    // The cache only saves time, so a module plays without one too.
    let place = files::cache_folder("modules").ok().map(|folder| folder.join(name));
    let code = match place.as_deref().and_then(read_kept) {
        Some(code) => code,
        None => {
            let code = compile(&bytes, supervision)?
                .map_err(|why| Error::Input(why).at(path.display()))?;
            let parts = [blake3::hash(&code).as_bytes(), &code[..]].concat();
            place.inspect(|place| _ = files::replace_with(place, |file| file.write_all(&parts)));
            code
        }
    };
    LibraryFile::of_module(hash, &code)
}

/// The file begins with the hash of the rest. That is machine code, so a damaged one must not be run.
fn read_kept(place: &Path) -> Option<Vec<u8>> {
    let mut hash = std::fs::read(place).ok().filter(|bytes| bytes.len() > blake3::OUT_LEN)?;
    let code = hash.split_off(blake3::OUT_LEN);
    (blake3::hash(&code) == hash[..]).then_some(code)
}

/// The inner error is the module's own.
fn compile(bytes: &[u8], supervision: &Supervision) -> Result<Result<Vec<u8>, String>> {
    let time = match arena_wasm::examine(bytes) {
        Ok(time) => time,
        Err(reason) => return Ok(Err(reason)),
    };
    let limits = Limits { startup_time: time, memory: MOST_MEMORY, ..Limits::LIFTED };
    let mut worker = Process::shared(&Supervision { limits, ..supervision.clone() }, &[])?;
    let fault = match worker.ask(&Request::Compile(bytes.into()), Phase::StartUp) {
        Ok(Reply::Answer(code)) => return Ok(Ok(code)),
        Ok(Reply::Refused(reason)) => return Ok(Err(reason)),
        other => other.err().unwrap_or_else(|| worker.confused()).into_fault()?,
    };
    if worker.was_ended_from_outside(&fault) {
        return Err(Error::failure("compile a module", fault.detail));
    }
    Ok(Err(match fault.kind {
        FaultKind::Timeout => format!("compiling it takes longer than {}", TimeLimit(time)),
        FaultKind::Memory => format!("compiling it takes more than {}", MemoryLimit(MOST_MEMORY)),
        _ => format!("compiling it failed: {}", fault.detail),
    }))
}
